"""Compare two texts: a repeat, a change of mind, or merely alike. Needs no store."""

from __future__ import annotations

from itertools import pairwise
from math import exp, log, sqrt

from ..text.statement import Statement
from ..text.stopwords import is_stop
from ..text.synonyms import synonyms
from ..text.terms import is_cjk, stem

SIMILAR = 0.5
_CERTAIN = 0.99
_LEAST_OVERLAP = 0.42
# Whole documents of one project share much of their vocabulary in any case.
_LONG = 100
_LEAST_LONG_OVERLAP = 0.65
_OPENING = 400
_NEARLY_ALL = 0.92
_NEAR_MATCH = 0.8
_SHARED_START = 4

_REPLACING = (
    *("replaces", "replaced", "replacing", "supersede", "no longer", "from now on", "switched", "anymore"),
    *("moved from", "changed from", "migrated from", "instead of", "now use", "correction:", "update:"),
    *(
        "取代",
        "替代",
        "代替",
        "改为",
        "改用",
        "改成",
        "换成",
        "不再",
        "推翻",
        "已更新",
        "更正",
        "校正",
        "作废",
    ),
)
_OPPOSITES = """
enable,disable allow,deny allow,block allow,reject accept,reject before,after true,false on,off
include,exclude required,optional sync,async synchronous,asynchronous public,private ascending,descending
min,max minimum,maximum safe,unsafe 前,后 开,关 启,禁 启,停 同,异 升,降
"""
_UNITS = "ms s millisecond second minute hour day week month year kb mb gb tb 毫 秒 分 小 天 周 月 年"
_NAMING_A_SUBJECT = ("for", "in", "on", "of", "to", "from", "对")


class Likeness:
    """How likely two texts are twins, and whether to `edit` the old one, `supersede` it, or `review`."""

    __slots__ = ("contradicts", "holds", "recommendation", "score")

    def __init__(self, score: float, *, holds: bool = False, contradicts: bool = False) -> None:
        self.score = round(score, 3)
        self.holds = holds
        self.contradicts = contradicts
        self.recommendation = "supersede" if contradicts else "edit" if holds else "review"


def compare(new: Statement, old: Statement) -> Likeness | None:
    """How `new` stands to `old`; None when they are not even alike."""
    shared = sum([new.weights[word] for word in new.weights.keys() & old.weights.keys()])
    if not shared or shared < 0.25 * min(new.mass, old.mass):
        return None
    if _repeats(new, old, shared):
        return Likeness(_CERTAIN, holds=True)
    score = min(_likelihood(new, old, shared), _CERTAIN - 0.01)
    if _revises(new, old, alike=score >= SIMILAR):
        return Likeness(max(score, SIMILAR), contradicts=True)
    return Likeness(score) if score >= SIMILAR else None


def _likelihood(new: Statement, old: Statement, shared: float) -> float:
    """A logistic model of "these say the same", fitted to sentence pairs (see bench/duplicates.py)."""
    overlap = (shared + _near_matches(new, old)) / sqrt(new.mass * old.mass)
    if overlap < (_LEAST_OVERLAP if new.mass + old.mass < _LONG else _LEAST_LONG_OVERLAP):
        return 0.0
    ours, theirs = set(pairwise(new.words)), set(pairwise(old.words))
    margin = (
        overlap
        # Short texts overlap by chance more easily than long ones.
        + 0.14 * log(min(new.mass + old.mass, 30))
        # A rewording moves words about; another fact in the same mould leaves them in place.
        - 0.18 * 2 * len(ours & theirs) / (len(ours) + len(theirs) + 1)
        - 0.11 * (new.numbers != old.numbers)
        - 0.31 * _renumbered(new, old)
        - 0.83
    )
    return 1 / (1 + exp(-10 * margin))


def _near_matches(new: Statement, old: Statement) -> float:
    """Credit for unshared words that are synonyms or start alike, such as `config` and `configure`."""
    theirs = old.weights.keys() - new.weights.keys()
    starts = {word[:_SHARED_START]: word for word in sorted(theirs) if word.isalpha()}
    credit = 0.0
    for word in sorted(new.weights.keys() - old.weights.keys()):
        near = starts.get(word[:_SHARED_START]) or min(theirs.intersection(synonyms(word)), default="")
        if near in theirs:
            theirs.remove(near)
            credit += _NEAR_MATCH * min(new.weights[word], old.weights[near])
    return credit


