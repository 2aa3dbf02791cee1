"""The full-text tables of the index, and how a record enters and leaves them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from ..store.record import Record

# Raise this when text is analysed differently: the index then rebuilds itself.
VERSION = 2

SCHEMA = """
CREATE VIRTUAL TABLE postings USING fts5(title, labels, body, extras, tokenize = "ascii tokenchars '+#.'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(postings, row);
"""


def add(db: Connection, record: Record) -> None:
    from ..text.terms import analyse

    fields = [
        analyse(text) for text in (record.title, " ".join([record.description, *record.tags]), record.body)
    ]
    db.execute(
        "INSERT INTO postings (rowid, title, labels, body, extras) VALUES (?, ?, ?, ?, ?)",
        (record.rowid, *(terms for terms, _ in fields), " ".join(extras for _, extras in fields)),
    )


def remove(db: Connection, rowid: int) -> None:
    db.execute("DELETE FROM postings WHERE rowid = ?", (rowid,))
