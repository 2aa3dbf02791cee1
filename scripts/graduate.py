"""Propose how to finish a branch: which notes go to the repo scope, and archiving the rest with a summary.

Without a name: the feature branch checked out, or on the default branch those merged into it. Changes nothing
unless told to. The JSON is a plan for `moorings apply`.

Examples:
  moorings graduate
  moorings graduate feature/upload --format json > plan.json
  moorings graduate feature/upload --summary "Uploads go through the queue" --apply
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli import proposing
from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.curate.graduation import propose
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    named = parser.add_mutually_exclusive_group()
    named.add_argument("name", nargs="?", metavar="BRANCH", help="it may be one that git no longer has")
    named.add_argument("--branch", help="the same, as an option")
    parser.add_argument("--summary", help="what the branch did, for the archive; default: its last state")
    proposing.add_arguments(parser)


def run(args: Namespace, memory: Memory) -> Result:
    plan = propose(memory, args.name or args.branch, args.summary)
    notice = "" if plan["proposals"] else "No branch is waiting to graduate."
    return proposing.respond(args, memory, plan, notice)


main = Command("graduate", __doc__, arguments, run)

if __name__ == "__main__":
    main()