def _repeats(new: Statement, old: Statement, shared: float) -> bool:
    """Whether `new` says nothing that `old` does not. Even one other word may be another subject."""
    if new.numbers != old.numbers or new.negations != old.negations:
        return False
    ours, theirs = new.essentials(), old.essentials()
    if not ours or not set(ours) <= set(theirs):
        return False
    omitted = set(theirs) - set(ours)
    if omitted and (shared < _NEARLY_ALL * old.mass or any(map(is_stop, omitted))):  # `from`, `or`, `may`
        return False
    return new.symbols() == old.symbols() and new.shades() == old.shades() and _same_order(ours, theirs)


def _same_order(ours: list[str], theirs: list[str]) -> bool:
    """Allows words left out and a clause moved to the front, but no exchange as in "A over B", "B over A"."""
    starts = [place for place, word in enumerate(theirs) if word == ours[0]]
    for start in starts[:8] if len(ours) > 3 else [0]:
        rest = iter(theirs[start:] + theirs[:start])
        if all(word in rest for word in ours):
            return True
    return False


def _revises(new: Statement, old: Statement, *, alike: bool) -> bool:
    """Whether `new` is about the same thing as `old` and says something else about it."""
    ours, theirs = set(new.topic()), set(old.topic())
    common = ours & theirs
    if not common or (new.mass + old.mass >= _LONG and not alike):
        return False
    if _announces_change(new, old):
        words = sum(0.5 if is_cjk(word) else 1 for word in common)
        if alike or (words >= 2 and len(common) >= max(len(theirs) / 2, len(ours) / 5)):
            return True
    overlap = len(common) / sqrt(len(ours) * len(theirs))
    contained = common in (ours, theirs)
    if overlap >= 0.6 and _opposed(new, old):
        return True
    if overlap < (0.6 if contained else 0.72) or (
        _names_a_subject(new, common) and _names_a_subject(old, common)
    ):
        return False
    if ours == theirs and new.symbols() != old.symbols():
        return True
    return (
        _renumbered(new, old) or _remeasured(new, old) or _negated(new, old, common) or _exchanged(new, old)
    )


def _negated(new: Statement, old: Statement, common: set[str]) -> bool:
    """Whether one denies what the other says. A denial of something else is only more detail."""
    denied = new.denied() ^ old.denied()
    return new.negations != old.negations and not (denied and denied.isdisjoint(common))


def _renumbered(new: Statement, old: Statement) -> bool:
    return bool(new.numbers - old.numbers and old.numbers - new.numbers)


def _remeasured(new: Statement, old: Statement) -> bool:
    """Whether a unit changed, or a count to or from one, which `numbers` takes for an article."""
    differing = set(new.quantities()) ^ set(old.quantities())
    if len(differing) != 2 or len(new.quantities()) != len(old.quantities()):
        return False
    (count, unit), (other_count, other_unit) = differing
    return count != other_count or {unit, other_unit} <= set(map(stem, _UNITS.split()))


def _exchanged(new: Statement, old: Statement) -> bool:
    """Whether two words changed places around others, as in "tabs over spaces"."""
    ours, theirs = new.without_articles(), old.without_articles()
    moved = [place for place, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other]
    return len(moved) == 2 and moved[1] - moved[0] > 1 and sorted(ours) == sorted(theirs)


def _opposed(new: Statement, old: Statement) -> bool:
    """Whether the one difference is a word and its opposite."""
    differing = set(new.essentials()) ^ set(old.essentials())
    if len(differing) != 2 or differing <= new.weights.keys() or differing <= old.weights.keys():
        return False
    return any(differing == set(map(stem, pair.split(","))) for pair in _OPPOSITES.split())


def _names_a_subject(text: Statement, common: set[str]) -> bool:
    """Whether a word of its own stands where a subject does: at the start, or after a preposition."""
    topic = text.topic()
    own = set(topic) - common
    places = topic[:1] + [
        word for before, word in pairwise(text.without_articles()) if before in _NAMING_A_SUBJECT
    ]
    return not own.isdisjoint(places)


def _announces_change(new: Statement, old: Statement) -> bool:
    ours, theirs = new.text[:_OPENING].lower(), old.text.lower()
    return any(cue in ours and cue not in theirs for cue in _REPLACING)
