"""Turn text into index terms: English stems, the parts of identifiers, and CJK bigrams."""

from __future__ import annotations

import re

_WORD = r"[^\W_]+(?:\+\+|#(?!\w))?"
_IDENTIFIER_PART = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
_CACHE_SIZE = 200_000
_LONGEST_WORD = 64

_analysed: dict[str, tuple[str, str]] = {}
_stemmers: list[Callable[[str], str]] = []

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def analyse(text: str) -> tuple[str, str]:
    """The terms of `text` in reading order, and its extras: whole identifiers and single CJK characters."""
    if len(_analysed) > _CACHE_SIZE:
        _analysed.clear()
    pairs = [_analysed.get(chunk) or _analyse_chunk(chunk) for chunk in text.split()]
    return " ".join([pair[0] for pair in pairs if pair[0]]), " ".join([pair[1] for pair in pairs if pair[1]])


def is_cjk(character: str) -> bool:
    return (
        "\u3040" <= character <= "\u9fff"
        or "\uac00" <= character <= "\ud7a3"
        or "\U00020000" <= character <= "\U000323af"
    )


def stem(word: str) -> str:
    if not _stemmers:
        import Stemmer

        _stemmers.append(Stemmer.Stemmer("english", 0).stemWord)
    return _stemmers[0](word)


def _analyse_chunk(chunk: str) -> tuple[str, str]:
    from itertools import groupby

    terms: list[str] = []
    extras: list[str] = []
    for word in re.findall(_WORD, chunk):
        for cjk, characters in groupby(word, is_cjk):
            run = "".join(characters)
            if cjk:
                terms += [run[i : i + 2] for i in range(max(1, len(run) - 1))]
                extras += run
            else:
                parts = re.findall(_IDENTIFIER_PART, run) or [run]
                terms += [stem(part.lower()[:_LONGEST_WORD]) for part in parts]
    _analysed[chunk] = result = (" ".join(terms), " ".join(extras))
    return result
