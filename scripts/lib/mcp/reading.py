"""The tools that only read."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ..context.assemble import build_context
from ..context.briefs import briefs
from ..context.surroundings import preface
from ..drift.freshness import assess
from ..index.query import Filter
from ..memory import Memory
from ..notes import browse
from ..search.ranking import Hit, search_page
from ..store.record import Record
from ..text.tokens import clip
from .catalog import PAGE_SIZE, SHORT_PAGE_SIZE
from .filters import filter_of
from .shapes import NO_CATEGORY, paging, shape, shapes

if TYPE_CHECKING:
    from .stdio import Json

FILTERS = ("query", "date", "category", "tags")


def load(memory: Memory, arguments: Json) -> Json:
    if "id" in arguments:
        return {"items": [read(memory, arguments)["memory"]], "total": 1, "hasMore": False}
    is_short_term = arguments.get("scope") != "all"
    is_filtered = any(arguments.get(key) for key in FILTERS)
    if not is_short_term:
        arguments = {**arguments, "sessionId": None}
    elif not is_filtered and not (arguments.get("sessionId") and memory.count(filter_of(arguments))):
        return _first_load(memory, arguments)
    if "query" in arguments:
        hits, total = _hits(memory, arguments, PAGE_SIZE)
        records = [hit.record for hit in hits]
    else:
        records, total = _page(memory, arguments)
    data = {"items": shapes(records), **paging(arguments, len(records), total)}
    if not total and arguments.get("sessionId"):
        data["note"] = "Only what this session wrote was looked at; scope all looks at everything."
    return data


def _first_load(memory: Memory, arguments: Json) -> Json:
    """The context's notes, then what this connection wrote; failing both, the newest records."""
    context = build_context(memory)
    own = memory.select(filter_of({"sessionId": memory.session}))
    found = list({record.path: record for record in context.shown + own}.values())
    if not found:
        return {**load(memory, {**arguments, "scope": "all"}), **_surroundings(memory, context.budget)}
    records = found[arguments.get("offset", 0) :][: arguments.get("limit", PAGE_SIZE)]
    assess(memory, records)
    data = {"items": shapes(records), **paging(arguments, len(records), len(found))}
    if (omitted := memory.count() - len(found)) > 0:
        data["note"] = f"{omitted} more left out: memory_search or scope all finds them."
    return {**data, **_surroundings(memory, context.budget)}


def _surroundings(memory: Memory, tokens: int) -> Json:
    found = {
        "preface": clip(preface(memory), tokens),
        "repo": memory.workspace and os.path.basename(memory.require_project().root),
        "otherRepos": [brief for brief, _ in briefs(memory)],
    }
    return {key: value for key, value in found.items() if value}


def search(memory: Memory, arguments: Json) -> Json:
    hits, total = _hits(memory, arguments, SHORT_PAGE_SIZE)
    results = [
        {"memory": shaped, "score": hit.score, "matches": [hit.snippet]}
        for hit, shaped in zip(hits, shapes([hit.record for hit in hits]), strict=True)
    ]
    return {"results": results, **paging(arguments, len(hits), total)}


def read(memory: Memory, arguments: Json) -> Json:
    record = memory.get(arguments["id"])
    assess(memory, [record])
    return {"memory": shape(record)}


def listing(memory: Memory, arguments: Json) -> Json:
    records, total = _page(memory, arguments)
    return {"memories": shapes(records), **paging(arguments, len(records), total)}


def categories(memory: Memory, arguments: Json) -> Json:
    found = set(browse.counts(memory, Filter(), "topic"))
    if memory.count(Filter(sql="r.topic = ''")):
        found.add(NO_CATEGORY)
    return {"categories": sorted(found)}


def tags(memory: Memory, arguments: Json) -> Json:
    return {"tags": sorted(browse.counts(memory, Filter(), "tag"))}


def _page(memory: Memory, arguments: Json) -> tuple[list[Record], int]:
    limit, offset = arguments.get("limit", PAGE_SIZE), arguments.get("offset", 0)
    return browse.page(memory, filter_of(arguments), limit, offset)


def _hits(memory: Memory, arguments: Json, size: int) -> tuple[list[Hit], int]:
    limit, offset = arguments.get("limit", size), arguments.get("offset", 0)
    return search_page(memory, arguments["query"], filters=filter_of(arguments), limit=limit, offset=offset)
