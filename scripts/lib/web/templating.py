"""The templates, for the server and for the plan that is written as one file."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader

from ..curate.plans import decision_of, operation, reference
from ..notes.trace_text import counted
from ..text.dates import epoch_days, today
from ..text.titles import derive_description, derive_title
from . import diffs
from .markup import markdown

DAYS_SHOWN_AS_AGE = 30


def age(date: str) -> str:
    days = round(epoch_days(today()) - epoch_days(date[:10]))
    if 0 <= days <= DAYS_SHOWN_AS_AGE:
        return {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")
    return date[:10]


def unmarked(text: str) -> str:
    """For one-line excerpts, where Markdown's marks would only be in the way."""
    return text.replace("**", "").replace("`", "")


def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("moorings.lib.web"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(age=age, markdown=markdown, counted=counted, reference=reference)
    templates.filters["unmarked"] = unmarked
    templates.filters["grouped"] = "{:,}".format
    templates.globals.update(diffs=diffs, derive_title=derive_title, derive_description=derive_description)
    templates.globals.update(decision_of=decision_of, operation=operation, reference=reference)
    return templates
