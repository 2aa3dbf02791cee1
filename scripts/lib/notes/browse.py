"""Listing records, and showing one with its links."""

from __future__ import annotations

from ..drift.freshness import assess
from ..index.lookup import backlinks_of, links_of
from ..index.query import NEWEST
from ..store.display import origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..index.query import Filter
    from ..memory import Memory
    from ..store.record import Record


def page(
    memory: Memory,
    chosen: Filter,
    limit: int,
    offset: int = 0,
    freshness: str | None = None,
    order: str = NEWEST,
) -> tuple[list[Record], int]:
    """One page of records with their freshness, and how many there are in all."""
    if freshness is None:
        records = memory.select(chosen, order=order, limit=limit, offset=offset)
        assess(memory, records)
        return records, memory.count(chosen)
    chosen.anchored = chosen.anchored or freshness != "unanchored"
    records = memory.select(chosen, order=order)
    assess(memory, records)
    records = [record for record in records if record.freshness == freshness]
    return records[offset : offset + limit if limit else None], len(records)


def counts(memory: Memory, chosen: Filter, by: str) -> dict[str, int]:
    """How many records have each tag, topic or type, the commonest first."""
    clause, parameters = memory.where(chosen)
    column = {"tag": "l.name", "topic": "r.topic", "type": "r.type"}[by]
    source = (
        "links AS l JOIN records AS r ON r.rowid = l.record AND l.kind = 'tag'"
        if by == "tag"
        else "records AS r"
    )
    sql = f"""SELECT {column}, count(*) FROM {source} WHERE {clause} AND {column} != ''
        GROUP BY 1 ORDER BY 2 DESC, 1"""
    return dict(memory.index.db.execute(sql, parameters))


def details(memory: Memory, record: Record) -> dict[str, Any]:
    """A record's public form with `links`, `backlinks` and the `problems` of its file."""
    links, backlinks = links_of(memory, record), backlinks_of(memory, record)
    assess(memory, [record, *[other for _, _, other in links if other], *[other for _, other in backlinks]])
    if record.drift:
        from ..drift.explain import explain

        record.drift = explain(memory, record)
    return {
        **record.to_json(),
        **({"superseded_by": record.meta["superseded_by"]} if "superseded_by" in record.meta else {}),
        "links": [{"kind": kind, "target": target, **_brief(other)} for kind, target, other in links],
        "backlinks": [{"kind": kind, **_brief(other)} for kind, other in backlinks],
        "problems": [f"line {line}: {message}" for line, _, message in record.problems],
    }


def _brief(record: Record | None) -> dict[str, Any]:
    if record is None:
        return {"id": None}
    return {
        "id": record.id,
        "title": record.title,
        "origin": origin(record),
        "freshness": record.freshness,
        "archived": record.archived,
    }
