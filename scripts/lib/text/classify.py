"""Guess a note's type from its wording. A wrong type misleads and the inbox does not, so doubt gives None."""

from __future__ import annotations

from . import cues

_TIERS = (5.0, 2.5, 1.0)
_ENOUGH = 2.0
_CLEAR_LEAD = 1.0
# The opening says what a note is; later sentences give reasons and details, in the words of other types.
_OPENING = 400
_LONGEST_LABEL = 20
_AS_SPACES = str.maketrans(dict.fromkeys("\t\n.,;:!?'’\"“”`*#>()[]-—，。；：！？、（）「」", " "))


def classify(text: str) -> str | None:
    opening = text.strip()[:_OPENING]
    if labelled := _label(opening):
        return labelled
    if opening.endswith(("?", "？")):
        return None
    wording = _wording(opening)
    scores = {kind: _score(wording, tiers) for kind, tiers in cues.CUES.items()}
    if "://" in opening:
        scores["source"] += _TIERS[1]
    if _defines_a_quoted_term(opening):
        scores["glossary"] += _TIERS[1]
    is_vague = _count(wording, cues.VAGUE) > 0
    if max(scores.values()) < _ENOUGH and _is_a_plain_statement(opening, wording):
        scores["fact"] = _TIERS[1]
    (second, _), (best, kind) = sorted([(score, kind) for kind, score in scores.items()])[-2:]
    return kind if best >= (_TIERS[0] if is_vague else _ENOUGH) and best - second >= _CLEAR_LEAD else None


def is_personal(text: str) -> bool:
    """Whether a preference is the user's own, and so holds in every project."""
    wording = _wording(text[:_OPENING].replace("我们", " "))
    return bool(_count(wording, cues.PERSONAL)) and not _count(wording, cues.OF_THIS_PROJECT)


def is_general(text: str) -> bool:
    """Whether a note reads like knowledge that holds beyond the branch it was written on."""
    wording = _wording(text[:_OPENING])
    return not _count(wording, cues.PASSING) and bool(
        _count(wording, cues.GENERAL) or classify(text) == "lesson"
    )


def _label(text: str) -> str | None:
    """The type named in an opening such as `Decision:`, `[TODO]` or `## Risk`."""
    start = text[: _LONGEST_LABEL + 4].lstrip("#*->[【 ")
    ends = [at for mark in (":", "：", "]", "】", "\n", " - ", " — ") if (at := start.find(mark)) > 0]
    label = "_".join(start[: min(ends, default=0)].lower().translate(_AS_SPACES).split())
    return next((kind for kind, labels in cues.LABELS.items() if label in labels.split()), None)


def _wording(text: str) -> str:
    """The text spelt as the cues are."""
    return f"^{'_'.join(text.lower().translate(_AS_SPACES).split())}_"


def _score(wording: str, tiers: tuple[str, str, str]) -> float:
    """The strongest cue counts in full, and each further one by half."""
    found = [weight for weight, tier in zip(_TIERS, tiers, strict=True) for _ in range(_count(wording, tier))]
    return (sum(found[:4]) + found[0]) / 2 if found else 0.0


def _count(wording: str, listed: str) -> int:
    return sum([_has(wording, cue) for cue in listed.split() if cue[:3] in wording or "*" in cue])


def _has(wording: str, cue: str) -> bool:
    rest = wording if cue[0] == "^" else f"_{wording[1:]}"
    for part in cue.split("*"):
        _, found, rest = rest.partition(f"_{part}" if part[0].isascii() and part[0] != "^" else part)
        if not found:
            return False
        rest = f"_{rest}" if part[-1] == "_" else rest
    return True


def _defines_a_quoted_term(text: str) -> bool:
    for opening, closing in ('""', "“”", "「」"):
        before, _, rest = text.partition(opening)
        if len(before) <= len("The ") and rest.partition(closing)[2].lstrip().startswith(
            ("is ", "are ", "是")
        ):
            return True
    return False


def _is_a_plain_statement(text: str, wording: str) -> bool:
    argues = _count(wording, cues.ARGUING) or ";" in text or "；" in text
    return not argues and bool(_count(wording, cues.STATING)) and _is_concrete(text)


def _is_concrete(text: str) -> bool:
    """Whether the text has a figure, a path, an identifier or a name in it."""
    if not text.isascii() and any(letter.isascii() and letter.isalnum() for letter in text):
        return True
    words = [word.strip(".,;:!()") for word in text.split()]
    names = [word for word in words[1:] if word[:1].isupper() and len(word) > 1 and "'" not in word]
    return bool(names) or any(
        set(word) & set("0123456789/_.`") or word[1:] != word[1:].lower() for word in words
    )
