"""The review queue: everything that waits for a person's judgement."""

from __future__ import annotations

from threading import Lock
from typing import Any

from flask import request
from werkzeug import Response

from ..branches.landed import awaiting_graduation
from ..curate.graduation import propose
from ..curate.grooming import grooming_of
from ..curate.staleness import stale_notes
from ..drift.freshness import assess
from ..index.lookup import links_of
from ..index.query import OLDEST, Filter
from ..memory import Memory
from ..store.files import digest
from ..store.record import Record
from ..sync.conflicts import KIND as SYNC_CONFLICT
from ..text.dates import today
from . import worker
from .browsing import causes_of
from .places import Absent
from .responses import named, render

ROWS_SHOWN = 40
INBOX = Filter(collections=["inbox"])
INSIGHTS = Filter(collections=["insights"])


class _Pairs:
    """Comparing all notes is slow, so the last outcome is kept for as long as they are unchanged."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._kept: tuple[str, dict[str, Any]] = ("", {})

    def of(self, memory: Memory) -> dict[str, Any]:
        with self._lock:
            memory.index.scanned.clear()  # the wait may have been long
            signature = _signature(memory)
            if self._kept[0] != signature:
                found = worker.run(memory, "pairs")
                memory.index.scanned.clear()
                if (
                    _signature(memory) != signature
                ):  # written to meanwhile, so not the outcome of either state
                    return found
                self._kept = signature, found
            return self._kept[1]


PAIRS = _Pairs()


def _signature(memory: Memory) -> str:
    parts = [today()]
    for chosen in (Filter(collections=["notes"]), Filter(collections=["insights"], everything=True)):
        clause, parameters = memory.where(chosen)
        sql = f"SELECT group_concat(r.scope || r.folder || r.file || r.hash) FROM records AS r WHERE {clause}"
        parts.append(memory.index.db.execute(sql, parameters).fetchone()[0] or "")
    return digest(" ".join(parts))


def page(memory: Memory) -> Response:
    if isinstance(memory, Absent):
        return render("absent.html")
    stale = stale_notes(memory)
    return render(
        "review.html",
        stale=(stale[:ROWS_SHOWN], len(stale)),
        insights=(memory.select(INSIGHTS, limit=ROWS_SHOWN), memory.count(INSIGHTS)),
        inbox=(memory.select(INBOX, order=OLDEST, limit=ROWS_SHOWN), memory.count(INBOX)),
        merged=awaiting_graduation(memory),
    )


def count(memory: Memory) -> Response:
    return render("count.html", stale=len(stale_notes(memory)) if memory.project else 0)


def pairs(memory: Memory) -> Response:
    groups: dict[str, list[tuple[dict[str, Any], list[Record]]]] = {kind: [] for kind in worker.PAIR_KINDS}
    for proposal in PAIRS.of(memory)["proposals"]:
        records = [named(memory, brief) for brief in proposal["records"]]
        assess(memory, records)
        groups[proposal["kind"]].append((proposal, records))
    return render("pairs.html", groups=groups, most=worker.GROUPS_OF_EACH_KIND)


def item(memory: Memory) -> Response:
    if name := request.args.get("merged"):
        return render("review_branch.html", name=name, plan=propose(memory, name))
    record = named(memory, request.args)
    if record.collection == "inbox":
        proposal = grooming_of(memory, [record])
        nearest = [named(memory, brief) for brief in proposal["records"][1:]]
        assess(memory, [record, *nearest])
        return render("review_entry.html", record=record, proposal=proposal, nearest=nearest)
    if record.collection == "insights":
        related = [other for _, _, other in links_of(memory, record) if other]
        is_conflict = record.type == SYNC_CONFLICT
        subject = Filter(sql="r.id = ?", parameters=[str(record.meta.get("conflict_of"))])
        related += memory.select(subject) if is_conflict else []
        assess(memory, related)
        return render("review_insight.html", record=record, related=related, is_conflict=is_conflict)
    return render("review_stale.html", record=record, causes=causes_of(memory, record))
