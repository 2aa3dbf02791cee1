"""Propose what to do with each inbox entry: make it a note, merge it into one, or discard it.

Changes nothing unless told to. The JSON is a plan for `moorings apply`; edit it, or write your own.

Examples:
  moorings groom
  moorings groom --format json > plan.json
  moorings groom --apply
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli import proposing
from .lib.cli.command import Command
from .lib.cli.inputs import count
from .lib.cli.result import Result
from .lib.curate.grooming import groom
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, default=50, help="entries, oldest first; default: 50; 0: all")
    proposing.add_arguments(parser)


def run(args: Namespace, memory: Memory) -> Result:
    plan = groom(memory, args.limit)
    preface = plan["preface"]
    lines = [
        "" if plan["proposals"] else "The inbox is empty.",
        f"Topics in use: {', '.join(plan['topics'])}" if plan["topics"] and plan["proposals"] else "",
        f"Preface (hash {preface['hash']}):\n{preface['text'].strip()}" if preface["hash"] else "",
    ]
    return proposing.respond(args, memory, plan, "\n".join(filter(None, lines)))


main = Command("groom", __doc__, arguments, run)

if __name__ == "__main__":
    main()
