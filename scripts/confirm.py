"""Say that a note still holds for the code as it is now. It stays fresh for the versions confirmed before.

If the note needs other words, use `moorings edit ID --body TEXT --confirm` instead.

Examples:
  moorings confirm k3x9
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.result import Result, written
from .lib.drift.freshness import assess
from .lib.notes.confirm import confirm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an id, a unique prefix of one, or a path")


def run(args: Namespace, memory: Memory) -> Result:
    with memory.transaction("confirm") as tx:
        record = confirm(tx, memory.get(args.id))
    assess(memory, [record])
    status = "confirmed" if tx.change else "unchanged"
    anchors = [anchor["target"] for anchor in record.anchors]
    result = written(status, record, freshness=record.freshness, anchors=anchors)
    if not anchors:
        result.text += (
            f"\n  it has no anchors: add one with `moorings edit {record.id} --anchor PATH::Symbol`"
        )
    return result


main = Command("confirm", __doc__, arguments, run)

if __name__ == "__main__":
    main()
