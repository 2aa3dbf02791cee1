"""Turn text into index terms: English stems, the parts of identifiers, and CJK bigrams."""

from __future__ import annotations

import re
from itertools import groupby

import Stemmer

from .english import BASE_FORMS

# Words joined as in `max_retries`, `read-only`, `v4.12.0` or `std::map`, with the tail of `C++` and `C#`.
_COMPOUND = re.compile(r"[^\W_]+(?:(?:[-_.']|::|__)[^\W_]+)*(?:\+\+|#(?!\w))?")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CLITICS = ("s", "re", "ve", "ll", "d", "m")
_IRREGULAR_NEGATIVES = {"can't": "can", "won't": "will", "shan't": "shall"}
_LONGEST_TERM = 64
_CACHE_SIZE = 50_000

_stem_word = Stemmer.Stemmer("english", 0).stemWord
_analysed: dict[str, tuple[str, str]] = {}


def analyse(text: str) -> tuple[str, str]:
    """The terms of `text` in reading order, and its extras: whole identifiers and single CJK characters."""
    if len(_analysed) > _CACHE_SIZE:
        _analysed.clear()
    pairs = [_analysed.get(chunk) or _analyse_chunk(chunk) for chunk in text.split()]
    return " ".join([pair[0] for pair in pairs if pair[0]]), " ".join([pair[1] for pair in pairs if pair[1]])


def is_cjk(text: str) -> bool:
    """Whether `text` starts with a Han, kana or Hangul character."""
    return "\u3040" <= text < "\ua000" or "\uac00" <= text < "\ud7a4" or "\U00020000" <= text < "\U00032400"


def stem(word: str) -> str:
    word = word.lower()[:_LONGEST_TERM]
    return str(_stem_word(BASE_FORMS.get(word, word)))


def _analyse_chunk(chunk: str) -> tuple[str, str]:
    terms: list[str] = []
    extras: list[str] = []
    for cjk, run in [(False, chunk)] if chunk.isascii() else _script_runs(chunk):
        if cjk:
            terms += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
            if len(run) > 1:
                extras += run
            continue
        for compound in _COMPOUND.findall(run):
            _analyse_compound(compound, terms, extras)
    result = (" ".join(terms), " ".join(extras))
    if len(chunk) <= _LONGEST_TERM:
        _analysed[chunk] = result
    return result


def _script_runs(chunk: str) -> list[tuple[bool, str]]:
    """Runs of CJK and of other text, the latter without accents, full-width forms or curly apostrophes."""
    from unicodedata import normalize

    runs = []
    for cjk, characters in groupby(normalize("NFKC", chunk).replace("’", "'").replace("・", " "), is_cjk):
        run = "".join(characters)
        if not cjk:
            bare = "".join([letter for letter in normalize("NFD", run) if not "\u0300" <= letter < "\u0370"])
            run = normalize("NFC", bare).replace("ß", "ss")
        runs.append((cjk, run))
    return runs


def _analyse_compound(compound: str, terms: list[str], extras: list[str]) -> None:
    if "'" in compound:
        lowered = compound.lower()
        if lowered.endswith("n't"):
            terms += [stem(_IRREGULAR_NEGATIVES.get(lowered) or _letters(lowered[:-3]) or "do"), "not"]
            return
        if lowered.rpartition("'")[2] in _CLITICS:
            compound = compound.rpartition("'")[0]
    name = compound.rstrip("+#")
    words = re.split(r"[-_.':]+", name) if not name.isalnum() else [name]
    parts = [part for word in words for part in (_PART.findall(word) if word.isascii() else [word])]
    parts[-1] += compound[len(name) :]
    terms += map(stem, parts)
    if len(parts) > 1:
        # Every spelling of one name (`max_retries`, `maxRetries`) shares this term; dots keep 1.23 from 12.3.
        extras.append(stem(("." if words[-1].isdigit() and "." in name else "").join(parts)))
        if len(words) > 1:
            unsplit = set(parts)
            extras += [stem(word) for word in words if word not in unsplit]


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word))
