"""What memory needs next, the most pressing first, each with the command that resolves it.

Exits 1 while there is a suggestion, and 0 when there is none.

Examples:
  moorings suggest
  moorings suggest --apply-suggestion anchor-3fa9c1
  moorings suggest --dismiss anchor-3fa9c1
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.result import ATTENTION, Result
from .lib.curate import suggesting, wording
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument("--apply-suggestion", metavar="ID", help="carry out one that takes no judgement")
    ways.add_argument("--dismiss", metavar="ID", help="stop offering one, until its reason changes")


def run(args: Namespace, memory: Memory) -> Result:
    survey = suggesting.Survey(memory)
    if args.apply_suggestion is not None:
        chosen = survey.named(args.apply_suggestion)
        outcome = suggesting.carry_out(chosen)
        done = wording.outcome_text(outcome) if "applied" in outcome else f"created trace {outcome['id']}"
        return Result(outcome, f"applied {chosen.id}: {chosen.reason}\n{done}")
    if args.dismiss is not None:
        chosen = survey.named(args.dismiss)
        suggesting.dismiss(memory, chosen)
        return Result({"status": "dismissed", "suggestion": chosen.to_json()}, f"dismissed {chosen.id}")
    data = survey.to_json()
    return Result(data, wording.suggestions_text(data["suggestions"]), ATTENTION * bool(survey.suggestions))


main = Command("suggest", __doc__, arguments, run)

if __name__ == "__main__":
    main()
