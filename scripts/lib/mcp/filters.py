"""Choosing records by a tool's arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import MooringsError
from ..index.query import Filter
from ..text.dates import normalise_date
from ..text.slug import slugify
from .shapes import NO_CATEGORY

if TYPE_CHECKING:
    from .stdio import Json

WRITTEN_IN = "r.rowid IN (SELECT record FROM links WHERE kind = 'session' AND name = ?)"
UNDER_TOPIC = f"instr(coalesce(nullif(r.topic, ''), '{NO_CATEGORY}') || '/', ?) = 1"
# A record dated with a day alone would sort before that day's first moment.
MIDNIGHT = "T00:00:00.000Z"


def filter_of(arguments: Json) -> Filter:
    conditions: list[tuple[str, list[str]]] = []
    if session := arguments.get("sessionId"):
        conditions.append((WRITTEN_IN, [session]))
    if category := arguments.get("category", "").strip("/ "):
        # A folder made by hand keeps its spelling; one made by a write is a slug.
        slug = "/".join(map(slugify, category.split("/")))
        conditions.append((f"{UNDER_TOPIC} OR {UNDER_TOPIC}", [f"{category}/", f"{slug}/"]))
    if day := _date(arguments, "date"):
        conditions.append(("? IN (substr(r.created, 1, 10), substr(r.updated, 1, 10))", [day[:10]]))
    return Filter(
        tags=[tag.strip().removeprefix("#") for tag in arguments.get("tags", ())],
        since=_date(arguments, "fromDate").removesuffix(MIDNIGHT),
        until=_date(arguments, "toDate"),
        sql=" AND ".join(f"({sql})" for sql, _ in conditions),
        parameters=[value for _, values in conditions for value in values],
    )


def _date(arguments: Json, key: str) -> str:
    try:
        return normalise_date(arguments[key]) if key in arguments else ""
    except ValueError as error:
        raise MooringsError("invalid", f"{key}: {error}.", "Dates are in UTC.") from None
