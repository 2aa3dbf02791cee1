"""Propose what to do about stale, duplicate, contradictory, expired and empty notes.

Changes nothing unless told to. The JSON is a plan for `moorings apply`; edit it, or write your own.
A proposal that takes a judgement is pending: it is applied only once accepted.

Examples:
  moorings tidy
  moorings tidy --format json > plan.json
  moorings tidy --only duplicate-3fa9c1
  moorings tidy --html review.html
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli import proposing
from .lib.cli.command import Command
from .lib.cli.inputs import count
from .lib.cli.result import Result
from .lib.curate.tidying import tidy
from .lib.errors import MooringsError
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, default=4, help="groups of each kind; default: 4; 0: all")
    parser.add_argument("--html", nargs="?", const="", metavar="FILE", help="write a page to review it in")
    proposing.add_arguments(parser)


def run(args: Namespace, memory: Memory) -> Result:
    plan = tidy(memory, args.limit)
    if args.html is not None:
        if args.apply or args.only:
            raise MooringsError("usage", "--html changes nothing, so it cannot apply.", "Leave one out.")
        from .lib.web.standalone import write_review

        path = write_review(memory, plan, args.html)
        return Result({**plan, "html": path}, f"Open this in a browser, then export the plan:\n{path}")
    found = ", ".join(f"{number} {kind}" for kind, number in plan["found"].items() if number)
    return proposing.respond(args, memory, plan, f"Notes found: {found}." if found else "Nothing to tidy.")


main = Command("tidy", __doc__, arguments, run)

if __name__ == "__main__":
    main()
