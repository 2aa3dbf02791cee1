"""The stretch of a record that shows best why it was found."""

from __future__ import annotations

from ..text.terms import analyse, is_cjk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Span = tuple[int, int]

_WIDTH = 200
_CJK_WIDTH = 90
_MOST_USES = 30


def snippet(text: str, terms: Iterable[str], literals: Iterable[str] = ()) -> tuple[str, list[Span]]:
    """One line of plain text, and the (start, end) of each match within it."""
    text = " ".join(text.split())
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    uses = [(*span, term) for term in terms for span in _uses(text, lowered, term)]
    uses += [(at, at + len(one), one) for one in literals if (at := lowered.find(one.lower())) >= 0]
    uses.sort()
    width = _CJK_WIDTH if sum(map(is_cjk, text[:40])) > 10 else _WIDTH
    start, end = _window(text, uses, width)
    opening = "…" if start else ""
    shift = len(opening) - start
    spans: list[Span] = []
    for left, right, _ in uses:
        if start <= left and right <= end:
            if spans and left + shift <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(spans[-1][1], right + shift))
            else:
                spans.append((left + shift, right + shift))
    return opening + text[start:end] + ("…" if end < len(text) else ""), spans


def _uses(text: str, lowered: str, term: str) -> list[Span]:
    """Where a term stands: found by its start, which stemming leaves alone, then checked by analysis."""
    start = term if is_cjk(term) or len(term) < 4 else term[:-1]
    spans = []
    at = lowered.find(start)
    for _ in range(_MOST_USES):
        if at < 0:
            break
        end = at + len(start)
        if is_cjk(term):
            spans.append((at, end))
        elif not at or not _continues(text[at - 1], text[at]):
            while end < len(text) and end - at < 80 and _continues(text[end - 1], text[end]):
                end += 1
            if term in " ".join(analyse(text[at:end])).split():
                spans.append((at, end))
        at = lowered.find(start, end)
    return spans


def _continues(before: str, letter: str) -> bool:
    if not (before + letter).isalpha():
        return (before + letter).isdigit()
    return not (is_cjk(before) or is_cjk(letter) or (before.islower() and letter.isupper()))


def _window(text: str, uses: list[tuple[int, int, str]], width: int) -> Span:
    if len(text) <= width:
        return 0, len(text)
    lead = width // 5

    def variety(use: tuple[int, int, str]) -> int:
        return len({term for left, right, term in uses if use[0] <= left and right <= use[0] + width - lead})

    first = max(uses[:200], key=variety)[0] if uses else 0
    start = max(0, min(first - lead, len(text) - width))
    if start:
        start = text.find(" ", start, first) + 1 or start
    end = start + width
    if end < len(text) and (space := text.rfind(" ", end - 20, end + 1)) > 0:
        end = space
    return start, min(end, len(text))
