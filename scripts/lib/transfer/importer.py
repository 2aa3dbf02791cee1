"""Bringing a source's items into the store: what is new is added, and the user's own edits stand."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..index.query import Filter
from ..index.rows import gist
from ..notes import write
from ..store.files import digest
from ..store.layout import vault_of
from ..store.record import new_id
from ..text.dates import timestamp
from . import ledger
from .items import FILE, Item, Skipped, Source
from .ledger import Entry
from .matching import Matching
from .placing import Placer
from .scopes import Scopes, own_finished_listings
from .summary import Summary

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record

# A transaction is held in memory, so a larger import is written in parts, which one `undo` takes back.
PART_ITEMS = 12_000
PART_CHARACTERS = 24 << 20
PROGRESS_STEP = 200
EDITED = "it changed in the source, and here too; yours is kept (--force takes the source's)"
DELETED = "it was imported before and has been deleted since (--force brings it back)"


class Importer:
    def __init__(self, memory: Memory, *, scope: str | None, force: bool, dry_run: bool) -> None:
        self.memory = memory
        self.force = force
        self.dry_run = dry_run
        self.scopes = Scopes(memory, scope)
        self.placer = Placer(memory, self.scopes)
        self.summary = Summary(dry_run, warnings=self.placer.warnings)
        self._present: dict[str, list[int]] = {}
        self._written: set[tuple[str, str]] = set()
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._executables: list[str] = []

    def run(self, sources: Sequence[Source]) -> Summary:
        steps = self._steps(sources)
        subject = ", ".join(dict.fromkeys(source.kind for source in sources))
        while self._write_part(steps, subject):
            self.memory.changes[-1].release()
        for source in sources:
            if source.root and self.summary.change:
                with suppress(OSError):  # the import stands; this only helps to know a moved source again
                    ledger.remember_origin(self.memory.home, source.root)
        self._refuse_if_unreadable()
        return self.summary

    def _refuse_if_unreadable(self) -> None:
        """One bad line or file costs only itself, but a source with nothing else in it is a mistake."""
        skipped = self.summary.skipped
        faults = [entry for entry in skipped if entry.faulty]
        if faults and not self.summary.counts and not any(e.reason in (EDITED, DELETED) for e in skipped):
            more = f" {len(faults) - 1} more cannot be read either." if faults[1:] else ""
            message = f"Nothing can be imported. {faults[0].path}: {faults[0].reason.rstrip('.')}.{more}"
            raise MooringsError("unreadable", message, "`moorings import --help` says what can be read.")

    def _write_part(self, steps: Iterator[tuple[Item, Entry, Entry | None]], subject: str) -> bool:
        """Returns whether more is to come."""
        items = characters = 0
        with self.memory.transaction("import", subject, dry_run=self.dry_run) as tx:
            tx.part_of = self.summary.change
            for item, mark, earlier in steps:
                try:
                    (self._take_file if item.collection == FILE else self._take)(tx, item, mark, earlier)
                except MooringsError as error:
                    self.summary.skipped.append(Skipped(item.where, error.message, faulty=True))
                items, characters = items + 1, characters + len(item.body)
                if items >= PART_ITEMS or characters >= PART_CHARACTERS:
                    break
            own_finished_listings(tx)
            while self._entries:
                ledger.append(tx, *self._entries.popitem())
        self.summary.change = self.summary.change or tx.change
        while self._executables and tx.change:
            os.chmod(self._executables.pop(), 0o755)
        return items >= PART_ITEMS or characters >= PART_CHARACTERS

    def _steps(self, sources: Sequence[Source]) -> Iterator[tuple[Item, Entry, Entry | None]]:
        """Each item with its marks and what an earlier import noted of it. Starts under the write lock."""
        memory = self.memory
        clause, parameters = memory.where(Filter(everything=True))
        rows = memory.index.db.execute(f"SELECT r.id, r.rowid FROM records AS r WHERE {clause}", parameters)
        for record_id, rowid in rows:
            self._present.setdefault(record_id, []).append(rowid)
        matchings = [self._match(source) for source in sources]
        total, done, now = sum(len(each.marks) for each in matchings), 0, int(time.time() * 1000)
        offered: set[str] = set()  # by an earlier source of this import: one store may be a copy of another
        for each in matchings:
            for item, mark, earlier in zip(each.source.items(), each.marks, each.earlier, strict=False):
                done += 1
                # A millisecond apart and none in the future, so that undated items keep their order.
                item.modified = item.modified or timestamp((now - total + done + 0.5) / 1000)
                if mark.content in offered:
                    self.summary.counts["unchanged"] += 1
                else:
                    yield item, mark, earlier
                if total > PROGRESS_STEP and (done % PROGRESS_STEP == 0 or done == total):
                    memory.progress("Importing", done, total)
            offered.update(mark.content for mark in each.marks)

    def _match(self, source: Source) -> Matching:
        memory = self.memory
        matching = Matching(source, self._checked(source), ledger.load(memory), ledger.origins(memory.home))
        if next(iter(source.entries), None) is None:  # as a failed export leaves a file
            self.summary.warnings.append({"path": source.root or "stdin", "reason": "it is empty"})
        if source.whole:
            live = {e.id: old for e in matching.gone if (old := self._stored(e.id)) and not old.archived}
            matching.pair_rewritten({key: (old.scope.name, old.body) for key, old in live.items()})
            for old in [live[entry.id] for entry in matching.gone if entry.id in live]:
                reason = f"the source no longer has it; `moorings archive {old.id}` puts it away here too"
                self.summary.warnings.append({"path": old.path, "reason": reason})
        return matching

    def _checked(self, source: Source) -> Iterator[Item]:
        """The first pass over a source, which sets aside what is skipped."""
        for entry in source.entries:
            if isinstance(entry, Skipped):
                self.summary.skipped.append(entry)
            else:
                self.scopes.require_place(entry)
                self.placer.expect(entry)
                yield entry

    def _take(self, tx: Transaction, item: Item, mark: Entry, earlier: Entry | None) -> None:
        record_id = earlier.id if earlier else str(item.meta.get("id", ""))
        if earlier and earlier.content == mark.content and record_id in self._present:
            self.summary.counts["unchanged"] += 1
            return
        scope = self.scopes.of(item)
        old = self._stored(record_id, scope)
        if earlier and not old and not self.force:
            self.summary.skipped.append(Skipped(item.where, DELETED))
            return
        given: dict[str, Any] = {"id": record_id} if earlier else {}
        if "updated" not in item.meta and "created" not in item.meta:
            given["updated"] = item.modified
        if old and earlier and "created" not in item.meta:
            given["created"] = old.created
        record = self.placer.draft(tx, item, old.scope if old and earlier else scope, given)
        if old and not earlier and gist(old.body) == gist(record.body) and not self.force:
            self.summary.counts["unchanged"] += 1
            return
        # Ids such as "1" recur between sources; those of an export are this store's own.
        is_other = old and not (earlier or item.relpath or self.force) and old.created != record.created
        if is_other or (scope.key, record.id) in self._written:
            self.placer.warn(item, f"another record has the id {record.id}, so this one has a new id")
            record.meta |= {"id": new_id(), "original_id": record.id}
        elif old and not self.force and not _is_as_written(tx.read(old.path), earlier):
            self.summary.skipped.append(Skipped(item.where, EDITED))
            return
        replaced = old if old and old.id == record.id else None
        record = self._write(tx, item, record, replaced)
        self._written.add((scope.key, record.id))
        self._note(record.scope, mark._replace(written=record.hash, id=record.id))
        if item.imported:
            origin, key, content, written = item.imported
            self._note(record.scope, Entry(origin, key, content, written, record.id))
        self.summary.count("updated" if replaced else "imported", record)

    def _write(self, tx: Transaction, item: Item, record: Record, replaced: Record | None) -> Record:
        if replaced is None:
            return self.placer.add(tx, item, record)
        before = tx.read(replaced.path)
        write.delete(tx, replaced)
        try:
            return self.placer.add(tx, item, record)
        except MooringsError:
            tx.put(replaced.scope, replaced.relpath, before)
            raise

    def _take_file(self, tx: Transaction, item: Item, mark: Entry, earlier: Entry | None) -> None:
        scope = self.scopes.of(item)
        relpath = item.relpath or ""
        present, text = tx.read(scope.path(relpath)), tx.mask(item.body)
        is_known = earlier is not None and earlier.content == mark.content
        if present == text or (is_known and present is not None):
            return
        if not self.force and not _is_as_written(present, earlier) and (earlier or present is not None):
            reason = f"{scope.name} has its own {relpath}, which is kept (--force takes the source's)"
            self.summary.skipped.append(Skipped(item.where, DELETED if present is None else reason))
            return
        tx.put(scope, relpath, text)
        self.scopes.put_manifest(tx, item, scope)
        self._executables += [scope.path(relpath)] if item.executable else []
        self._note(scope, mark._replace(written=digest(text), id=digest(f"{scope.name}/{relpath}")))
        self.summary.counts["files"] += 1

    def _stored(self, record_id: str, scope: Scope | None = None) -> Record | None:
        """The record that had this id before the import began; of several copies, the one in `scope`."""
        copies = self.memory.load(self._present[record_id]) if record_id in self._present else []
        return min(copies, key=lambda copy: copy.scope != scope, default=None)

    def _note(self, scope: Scope, entry: Entry) -> None:
        self._entries[vault_of(scope.key) or self.memory.vaults[-1]].append(entry)


def _is_as_written(text: str | None, earlier: Entry | None) -> bool:
    return earlier is not None and text is not None and earlier.written == digest(text)
