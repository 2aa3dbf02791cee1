"""What the commands that propose a plan have in common."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ..curate import plans, wording
from .inputs import split_commas
from .result import Result

if TYPE_CHECKING:
    from ..memory import Memory


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--apply", action="store_true", help="carry out the proposals that are not pending")
    add("--only", "--apply-suggestion", action="append", metavar="ID", help="carry out this one; repeatable")


def respond(args: Namespace, memory: Memory, plan: plans.Plan, remark: str, status: int = 0) -> Result:
    """The plan after `remark`, or the outcome of applying it when that is asked for."""
    if args.apply or args.only:
        outcome = plans.apply(memory, plan, only=split_commas(args.only))
        return Result({**plan, **outcome}, wording.outcome_text(outcome))
    more = f"{plan['omitted']} more left for the next round." if plan["omitted"] else ""
    return Result(plan, "\n\n".join(filter(None, (remark, wording.plan_text(plan), more))), status)
