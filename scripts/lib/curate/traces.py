"""Traces: what one session did, kept until it is distilled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..notes import places, write
from ..notes.anchoring import stamp_all
from ..notes.trace_text import body_for, title_for
from ..text.titles import derive_title

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..store.record import Record


def add(
    tx: Transaction, text: str, *, files: Sequence[str] = (), anchors: Sequence[str] = (), **meta: Any
) -> Record:
    """`meta` holds header keys."""
    if not text.strip() and not files:
        raise MooringsError("empty", "There is no text to keep.", "Give it as an argument, or pipe it in.")
    memory = tx.memory
    scope = places.scope_for(memory, "traces")
    text = write.clean_text(tx, text)
    title = derive_title(text) if text else title_for(files)
    header = {
        **meta,
        "type": meta.get("type") or "trace",
        "title": meta.get("title") or title,
        "session": memory.session,
        "anchors": stamp_all(memory, scope, anchors) if anchors else None,
    }
    return write.create(tx, scope, "traces", header, body_for(text, files))
