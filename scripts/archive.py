"""Put a record away. It leaves search and the context; `moorings restore` brings it back.

Examples:
  moorings archive k3x9
  moorings archive k3x9 --purge
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.result import Result, written
from .lib.notes import write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an id, a unique prefix of one, or a path")
    parser.add_argument("--purge", action="store_true", help="delete it for good, with its undo snapshots")


def run(args: Namespace, memory: Memory) -> Result:
    record = memory.get(args.id)
    if args.purge:
        from .lib.notes.purge import purge, quoting

        remains = purge(memory, record)
        copies = quoting(memory, record)
        result = written("purged", record, git_history=remains, quoted_in=copies)
        result.text += f"\n{remains}" + "".join(f"\nstill quoted in {path}" for path in copies[:20])
        result.text += f"\nand in {len(copies) - 20} more" if copies[20:] else ""
        return result
    with memory.transaction("archive", record.relpath.rpartition("/")[2][:-3]) as tx:
        archived = write.archive(tx, memory.get(args.id))
    return written("archived" if tx.change else "unchanged", archived)


main = Command("archive", __doc__, arguments, run)

if __name__ == "__main__":
    main()
