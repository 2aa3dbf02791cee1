"""Likely duplicates and contradictions among all the visible notes."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ..index.query import OLDEST
from ..text.stopwords import is_stop
from .duplicates import Claim, lasting_notes

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..memory import Memory
    from ..store.record import Record

_KEYS = 6
_NEWEST_PER_KEY = 60
_PARTNERS = 4
_LEAST_OVERLAP = 0.4


@dataclass(frozen=True)
class Pair:
    """`recommendation` says what to do about `older`. With `holds`, `newer` adds nothing to it."""

    older: Record
    newer: Record
    score: float
    recommendation: str
    holds: bool
    contradicts: bool


def likely_pairs(memory: Memory) -> list[Pair]:
    """The likeliest first."""
    notes = memory.select(lasting_notes(), order=OLDEST)
    columns = dict(memory.index.db.execute("SELECT rowid, title || ' ' || body FROM postings"))
    carries_meaning = cache(lambda term: not is_stop(term) and not term.isdigit())
    terms = [frozenset(filter(carries_meaning, columns.get(note.rowid, "").split())) for note in notes]
    claim = cache(lambda place: Claim(notes[place]))
    pairs = [
        Pair(notes[old], notes[new], found.score, found.recommendation, found.holds, found.contradicts)
        for old, new in _sharing_rare_terms(terms)
        if (found := claim(new).against(claim(old)))
    ]
    return sorted(pairs, key=lambda pair: -pair.score)


def _sharing_rare_terms(notes: list[frozenset[str]]) -> Iterator[tuple[int, int]]:
    """(earlier, later) places. Notes with most terms in common also share some of their rarest ones."""
    found_in = Counter(term for terms in notes for term in terms)
    holders: defaultdict[object, list[int]] = defaultdict(list)
    for place, terms in enumerate(notes):
        rarest = sorted((found_in[term], term) for term in terms if found_in[term] > 1)[:_KEYS]
        # The set of them is a key too, which still tells notes apart where every single term is common.
        keys = [*rarest, *[tuple(rarest)] * _KEYS] if rarest else []
        met = Counter(other for key in keys for other in holders[key][-_NEWEST_PER_KEY:])
        for other, _ in met.most_common(_PARTNERS):
            if len(terms & notes[other]) ** 2 >= _LEAST_OVERLAP**2 * len(terms) * len(notes[other]):
                yield other, place
        for key in set(keys):
            holders[key].append(place)
