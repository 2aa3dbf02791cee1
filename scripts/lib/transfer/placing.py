"""Giving one item its scope, its file name and its anchors, and writing it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..index.query import Filter
from ..notes import places, write
from ..store import layout
from ..store.fields import SNAPSHOT_TYPES, normalise
from ..store.header import edit_header
from ..store.parsing import parse_record
from ..text.slug import slugify
from .items import Item

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record
    from ..store.transaction import Transaction


class Placer:
    """`asked` is the scope that overrides the source's own. What did not arrive as given is in `warnings`."""

    def __init__(self, memory: Memory, asked: str | None) -> None:
        self.memory = memory
        self.asked = places.named_scope(memory, asked) if asked else None
        self.warnings: list[dict[str, str]] = []
        self._stamps: dict[tuple[str, str | None], dict[str, Any]] = {}
        self._snapshots: set[tuple[Scope, str]] = set()
        self._last_trace = ("", 0)

    def warn(self, item: Item, reason: str) -> None:
        self.warnings.append({"path": item.where, "reason": reason})

    def scope_of(self, item: Item) -> Scope:
        memory = self.memory
        if self.asked:
            return self.asked
        if item.scope is None:
            return places.scope_for(memory, item.collection, str(item.meta.get("type", "note")).lower())
        if item.scope == "team":
            self.warn(item, "it was shared, and is now private; --scope team writes into the project")
            return places.named_scope(memory, "repo")
        if not (name := item.scope.partition(":")[2]):
            return places.named_scope(memory, item.scope)
        key = memory.require_project().key
        if item.branch and item.branch.finished:
            folder = f"repos/{key}/branches/{layout.FINISHED}/{item.branch.finished}"
            return layout.Scope(memory.home, folder, item.scope)
        return layout.branch_scope(memory.home, key, name)

    def draft(self, tx: Transaction, item: Item, scope: Scope, given: dict[str, Any]) -> Record:
        """The record that an item makes. `given` holds header keys that replace the item's own."""
        meta = {**item.meta, **given}
        if item.anchors and scope.kind == "user":
            self.warn(item, "its anchors are kept as `original_anchors`: the user scope has no code")
            meta["original_anchors"] = item.anchors
        elif item.anchors:
            stamped = [*meta.get("anchors", ()), *[self._stamp(item, spec) for spec in item.anchors]]
            meta["anchors"] = list({anchor["target"]: anchor for anchor in stamped}.values())
        if item.collection == "insights":
            meta = {"kind": "question", "status": "resolved" if item.archived else "open", **meta}
        record = write.compose(tx, scope, item.collection, meta, item.body, item.topic)
        record.relpath = item.relpath or self._relpath(tx, item, record)
        if item.archived and not item.relpath and not record.put_away:
            record.meta.setdefault("archived", record.updated[:10])
            record.meta.setdefault("archived_from", record.relpath)
            record.relpath = places.archive_relpath(record, _archive_day(record))
        return record

    def add(self, tx: Transaction, item: Item, record: Record) -> Record:
        scope = record.scope
        if item.branch and scope.kind == "branch" and not self.asked:
            manifest = scope.path(layout.MANIFEST)
            if not tx.exists(manifest):
                tx.put_file(manifest, layout.manifest_text({**item.branch.manifest, "name": scope.branch}))
        if record.type in SNAPSHOT_TYPES and record.collection == "notes" and not record.put_away:
            self._make_way(tx, item, record)
        if item.header is None:
            return write.add(tx, record)
        # The header as it was typed, with its comments; only what the line says otherwise is changed.
        relpath = places.free_relpath(tx, scope, record.relpath, record.id)
        typed = parse_record(scope, relpath, text := f"---\n{item.header}---\n{record.body}\n")
        differing = {key: value for key, value in record.meta.items() if typed.meta.get(key) != value}
        if differing.get("created") == typed.created:
            del differing["created"]
        differing |= {key: None for key in typed.meta if key not in record.meta}
        if differing:
            text = f"---\n{edit_header(item.header, differing)}---\n{record.body}\n"
        return tx.put(scope, relpath, text, None if differing else typed) or record

    def _make_way(self, tx: Transaction, item: Item, record: Record) -> None:
        """A scope has one note of each snapshot type. One more of them arrives as a plain note."""
        slot = (record.scope, record.type)
        present = self.memory.select(
            Filter(collections=["notes"], types=[record.type], scopes=[record.scope])
        )
        if slot in self._snapshots or any(tx.exists(note.path) for note in present):
            self.warn(item, f"{record.scope.name} has its `{record.type}` already, so this is a plain note")
            record.meta |= {"type": "note", "original_type": record.type}
            record.relpath = places.preferred_relpath("notes", record)
        self._snapshots.add(slot)

    def _relpath(self, tx: Transaction, item: Item, record: Record) -> str:
        folder, _, file = record.relpath.rpartition("/")
        if item.name and (slug := slugify(tx.mask(item.name))) and record.type not in SNAPSHOT_TYPES:
            if item.collection == "notes":
                return f"{folder}/{slug}.md"
            if slug not in (slugify(record.id), slugify(record.title)) and item.collection != "inbox":
                record.meta["aliases"] = [*record.meta.get("aliases", ()), slug]
        if item.collection == "traces":
            # Traces of one moment are numbered, so that a rebuilt index still has them in order.
            moment = f"{folder}/{record.created}"
            self._last_trace = (moment, self._last_trace[1] + 1 if self._last_trace[0] == moment else 0)
            return f"{folder}/{file[:6]}-{self._last_trace[1]:04}{file[6:]}"
        return record.relpath

    def _stamp(self, item: Item, spec: str) -> dict[str, Any]:
        from ..drift.anchors import stamp

        if (spec, item.as_of) not in self._stamps:
            try:
                self._stamps[spec, item.as_of] = stamp(self.memory, spec, lenient=True, as_of=item.as_of)
            except MooringsError as error:
                self.warn(item, f"its anchor is kept, but cannot be checked: {error.message}")
                return {"target": spec}
        return self._stamps[spec, item.as_of]


def _archive_day(record: Record) -> str:
    return str(normalise({"due": record.meta["archived"]})[0].get("due", record.updated))
