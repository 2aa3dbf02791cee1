"""The day that a reminder names in its own words."""

from __future__ import annotations

import re
from datetime import date, timedelta

from .dates import normalise_date, today

DATE = r"(?<![\d./-])\d{4} ?[-/年] ?\d\d? ?[-/月] ?\d\d?(?![\d-])"


def named_day(text: str) -> str | None:
    """The one day, today or later, that the text names: a full date, or tomorrow."""
    days = set()
    for written in re.findall(DATE, text):
        try:
            days.add(normalise_date(written))
        except ValueError:
            continue
    if "tomorrow" in text.lower().replace("after tomorrow", "") or "明天" in text:
        days.add((date.fromisoformat(today()) + timedelta(days=1)).isoformat())
    coming = [day for day in days if day >= today()]
    return coming[0] if len(coming) == 1 else None
