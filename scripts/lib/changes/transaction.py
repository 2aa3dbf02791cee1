"""The one path by which the store changes."""

from __future__ import annotations

import os
import time

from ..errors import MooringsError
from ..store import files, limits
from ..store.layout import is_record_path
from ..store.listing import listing_entries
from ..store.lock import Lock
from ..store.parsing import parse_record
from ..store.secrets import mask, masked
from ..text.dates import timestamp
from . import journal
from .skeleton import add_skeleton
from .trailing import schedule_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record


class Transaction:
    """`with memory.transaction("capture") as tx:` holds the write lock, and carries out on leaving.

    Nothing happens if the block raises, puts nothing, or is a dry run. Afterwards `change` is the id to undo.
    `notes.write` has the operations on records; `put` and `put_file` are what those rest on.
    """

    def __init__(self, memory: Memory, action: str, subject: str = "", *, dry_run: bool = False) -> None:
        self.memory = memory
        self.action = action
        self.subject = subject
        self.dry_run = dry_run
        self.undoes: str | None = None
        self.part_of: str | None = None  # the change that this one continues; `undo` takes them back together
        self.change: str | None = None
        self.is_undoable = False  # once carried out, unless it is only Moorings' own upkeep
        self.masked: list[str] = []
        self.entries: dict[str, dict[str, Any]] = {}
        self.records: dict[tuple[Scope, str], Record | None] = {}
        self.scopes: set[Scope] = set()
        self._checked_folders: set[str] = set()
        self._lock = Lock(memory.home, "write", memory.patience)

    def __enter__(self) -> Transaction:
        if not self.dry_run:
            self._lock.__enter__()
            try:
                if journal.recover(self.memory.home):
                    self.memory.index.scanned.clear()
                self.memory.index.catch_up()
            except BaseException:
                self._lock.__exit__()
                raise
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self.dry_run:
            return
        try:
            if failure is None and self.entries:
                self._carry_out()
        finally:
            self._lock.__exit__()
        if self.change:
            schedule_commit(self.memory.home, self.memory.config["commit_delay"])

    def release(self) -> None:
        """Let go of what was written, once it is carried out."""
        self.entries.clear()
        self.records.clear()

    def mask(self, text: str) -> str:
        """Text without its secrets; the kinds found are reported to the caller through `masked`."""
        safe, kinds = mask(text)
        self.masked += [kind for kind in dict.fromkeys(kinds) if kind not in self.masked]
        return safe

    def read(self, path: str) -> str | None:
        """A file as it will be after what this transaction has put so far."""
        entry = self.entries.get(self._key(path))
        return entry["after"] if entry else files.read_exact(path)

    def exists(self, path: str) -> bool:
        entry = self.entries.get(self._key(path))
        return entry["after"] is not None if entry else os.path.lexists(path)

    def put(
        self, scope: Scope, relpath: str, text: str | None, record: Record | None = None
    ) -> Record | None:
        """Write a file of a scope, or remove it when `text` is None. Returns it as a record if it is one.

        Pass `record` when it is known to be what `text` parses to, which saves loading the YAML parser.
        """
        path = scope.path(relpath)
        if text and is_record_path(relpath):  # first, so that a refusal leaves nothing put
            limits.refuse_over(len(files.encode(text)), limits.RECORD_BYTES, "The record")
        safe = self._put(path, text, scope.folder)
        self.scopes.add(scope)
        entry = self.entries.get(self._key(path))
        if entry is not None:
            entry["scope"] = [scope.key, scope.name]
        if not is_record_path(relpath):
            return None
        if safe is not None:
            if record is None or safe != text:
                record = parse_record(scope, relpath, safe)
            record.hash = files.digest(safe)
        elif record is None and not self.undoes and entry is not None and entry["before"] is not None:
            # A purge finds its snapshots by id. An undo has that already, and is spared the parser.
            record = parse_record(scope, relpath, entry["before"])
        if entry is not None and record is not None:
            entry["id"] = record.id
        self.records[scope, relpath] = None if safe is None else record
        self.subject = self.subject or relpath.rpartition("/")[2][:-3]
        return self.records[scope, relpath]

    def put_file(self, path: str, text: str | None, *, undoable: bool = True) -> None:
        """Write or remove a file of the store that is not a record. `undo` skips one that is not undoable."""
        self._put(path, text, self.memory.home)
        if not undoable and (entry := self.entries.get(self._key(path))):
            entry["undoable"] = False

    def _key(self, path: str) -> str:
        return path.removeprefix(self.memory.home + os.sep)

    def _put(self, path: str, text: str | None, boundary: str) -> str | None:
        folder = os.path.dirname(path)
        if os.path.islink(path) or not (folder in self._checked_folders or files.is_within(folder, boundary)):
            raise MooringsError(
                "outside_store", f"{path} leads out of the store.", "Remove the symbolic link or `..` in it."
            )
        self._checked_folders.add(folder)
        key = self._key(path)
        entry = self.entries.get(key)
        if entry is None:
            before = files.read_exact(path)
            was = None if before is None else files.digest(before)
            entry = {"path": key, "before": before and masked(before), "was": was}
        safe = entry["after"] = text and self.mask(text)
        if entry["was"] == (None if safe is None else files.digest(safe)):
            self.entries.pop(key, None)
        else:
            self.entries[key] = entry
        return safe

    def _carry_out(self) -> None:
        memory = self.memory
        add_skeleton(self)
        change = {
            "id": f"{time.time_ns() // 1000:013x}",
            "at": timestamp(),
            "action": self.action,
            "subject": masked(self.subject),
            "project": memory.project.key if memory.project else None,
            "origin": memory.origin,
            "session": memory.session,
            "undoes": self.undoes,
            "part_of": self.part_of,
            "files": list(self.entries.values()),
            "listings": {
                f"{scope.key}/{folder}": lines
                for (scope, folder), lines in listing_entries(self.records).items()
            },
        }
        journal.carry_out(memory.home, change)
        self.change = str(change["id"])
        self.is_undoable = any(entry.get("undoable", True) for entry in self.entries.values())
        memory.index.record_writes(self.records)
