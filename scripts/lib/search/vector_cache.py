"""Embeddings by content. They have their own file, as they cost far more to rebuild than the index."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress

# A vector is kept with its record's id only so that a purge can find it.
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS vectors (model TEXT, key TEXT, id TEXT, vector BLOB, UNIQUE (model, key))"
)


def read(home: str, model: str) -> dict[str, bytes]:
    try:
        with closing(_connect(home)) as db:
            return dict(db.execute("SELECT key, vector FROM vectors WHERE model = ?", (model,)))
    except sqlite3.OperationalError:  # busy, or no folder to keep it in
        return {}
    except sqlite3.DatabaseError:
        with suppress(OSError):
            os.remove(_path(home))
        return {}


def keep(home: str, model: str, entries: Iterable[tuple[str, str, bytes]]) -> None:
    """Add (key, record id, vector) entries. On a read-only or full disk they serve this search only."""
    with suppress(sqlite3.DatabaseError), closing(_connect(home)) as db, db:
        db.executemany(
            "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", [(model, *one) for one in entries]
        )


def forget(home: str, record_id: str) -> None:
    """Remove every vector that a record has had."""
    if os.path.exists(_path(home)):
        try:
            with closing(_connect(home)) as db, db:
                db.execute("PRAGMA secure_delete = ON")
                db.execute("DELETE FROM vectors WHERE id = ?", (record_id,))
        except sqlite3.DatabaseError:
            os.remove(_path(home))


def _path(home: str) -> str:
    return os.path.join(home, ".cache", "vectors.db")


def _connect(home: str) -> sqlite3.Connection:
    db = sqlite3.connect(_path(home))
    db.execute(_SCHEMA)
    return db
