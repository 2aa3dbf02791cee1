"""Insights: contradictions, patterns and open questions about the notes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import MooringsError
from ..index.query import Filter
from ..index.rows import gist
from ..notes import places, write
from ..notes.change import stored_body

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..store.record import Record


def add(
    tx: Transaction,
    kind: str,
    text: str,
    title: str | None = None,
    related: Sequence[Record] = (),
    scope: str | None = None,
) -> Record:
    """An open insight that says the same is not added again."""
    if not text.strip():
        raise MooringsError("empty", "There is no text to keep.", "Give it as an argument, or pipe it in.")
    memory = tx.memory
    # It can be seen wherever the notes that it concerns are, and quotes a branch's notes only there.
    is_lasting = bool(related) and all(record.scope.kind != "branch" for record in related)
    target = places.scope_for(memory, "inbox" if is_lasting else "insights", asked=scope)
    meta = {
        "kind": kind,
        "status": "open",
        "title": title,
        "related": [record.id for record in related] or None,
        "session": memory.session,
    }
    draft = write.compose(tx, target, "insights", meta, text)
    for twin in memory.select(
        Filter(collections=["insights"], sql="r.gist = ?", parameters=[gist(draft.body)])
    ):
        if twin.meta.get("related") == draft.meta.get("related"):
            return twin
    return write.add(tx, draft)


def close(tx: Transaction, record: Record, status: str, reason: str = "") -> Record:
    """Set an insight to resolved or dismissed, adding the reason to its text."""
    if record.collection != "insights":
        raise MooringsError(
            "not_an_insight", f"{record.id} is not an insight.", "`moorings insight list` shows them."
        )
    if record.meta.get("status") == status:
        return record
    body = f"{stored_body(tx, record)}\n\n**{status.capitalize()}:** {reason}" if reason.strip() else None
    return write.update(tx, record, {"status": status}, body)
