"""The notes that a prompt clearly concerns. An irrelevant note costs the agent attention, so doubt means silence."""

from __future__ import annotations

from .duplicates import lasting_notes
from .lexical import Lexical
from .query import Query
from .ranking import in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record


def relevant(memory: Memory, prompt: str, limit: int = 3) -> list[Record]:
    lexical = Lexical(memory, Query(prompt[:600]), lasting_notes(), loosely=False)
    return memory.load([one.rowid for one in in_order(memory, lexical) if len(one.own) > 2][:limit])
