"""Records in MemHub's terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..context.assemble import HANDOFF
from ..store.display import origin
from ..store.record import Record
from ..text.tokens import clip, count_tokens
from .catalog import ENTRY_TYPES

if TYPE_CHECKING:
    from .stdio import Json

TRACE_TYPES = ("todo", "state_change")
NO_CATEGORY = "general"
# For the contents of one page. Hosts cut a result at 25,000 tokens, and the other fields need room too.
PAGE_TOKENS = 8000


def stored_type(entry_type: str) -> str:
    return "fact" if entry_type == "knowledge" else entry_type


def entry_type(record: Record) -> str:
    if record.type in ENTRY_TYPES:
        return record.type
    return {"task": "todo", HANDOFF: "state_change"}.get(record.type, "knowledge")


def shape(record: Record, tokens: int | None = None) -> Json:
    """MemHub's `Memory`, with scope and freshness. Assess freshness first."""
    content = record.body if tokens is None else clip(record.body, tokens)
    where_they_apply = {
        "sessionId": record.session,
        "origin": record.scope.kind == "team" and origin(record),
        "anchors": [anchor["target"] for anchor in record.anchors],
        "drift": [{key: drift[key] for key in ("anchor", "state")} for drift in record.drift],
        "due": record.meta.get("due"),
        "archived": record.archived,
        "truncated": content != record.body and "memory_load with this id gives the whole content",
    }
    return {
        "id": record.id,
        "title": record.title,
        "content": content,
        "entryType": entry_type(record),
        "category": record.topic or NO_CATEGORY,
        "tags": record.tags,
        "importance": record.importance,
        "createdAt": record.created,
        "updatedAt": record.updated,
        "collection": record.collection,
        "scope": record.scope.name,
        "freshness": record.freshness,
        **{key: value for key, value in where_they_apply.items() if value},
    }


def shapes(records: Sequence[Record]) -> list[Json]:
    """Short records stay whole, and the long ones share the room that is left."""
    room, sizes = PAGE_TOKENS, sorted([count_tokens(record.body) for record in records], reverse=True)
    while sizes and sizes[-1] * len(sizes) <= room:
        room -= sizes.pop()
    return [shape(record, room // len(sizes) if sizes else None) for record in records]


def paging(arguments: Json, shown: int, total: int) -> Json:
    return {"total": total, "hasMore": arguments.get("offset", 0) + shown < total}
