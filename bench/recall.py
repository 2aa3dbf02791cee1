"""Does search find the right records? Recall@1, recall@5 and MRR on public retrieval sets.

    python bench/recall.py [--semantic] [--data FOLDER] [SET...]

Each `<set>/<part>/` holds `notes.jsonl` and `queries.jsonl`, and becomes one store. Lines with a date are
dialogue turns, imported as traces with the date as their session. Recall is the mean share of a query's
relevant records among the first results; MRR looks at the first ten. Exits 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from moorings.lib.search.ranking import has_semantic_extra, search
from scratch import PUBLIC_DATA, read_lines, store_of

# Recall@5 by words alone, and with the extra.
TARGETS = {"locomo": (0.62, 0.70), "cosqa": (0.66, 0.85), "cmrc2018": (0.99, 0.99)}


class Outcome(NamedTuple):
    kept_aside: bool
    at_1: float
    at_5: float
    reciprocal_rank: float


def as_record(line: dict[str, Any]) -> dict[str, Any]:
    record = {"id": line["id"], "title": line["title"], "body": line["text"]}
    if "date" in line:
        record |= {"collection": "traces", "session": line["date"], "created": line["date"]}
    return record


def measure(folder: Path, semantic: bool) -> Iterator[Outcome]:
    """Kept aside from tuning: the stores after the third, or every third query of a lone store."""
    parts = sorted(path.parent for path in folder.glob("*/notes.jsonl"))
    for number, part in enumerate(parts):
        with store_of(
            [as_record(line) for line in read_lines(part / "notes.jsonl")], semantic=semantic
        ) as memory:
            for place, query in enumerate(read_lines(part / "queries.jsonl")):
                wanted = set(query["relevant"])
                right = [hit.record.id in wanted for hit in search(memory, query["query"])]
                yield Outcome(
                    number >= 3 if len(parts) > 1 else place % 3 == 2,
                    sum(right[:1]) / len(wanted),
                    sum(right[:5]) / len(wanted),
                    1 / (right.index(True) + 1) if any(right) else 0,
                )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=list(TARGETS))
    parser.add_argument("--semantic", action="store_true", help="needs the `semantic` extra")
    parser.add_argument("--data", type=Path, default=PUBLIC_DATA / "retrieval")
    args = parser.parse_args()
    if args.semantic and not has_semantic_extra():
        parser.error("the `semantic` extra is not installed")
    missed = False
    print(f"{'set':10}{'part':12}{'queries':>8}{'recall@1':>10}{'recall@5':>10}{'MRR':>8}")
    for name in args.sets:
        outcomes = list(measure(args.data / name, args.semantic))
        if not outcomes:
            parser.error(f"there is no data in {args.data / name}")
        for part, chosen in (("all", outcomes), ("kept aside", [one for one in outcomes if one.kept_aside])):
            if chosen:
                _, at_1, at_5, rank = map(mean, zip(*chosen, strict=True))
                print(f"{name:10}{part:12}{len(chosen):8}{at_1:10.3f}{at_5:10.3f}{rank:8.3f}", flush=True)
        missed |= mean(one.at_5 for one in outcomes) < TARGETS.get(name, (0, 0))[args.semantic]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
