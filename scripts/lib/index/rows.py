"""How a record is laid out in the index's tables.

`links` has a row for a record's title and each tag, source, anchor, reference and writing session, under
`kind`. Its `name` is what it is looked up by: a title or tag in lower case, an anchor's path, or a slug.
"""

from __future__ import annotations

import marshal
import os

from ..store.fields import LINK_KEYS
from ..store.files import digest
from ..text.dates import epoch_days
from ..text.links import body_links, link_name
from ..text.titles import one_line
from . import postings
from .scan import MODULUS, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from ..store.layout import Scope
    from ..store.record import Record

    # rowid, stamp, hash, scope key, folder
    Row = tuple[int, int, str, str, str]

# One step of importance outweighs this many days of age.
DAYS_PER_IMPORTANCE = 45


def gist(body: str) -> str:
    """The same for two texts that differ only in white space."""
    return digest(one_line(body))


def weight(record: Record) -> float:
    return epoch_days(record.updated) + record.importance * DAYS_PER_IMPORTANCE


def find(db: sqlite3.Connection, scope: Scope, folder: str, file: str) -> Row | None:
    query = (
        "SELECT rowid, stamp, hash, scope, folder FROM records WHERE scope = ? AND folder = ? AND file = ?"
    )
    row: Row | None = db.execute(query, (scope.key, folder, file)).fetchone()
    return row


def insert(db: sqlite3.Connection, record: Record, stamp: int) -> None:
    folder, _, file = record.relpath.rpartition("/")
    meta = record.meta
    values = (
        *(record.scope.key, folder, file, stamp, record.hash, record.id, link_name(record.live_relpath)),
        *(record.collection, record.type, record.topic, record.session, record.created, record.updated),
        *(meta.get("due"), record.importance, weight(record), record.pinned, record.put_away),
        *(bool(record.anchors), bool(record.problems), gist(record.body)),
    )
    record.rowid = (
        db.execute(f"INSERT INTO records VALUES (NULL{', ?' * len(values)})", values).lastrowid or 0
    )
    contents = (record.rowid, marshal.dumps(meta), marshal.dumps(record.problems), record.body)
    db.execute("INSERT INTO contents VALUES (?, ?, ?, ?)", contents)
    db.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?)", [(record.rowid, *link) for link in _links(record)]
    )
    postings.add(db, record)
    _adjust_folder(db, record.scope.key, folder, stamp)


def delete(db: sqlite3.Connection, row: Row | None) -> None:
    if row is None:
        return
    rowid, stamp, _, scope_key, folder = row
    postings.remove(db, rowid)
    db.execute("DELETE FROM records WHERE rowid = ?", (rowid,))
    db.execute("DELETE FROM contents WHERE record = ?", (rowid,))
    db.execute("DELETE FROM links WHERE record = ?", (rowid,))
    _adjust_folder(db, scope_key, folder, -stamp)


def restamp(db: sqlite3.Connection, scope: Scope, folder: str, row: Row, stamp: int) -> None:
    db.execute("UPDATE records SET stamp = ? WHERE rowid = ?", (stamp, row[0]))
    _adjust_folder(db, scope.key, folder, stamp - row[1])


def mirror_writes(db: sqlite3.Connection, records: dict[tuple[Scope, str], Record | None]) -> None:
    for (scope, relpath), record in records.items():
        folder, _, file = relpath.rpartition("/")
        delete(db, find(db, scope, folder, file))
        if record is not None:
            insert(db, record, stamp_of(os.fsencode(file), os.lstat(record.path)))


def _adjust_folder(db: sqlite3.Connection, scope_key: str, folder: str, difference: int) -> None:
    db.execute(
        "INSERT INTO folders VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET stamps = (stamps + excluded.stamps) % ?",
        (scope_key, folder, difference % MODULUS, MODULUS),
    )


def _links(record: Record) -> list[tuple[str, str, str]]:
    meta = record.meta
    source = meta.get("source", [])
    return [
        ("title", "", record.title.casefold()),
        *[("session", "", session) for session in (record.session, *meta.get("revised_in", ())) if session],
        *[("tag", tag, tag.lower()) for tag in record.tags],
        *[("source", text, text) for text in ([source] if isinstance(source, str) else source)],
        *[("anchor", a["target"], a["target"].partition("::")[0]) for a in record.anchors],
        *[("alias", alias, link_name(alias)) for alias in meta.get("aliases", ())],
        *[(kind, target, link_name(target)) for kind in LINK_KEYS for target in meta.get(kind, ())],
        *([("yields", "", "")] if "superseded_by" in meta else []),
        *[("link", target, link_name(target)) for target in body_links(record.body)],
    ]
