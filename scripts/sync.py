"""Share memory between machines through any git remote. A scope syncs only once it is opted in.

Examples:
  moorings sync --remote git@example.com:me/memory.git --scope user
  moorings sync --from git@example.com:me/memory.git
  moorings sync
  moorings sync --resolve k3x9 --keep other
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from .lib.branches.manifest import publish
from .lib.cli.command import Command, emit
from .lib.cli.result import ATTENTION, Result, written
from .lib.errors import MooringsError
from .lib.memory import Memory
from .lib.store.display import plain
from .lib.sync import joining, reporting
from .lib.sync.conflicts import CHOICES, decide, open_conflicts
from .lib.sync.exchange import Report, sync_vault
from .lib.sync.links import Link, checked_url, drop_link, load_links, public_url, save_link


def arguments(parser: ArgumentParser) -> None:
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--remote", metavar="URL", help="opt a scope in, with this remote")
    mode.add_argument("--from", dest="source", metavar="URL", help="take every scope that this remote holds")
    mode.add_argument("--off", action="store_true", help="stop syncing a scope; both sides keep their notes")
    mode.add_argument("--status", action="store_true", help="list the remotes and open conflicts, offline")
    mode.add_argument("--resolve", metavar="ID", help="decide a conflict, with --keep")
    parser.add_argument("--keep", choices=CHOICES, help="the note's present text, the other one, or both")
    parser.add_argument(
        "--scope",
        choices=("user", "repo"),
        help="only this one; --remote and --off default to repo in a project, else to user",
    )
    parser.add_argument("--yes", action="store_true", help="make the first push without asking")
    parser.add_argument("--dry-run", action="store_true", help="list what would come and go")


def run(args: Namespace, memory: Memory) -> Result:
    if (args.resolve is None) != (args.keep is None):
        raise MooringsError("usage", "--resolve and --keep go together.", "See `moorings sync --help`.")
    if args.resolve is not None:
        with memory.transaction("resolve", dry_run=args.dry_run) as tx:
            conflict = decide(tx, args.resolve, args.keep)
        return written("preview" if args.dry_run else "resolved", conflict, kept=args.keep)
    if args.off:
        return switch_off(args, memory)
    return standing(memory) if args.status else exchange(args, memory, *chosen_links(args, memory))


def standing(memory: Memory) -> Result:
    links, conflicts = list(load_links(memory.home).values()), open_conflicts(memory)
    data = {"remotes": list(map(asdict, links)), "conflicts": [c.to_json() for c in conflicts]}
    return Result(data, reporting.describe_status(links, conflicts))


def switch_off(args: Namespace, memory: Memory) -> Result:
    vault = joining.chosen_vault(memory, args.scope)
    link = load_links(memory.home).get(vault)
    if not args.dry_run:
        drop_link(memory.home, vault)
    result = standing(memory)
    result.data["status"] = "unchanged" if link is None else "preview" if args.dry_run else "stopped"
    lines = [reporting.describe_stop(vault, link, dry_run=args.dry_run)]
    lines += [f"still syncs: {other}" for other in load_links(memory.home) if other != vault]
    result.text = "\n".join(lines)
    return result


def chosen_links(args: Namespace, memory: Memory) -> tuple[list[Link], list[dict[str, str]]]:
    vault, skipped = joining.chosen_vault(memory, args.scope), list[dict[str, str]]()
    if args.remote is not None:
        links = [joining.link_one(memory, vault, checked_url(args.remote), dry_run=args.dry_run)]
    elif args.source is not None:
        links, skipped = joining.link_all(memory, checked_url(args.source))
    else:
        links = list(load_links(memory.home).values())
    links = [link for link in links if args.scope is None or link.vault == vault]
    if not links and not skipped and args.source is not None:
        hint = "Leave --scope out to take what it does hold."
        raise MooringsError("empty_remote", f"{public_url(args.source)} holds nothing for {vault}.", hint)
    if not links and not skipped:
        raise MooringsError(
            "no_remote",
            "No scope is set to sync." if args.scope is None else f"{vault} is not set to sync.",
            "Opt one in with `moorings sync --remote URL`, or set this machine up with `--from URL`.",
        )
    return links, skipped


def exchange(args: Namespace, memory: Memory, links: list[Link], skipped: list[dict[str, str]]) -> Result:
    if not args.dry_run and any(link.vault in memory.vaults[1:] for link in links):
        publish(memory)
    reports = []
    for link in links:
        if (args.remote or args.source) and not args.dry_run:
            save_link(memory.home, link)
        reports.append(sync_vault(memory, link, lambda r: args.yes or ask(r), dry_run=args.dry_run))
    if reports and reports[0].error and all(report.error and not report.pulled for report in reports):
        raise MooringsError(**reports[0].error)
    lines = [*map(reporting.describe, reports), *[f"skipped {s['path']}: {s['reason']}" for s in skipped]]
    states = {report.status for report in reports}
    status = next((s for s in ("failed", "held", "preview", "synced") if s in states), "unchanged")
    data: dict[str, object] = {"status": status, "scopes": list(map(asdict, reports))}
    data["skipped"] = skipped + [item for report in reports for item in report.skipped]
    if any(link.url != public_url(link.url) for link in links):
        data["masked"] = ["URL credentials"]
        lines.append("The credentials in the URL were not kept: give them to a git credential helper.")
    return Result(data, "\n".join(lines), ATTENTION if status in ("failed", "held") else 0)


def ask(report: Report) -> bool:
    if not (report.waiting and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    from rich.console import Console
    from rich.prompt import Confirm

    emit(
        sys.stderr,
        plain("\n".join([f"{report.scope} to {report.remote}", *reporting.outgoing_lines(report)])),
    )
    return Confirm.ask("Send these, and later changes?", default=False, console=Console(stderr=True))


main = Command("sync", __doc__, arguments, run)

if __name__ == "__main__":
    main()
