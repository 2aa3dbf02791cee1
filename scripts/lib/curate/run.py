"""Finding the records that a plan names, while the plan is changing them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..index.query import Filter

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..store.record import Record


class Run:
    """Hashes are checked against the store as the plan found it, so several steps can name one record."""

    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.memory = tx.memory
        self.superseded: set[str] = set()

    def find(self, reference: dict[str, Any], *, live: bool = False) -> Record:
        """The record that `id` and `hash` name, as earlier steps have left it."""
        record = self._stored(reference)
        if record.hash != reference["hash"]:
            raise MooringsError(
                "conflict",
                f"{record.id} ({record.title}) changed after the plan was made.",
                "Nothing was applied. Make the plan again, or leave that proposal out with --skip.",
            )
        record = self._current(record)
        if live and (record.archived or record.id in self.superseded):
            raise MooringsError(
                "archived",
                f"{record.id} ({record.title}) is archived or superseded, perhaps by this very plan.",
                "Name a current note, or restore that one first.",
            )
        return record

    def _current(self, record: Record) -> Record:
        written = self.tx.records
        there = written.get((record.scope, record.relpath), record)
        if there and there.id == record.id:
            return there
        moved = [other for other in written.values() if other and other.id == record.id]
        return min(moved, key=lambda other: other.scope != record.scope, default=record)

    def _stored(self, reference: dict[str, Any]) -> Record:
        if "in" in reference:
            there = Filter(
                everything=True, scope=reference["in"], sql="r.id = ?", parameters=[reference["id"]]
            )
            copies = self.memory.select(there)
            if copies:
                return min(copies, key=lambda copy: (copy.scope.finished, copy.hash != reference["hash"]))
        return self.memory.get(reference["id"])
