"""Take back a change: by default the last one in this project that a hook did not make.

Refused if its files have changed since. Repeat it to go further back; undo an undo by its id to redo.

Examples:
  moorings undo
  moorings undo 657f3a1c20e41
"""

from __future__ import annotations

from .lib.changes.undo import find_change, undo
from .lib.cli.command import Command
from .lib.cli.result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("change", nargs="?", help="a change id from a write or from `moorings history`")


def run(args: Namespace, memory: Memory) -> Result:
    with memory.transaction("undo") as tx:
        change = find_change(memory, args.change)
        undo(tx, change)
    scope = min((scope.name for scope in tx.scopes), default=None)
    data = {"status": "undone", "undone": change["id"], "action": change["action"], "scope": scope}
    return Result(data, f"undone {change['id']} ({change['action']}: {change['subject']})")


main = Command("undo", __doc__, arguments, run)

if __name__ == "__main__":
    main()
