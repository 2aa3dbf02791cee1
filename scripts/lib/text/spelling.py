"""Whether one word could be a mistyping of another."""

from __future__ import annotations


def typing_errors(typed: str, meant: str) -> int | None:
    """How many slips turn one stem into the other; None when that is more than a word so long may have."""
    if abs(len(typed) - len(meant)) > 2 or len(set(typed) ^ set(meant)) > 4:
        return None
    # Changing a letter of a short word mostly gives another real word.
    if min(len(typed), len(meant)) < 4 or (len(typed) == len(meant) == 4 and sorted(typed) != sorted(meant)):
        return None
    allowed = (1, 2) if min(len(typed), len(meant)) >= 8 else (1,)
    return next((slips for slips in allowed if _within(typed, meant, slips)), None)


def _within(one: str, other: str, slips: int) -> bool:
    """A slip is a letter added, dropped or changed, or two letters exchanged."""
    if one == other or not slips:
        return one == other
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_within(left, right, slips - 1) for left, right in rests)
