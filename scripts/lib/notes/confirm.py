"""Saying that a note holds for the code as it is now."""

from __future__ import annotations

from ..drift.anchors import entry
from ..drift.freshness import Inspector
from ..drift.piece import is_foreign
from ..drift.resolve import resolve
from ..errors import MooringsError
from ..text.dates import timestamp
from . import write
from .marks import is_flagged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.record import Record

# Enough for the branches that are open at one time; the oldest goes first.
MAX_PRINTS = 8


def confirmed(memory: Memory, record: Record, *, anew: bool = False) -> list[dict[str, Any]]:
    """The record's anchors, pointing at where the code is now, with its present fingerprints added.

    With `anew` the earlier fingerprints are dropped. Refused if an anchor is gone.
    """
    if not record.anchors or record.scope.kind == "user":
        return record.anchors
    inspector = Inspector(memory)
    tree, anchors = inspector.tree, []
    for anchor in record.anchors:
        verdict, known = inspector.verdict(anchor), anchor.get("prints", [])
        if verdict.state == "gone":
            raise _gone(inspector, record, anchor["target"])
        is_settled = verdict.state == "fresh" and verdict.target == anchor["target"]
        if is_settled and not is_foreign(known[-1]) and not (anew and len(known) > 1):
            anchors.append(anchor)
            continue
        present = entry(memory, tree, verdict.target, tree.project.head)
        earlier = (
            [] if anew else [fingerprint for fingerprint in known if fingerprint not in present["prints"]]
        )
        anchors.append({**anchor, **present, "prints": [*earlier, *present["prints"]][-MAX_PRINTS:]})
    return anchors


def confirm(tx: Transaction, record: Record) -> Record:
    """Write the confirmation. Returns `record` itself when there was no doubt to settle."""
    anchors = confirmed(tx.memory, record) or None
    return write.update(tx, record, {"anchors": anchors, **answer_to_flag(tx.memory, record)})


def answer_to_flag(memory: Memory, record: Record) -> dict[str, str]:
    """A flag stands until its note changes, so a new date clears it, and `undo` brings it back."""
    return {"updated": timestamp()} if is_flagged(memory, record) else {}


def _gone(inspector: Inspector, record: Record, target: str) -> MooringsError:
    from shlex import quote

    cause = f"{target} is gone."
    try:
        resolve(inspector.tree, target, [inspector.tree.project.root])
    except MooringsError as error:
        cause += f" {error.message}"
    hint = (
        f"Point the note elsewhere with `moorings edit {record.id} --unanchor {quote(target)} --anchor NEW`,"
        f" or put it away with `moorings archive {record.id}`."
    )
    return MooringsError("anchor_gone", cause, hint)
