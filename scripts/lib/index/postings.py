"""The full-text tables of the index, and how a record enters and leaves them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from ..store.record import Record

# Raise this when text is analysed differently: the index then rebuilds itself.
VERSION = 3

# The columns hold terms, not text (see text/terms.py). `asks` is set for a record that puts a question.
SCHEMA = """
CREATE VIRTUAL TABLE postings USING fts5(
    title, labels, body, extras, asks UNINDEXED, tokenize = "ascii tokenchars '+#.'"
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(postings, row);
CREATE TABLE totals (records INTEGER, length INTEGER);
INSERT INTO totals VALUES (0, 0);
CREATE INDEX traces_in_order ON records (scope, session, created, file) WHERE collection = 'traces';
"""
# Stands between two names in one column, so that no phrase spans them.
BREAK = " . "


def add(db: Connection, record: Record) -> None:
    from ..text.terms import analyse

    def column(texts: list[str]) -> str:
        analysed = [analyse(text) for text in texts]
        extras.extend([extra for _, extra in analysed if extra])
        return BREAK.join([terms for terms, _ in analysed if terms])

    extras: list[str] = []
    body = column([record.body])
    title = column([record.title, *record.meta.get("aliases", ())])
    description = [] if is_excerpt(record.description, record.body) else [record.description]
    labels = column([*description, *record.tags, *[anchor["target"] for anchor in record.anchors]])
    db.execute(
        "INSERT INTO postings (rowid, title, labels, body, extras, asks) VALUES (?, ?, ?, ?, ?, ?)",
        (record.rowid, title, labels, body, " ".join(extras), "?" in record.body or "？" in record.body),
    )
    db.execute("UPDATE totals SET records = records + 1, length = length + ?", (len(title) + len(body),))


def remove(db: Connection, rowid: int) -> None:
    length = "coalesce((SELECT length(title) + length(body) FROM postings WHERE rowid = ?), 0)"
    db.execute(f"UPDATE totals SET records = records - 1, length = length - {length}", (rowid,))
    db.execute("DELETE FROM postings WHERE rowid = ?", (rowid,))


def is_excerpt(text: str, body: str) -> bool:
    """Whether a title or description only repeats the opening of the body, as a derived one does."""
    opening = body[:3000]
    return all(word in opening for word in text.removesuffix("…").split())
