"""The stretch of days that a query names: `2026-03-04`, `March 2026`, `last week`, `3月4日`, `昨天`."""

from __future__ import annotations

import re
from datetime import date, timedelta

from .dates import MONTHS

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_SPELT = (
    r"\b(?:(?P<lead>in|on|during|early|late|of|last) )?"
    rf"(?:(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_MONTH})\b"
    r"\.?(?: (?P<later>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>\d{4})\b)?"
)
_NUMERIC = r"(?<![\d.])((?:19|20)\d\d)[-/](\d\d?)(?:[-/](\d\d?))?(?!\d)"
_CJK = r"(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日号일])?"
_DAYS_AGO = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1, "前天": 2}
_WEEKS_AGO = {"this week": 0, "本周": 0, "这周": 0, "last week": 1, "上周": 1}
_MONTHS_AGO = {"this month": 0, "本月": 0, "这个月": 0, "last month": 1, "上个月": 1, "上月": 1}
# What happened on a day is often written down a little later.
_AFTERMATH = timedelta(days=7)
_IN_THE_AFTERMATH = 0.6


class Period:
    """From `first` to `last`, inclusive. When the query gave no year, any year fits."""

    def __init__(self, first: date, last: date, *, yearly: bool = False, recent: bool = False) -> None:
        self._skip = len("2000-") if yearly else 0
        later = last if recent else last + _AFTERMATH
        if yearly:
            later = min(later, date(last.year, 12, 31))
        self.first, self.last, self._later = (day.isoformat()[self._skip :] for day in (first, last, later))

    def fit(self, moment: str) -> float:
        day = moment[self._skip : 10]
        return 1.0 if self.first <= day <= self.last else _IN_THE_AFTERMATH * (self.last < day <= self._later)

    def condition(self, column: str) -> str:
        day = f"substr({column}, {self._skip + 1}, {10 - self._skip})"
        return f"{day} BETWEEN '{self.first}' AND '{self._later}'"


def find_period(text: str, today: date | None = None) -> Period | None:
    text = text.lower()
    try:
        return _named(text) or _relative(text, today or date.today())
    except (ValueError, OverflowError):  # such as 2026-13-40: only a number after all
        return None


def _named(text: str) -> Period | None:
    # The plain tests spare most queries the cost of compiling a pattern.
    if ("19" in text or "20" in text) and (found := re.search(_NUMERIC, text)):
        return _calendar(*found.groups())
    if ("月" in text or "월" in text) and (found := re.search(_CJK, text)):
        return _calendar(*found.groups())
    if any(word.startswith(MONTHS) for word in text.split()):
        for found in re.finditer(_SPELT, text):
            day = found["day"] or found["later"]
            if day or found["year"] or found["lead"]:  # "may" and "march" are also verbs
                return _calendar(found["year"], str(MONTHS.index(found["month"][:3]) + 1), day)
    return None


def _calendar(year: str | None, month: str, day: str | None) -> Period:
    first = date(int(year or 2000), int(month), int(day or 1))
    return Period(first, first if day else _end_of_month(first), yearly=not year)


def _relative(text: str, today: date) -> Period | None:
    for name, days in _DAYS_AGO.items():
        if name in text:
            return Period(today - timedelta(days), today - timedelta(days), recent=True)
    for name, weeks in _WEEKS_AGO.items():
        if name in text:
            monday = today - timedelta(today.weekday() + 7 * weeks)
            return Period(monday, monday + timedelta(6), recent=True)
    for name, months in _MONTHS_AGO.items():
        if name in text:
            first = (today.replace(day=1) - timedelta(months)).replace(day=1)
            return Period(first, _end_of_month(first), recent=True)
    return None


def _end_of_month(first: date) -> date:
    return (first + timedelta(31)).replace(day=1) - timedelta(1)
