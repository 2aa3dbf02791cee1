"""What an agent should know now, within a budget. The session-start hook hands over the same text.

Examples:
  moorings context
  moorings context --budget 500
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.inputs import count
from .lib.cli.result import Result
from .lib.context.assemble import build_context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--budget", type=count, metavar="TOKENS", help="default: 1500, or context_budget")


def run(args: Namespace, memory: Memory) -> Result:
    context = build_context(memory, args.budget)
    data = {
        "text": context.text,
        "omitted": context.omitted,
        "tokens": context.tokens,
        "budget": context.budget,
        "shown": [record.id for record in context.shown],
    }
    return Result(
        data,
        context.text
        or ("" if context.omitted else "No memory here yet. Add some with `moorings capture TEXT`."),
    )


main = Command("context", __doc__, arguments, run)

if __name__ == "__main__":
    main()
