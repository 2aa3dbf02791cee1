"""The stale notes, as curation needs them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..branches.workspace import other_repositories
from ..drift.explain import explain
from ..index.query import WEIGHTIEST, Filter
from ..notes.browse import page
from ..store.files import digest

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record


def stale_notes(memory: Memory) -> list[Record]:
    return page(memory, Filter(collections=["notes"]), 0, freshness="stale", order=WEIGHTIEST)[0]


def stale_nearby(memory: Memory) -> dict[str, list[Record]]:
    """In a workspace, the other repositories that have stale notes, so that a check there misses none."""
    found = {name: stale_notes(memory.at(path)) for name, path in other_repositories(memory).items()}
    return {name: notes for name, notes in found.items() if notes}


def diffs_of(memory: Memory, note: Record) -> list[str]:
    return [drift["diff"] for drift in explain(memory, note)]


def diff_hash(memory: Memory, note: Record) -> str:
    """Names the change that a reviewer was shown, so that a later one is not confirmed unseen."""
    return digest(repr(diffs_of(memory, note)))
