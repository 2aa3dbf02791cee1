"""The index database. It holds nothing that the files do not, so any trouble with it ends in a rebuild."""

from __future__ import annotations

import marshal
import os
import sqlite3
import time
from zlib import crc32

from ..store.files import remove
from . import postings
from .headstart import survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from ..store.layout import Scope
    from ..store.record import Record

    T = TypeVar("T")

# Raise this when parsing or masking changes what the same file yields.
VERSION = 3
SCHEMA = """
CREATE TABLE records (
    rowid INTEGER PRIMARY KEY, scope TEXT, folder TEXT, file TEXT, stamp INTEGER, hash TEXT,
    id TEXT, name TEXT, collection TEXT, type TEXT, topic TEXT, session TEXT, created TEXT, updated TEXT,
    due TEXT, importance INTEGER, weight REAL, pinned INTEGER, archived INTEGER, anchored INTEGER,
    troubled INTEGER, gist TEXT
);
CREATE UNIQUE INDEX records_by_file ON records (scope, folder, file);
CREATE INDEX records_by_id ON records (id);
CREATE INDEX records_by_name ON records (name);
CREATE INDEX records_by_gist ON records (gist);
CREATE INDEX records_by_weight ON records (collection, archived, type, weight, scope);
CREATE INDEX records_by_date ON records (updated);
CREATE INDEX records_pinned ON records (pinned) WHERE pinned = 1;
CREATE TABLE contents (record INTEGER PRIMARY KEY, meta BLOB, problems BLOB, body TEXT);
CREATE TABLE links (record INTEGER, kind TEXT, target TEXT, name TEXT);
CREATE INDEX links_by_record ON links (record);
CREATE INDEX links_by_name ON links (kind, name);
CREATE TABLE folders (scope TEXT, folder TEXT, stamps INTEGER, PRIMARY KEY (scope, folder)) WITHOUT ROWID;
CREATE TABLE memo (key TEXT PRIMARY KEY, signature TEXT, value BLOB);
"""
LAYOUT = crc32(f"{VERSION} {marshal.version} {SCHEMA} {postings.VERSION} {postings.SCHEMA}".encode()) >> 1
BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in BUSY


