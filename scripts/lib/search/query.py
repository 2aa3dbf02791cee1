"""What a query asks for. No character has a meaning of its own but a pair of double quotes."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

from ..text.stopwords import is_stop
from ..text.terms import analyse, is_cjk, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..text.periods import Period

MOST_TERMS = 48
_MOST_LITERALS = 4
_AROUND_A_WORD = "\"'`“”‘’()[]{},;:?!。，；：？！、「」《》"


class Query:
    """`terms` are worth looking up; `sequence` is every term in order; `phrases` were quoted; `literals`
    are chunks whose exact spelling matters, such as `--force` or `NOT`.
    """

    def __init__(self, text: str) -> None:
        self.text = text = text.encode(errors="replace").decode().replace("\0", " ").strip()
        self.sequence, extras = analyse(text)
        self.terms = content_terms(self.sequence, extras)[:MOST_TERMS]
        if not self.terms:
            self.terms = list(dict.fromkeys(self.sequence.split()))[:MOST_TERMS]
        quoted = text.replace("“", '"').replace("”", '"').split('"')[1:-1:2]
        self.phrases = [terms for part in quoted[:MOST_TERMS] if (terms := analyse(part)[0])]
        chunks = [chunk.strip(_AROUND_A_WORD).rstrip(".").removesuffix("'s") for chunk in text.split()]
        literals = [chunk for chunk in dict.fromkeys(chunks) if _is_literal(chunk)] if self.terms else [text]
        self.literals = [literal for literal in literals[:_MOST_LITERALS] if literal]
        self._chunks = chunks[:MOST_TERMS]

    @cached_property
    def period(self) -> Period | None:
        from ..text.periods import find_period

        return find_period(self.text)

    def joined(self) -> list[tuple[str, str]]:
        """(term, the term of that word written as one with its neighbour): `file name` finds `filename`."""
        pairs = [
            pair for pair in pairwise(self._chunks) if "".join(pair).isascii() and "".join(pair).isalpha()
        ]
        return [(stem(word), stem("".join(pair))) for pair in pairs for word in pair]


def content_terms(sequence: str, extras: str) -> list[str]:
    """The distinct terms that carry meaning, from what `analyse` gave."""
    terms = sequence.split()
    chosen = [term for term in terms if not is_stop(term)]
    chosen += [extra for extra in extras.split() if not is_cjk(extra)]
    # A CJK character with only particles around it is a word, though every bigram joins it to one of them.
    bigrams = [term for term in chosen if len(term) == 2 and is_cjk(term)]
    paired = "".join([term for term in bigrams if not (is_stop(term[0]) or is_stop(term[1]))])
    chosen += [letter for letter in "".join(bigrams) if letter not in paired and not is_stop(letter)]
    return list(dict.fromkeys(chosen))


def _is_literal(chunk: str) -> bool:
    if not chunk.isascii() or "'" in chunk or not any(map(str.isalnum, chunk)):
        return False
    return not chunk.isalnum() or chunk[1:] != chunk[1:].lower()
