"""The stale notes, as curation needs them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..drift.explain import explain
from ..index.query import WEIGHTIEST, Filter
from ..notes.browse import page

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record


def stale_notes(memory: Memory) -> list[Record]:
    return page(memory, Filter(collections=["notes"]), 0, freshness="stale", order=WEIGHTIEST)[0]


def diffs_of(memory: Memory, note: Record) -> list[str]:
    return [drift["diff"] for drift in explain(memory, note)]
