"""Traces: what one session did, kept until it is distilled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..hooks.handoff import FILES, FILES_IN_TITLE, FILES_LISTED, NO_SUMMARY, listed
from ..notes import places, write
from ..notes.capture import stamp_all
from ..text.titles import derive_title

if TYPE_CHECKING:
    from ..store.record import Record
    from ..store.transaction import Transaction


def add(
    tx: Transaction, text: str, *, files: Sequence[str] = (), anchors: Sequence[str] = (), **meta: Any
) -> Record:
    """Write a trace, in the form that the hooks give a handoff. `meta` holds header keys."""
    if not text.strip() and not files:
        raise MooringsError("empty", "There is no text to keep.", "Give it as an argument, or pipe it in.")
    memory = tx.memory
    scope = places.scope_for(memory, "traces")
    text = write.clean_text(tx, text)
    title = derive_title(text) if text else f"Changed {listed(files, FILES_IN_TITLE)}"
    header = {
        **meta,
        "type": meta.get("type") or "trace",
        "title": meta.get("title") or title,
        "session": memory.session,
        "anchors": stamp_all(memory, scope, anchors) if anchors else None,
    }
    body = (text or NO_SUMMARY) + (FILES + listed(files, FILES_LISTED) if files else "")
    return write.create(tx, scope, "traces", header, body)


def account_of(trace: Record) -> str:
    """Its text, without the list of files."""
    return trace.body.partition(FILES)[0]


def files_of(trace: Record) -> list[str]:
    names = trace.body.partition(FILES)[2].partition("\n")[0]
    return [name.partition(" and ")[0] for name in names.split(", ")[:FILES_LISTED] if name]


def is_routine(trace: Record) -> bool:
    return account_of(trace) == NO_SUMMARY


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
