"""The day that a reminder names in its own words."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from .dates import normalise_date, today

DATE = r"(?<![\d./-])\d{4} ?[-/年] ?\d\d? ?[-/月] ?\d\d?(?![\d-])"


def named_day(text: str, written_at: str = "") -> str | None:
    """The one day that the text names, in full or as tomorrow, not counting those before it was written."""
    written_on = datetime.fromisoformat(written_at or today()).astimezone().date()
    days = set()
    for written in re.findall(DATE, text):
        try:
            days.add(normalise_date(written))
        except ValueError:
            continue
    if "tomorrow" in text.lower().replace("after tomorrow", "") or "明天" in text:
        days.add((written_on + timedelta(days=1)).isoformat())
    coming = [day for day in days if day >= written_on.isoformat()]
    return coming[0] if len(coming) == 1 else None
