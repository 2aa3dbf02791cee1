"""Estimating what a text costs in a model's context."""

from __future__ import annotations


def count_tokens(text: str) -> int:
    """Four ASCII characters, or one CJK character, to a token."""
    wide = (len(text.encode(errors="replace")) - len(text)) // 2
    return wide + (max(len(text) - wide, 0) + 3) // 4


def clip(text: str, tokens: int) -> str:
    """The start of `text` that fits in `tokens`, ending in an ellipsis if something was cut."""
    if count_tokens(text) <= tokens:
        return text
    kept = text[: max(tokens, 0) * 4]
    while kept and (excess := count_tokens(kept + "…") - tokens) > 0:
        kept = kept[:-excess]
    space = kept.rfind(" ")
    if space > len(kept) - 20 and space > len(kept) // 2:
        kept = kept[:space]
    return kept.rstrip() + "…" if kept else ""
