"""Propose folding traces into the notes they concern. Exits 1 when distilling is due.

Changes nothing unless told to. The JSON is a plan for `moorings apply`; edit it, or write your own.

Examples:
  moorings distill
  moorings distill --format json > plan.json
  moorings distill --apply
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli import proposing
from .lib.cli.command import Command
from .lib.cli.inputs import count
from .lib.cli.result import ATTENTION, Result
from .lib.curate.distilling import distill
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=count, default=50, help="traces, oldest first; default: 50; at most 500"
    )
    proposing.add_arguments(parser)


def run(args: Namespace, memory: Memory) -> Result:
    plan = distill(memory, args.limit)
    remark = (
        f"{'Due' if plan['due'] else 'Not due yet'}: {plan['reason']}"
        if plan["traces"]
        else "No traces to distil."
    )
    return proposing.respond(args, memory, plan, remark, ATTENTION * plan["due"])


main = Command("distill", __doc__, arguments, run)

if __name__ == "__main__":
    main()
