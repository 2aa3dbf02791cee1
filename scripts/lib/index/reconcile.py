"""Reading the files that differ from the index into it."""

from __future__ import annotations

import os
import sqlite3
import time
from stat import S_ISREG

from ..store import limits
from ..store.files import digest, is_unsettled, is_within, read_exact
from ..store.parsing import build_record, parse_record
from . import rows
from .database import is_busy
from .scan import MODULUS, look_at, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.layout import Scope
    from .database import Index

# Other processes get their turn at the database between batches.
BATCH = 400


def reconcile(index: Index, folders: list[tuple[Scope, str]]) -> None:
    inside = {(scope, folder) for scope, folder in folders if is_within(scope.path(folder), scope.folder)}
    work = [(*place, file) for place in folders for file in _differing(index, *place, place in inside)]
    try:
        for start in range(0, len(work), BATCH):
            with index as db:
                for scope, folder, file in work[start : start + BATCH]:
                    if index.deadline is not None and time.monotonic() > index.deadline:
                        index.incomplete = True
                        return
                    _mirror_file(db, scope, folder, file, (scope, folder) in inside)
            if len(work) > BATCH:
                index.progress("Indexing", min(start + BATCH, len(work)), len(work))
        with index as db:
            for scope, folder in folders:
                _total_up(db, scope, folder)
    except sqlite3.OperationalError as error:
        if index.deadline is None or not is_busy(error):
            raise
        index.incomplete = True


def _differing(index: Index, scope: Scope, folder: str, is_inside: bool) -> list[str]:
    stamps = look_at(scope, folder)[0] if is_inside else {}
    query = "SELECT file, stamp FROM records WHERE scope = ? AND folder = ?"
    known = dict(index.db.execute(query, (scope.key, folder)))
    differing = []
    for name, stamp in stamps.items():
        file = name.decode(errors="replace")
        if known.pop(file, None) != stamp:
            differing.append(file)
    return sorted(differing) + list(known)


def _mirror_file(db: sqlite3.Connection, scope: Scope, folder: str, file: str, is_inside: bool) -> None:
    """Make the index agree with one file as it is now, which may be gone."""
    relpath = f"{folder}/{file}"
    path = scope.path(relpath)
    old = rows.find(db, scope, folder, file)
    try:
        status = os.lstat(path) if is_inside else None
    except OSError:
        status = None
    if status is None or not S_ISREG(status.st_mode):
        rows.delete(db, old)
        return
    stamp = stamp_of(os.fsencode(file), status)
    if old and old[1] == stamp:
        return
    if is_unsettled(status):
        stamp = 1  # matches no file, so this one is looked at again
    try:
        raw = read_exact(path, limits.RECORD_BYTES + 1) or ""
    except OSError as error:
        record = build_record(scope, relpath, {}, "", status.st_mtime)
        record.problems = [(1, "error", f"the file cannot be read: {error.strerror}")]
    else:
        if old and old[2] == digest(raw):
            rows.restamp(db, scope, folder, old, stamp)
            return
        record = parse_record(scope, relpath, raw, status.st_mtime)
    rows.delete(db, old)
    rows.insert(db, record, stamp)


def _total_up(db: sqlite3.Connection, scope: Scope, folder: str) -> None:
    place = (scope.key, folder)
    stamps = [row[0] for row in db.execute("SELECT stamp FROM records WHERE scope = ? AND folder = ?", place)]
    if stamps:
        db.execute("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", (*place, sum(stamps) % MODULUS))
    else:
        db.execute("DELETE FROM folders WHERE scope = ? AND folder = ?", place)
