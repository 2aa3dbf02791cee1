"""Put raw text in the inbox, to be sorted later by `moorings groom`.

Examples:
  moorings save "Ask the courier about their rate limit"
  git log -1 | moorings save --tag release --source release-4.2
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.inputs import split_commas, text_or_stdin
from .lib.cli.result import Result, written
from .lib.notes.capture import save
from .lib.notes.places import SCOPE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", help="default: standard input")
    parser.add_argument("--type", "--kind", help="a first guess at its type")
    parser.add_argument("--title", help="default: its first sentence")
    parser.add_argument("--tag", action="append", help="repeatable")
    parser.add_argument("--source", help="where it came from; the same source is saved only once")
    parser.add_argument("--scope", choices=SCOPE_NAMES, help="default: repo, or user outside a project")


def run(args: Namespace, memory: Memory) -> Result:
    text = text_or_stdin(args.text)
    meta = {"type": args.type, "title": args.title, "tags": split_commas(args.tag), "source": args.source}
    with memory.transaction("save") as tx:
        outcome = save(tx, text, meta, args.scope)
    return written(outcome.status, outcome.record)


main = Command("save", __doc__, arguments, run, words="text")

if __name__ == "__main__":
    main()
