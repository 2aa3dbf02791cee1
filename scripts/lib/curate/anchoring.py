"""Finding anchors for notes that have none."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from ..drift.mentions import find
from ..search.duplicates import lasting_notes
from ..store.files import digest
from .folding import claim_of

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

# A name costs a search of the code. One call spends this long; the next goes on from where it stopped.
SEARCH_SECONDS = 1.0
BATCH = 20


def offers(memory: Memory) -> Iterator[tuple[Record, list[str]]]:
    """Notes with the anchors that their text names. One that names none is tried again after a commit."""
    project = memory.project
    if project is None or not memory.config["auto_anchor"]:
        return
    chosen = lasting_notes()
    chosen.scopes = [scope for scope in memory.visible if scope.kind in ("repo", "branch")]
    clause, parameters = memory.where(chosen)
    sql = f"SELECT r.rowid, r.hash FROM records AS r WHERE {clause} AND NOT r.anchored ORDER BY r.rowid"
    rows = memory.index.db.execute(sql, parameters).fetchall()
    deadline = time.monotonic() + SEARCH_SECONDS
    for number, grouped in groupby(rows, key=lambda row: row[0] // BATCH):
        batch = dict(grouped)
        signature = project.head and digest(f"{project.head} {batch}")
        compute = partial(_naming_code, memory, list(batch), deadline)
        naming = memory.index.memo(f"anchorable:{project.root}:{number}", signature, compute)
        for note in memory.load(naming or []):
            if anchors := _named_by(memory, note):  # asked again, since the code may have moved on
                yield note, anchors


def _naming_code(memory: Memory, rowids: list[int], deadline: float) -> list[int] | None:
    if time.monotonic() > deadline:
        return None
    return [note.rowid for note in memory.load(rowids) if _named_by(memory, note)]


def _named_by(memory: Memory, note: Record) -> list[str]:
    return find(memory, claim_of(note.body)) if note.meta.get("auto_anchor", True) else []
