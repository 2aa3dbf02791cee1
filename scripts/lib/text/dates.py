"""Dates as people type them, normalised to ISO 8601 (in UTC where there is a time)."""

from __future__ import annotations

import re
import time
from datetime import UTC, datetime

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
CLOCK = r"(?:[T\s,]+(?:at )?(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*([ap]m)?\s*(Z|UTC|GMT|[+-]\d\d:?\d\d)?)?$"


def timestamp(seconds: float | None = None) -> str:
    """A moment, by default now, to the millisecond so that quick successive writes keep their order."""
    moment = datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def today() -> str:
    """The user's own calendar day, which is what a due date means."""
    return time.strftime("%Y-%m-%d")


def epoch_days(normalised: str) -> float:
    moment = datetime.fromisoformat(normalised)
    return (moment.replace(tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)).total_seconds() / 86400


def normalise_date(text: str) -> str:
    """`YYYY-MM-DD`, or a timestamp when a time is given. Raises ValueError naming the cause."""
    text = text.strip()
    if len(text) == 17 and text[10] == "-" and text[11:].isdigit():  # 2026-04-10-142030
        text = f"{text[:10]}T{text[11:]}"
    try:
        moment, timed = datetime.fromisoformat(text), len(text) > 10
    except ValueError:
        moment, timed = _spelled_out(text[:80])
    if not timed:
        return moment.date().isoformat()
    if moment.tzinfo and 1 < moment.year < 9999:
        moment = moment.astimezone(UTC)
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def _spelled_out(text: str) -> tuple[datetime, bool]:
    clock = re.search(CLOCK, text, re.IGNORECASE)
    assert clock  # every part of the pattern is optional
    year, month, day = _calendar_day(text[: clock.start()], text)
    hour, minute, second, fraction, half, zone = clock.groups(default="")
    hours = int(hour or 0) % 12 + 12 * (half.lower() == "pm") if half else int(hour or 0)
    offset = zone if zone[:1] in ("+", "-") else ""
    iso = f"{year:04}-{month:02}-{day:02}T{hours:02}:{minute or '00'}:{second or '00'}{fraction}{offset}"
    try:
        return datetime.fromisoformat(iso), bool(hour)
    except ValueError as error:
        raise ValueError(f"{text!r} is not a date: {error}") from None


def _calendar_day(part: str, whole: str) -> tuple[int, int, int]:
    numbers = re.findall(r"[0-9]+", part)
    named = [MONTHS.index(w[:3]) + 1 for w in re.findall(r"[a-z]+", part.lower()) if w[:3] in MONTHS]
    years = [n for n in numbers if len(n) == 4]
    rest = [int(n) for n in numbers if len(n) < 3]
    if len(years) != 1 or len(rest) + len(named) != 2 or len(numbers) != len(rest) + 1 or not rest:
        raise ValueError(f"{whole!r} is not a date; write YYYY-MM-DD")
    year = int(years[0])
    if named:
        return year, named[0], rest[0]
    first, second = rest
    if numbers[0] == years[0] or second > 12 or first == second:
        return year, first, second
    if first > 12:
        return year, second, first
    raise ValueError(f"{whole!r} could be day-first or month-first; write YYYY-MM-DD")
