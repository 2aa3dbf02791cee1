"""Flag a note, or the project, for another look. `moorings suggest` lists the flags.

A note's flag clears when it is confirmed, edited or put away; the project's when a trace records the work.

Examples:
  moorings mark-dirty k3x9 --reason "The vendor changed its limits"
  moorings mark-dirty --reason "Reworked the upload queue"
  moorings mark-dirty --auto
  moorings mark-dirty k3x9 --clear
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.curate.staleness import stale_notes
from .lib.errors import MooringsError
from .lib.memory import Memory
from .lib.notes import marks


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", help="an id, a unique prefix of one, or a path; default: the project"
    )
    parser.add_argument("-r", "--reason", default="", help="why it needs a look")
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument("--auto", action="store_true", help="flag the notes whose code has changed")
    ways.add_argument("--clear", action="store_true", help="take the flag away; with no id, every flag")


def run(args: Namespace, memory: Memory) -> Result:
    if args.auto and args.id:
        raise MooringsError("usage", "--auto takes no id.", "Give one or the other.")
    note = memory.get(args.id) if args.id else None
    if args.clear:
        cleared = marks.clear(memory, note.id if note else None)
        data = {"status": "cleared" if cleared else "unchanged", "cleared": cleared}
        text = f"cleared {', '.join(cleared)}" if cleared else "There was no flag."
    else:
        flags = marks.flag(memory, stale_notes(memory) if args.auto else [note], args.reason, auto=args.auto)
        data = {"status": "flagged" if flags else "unchanged", "flagged": [flag["target"] for flag in flags]}
        text = (
            "\n".join(f"flagged {flag['target']}: {flag['reason']}" for flag in flags) or "No note is stale."
        )
    return Result({**data, "dirty_flags": marks.open_flags(memory)}, text)


main = Command("mark-dirty", __doc__, arguments, run)

if __name__ == "__main__":
    main()
