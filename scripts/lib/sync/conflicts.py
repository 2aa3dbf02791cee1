"""Edits of one thing on two machines. The text that did not stay in place waits in an open insight."""

from __future__ import annotations

from ..errors import MooringsError
from ..index.query import Filter
from ..notes import write
from ..store import files
from ..store.frontmatter import render
from ..store.record import path_id
from ..text.dates import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record

KIND = "sync-conflict"
CHOICES = ("current", "other", "both")
# The header keys that belong with a text, and so go wherever it goes.
TEXT_KEYS = ("title", "description", "anchors")


def open_conflicts(memory: Memory) -> list[Record]:
    """The insights that wait for `decide`. `conflict_of` in each header is a record's id, or a path."""
    scopes = [scope for scope in memory.all_scopes if scope.kind != "team"]
    return memory.select(Filter(collections=["insights"], types=[KIND], scopes=scopes))


def decision_command(conflict: Record) -> str:
    return f"moorings sync --resolve {conflict.id} --keep {'|'.join(CHOICES)}"


def conflict_file(scope: Scope, subject: str, title: str, body: str, more: dict[str, Any]) -> tuple[str, str]:
    """The relpath and text of the insight that holds the other version of `subject`."""
    now = timestamp()
    conflict_id = path_id(scope, f"{subject} {now} {body}")
    meta = {
        "id": conflict_id,
        "kind": KIND,
        "status": "open",
        "title": f"Edited on two machines: {title}",
        "description": f"The other version of {subject}, kept until you decide.",
        "created": now,
        "conflict_of": subject,
    }
    return f"insights/{conflict_id}.md", render({**meta, **more}, body)


def decide(tx: Transaction, reference: str, keep: str) -> Record:
    """Close a conflict, named by its own id or its note's. The insight keeps the text that was not chosen."""
    memory = tx.memory
    named = memory.get(reference).id
    waiting = [c for c in open_conflicts(memory) if named in (c.id, c.meta.get("conflict_of"))]
    if not waiting:
        raise MooringsError(
            "not_found", f"{reference} has no open conflict.", "`moorings sync --status` lists them."
        )
    conflict = waiting[0]
    dropped = None
    if "other_file" in conflict.meta:
        _decide_file(tx, conflict, keep)
    elif keep != "current":
        dropped = _decide_record(tx, conflict, keep)
    closing = {"status": "resolved", "kept": keep, "title": conflict.title}
    return write.update(tx, conflict, closing, dropped)


def _decide_record(tx: Transaction, conflict: Record, keep: str) -> str | None:
    subject = str(conflict.meta.get("conflict_of"))
    private = [scope for scope in tx.memory.all_scopes if scope.kind != "team"]
    copies = tx.memory.select(Filter(everything=True, scopes=private, sql="r.id = ?", parameters=[subject]))
    record = min(copies, key=lambda copy: copy.scope != conflict.scope, default=None)
    if record is None:
        raise MooringsError(
            "not_found",
            f"The note {subject} is gone.",
            f"Capture the text of {conflict.id} anew if you want it, then use --keep current.",
        )
    if keep == "both":
        if conflict.body not in record.body:
            write.update(tx, record, {}, f"{record.body}\n\n{conflict.body}")
        return None
    other = conflict.meta.get("other")
    changes = {key: other.get(key) for key in TEXT_KEYS} if isinstance(other, dict) else {}
    write.update(tx, record, changes, conflict.body)
    return record.body


def _decide_file(tx: Transaction, conflict: Record, keep: str) -> None:
    scope = conflict.scope
    subject, beside = str(conflict.meta.get("conflict_of")), str(conflict.meta["other_file"])
    if not beside.startswith(f"{subject}.other-") or not files.is_within(scope.path(beside), scope.folder):
        raise MooringsError(
            "outside_store", f"{conflict.path} names no file of its scope.", "Use `moorings insight dismiss`."
        )
    other = tx.read(scope.path(beside))
    if other is not None and keep != "current":
        current = tx.read(scope.path(subject)) if keep == "both" else None
        tx.put(scope, subject, f"{current.rstrip()}\n\n{other}" if current else other)
    tx.put(scope, beside, None)
