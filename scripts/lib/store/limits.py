"""The sizes past which input is refused."""

from __future__ import annotations

from ..errors import MooringsError

RECORD_BYTES = 1 << 20
HEADER_BYTES = 64 << 10
HEADER_DEPTH = 32
MESSAGE_BYTES = 16 << 20


def describe(limit: int) -> str:
    return f"{limit >> 20} MiB" if limit >= 1 << 20 else f"{limit >> 10} KiB"


def refuse_over(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise MooringsError(
            "too_large", f"{what} is over the limit of {describe(limit)}.", "Shorten it, or split it up."
        )


def refuse_deep(value: object, what: str) -> None:
    """Level by level, so that no depth can exhaust the stack."""
    level = [value]
    for _ in range(HEADER_DEPTH + 1):
        holders = [item for item in level if isinstance(item, dict | list | tuple)]
        if not holders:
            return
        level = [item for held in holders for item in (held.values() if isinstance(held, dict) else held)]
    raise MooringsError("too_large", f"{what} is nested over {HEADER_DEPTH} levels.", "Flatten it.")
