"""What a text asserts, reduced to the features that tell a repeat from a change."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise
from math import sqrt

from .stopwords import is_stop
from .terms import analyse, is_cjk, stem

_STOP_WEIGHT = 0.1
# A Chinese word is about two characters long, and is counted through them.
_CHARACTER_WEIGHT = 0.6

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {stem(word): str(value) for value, word in enumerate(_NUMBER_WORDS.split()) if value != 1}
_NUMBERS |= {"twice": "2", "两": "2"} | {
    digit: str(value) for value, digit in enumerate("二三四五六七八九十", 2)
}
_ONE = (stem("one"), stem("once"), "一")
_STANDARD = _NUMBERS | {"never": "not"}
_NEGATING = "not no cannot without avoid stop forbid prohibit disallow nor"
_NEGATIONS = frozenset(map(stem, _NEGATING.split()))
_CJK_NEGATIONS = "不 没 别 勿 禁止 严禁 避免 无需 无须 ない ません 않 금지"
_NOT_NEGATIONS = "不同|不过|不仅|不断|不然|不管|不论|不少|不错|[分特区级类识个告性差]别|别[名人的]"
_FILLING = """
a an the be do have will should must shall it its this that these those i my we our you your their there here
also just very please always now currently really simply of which for as in at with to and
"""
_FILLERS = frozenset(
    [*map(stem, _FILLING.split()), *"的了着在是为一个这那些们也都就地得之其把我你请正要会需应该须必总吧啊呢"]
)
_DENYING = _NEGATIONS | frozenset("不没别勿禁止")
_NOT_TOPICAL = _FILLERS | _DENYING | frozenset("再能可")


class Statement:
    """The weighted terms of a text, with its numbers and whether it is negated."""

    __slots__ = ("mass", "negations", "numbers", "text", "weights", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        plain = text.isascii()
        spaced = text if plain else "".join([f" {letter} " if is_cjk(letter) else letter for letter in text])
        if "A " in f"{spaced} " or "A." in spaced:  # in "service A", a name and no article
            spaced = re.sub(r"(?<=\w )A\b|\bA(?= +[^ -~])", "AA", spaced)
        terms, extras = analyse(spaced)
        self.words = [_STANDARD.get(term, term) for term in terms.split()]
        self.weights = {word: _weight(word) for word in self.words}
        self.mass = sum(self.weights.values())
        self.numbers = {word for word in self.weights if word.isdigit()}
        self.numbers.update(version for version in extras.split() if "." in version)
        self.negations = sum([word in _NEGATIONS for word in self.words])
        if not plain:
            self.negations += sum(map(re.sub(_NOT_NEGATIONS, "", text).count, _CJK_NEGATIONS.split()))

    def topic(self) -> list[str]:
        """The words, in order, that remain without figures, negations and grammar."""
        return [word for word in self.words if _is_topical(word)]

    def essentials(self) -> list[str]:
        """The words, in order, that cannot be dropped without changing the claim."""
        return [word for word in self.words if word not in _FILLERS]

    def without_articles(self) -> list[str]:
        return [word for word in self.words if word not in ("a", "an", "the")]

    def denied(self) -> set[str]:
        """The word that each negation is about."""
        marked = [word for word in self.words if word in _DENYING or _is_topical(word)]
        return {word for before, word in pairwise(marked) if before in _DENYING} - _DENYING

    def quantities(self) -> list[tuple[str, str]]:
        """Each count with the word after it."""
        words = ["1" if word in _ONE else word for word in self.words]
        return [(count, unit) for count, unit in pairwise([*words, ""]) if count.isdigit()]

    def shades(self) -> set[str]:
        """What stemming and lower case lose, though `was` is not `is`, `-v` not `-V` and `Mb` not `MB`."""
        return set(re.findall(r"\b(?:was|were|will be|[KMGT]b)\b|(?<![\w-])-[A-Z]\b", self.text))

    def symbols(self) -> list[str]:
        """Operators and signs, which terms leave out although `< 5` is not `> 5`."""
        return sorted(re.findall(r"[<>=%$€£¥≤≥^~✅❌]|!=|(?<![\w-])-(?=\d)", self.text))


def _is_topical(word: str) -> bool:
    return not (word.isdigit() or word in _NOT_TOPICAL or is_stop(word))


@lru_cache(maxsize=50_000)
def _weight(word: str) -> float:
    """Longer words are rarer, which stands in for frequencies that a young store cannot give."""
    rarity = _CHARACTER_WEIGHT if is_cjk(word) else 1.0 if word.isdigit() else sqrt(min(len(word), 7) / 5)
    return rarity * _STOP_WEIGHT if is_stop(word) else rarity
