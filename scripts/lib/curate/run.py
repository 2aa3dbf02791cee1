"""Finding the records that a plan names, while the plan is changing them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..index.query import Filter

if TYPE_CHECKING:
    from ..store.record import Record
    from ..store.transaction import Transaction


class Run:
    """Hashes are checked against the store as the plan found it, so several steps can name one record."""

    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.memory = tx.memory
        self._became: dict[tuple[str, str], Record] = {}

    def find(self, reference: dict[str, Any], *, live: bool = False) -> Record:
        """The record that `id` and `hash` name, as earlier steps have left it."""
        record = self._stored(reference)
        if record.hash != reference["hash"]:
            raise MooringsError(
                "conflict",
                f"{record.id} ({record.title}) changed after the plan was made.",
                "Nothing was applied. Make the plan again, or leave that proposal out with --skip.",
            )
        record = self.current(record)
        if live and record.archived:
            raise MooringsError(
                "archived",
                f"{record.id} ({record.title}) is archived or superseded, perhaps by this very plan.",
                "Name a current note, or restore that one first.",
            )
        return record

    def current(self, record: Record) -> Record:
        return self._became.get((record.path, record.hash), record)

    def changed(self, before: Record, after: Record) -> Record:
        """Every step reports each record that it changes. Returns `after`."""
        earlier = [key for key, known in self._became.items() if known is before]
        self._became.update(dict.fromkeys([*earlier, (before.path, before.hash)], after))
        return after

    def _stored(self, reference: dict[str, Any]) -> Record:
        if "in" in reference:
            there = Filter(
                everything=True, scope=reference["in"], sql="r.id = ?", parameters=[reference["id"]]
            )
            copies = self.memory.select(there)
            if copies:
                return min(copies, key=lambda copy: (copy.scope.finished, copy.hash != reference["hash"]))
        return self.memory.get(reference["id"])
