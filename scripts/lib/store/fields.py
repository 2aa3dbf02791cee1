"""What the keys of a header mean, however they were typed."""

from __future__ import annotations

import re

from ..text.dates import normalise_date
from ..text.titles import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ACCUMULATING_TYPES = (
    *("preference", "fact", "lesson", "reminder", "note", "decision", "risk"),
    *("constraint", "glossary", "source", "todo", "module", "feature", "task"),
)
SNAPSHOT_TYPES = ("overview", "scope", "stage", "progress", "next")
REQUIRED = {
    "notes": ("type", "title", "description", "tags", "updated"),
    "inbox": ("created",),
    "traces": ("created",),
    "insights": ("id", "kind", "status", "title", "created"),
}
LINK_KEYS = ("related", "depends_on", "supersedes")


def normalise(meta: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The header with known keys in their one form, and the cause for each value that had to be left out."""
    clean: dict[str, Any] = {}
    rejected: dict[str, str] = {}
    for key, value in meta.items():
        name = key.lower()
        reader = READERS.get(name)
        if reader is None:
            clean[key] = value
        elif value not in ("", "~", "null", None) or reader is _tags or (value and name == "title"):
            try:
                clean[name] = reader(value)
            except ValueError as error:
                rejected[name] = f"`{key}`: {error}"
    return clean, rejected


def _text(value: Any) -> str:
    if isinstance(value, dict):
        raise ValueError("expected text, not a mapping; put the value in quotes")
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else one_line(str(value))


def _word(value: Any) -> str:
    return _text(value).lower()


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else re.split("[,，、;；]", _text(value))
    return list(dict.fromkeys([text for item in items if (text := _text(item))]))


def _tags(value: Any) -> list[str]:
    if value in ("~", "null", None):
        return []
    if isinstance(value, str) and value.startswith("#"):
        value = value.replace(",", " ").split()
    return list(dict.fromkeys([tag.removeprefix("#") or tag for tag in _texts(value)]))


def _source(value: Any) -> str | list[str]:
    return _texts(value) if isinstance(value, list) else _text(value)


def _date(value: Any) -> str:
    return normalise_date(_text(value))


def _flag(value: Any) -> bool:
    word = _word(value)
    if word not in ("true", "yes", "y", "on", "1", "是", "false", "no", "n", "off", "0", "否"):
        raise ValueError(f"{word!r} is neither true nor false")
    return word in ("true", "yes", "y", "on", "1", "是")


def _importance(value: Any) -> int:
    number = _text(value).removesuffix(".0")
    if number not in ("1", "2", "3", "4", "5"):
        raise ValueError(f"{number!r} is not a whole number from 1 to 5")
    return int(number)


def _anchors(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value] if isinstance(value, dict) else _texts(value)
    anchors = []
    for item in items:
        anchor = dict(item) if isinstance(item, dict) else {"target": item}
        anchor["target"] = _text(anchor.get("target", ""))
        if not anchor["target"]:
            raise ValueError("each anchor needs a `target`, such as src/app.py::main")
        if "prints" in anchor:
            anchor["prints"] = _texts(anchor["prints"])
        anchors.append(anchor)
    return anchors


READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("id", "title", "description", "session", "archived_from", "superseded_by"), _text),
    **dict.fromkeys(("type", "kind", "status"), _word),
    **dict.fromkeys(("aliases", "revised_in", *LINK_KEYS), _texts),
    **dict.fromkeys(("created", "updated", "due"), _date),
    **dict.fromkeys(("pinned", "promote", "auto_anchor"), _flag),
    "tags": _tags,
    "source": _source,
    "importance": _importance,
    "anchors": _anchors,
}
