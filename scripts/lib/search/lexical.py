"""Ranking by words: gather a bounded pool of candidates, then score it with everything known."""

from __future__ import annotations

from ..text.terms import analyse
from .credit import lend
from .matcher import Matcher, listed
from .scoring import SATURATION, Pool
from .words import Vocabulary, all_of, any_of, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..index.query import Filter
    from ..memory import Memory
    from ..text.periods import Period
    from .query import Query
    from .scoring import Candidate

_DEPTH = 50
_BUDGET = 1000
_ON_THE_DATE = 2.0
_EXACT_TEXT = 2.5 * (SATURATION + 1)


class Lexical:
    """One query against one filter. The pool does not depend on the page, so pages never overlap.

    `briefly` looks at fewer records, and leaves out what only guesses: other spellings, dates, credit.
    `exactness` is how much of the query is a literal that some record has.
    """

    def __init__(
        self, memory: Memory, query: Query, filters: Filter | None, *, briefly: bool = False
    ) -> None:
        self.query = query
        self.matcher = Matcher(memory, filters)
        self.vocabulary = Vocabulary(self.matcher.db)
        self.words = self.vocabulary.words(query, loosely=not briefly)
        self.pool = Pool(self.vocabulary, query, self.words)
        self.exactness = 0.0
        reaches = [(word.reach, word.expression) for word in self.words if word.sought]
        self._any_word = any_of([expression for _, expression in reaches]) if reaches else ""
        if briefly:
            self.pool.admit(self.matcher.promising(reaches, _DEPTH // 3, _BUDGET // 3))
            return
        self._require_phrases()
        self.pool.admit(self.matcher.promising(reaches, _DEPTH, _BUDGET))
        for literal in query.literals:
            self._favour_exact(literal)
        if query.period:
            self._gather_dated(query.period)
        lend(self.matcher, self.pool)
        self.admit(list(self.pool))

    def admit(self, rowids: list[int]) -> None:
        self.pool.admit(rowids)
        for rowid in self.pool.keys() & rowids:
            self._weigh(self.pool[rowid])

    def _weigh(self, candidate: Candidate) -> None:
        if candidate.collection == "traces":
            # BM25 favours the shortest, but among traces those are the acknowledgements.
            candidate.factors["substance"] = min(candidate.length, 2) ** 0.25
        period = self.query.period
        days = [day for day in candidate.days if day[:4].isdigit() and day[4:5] == "-"] if period else []
        if period and (fit := max(map(period.fit, days), default=0)):
            candidate.bonuses["date"] = _ON_THE_DATE * fit
            candidate.factors["date"] = 1 + fit

    def beyond_the_pool(self, limit: int) -> list[int]:
        """The remaining matches, in the order of plain BM25."""
        return self.matcher.best(self._any_word, limit, self._outside()) if self._any_word else []

    def count(self) -> int:
        return len(self.pool) + (self.matcher.count(self._any_word, self._outside()) if self._any_word else 0)

    def _outside(self) -> str:
        return f"r.rowid NOT IN ({listed(self.pool)})"

    def _require_phrases(self) -> None:
        """Quoted words must stand together, unless no record has them so and there are other words."""
        phrases = self.query.phrases
        if phrases:
            required = all_of(map(quote, phrases))
            if " ".join(phrases) == self.query.sequence or self.matcher.best(required, 1):
                self.matcher.required = required

    def _favour_exact(self, literal: str) -> None:
        """The bonus grows with the literal's share of the query: alone, it puts its records first."""
        sequence, extras = analyse(literal)
        terms = f"{sequence} {extras}".split()
        weight = sum(word.weight for word in self.words if word.term in terms) if sequence else 1.0
        share = weight / (sum(word.weight for word in self.words) or 1)
        shouted = literal.isalpha() and literal.isupper()
        test = "instr(c.body, ?)" if shouted else "instr(lower(c.body), lower(?))"
        # The encoded header has the title as typed, among bytes that signs alone could match by chance.
        has_it = f"SELECT {test} OR instr(c.meta, ?) FROM contents AS c WHERE c.record = r.rowid"
        in_header = literal.encode() if sequence or not literal.isascii() else None
        found = self.matcher.best(sequence and quote(sequence), _DEPTH, has_it, literal, in_header)
        self.pool.admit(found)
        self.exactness = max(self.exactness, share if found else 0)
        for rowid in found:
            bonuses = self.pool[rowid].bonuses
            bonuses["exact text"] = bonuses.get("exact text", 0) + _EXACT_TEXT * weight * share**3

    def _gather_dated(self, period: Period) -> None:
        dated = " OR ".join([period.condition(f"r.{column}") for column in ("created", "updated", "session")])
        found = self.matcher.best(self._any_word, _DEPTH, dated) if self._any_word else []
        # "What did we do yesterday?" has no word to match.
        self.pool.admit(found or self.matcher.best("", _DEPTH, dated))