class Index:
    """Use as `with index:` around statements that change the database.

    `scanned` holds the (scope key, collection, archives too) that were compared with the disk, which `survey`
    looks at; a server's watcher replaces that with a quicker one. With a `deadline` (of `time.monotonic`),
    indexing stops there and sets `incomplete`.
    """

    def __init__(self, home: str, patience: float, progress: Callable[[str, int, int], None]) -> None:
        self.home = home
        self.path = os.path.join(home, ".cache", "index.db")
        self.patience = patience
        self.scanned: set[tuple[str, str, bool]] = set()
        self.survey: Callable[[Scope, str], tuple[int, list[str]]] = survey
        self.deadline: float | None = None
        self.incomplete = False
        self.progress = progress
        self._depth = 0
        self._frozen = False
        self.db = self._open() if os.path.isdir(home) else _blank()

    def close(self) -> None:
        self.db.close()

    def catch_up(self) -> None:
        """On getting the write lock. Other writers update only the shared database, not a private one."""
        if not self.db.execute("PRAGMA database_list").fetchone()[2]:
            self.scanned.clear()
            if not self.db.execute("SELECT 1 FROM records").fetchone():
                self.db = self._open()

    def __enter__(self) -> sqlite3.Connection:
        if self._frozen:  # a read-only store: carry on with a private copy
            copy = sqlite3.connect(":memory:", isolation_level=None)
            self.db.backup(copy)
            self.db, self._frozen = copy, False
        if self._depth == 0:
            self.db.execute("BEGIN IMMEDIATE")
        self._depth += 1
        return self.db

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._depth -= 1
        if self._depth == 0 and self.db.in_transaction:
            self.db.execute("ROLLBACK" if failure else "COMMIT")

    def memo(self, key: str, signature: str | None, compute: Callable[[], T]) -> T:
        """The value kept under `key` if it was computed for this signature, else a new one.

        Values are plain data. Nothing is kept for a signature or a value of None.
        """
        kept: T | None = None if signature is None else self.recall(key, signature)
        if kept is not None:
            return kept
        value = compute()
        if signature is not None and value is not None:
            self.keep(key, signature, value)
        return value

    def recall(self, key: str, signature: str = "") -> Any:
        """The value kept under `key` with this signature, or None."""
        row = self.db.execute("SELECT signature, value FROM memo WHERE key = ?", (_storable(key),)).fetchone()
        return marshal.loads(row[1]) if row and row[0] == _storable(signature) else None

    def keep(self, key: str, signature: str, value: Any) -> None:
        if self._frozen:
            return
        entry = (_storable(key), _storable(signature), marshal.dumps(value))
        self.db.execute("PRAGMA busy_timeout = 50")
        try:
            self.db.execute("INSERT OR REPLACE INTO memo VALUES (?, ?, ?)", entry)
        except sqlite3.OperationalError:
            pass  # busy or full: the value is simply computed again next time
        finally:
            self.db.execute(f"PRAGMA busy_timeout = {int(self.patience * 1000)}")

    def record_writes(self, records: dict[tuple[Scope, str], Record | None]) -> None:
        """Mirror a finished transaction. The files are safe by now, so this never fails the write."""
        from .rows import mirror_writes

        try:
            with self as db:
                mirror_writes(db, records)
        except (sqlite3.Error, OSError):
            self.scanned.clear()

    def discard(self, *, in_memory: bool = False) -> None:
        """Delete the database and start an empty one, in memory when the disk has no room for it."""
        self.db.close()
        self.scanned.clear()
        self._depth, self._frozen = 0, False
        try:
            self._delete_files()
            self.db = _blank() if in_memory or not os.path.isdir(self.home) else self._open()
        except OSError:
            self.db = _blank()

    def _delete_files(self) -> None:
        for suffix in ("-wal", "-shm", ""):
            remove(self.path + suffix)

    def _open(self) -> sqlite3.Connection:
        try:
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            if not all(
                os.access(p, os.W_OK) for p in (os.path.dirname(self.path), self.path) if os.path.exists(p)
            ):
                return self._open_read_only()
            for _ in range(2):
                if (db := self._connect()) is not None:
                    return db
                self._delete_files()
        except (OSError, sqlite3.OperationalError):
            pass  # no room or no right to keep an index: this process builds its own
        return _blank()

    def _connect(self) -> sqlite3.Connection | None:
        """None when the file is damaged, or laid out by another version."""
        if not os.path.exists(self.path):
            self._create()
        db = sqlite3.connect(self.path, timeout=self.patience, isolation_level=None)
        try:
            if db.execute("PRAGMA user_version").fetchone()[0] == LAYOUT:
                db.execute("PRAGMA synchronous = OFF")
                return db
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
        db.close()
        return None

    def _create(self) -> None:
        """The database appears under its real name only when complete; of several makers, one wins."""
        temporary = f"{self.path}.{os.getpid()}.{time.monotonic_ns()}"
        try:
            db = sqlite3.connect(temporary, isolation_level=None)
            db.execute("PRAGMA synchronous = OFF")
            _lay_out(db)
            db.execute("PRAGMA journal_mode = WAL")
            db.close()
            os.link(temporary, self.path)
        except FileExistsError:
            return
        finally:
            remove(temporary)

    def _open_read_only(self) -> sqlite3.Connection:
        escaped = self.path.replace("%", "%25").replace("?", "%3F").replace("#", "%23")
        mode = "mode=ro" if os.path.exists(self.path + "-wal") else "immutable=1"
        try:
            db = sqlite3.connect(f"file:{escaped}?{mode}", uri=True, isolation_level=None)
            self._frozen = db.execute("PRAGMA user_version").fetchone()[0] == LAYOUT
        except sqlite3.DatabaseError:
            return _blank()
        return db if self._frozen else _blank()


def _storable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _blank() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    _lay_out(db)
    return db


def _lay_out(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {SCHEMA} {postings.SCHEMA}; PRAGMA user_version = {LAYOUT}; COMMIT")
