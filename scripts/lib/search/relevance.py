"""The notes that a prompt clearly concerns. A stray note costs attention, so doubt means silence."""

from __future__ import annotations

from math import sqrt

from ..text.everyday import is_everyday
from ..text.stopwords import is_stop
from ..text.terms import is_cjk
from .duplicates import lasting_notes
from .lexical import Lexical
from .query import Query
from .ranking import in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record
    from .scoring import Candidate

# What is asked stands at the start or the end of a prompt; the middle is what was pasted.
_EACH_END = 300
_EXAMINED = 12
# Evidence is counted in telling words that prompt and note share.
_EVERYDAY = 0.25
_OTHER_FORM = 0.5
_SHORT_NOTE = 400
# Any one of these is enough: (least evidence, least share of the prompt).
_CONVINCING = ((3.5, 0.0), (2.5, 0.15), (1.7, 0.3), (1.2, 0.5), (0.95, 0.75))
_BESIDE_THE_BEST = 0.6


def relevant(memory: Memory, prompt: str, limit: int = 3) -> list[Record]:
    """At most `limit` live notes, without their freshness. Never loads a model."""
    if len(prompt) > 2 * _EACH_END:
        prompt = f"{prompt[-_EACH_END:]}\n{prompt[:_EACH_END]}"
    query = Query(prompt)
    if all(is_everyday(term) or is_stop(term) for term in query.terms):
        return []
    lexical = Lexical(memory, query, lasting_notes(), briefly=True)
    worth = _worth(lexical)
    asked = _sum_up(worth)
    found = [(one, _evidence(one, worth, lexical)) for one in in_order(memory, lexical)[:_EXAMINED]]
    floor = _BESIDE_THE_BEST * max([evidence for _, evidence in found], default=0)
    convincing = [
        one.rowid
        for one, evidence in found
        if evidence >= floor
        and any(evidence >= least and evidence >= asked * part for least, part in _CONVINCING)
    ]
    return memory.load(convincing[:limit])


def _worth(lexical: Lexical) -> dict[str, float]:
    """How telling each word of the prompt is: less if it is everyday language, or common in this store."""
    vocabulary = lexical.vocabulary
    rare = vocabulary.rarity(max(3, vocabulary.records // 50))
    return {
        word.term: min(1, vocabulary.rarity(word.found_in) / rare)
        * (_EVERYDAY if is_everyday(word.term) else 1)
        for word in lexical.words
    }


def _evidence(candidate: Candidate, worth: dict[str, float], lexical: Lexical) -> float:
    """A long note shares words with anything, so there only its title, tags and anchors count in full."""
    in_body = min(1, sqrt(_SHORT_NOTE / (candidate.length * lexical.vocabulary.usual_length or 1)))
    shared = {
        term: worth[term]
        * (1 if form == term else _OTHER_FORM)
        * (1 if f" {form} " in candidate.names else in_body)
        for term, form in candidate.own.items()
    }
    return _sum_up(shared)


def _sum_up(values: dict[str, float]) -> float:
    """Bigrams overlap, so CJK is counted by its characters, at two to a word."""
    characters: dict[str, float] = {}
    for term, value in values.items():
        for character in term if is_cjk(term) else ():
            characters[character] = 0 if is_stop(character) else min(value, characters.get(character, value))
    return sum(characters.values()) / 2 + sum([value for term, value in values.items() if not is_cjk(term)])
