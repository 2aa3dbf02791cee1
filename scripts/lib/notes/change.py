"""Editing and restoring one record on request."""

from __future__ import annotations

from ..errors import MooringsError
from ..index.query import Filter
from ..store.fields import SNAPSHOT_TYPES
from ..store.frontmatter import Document, trim_body
from . import places, write
from .anchoring import stamp_all
from .capture import check_type, snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..changes.transaction import Transaction
    from ..store.layout import Scope
    from ..store.record import Record


def edit(
    tx: Transaction,
    record: Record,
    changes: dict[str, Any],
    *,
    body: str | None = None,
    append: str | None = None,
    add_anchors: Sequence[str] = (),
    drop_anchors: Sequence[str] = (),
    confirm: bool = False,
    scope: str | None = None,
    topic: str | None = None,
) -> Record:
    """Returns `record` itself when nothing differs. Only `confirm` makes a stale note fresh."""
    memory = tx.memory
    changes = dict(changes)
    if changes.get("type") and changes["type"] != record.type:
        changes["type"] = check_type(memory, changes["type"])
    if append:
        body = f"{stored_body(tx, record) if body is None else body}\n\n{append}"
    if body is not None and not body.strip():
        raise MooringsError("empty", "The new text is empty.", "To remove the note, use `moorings archive`.")
    target = places.named_scope(memory, scope) if scope else record.scope
    if record.collection == "notes" and changes.get("type", record.type) in SNAPSHOT_TYPES:
        target = _snapshot_scope(tx, record, changes.get("type", record.type), target)
    if add_anchors or drop_anchors or confirm or (record.anchors and target != record.scope):
        changes["anchors"] = _anchors(tx, record, target, add_anchors, drop_anchors, confirm) or None
        if drop_anchors and not changes["anchors"]:
            changes["auto_anchor"] = False  # or `suggest` would offer the same ones straight back
    if confirm:
        from .confirm import answer_to_flag

        changes.update(answer_to_flag(memory, record))
    return write.relocate(tx, write.update(tx, record, changes, body), target, topic)


def stored_body(tx: Transaction, record: Record) -> str:
    """The body as it is in the file, where the served one may have left a merge conflict out."""
    return trim_body(Document(tx.read(record.path) or "").body)


def _snapshot_scope(tx: Transaction, record: Record, note_type: str, target: Scope) -> Scope:
    if note_type == record.type and target == record.scope:
        return target
    if note_type == record.type or snapshot(tx.memory, note_type):
        raise MooringsError(
            "snapshot",
            f"A branch has one {note_type} note, and it stays with that branch.",
            f"Replace it with `moorings capture --type {note_type}`.",
        )
    return places.scope_for(tx.memory, "notes", note_type)


def _anchors(
    tx: Transaction,
    record: Record,
    target: Scope,
    added: Sequence[str],
    dropped: Sequence[str],
    confirm: bool,
) -> list[dict[str, Any]]:
    targets = [anchor["target"] for anchor in record.anchors]
    if unknown := [spec for spec in dropped if spec not in targets]:
        raise MooringsError(
            "bad_anchor",
            f"The note has no anchor {unknown[0]}.",
            f"Its anchors: {', '.join(targets) or 'none'}.",
        )
    kept = [anchor for anchor in record.anchors if anchor["target"] not in dropped]
    if confirm and kept:
        from copy import copy

        from .confirm import confirmed

        remaining = copy(record)
        remaining.meta = {**record.meta, "anchors": kept}
        kept = confirmed(tx.memory, remaining, anew=True)
    new = stamp_all(tx.memory, target, added) if added or kept else []
    return kept + [anchor for anchor in new if anchor["target"] not in [a["target"] for a in kept]]


def restore(tx: Transaction, record: Record) -> Record:
    """Make a record current again, be it archived, superseded, closed or in a finished branch."""
    memory = tx.memory
    naming = "r.rowid IN (SELECT record FROM links WHERE kind = 'supersedes' AND target = ?)"
    successors = memory.select(Filter(collections=["notes"], sql=naming, parameters=[record.id]))
    for successor in [s for s in successors if s.scope.kind != "team" or s.scope == record.scope]:
        rest = [target for target in successor.meta["supersedes"] if target != record.id]
        write.update(tx, successor, {"supersedes": rest or None}, touch=False)
    if record.type in SNAPSHOT_TYPES and record.put_away:
        current = snapshot(memory, record.type)
        if current and (current.scope == record.scope or record.scope.finished):
            write.archive(tx, current)
    restored = write.restore(tx, record)
    if restored.collection == "insights":
        restored = write.update(tx, restored, {"status": "open"})
    if restored.scope.finished:
        restored = write.relocate(tx, restored, places.scope_for(memory, restored.collection, restored.type))
    restored.superseded = False
    return restored
