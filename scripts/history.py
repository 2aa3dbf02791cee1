"""Past changes to the memory of this project, or to one record, newest first.

Examples:
  moorings history
  moorings history k3x9
"""

from __future__ import annotations

from .lib.changes.history import history
from .lib.cli.command import Command
from .lib.cli.inputs import count
from .lib.cli.result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="an id, a unique prefix of one, or a path")
    parser.add_argument("--limit", type=count, default=50, help="default: 50; 0 for all")


def run(args: Namespace, memory: Memory) -> Result:
    items = history(memory, memory.get(args.id) if args.id else None, args.limit)
    rows = [(item["change"] or "-", item["at"][:19].replace("T", " "), item["message"]) for item in items]
    return Result(
        {"items": items},
        "" if items else "No changes yet.",
        columns=("change", "when (UTC)", "what"),
        rows=rows,
    )


main = Command("history", __doc__, arguments, run)

if __name__ == "__main__":
    main()
