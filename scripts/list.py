"""List notes, newest first.

Examples:
  moorings list --type decision --tag billing
  moorings list --collection inbox
  moorings list --stale
  moorings list --count-by tag
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.inputs import add_filter_arguments, count, filter_from
from .lib.cli.result import RECORD_COLUMNS, Result, record_row
from .lib.context.surroundings import former_name_line
from .lib.index.query import Filter
from .lib.notes.browse import counts, page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument(
        "--freshness", choices=("fresh", "stale", "unanchored"), help="only notes in this state"
    )
    parser.add_argument(
        "--stale", action="store_const", const="stale", dest="freshness", help="only stale notes"
    )
    parser.add_argument("--count-by", choices=("tag", "topic", "type"), help="count instead of listing")
    parser.add_argument("--limit", type=count, default=50, help="default: 50; 0 for all")
    parser.add_argument("--offset", type=count, default=0, help="skip this many")


def run(args: Namespace, memory: Memory) -> Result:
    chosen = filter_from(args, ("notes",))
    if args.count_by:
        counted = counts(memory, chosen, args.count_by)
        items = [{"name": name, "count": number} for name, number in counted.items()]
        data = {"items": items, "total": len(items), "counts": counted}
        return Result(data, columns=(args.count_by, "records"), rows=list(counted.items()))
    records, total = page(memory, chosen, args.limit, args.offset, args.freshness)
    end = args.offset + len(records)
    notices = [f"{len(records)} of {total}; the next page is --offset {end}"] if end < total else []
    if not records:
        types = counts(memory, Filter(collections=chosen.collections), "type") if chosen.types else {}
        notices.append("Nothing found." + (f" The types here are {', '.join(types)}." if types else ""))
    if "inbox" not in chosen.collections and (waiting := memory.count(Filter(collections=["inbox"]))):
        notices.append(f"{waiting} in the inbox: `moorings list --collection inbox`")
    if former := former_name_line(memory):
        notices.append(former)
    data = {"items": [record.to_json() for record in records], "total": total, "has_more": end < total}
    return Result(data, "\n".join(notices), columns=RECORD_COLUMNS, rows=[record_row(r) for r in records])


main = Command("list", __doc__, arguments, run)

if __name__ == "__main__":
    main()
