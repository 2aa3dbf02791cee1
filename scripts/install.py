"""Wire Moorings into agent hosts: hooks, the MCP server, skills and a few lines of instructions.

By default only your own configuration changes: Claude Code's personal settings for this project, and your
user settings for Codex, Gemini CLI and Cursor, which have none per project. All else in those files is kept.
`install cron` changes nothing: it prints the crontab line for the nightly pipeline.

Examples:
  moorings install
  moorings install claude --global
  moorings install codex --shared --dry-run
  moorings install cron
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.cli.wiring import add_options, carry_out
from .lib.errors import MooringsError
from .lib.hosts.installer import Installer, approvals
from .lib.hosts.launcher import crontab_line
from .lib.hosts.layouts import TITLES, detected_hosts
from .lib.memory import Memory
from .lib.notes.setup import initialise


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "host",
        nargs="?",
        type=str.lower,
        choices=[*TITLES, "cron"],
        help="default: those found on this machine",
    )
    add_options(parser)


def run(args: Namespace, memory: Memory) -> Result:
    if args.host == "cron":
        line = crontab_line()
        return Result({"line": line}, line)
    hosts = list(TITLES) if args.all else [args.host] if args.host else detected_hosts()
    if not hosts:
        hint = f"Name one ({', '.join(TITLES)}), or pass --all."
        raise MooringsError("no_host", "No agent host was found on this machine.", hint)
    installer = Installer(memory)
    wirings = [installer.wiring(host, args.level) for host in hosts]
    installer.install(wirings)
    if installer.project and args.level != "global" and not args.dry_run:
        initialise(memory)  # Hooks record nothing for a project that has no memory.
        memory.changes.clear()  # `uninstall` takes this back, not `undo`
    result = carry_out(installer, wirings, "installed", dry_run=args.dry_run)
    result.data["approvals"] = approvals(wirings)
    result.text += "\n\nIn a new session:\n" + "\n".join(f"- {step}" for step in approvals(wirings))
    return result


main = Command("install", __doc__, arguments, run)

if __name__ == "__main__":
    main()
