"""Search notes, the inbox, traces and insights, best match first.

Examples:
  moorings search why do we round invoice amounts
  moorings search '"connection pool" max_retries' --type decision
  moorings search 缓存 --all --budget 300
  moorings search deploy last week --explain
"""

from __future__ import annotations

import sys

from .lib.cli.command import Command
from .lib.cli.inputs import add_filter_arguments, count, filter_from
from .lib.cli.result import EMPHASIS, Result
from .lib.search.display import describe, within_budget
from .lib.search.ranking import search_page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", help="any words; those in double quotes must stand together")
    add_filter_arguments(parser)
    parser.add_argument("--limit", type=count, default=10, help="default: 10; 0 for all")
    parser.add_argument("--offset", type=count, default=0, help="skip this many")
    parser.add_argument("--budget", type=count, metavar="TOKENS", help="only as many results as fit")
    parser.add_argument("--explain", action="store_true", help="show how each score came about")


def run(args: Namespace, memory: Memory) -> Result:
    query = " ".join(args.query)
    hits, total = search_page(memory, query, filters=filter_from(args), limit=args.limit, offset=args.offset)
    kept = hits if args.budget is None else within_budget(hits, args.budget, explain=args.explain)
    end = args.offset + len(kept)
    lines = [
        describe(hit, mark=EMPHASIS if sys.stdout.isatty() else "", explain=args.explain) for hit in kept
    ]
    if end < total:
        lines.append(f"{len(kept)} of {total}; the next page is --offset {end}")
    elif not kept:
        lines.append(
            "Nothing found." if args.all else "Nothing found. --all adds archives and other branches."
        )
    data = {
        "results": [hit.to_json(explain=args.explain) for hit in kept],
        "total": total,
        "has_more": end < total,
        "omitted": len(hits) - len(kept),
    }
    return Result(data, "\n".join(lines))


main = Command("search", __doc__, arguments, run, words="query", dashed=True)

if __name__ == "__main__":
    main()
