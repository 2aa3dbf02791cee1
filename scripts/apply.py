"""Carry out a plan from groom, distill, tidy or graduate, or your own: all of it or none.

Proposals that are rejected, pending or only have feedback are skipped. A record that changed since the plan
was made stops everything. `moorings undo` takes the whole plan back.

Examples:
  moorings apply plan.json --dry-run
  moorings apply plan.json --only duplicate-3fa9c1
  moorings groom --format json | moorings apply -
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.inputs import read_json, split_commas
from .lib.cli.result import Result
from .lib.curate import plans, wording
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("plan", nargs="?", default="-", help="a file, JSON, or - for standard input (the default)")
    add("--only", action="append", metavar="ID", help="accept this proposal and no other; repeatable")
    add("--skip", action="append", metavar="ID", help="leave this proposal out; repeatable")
    add("--dry-run", action="store_true", help="show what would change, and write nothing")


def run(args: Namespace, memory: Memory) -> Result:
    outcome = plans.apply(
        memory,
        read_json(args.plan, "The plan"),
        only=split_commas(args.only),
        skip=split_commas(args.skip),
        dry_run=args.dry_run,
    )
    return Result(outcome, wording.outcome_text(outcome))


main = Command("apply", __doc__, arguments, run)

if __name__ == "__main__":
    main()
