"""BM25 over a record's fields, kept word by word so that other records can lend what it lacks."""

from __future__ import annotations

from .matcher import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .query import Query
    from .words import Vocabulary, Word

OPENING = "opens with a query word"
SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_TITLE = 2.0
_LABELS = 1.5
_WHOLE_QUERY = 1.3
_WHOLE_NAME = 1.6
_OPENS_WITH_A_WORD = 1.3


class Candidate:
    """A record being ranked.

    `gains` is what each word of the query earns it, `own` the form found in the record itself, `bonuses`
    are added to the gains, and `factors` multiply the sum. With a model, `blend` has the final parts.
    """

    __slots__ = (
        *("asks", "blend", "bonuses", "collection", "days", "factors", "gains", "length", "names"),
        *("own", "rowid", "scope", "score", "standing"),
    )

    def __init__(self, rowid: int, collection: str, scope: str, asks: bool) -> None:
        self.rowid = rowid
        self.collection = collection
        self.scope = scope
        self.asks = asks
        self.days: tuple[str, ...] = ()
        self.standing: tuple[Any, ...] = ()
        self.length = 1.0
        self.names = ""
        self.gains: dict[str, float] = {}
        self.own: dict[str, str] = {}
        self.bonuses: dict[str, float] = {}
        self.factors: dict[str, float] = {}
        self.blend: dict[str, float] = {}
        self.score = 0.0

    def total(self) -> float:
        score = sum(self.gains.values()) + sum(self.bonuses.values())
        for factor in self.factors.values():
            score *= factor
        return score


class Pool(dict[int, Candidate]):
    """The candidates of one query, by rowid."""

    def __init__(self, vocabulary: Vocabulary, query: Query, words: list[Word]) -> None:
        self.vocabulary = vocabulary
        self.sequence = f" {query.sequence} "
        self.stands_for: dict[str, list[tuple[str, float]]] = {}
        for word in words:
            for form, worth in word.forms.items():
                self.stands_for.setdefault(form, []).append((word.term, worth))

    def admit(self, rowids: Iterable[int]) -> None:
        rows = self.vocabulary.db.execute(
            f"""SELECT r.rowid, r.collection, r.scope, p.asks, p.title, p.labels, p.body, p.extras,
                r.created, r.updated, r.session, r.importance, r.pinned, r.archived
            FROM records AS r CROSS JOIN postings AS p ON p.rowid = r.rowid
            WHERE r.rowid IN ({listed(rowid for rowid in rowids if rowid not in self)})"""
        )
        for row in rows:
            self[row[0]] = candidate = Candidate(*row[:4])
            candidate.days, candidate.standing = row[8:11], row[11:]
            self._score(candidate, *row[4:8])

    def leaders(self, count: int, *, traces: bool) -> list[Candidate]:
        chosen = [one for one in self.values() if one.own and (one.collection == "traces") == traces]
        return sorted(chosen, key=Candidate.total, reverse=True)[:count]

    def _score(self, candidate: Candidate, title: str, labels: str, body: str, extras: str) -> None:
        candidate.length = (len(title) + len(body)) / self.vocabulary.usual_length
        candidate.names = f" {title} . {labels} "
        damping = SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * candidate.length)
        named, labelled, said = title.split(), labels.split(), f"{body} {extras}".split()
        gains = candidate.gains
        for form in sorted(self.stands_for.keys() & (named + labelled + said)):
            uses = _TITLE * named.count(form) + _LABELS * labelled.count(form) + said.count(form)
            strength = uses * (SATURATION + 1) / (uses + damping)
            for term, worth in self.stands_for[form]:
                if worth * strength > gains.get(term, 0):
                    gains[term], candidate.own[term] = worth * strength, form
        if not gains:
            return
        if said and said[0] in gains:
            candidate.factors[OPENING] = _OPENS_WITH_A_WORD
        if f".{self.sequence}." in f". {title} .":
            candidate.factors["is named so"] = _WHOLE_NAME
        elif len(gains) > 1 and self.sequence in f" {title} . {body} ":
            candidate.factors["has the whole query"] = _WHOLE_QUERY
