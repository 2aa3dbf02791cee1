"""Make an archived or superseded record current again.

Examples:
  moorings list --archived
  moorings restore k3x9
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.result import Result, written
from .lib.notes.change import restore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an id, a unique prefix of one, or a path")


def run(args: Namespace, memory: Memory) -> Result:
    name = memory.get(args.id).live_relpath.rpartition("/")[2][:-3]
    with memory.transaction("restore", name) as tx:
        record = restore(tx, memory.get(args.id))
    return written("restored" if tx.change else "unchanged", record)


main = Command("restore", __doc__, arguments, run)

if __name__ == "__main__":
    main()
