"""Take out of agent hosts what `install` put in with the same options. Your notes stay.

Examples:
  moorings uninstall
  moorings uninstall claude --global
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.cli.wiring import add_options, carry_out
from .lib.hosts.installer import Installer, is_wired
from .lib.hosts.layouts import TITLES
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("host", nargs="?", type=str.lower, choices=list(TITLES), help="default: all")
    add_options(parser)


def run(args: Namespace, memory: Memory) -> Result:
    installer = Installer(memory)
    hosts = [args.host] if args.host and not args.all else list(TITLES)
    wirings = [installer.wiring(host, args.level) for host in hosts]
    wired = list(filter(is_wired, wirings))
    installer.uninstall(wirings)
    return carry_out(installer, wired or wirings, "uninstalled", dry_run=args.dry_run)


main = Command("uninstall", __doc__, arguments, run)

if __name__ == "__main__":
    main()
