"""The tool that shows stale notes with their diffs, and settles them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..drift.explain import explain
from ..errors import MooringsError
from ..index.query import WEIGHTIEST, Filter
from ..memory import Memory
from ..notes import browse, write
from ..notes.confirm import confirm
from ..store.record import Record
from ..text.tokens import clip
from .catalog import SHORT_PAGE_SIZE
from .shapes import PAGE_TOKENS, paging, shape

if TYPE_CHECKING:
    from .stdio import Json


def review(memory: Memory, arguments: Json) -> Json:
    """What was settled, then the notes that are still stale, the weightiest first."""
    settled = _settle(memory, arguments) if arguments.get("confirm") or arguments.get("archive") else {}
    limit, offset = arguments.get("limit", SHORT_PAGE_SIZE), arguments.get("offset", 0)
    records, total = browse.page(memory, Filter(collections=["notes"]), limit, offset, "stale", WEIGHTIEST)
    items = [_with_diffs(memory, record, PAGE_TOKENS // len(records)) for record in records]
    return {**settled, "items": items, **paging(arguments, len(items), total)}


def _settle(memory: Memory, arguments: Json) -> Json:
    with memory.transaction("review") as tx:
        holding, obsolete = (
            {record.id: record for record in map(memory.get, arguments.get(key, ()))}
            for key in ("confirm", "archive")
        )
        if both := sorted(holding.keys() & obsolete.keys()):
            raise MooringsError("invalid", f"{both[0]} is in both confirm and archive.", "Choose one.")
        for record in holding.values():
            confirm(tx, record)
        for record in obsolete.values():
            write.archive(tx, record)
    return {"confirmed": list(holding), "archived": list(obsolete)}


def _with_diffs(memory: Memory, record: Record, tokens: int) -> Json:
    causes = explain(memory, record)
    drift = [{**cause, "diff": clip(cause["diff"], tokens // len(causes))} for cause in causes]
    return {**shape(record, tokens // 2), "drift": drift}
