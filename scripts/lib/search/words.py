"""Weigh a query's terms against the index, and find the other forms that each may take there."""

from __future__ import annotations

from math import log, sqrt

from ..text.stopwords import is_stop
from ..text.synonyms import synonyms
from ..text.terms import is_cjk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from sqlite3 import Connection

    from .query import Query

_SYNONYM = 0.8
_JOINED = 0.8
_LONGER = 0.6
_MISTYPED = 0.8
# Someone who types a single word means that very word.
_BESIDE_A_LONE_WORD = 0.2
_MOST_LONGER_FORMS = 8
_MOST_CORRECTIONS = 4
# A word found in fewer records than this also brings in the records that have only another form of it.
_SCARCE = 20


class Word:
    """One term of the query. `forms` gives what each index term that stands for it is worth."""

    __slots__ = ("forms", "found_in", "reach", "sought", "term", "weight")

    def __init__(self, term: str, found_in: int, weight: float) -> None:
        self.term = term
        self.found_in = found_in
        self.weight = weight
        self.forms = {term: weight} if found_in else {}
        self.sought = list(self.forms)
        self.reach = found_in

    @property
    def expression(self) -> str:
        return any_of(map(quote, self.sought))


class Vocabulary:
    """The terms of the whole index, with their frequencies."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.records, length = db.execute("SELECT records, length FROM totals").fetchone()
        self.usual_length = max(length / max(self.records, 1), 1)

    def words(self, query: Query, *, loosely: bool = True) -> list[Word]:
        """With `loosely`, longer words, corrected spellings and joined neighbours count, besides synonyms."""
        words = {term: self._word(term) for term in query.terms}
        discount = _BESIDE_A_LONE_WORD if len(words) == 1 else 1.0
        for term, joined in query.joined() if loosely else ():
            if term in words:
                self._add_forms(words[term], self._counted([joined]), _JOINED)
        corrections = 0
        for word in words.values():
            if is_cjk(word.term) or is_stop(word.term):
                continue
            self._add_forms(word, self._counted(synonyms(word.term)), _SYNONYM * discount)
            if loosely and word.term.isalpha() and len(word.term) >= (4 if word.found_in else 3):
                self._add_forms(word, self._starting(word.term, _MOST_LONGER_FORMS), _LONGER * discount)
                if not word.found_in and corrections < _MOST_CORRECTIONS:
                    corrections += 1
                    self._add_forms(word, self._corrections(word.term), _MISTYPED)
        return list(words.values())

    def rarity(self, found_in: int) -> float:
        return log(1 + (max(self.records - found_in, 0) + 0.5) / (found_in + 0.5))

    def _word(self, term: str) -> Word:
        row = self.db.execute("SELECT doc, cnt FROM vocabulary WHERE term = ?", (term,)).fetchone()
        found_in, uses = row or (0, 0)
        # A word that recurs within a record is its subject; one that never does is incidental.
        return Word(term, found_in, self.rarity(found_in) * sqrt(min(uses / found_in, 4) if found_in else 1))

    def _add_forms(self, word: Word, counts: list[tuple[str, int]], worth: float) -> None:
        for form, found_in in counts:
            if form not in word.forms and not is_stop(form):
                word.forms[form] = (
                    worth * word.weight * min(1, self.rarity(found_in) / self.rarity(word.found_in))
                )
                if word.found_in < _SCARCE:
                    word.sought.append(form)
                    word.reach += found_in

    def _counted(self, terms: list[str]) -> list[tuple[str, int]]:
        lookup = "SELECT term, doc FROM vocabulary WHERE term = ?"
        return [row for term in terms for row in self.db.execute(lookup, (term,))]

    def _starting(self, start: str, limit: int = -1) -> list[tuple[str, int]]:
        lookup = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term <= ? LIMIT ?"
        return self.db.execute(lookup, (start + "a", start + "\U0010ffff", limit)).fetchall()

    def _corrections(self, term: str) -> list[tuple[str, int]]:
        from ..text.spelling import typing_errors

        # A slip in the ending defeats the stemmer, which leaves the real stem as the start of the word.
        found = self._counted([term[:end] for end in range(max(5, len(term) - 6), len(term))])[-1:]
        for start in (term[:2], term[0]):
            known = self._starting(start) + self._counted([term[1] + term[0] + term[2:], term[1:]])
            near = sorted(
                (slips, -count, form) for form, count in known if (slips := typing_errors(term, form))
            )
            if near or found:
                return [(form, -count) for _, count, form in near[:2]] + found
        return []


def quote(terms: str) -> str:
    """An FTS5 phrase. Terms hold letters, digits and `+#.` only, so nothing needs escaping."""
    return f'"{terms}"'


def any_of(expressions: Iterable[str]) -> str:
    return f"({' OR '.join(expressions)})"


def all_of(expressions: Iterable[str]) -> str:
    return f"({' AND '.join(expressions)})"
