"""Giving one item its file name and its anchors, and writing it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..index.query import Filter
from ..notes import places, write
from ..store.fields import SNAPSHOT_TYPES
from ..store.header import edit_header
from ..store.parsing import build_record, parse_record
from ..text.slug import slugify
from .items import Item
from .markdown import date_in, replace
from .scopes import Scopes

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record


class Placer:
    """What did not arrive as it was given is told in `warnings`."""

    def __init__(self, memory: Memory, scopes: Scopes) -> None:
        self.memory = memory
        self.scopes = scopes
        self.warnings: list[dict[str, str]] = []
        self._stamps: dict[tuple[str, str | None], dict[str, Any]] = {}
        self._expected: dict[tuple[str, str | None], set[str]] = {}
        self._snapshots: set[tuple[Scope, str]] = set()
        self._last_trace = ("", 0)

    def warn(self, item: Item, reason: str) -> None:
        self.warnings.append({"path": item.where, "reason": reason})

    def expect(self, item: Item) -> None:
        """Note an item's anchors ahead, so that those in one file are stamped from one parse of it."""
        for spec in item.anchors:
            self._expected.setdefault((spec.partition("::")[0], item.as_of), set()).add(spec)

    def draft(self, tx: Transaction, item: Item, scope: Scope, given: dict[str, Any]) -> Record:
        """The record that an item makes. `given` holds header keys that replace the item's own."""
        meta = {**item.meta, **given}
        if scope.kind == "user" and (item.anchors or "anchors" in meta) and item.scope != "user":
            self.warn(item, "its anchors are kept as `original_anchors`: the user scope has no code")
            meta["original_anchors"] = [*meta.pop("anchors", ()), *item.anchors]
        elif item.anchors:
            stamped = [*meta.get("anchors", ()), *[self._stamp(item, scope, spec) for spec in item.anchors]]
            meta["anchors"] = list({anchor["target"]: anchor for anchor in stamped}.values())
        if item.collection == "insights" and item.header is None:
            meta = {"kind": "question", "status": "resolved" if item.archived else "open", **meta}
        if item.relpath and item.header is not None:  # it comes back as it was, with any flaw that it had
            record = build_record(scope, tx.mask(item.relpath), meta, write.clean_text(tx, item.body))
        else:
            record = write.compose(tx, scope, item.collection, meta, item.body, item.topic)
            record.relpath = tx.mask(item.relpath or self._relpath(tx, item, record))
        # An export's own path says where it belongs; a superseded note, say, is in no archive folder.
        was_finished = item.branch is not None and item.branch.finished
        if (was_finished or (item.archived and not item.relpath)) and not record.put_away:
            day = date_in(record.meta.get("archived")) or record.updated
            record.meta |= {"archived": day[:10], "archived_from": record.relpath}
            record.relpath = places.archive_relpath(record, day)
        return record

    def add(self, tx: Transaction, item: Item, record: Record) -> Record:
        scope = record.scope
        self.scopes.put_manifest(tx, item, scope)
        if item.scope == "team" and not self.scopes.asked and scope.kind != "team":
            self.warn(item, "it was shared, and is now private; --scope team writes into the project")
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
        """A branch has one note of each snapshot type. One that has no room arrives as a plain note."""
        scope = record.scope
        present = self.memory.select(Filter(collections=["notes"], types=[record.type], scopes=[scope]))
        is_taken = (scope, record.type) in self._snapshots or any(tx.exists(note.path) for note in present)
        if is_taken or (self.scopes.asked and scope.kind != "branch"):
            self.warn(item, f"{scope.name} has no room for this `{record.type}`, so it is a plain note")
            replace(record.meta, "type", "note")
            record.relpath = places.preferred_relpath("notes", record)
        else:
            self._snapshots.add((scope, record.type))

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

    def _stamp(self, item: Item, scope: Scope, spec: str) -> dict[str, Any]:
        from ..drift.anchors import stamp

        if scope.kind == "user":
            return {"target": spec}
        if (spec, item.as_of) not in self._stamps:
            for each in {spec, *self._expected.pop((spec.partition("::")[0], item.as_of), ())}:
                self._stamps[each, item.as_of] = stamp(self.memory, each, lenient=True, as_of=item.as_of)
        if "prints" not in self._stamps[spec, item.as_of]:
            self.warn(item, f"its anchor {spec} is kept, but matches no code here")
        return self._stamps[spec, item.as_of]
