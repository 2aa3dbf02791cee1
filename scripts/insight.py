"""Record a contradiction, a pattern or an open question about the notes; list them, or close one.

Examples:
  moorings insight add "Two notes name different test runners" --kind contradiction --related k3x9,p7mq
  moorings insight list
  moorings insight resolve w2ab --reason "Vitest replaced Jest"
  moorings insight dismiss w2ab
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.inputs import count, split_commas, text_or_stdin
from .lib.cli.result import Result, written
from .lib.curate import insights
from .lib.index.query import Filter
from .lib.memory import Memory
from .lib.notes.browse import page
from .lib.notes.places import SCOPE_NAMES

CLOSED = {"resolve": "resolved", "dismiss": "dismissed"}


def arguments(parser: ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest="verb", required=True)
    add = verbs.add_parser("add", help="record one").add_argument
    add("text", nargs="*", help="default: standard input")
    add(
        "--kind",
        "--type",
        default="clarification",
        help="contradiction, pattern, clarification (default) ...",
    )
    add("--title", help="default: its first sentence")
    add("--related", action="append", metavar="ID", help="a note that it concerns; repeatable")
    add("--scope", choices=SCOPE_NAMES, help="default: where those notes can all be seen")
    add = verbs.add_parser("list", help="the open ones").add_argument
    add("--all", action="store_true", help="the closed ones too")
    add("--limit", type=count, default=50, help="default: 50; 0: all")
    for verb, meaning in (
        ("resolve", "it is settled"),
        ("dismiss", "it needs nothing; tidy will not raise it again"),
    ):
        add = verbs.add_parser(verb, help=f"close one: {meaning}").add_argument
        add("id", help="an id, a unique prefix of one, or a path")
        add("--reason", default="", help="added to its text")


def run(args: Namespace, memory: Memory) -> Result:
    if args.verb == "list":
        found, total = page(memory, Filter(collections=["insights"], everything=args.all), args.limit)
        rows = [
            [
                one.id,
                one.type,
                one.meta.get("status", "open"),
                one.title,
                " ".join(one.meta.get("related", ())),
            ]
            for one in found
        ]
        data = {"items": [one.to_json() for one in found], "total": total}
        text = f"{len(found)} of {total}" if total > len(found) else "" if total else "No insights."
        return Result(data, text, columns=("id", "kind", "status", "title", "related"), rows=rows)
    if args.verb == "add":
        text, related = text_or_stdin(args.text), [memory.get(name) for name in split_commas(args.related)]
        with memory.transaction("insight") as tx:
            record = insights.add(tx, args.kind, text, args.title, related, args.scope)
        return written("created" if tx.change else "unchanged", record)
    with memory.transaction(args.verb) as tx:
        record = insights.close(tx, memory.get(args.id), CLOSED[args.verb], args.reason)
    return written(CLOSED[args.verb] if tx.change else "unchanged", record)


main = Command("insight", __doc__, arguments, run)

if __name__ == "__main__":
    main()
