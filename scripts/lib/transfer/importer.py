"""Bringing a source's items into the store: what is new is added, and the user's own edits stand."""

from __future__ import annotations

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
from .placing import Placer

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record
    from ..store.transaction import Transaction

# A transaction is held in memory, so a larger import is written in parts, which one `undo` takes back.
PART_ITEMS = 12_000
PART_CHARACTERS = 24 << 20
PREVIEWED = 200
EDITED = "it changed in the source, and here too; yours is kept (--force takes the source's)"
DELETED = "it was imported before and has been deleted since (--force brings it back)"


@dataclass
class Report:
    """`counts` has imported, updated, unchanged and files. `records` shows the first that were written."""

    counts: Counter[str] = field(default_factory=Counter)
    scopes: Counter[str] = field(default_factory=Counter)
    records: list[dict[str, Any]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[dict[str, str]] = field(default_factory=list)
    change: str | None = None


class Importer:
    def __init__(self, memory: Memory, *, scope: str | None, force: bool, dry_run: bool) -> None:
        self.memory = memory
        self.force = force
        self.dry_run = dry_run
        self.placer = Placer(memory, scope)
        self.report = Report(warnings=self.placer.warnings)
        self._present: dict[str, list[int]] = {}
        self._written: set[tuple[str, str]] = set()
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._executables: list[str] = []

    def run(self, sources: Sequence[Source]) -> Report:
        steps = self._steps(sources)
        subject = ", ".join(dict.fromkeys(source.kind for source in sources))
        while self._write_part(steps, subject):
            self.memory.changes[-1].release()
        for source in sources:
            if source.root and self.report.change:
                ledger.remember_origin(self.memory.home, source.root)
        return self.report

    def _write_part(self, steps: Iterator[tuple[Item, Entry, Entry | None]], subject: str) -> bool:
        """Returns whether more is to come."""
        items = characters = 0
        with self.memory.transaction("import", subject, dry_run=self.dry_run) as tx:
            tx.part_of = self.report.change
            for item, mark, earlier in steps:
                try:
                    (self._take_file if item.collection == FILE else self._take)(tx, item, mark, earlier)
                except MooringsError as error:
                    self.report.skipped.append(Skipped(item.where, error.message, faulty=True))
                items, characters = items + 1, characters + len(item.body)
                if items >= PART_ITEMS or characters >= PART_CHARACTERS:
                    break
            while self._entries:
                ledger.append(tx, *self._entries.popitem())
        self.report.change = self.report.change or tx.change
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
        surveys = [(source, self._survey(source)) for source in sources]
        total, done, now = sum(len(marks) for _, marks in surveys), 0, int(time.time() * 1000)
        for source, marks in surveys:
            origin = ledger.origin_of(source.root)
            items = (entry for entry in source.entries if isinstance(entry, Item))
            earlier_entries = ledger.earlier_entries(memory, origin, marks)
            for item, (key, content), earlier in zip(items, marks, earlier_entries, strict=False):
                done += 1
                # A millisecond apart and none in the future, so that undated items keep their order.
                item.modified = item.modified or timestamp((now - total + done + 0.5) / 1000)
                yield item, Entry(origin, key, content, "", ""), earlier
                if total > PREVIEWED and (done % PREVIEWED == 0 or done == total):
                    memory.progress("Importing", done, total)

    def _survey(self, source: Source) -> list[tuple[str, str]]:
        marks = []
        for entry in source.entries:
            if isinstance(entry, Skipped):
                self.report.skipped.append(entry)
                continue
            if entry.scope not in (None, "user") and not self.placer.asked and not self.memory.project:
                raise MooringsError(
                    "no_project",
                    f"{entry.where} belongs to a project, and {self.memory.cwd} is not in one.",
                    "Run this in the project, pass --repo PATH, or take everything with --scope user.",
                )
            content = entry.content_digest()
            marks.append((digest(entry.key) if entry.key else content, content))
        return marks

    def _take(self, tx: Transaction, item: Item, mark: Entry, earlier: Entry | None) -> None:
        record_id = earlier.id if earlier else str(item.meta.get("id", ""))
        is_known = earlier is not None and earlier.content == mark.content
        if earlier and is_known and record_id in self._present:
            self.report.counts["unchanged"] += 1
            return
        scope = self.placer.scope_of(item)
        old = self._stored(record_id, scope)
        if earlier and not old and not self.force:
            self.report.skipped.append(Skipped(item.where, DELETED))
            return
        given: dict[str, Any] = {"id": record_id} if earlier else {}
        if "updated" not in item.meta and "created" not in item.meta:
            given["updated"] = item.modified
        if old and earlier and "created" not in item.meta:
            given["created"] = old.created
        record = self.placer.draft(tx, item, old.scope if old and earlier else scope, given)
        if old and not earlier and gist(old.body) == gist(record.body) and not self.force:
            self.report.counts["unchanged"] += 1
            return
        is_other = old is not None and not earlier and old.created != record.created and not self.force
        if is_other or (scope.key, record.id) in self._written:
            self.placer.warn(item, f"another record has the id {record.id}, so this one has a new id")
            record.meta |= {"id": new_id(), "original_id": record.id}
        elif old and not self.force and (earlier is None or earlier.written != old.hash):
            self.report.skipped.append(Skipped(item.where, EDITED))
            return
        replaced = old if old and old.id == record.id else None
        record = self._write(tx, item, record, replaced)
        self._written.add((scope.key, record.id))
        self._note(record.scope, mark._replace(written=record.hash, id=record.id))
        self._count("updated" if replaced else "imported", record)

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
        scope = self.placer.scope_of(item)
        relpath = item.relpath or ""
        present, text = tx.read(scope.path(relpath)), tx.mask(item.body)
        is_known = earlier is not None and earlier.content == mark.content
        if present == text or (is_known and present is not None):
            return
        is_ours = earlier is not None and present is not None and earlier.written == digest(present)
        if not self.force and not is_ours and (earlier or present is not None):
            reason = f"{scope.name} has its own {relpath}, which is kept (--force takes the source's)"
            self.report.skipped.append(Skipped(item.where, DELETED if present is None else reason))
            return
        tx.put(scope, relpath, text)
        self._executables += [scope.path(relpath)] if item.executable else []
        self._note(scope, mark._replace(written=digest(text), id=digest(f"{scope.name}/{relpath}")))
        self.report.counts["files"] += 1

    def _stored(self, record_id: str, scope: Scope) -> Record | None:
        """The record that had this id before the import began; of several copies, the one in `scope`."""
        copies = self.memory.load(self._present[record_id]) if record_id in self._present else []
        return min(copies, key=lambda copy: copy.scope != scope, default=None)

    def _note(self, scope: Scope, entry: Entry) -> None:
        self._entries[vault_of(scope.key) or self.memory.vaults[-1]].append(entry)

    def _count(self, status: str, record: Record) -> None:
        report = self.report
        report.counts[status] += 1
        report.scopes[record.scope.name] += 1
        if len(report.records) < PREVIEWED:
            shown = {"id": record.id, "collection": record.collection, "type": record.type}
            shown |= {"scope": record.scope.name, "title": record.title, "path": record.path}
            report.records.append({**shown, "status": status, "archived": record.put_away})
