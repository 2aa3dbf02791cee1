"""Record a piece of work in short-term memory. `moorings distill` later folds traces into notes.

Examples:
  moorings trace "Raised the retry limit; the flaky upload test passes now"
  moorings trace "Backoff doubles from one second" --related k3x9 --anchor src/upload.py::retry
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.inputs import split_commas, text_or_stdin
from .lib.cli.result import Result, written
from .lib.curate import traces
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", help="default: standard input")
    add("--title", help="default: its first sentence")
    add("--tag", action="append", help="repeatable")
    add("--related", action="append", default=[], metavar="ID", help="the note that it concerns; repeatable")
    add("--anchor", action="append", default=[], help="the code that it concerns; repeatable")
    add("--session", help="default: MOORINGS_SESSION, else the one session that is open")


def run(args: Namespace, memory: Memory) -> Result:
    text = text_or_stdin(args.text)
    memory.session = args.session or memory.session
    related = [memory.get(name).id for name in args.related] or None
    with memory.transaction("trace") as tx:
        trace = traces.add(
            tx, text, anchors=args.anchor, title=args.title, tags=split_commas(args.tag), related=related
        )
    return written("created", trace, session=trace.session or None)


main = Command("trace", __doc__, arguments, run, words="text")

if __name__ == "__main__":
    main()
