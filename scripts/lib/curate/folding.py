"""What a note takes over from the records that are folded into it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..notes.change import stored_body
from ..store.record import DEFAULT_IMPORTANCE
from ..text.titles import derive_title, one_line

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..store.record import Record

FOLDED_TRACE = re.compile(r"(?m)^- \d{4}-\d\d-\d\d \(trace ")
LISTED_KEYS = ("tags", "aliases", "related", "depends_on")


def joined(tx: Transaction, body: str, sources: Sequence[Record]) -> str:
    """`body`, then the whole text of each source that does not repeat one before it."""
    parts = [body] if body else []
    said = {wording_of(part) for part in (body, *body.split("\n\n"))}
    for source in sources:
        text = stored_body(tx, source)
        is_titled = source.title != derive_title(source.body) and source.title not in text
        if source.collection == "traces":
            parts.append(_dated(source, f"{source.title}: {text}" if is_titled else text))
        elif wording_of(text) not in said:
            said.add(wording_of(text))
            parts.append(f"**{source.title}**\n\n{text}".rstrip() if is_titled and parts else text)
    return "\n\n".join(filter(None, parts)) or "\n\n".join(source.title for source in sources)


def inherited(meta: dict[str, Any], sources: Sequence[Record], *, anchors: bool = True) -> dict[str, Any]:
    """The header keys to set so that nothing said about the sources is lost."""
    headers = [meta, *(source.meta for source in sources)]
    folded = {meta.get("id"), *(source.id for source in sources)}
    changes: dict[str, Any] = {}
    for key in LISTED_KEYS:
        values = [value for header in headers for value in header.get(key, ()) if value not in folded]
        changes[key] = list(dict.fromkeys(values))
    origins = [origin for header in headers for origin in _as_list(header.get("source", []))]
    # A note among the sources is named by `supersedes` instead.
    origins += [f"{s.collection.removesuffix('s')}:{s.id}" for s in sources if s.collection != "notes"]
    changes["source"] = list(dict.fromkeys(origins)) if origins != _as_list(meta.get("source", [])) else None
    changes["pinned"] = any(header.get("pinned") for header in headers)
    changes["due"] = min((header["due"] for header in headers if "due" in header), default=None)
    rated = [header["importance"] for header in headers if "importance" in header]
    if rated:
        changes["importance"] = max(*rated, meta.get("importance", DEFAULT_IMPORTANCE) if meta else 1)
    if anchors:  # with their fingerprints, so that merging confirms nothing; a trace's would only add noise
        lasting = [meta, *(source.meta for source in sources if source.collection != "traces")]
        by_target: dict[str, dict[str, Any]] = {}
        for anchor in (anchor for header in lasting for anchor in header.get("anchors", ())):
            by_target.setdefault(anchor["target"], anchor)
        changes["anchors"] = list(by_target.values())
    return {key: value for key, value in changes.items() if value}


def claim_of(body: str) -> str:
    """A note's text before the traces folded into it. Those tell of the past, so they need no anchor."""
    return FOLDED_TRACE.split(body, maxsplit=1)[0]


def wording_of(text: str) -> str:
    """The same for two texts that differ only in spacing, a capital at the start or a full stop."""
    text = one_line(text).rstrip(".。")
    return text[:1].lower() + text[1:]


def _dated(trace: Record, text: str) -> str:
    origin = ", ".join(filter(None, (f"trace {trace.id}", trace.session and f"session {trace.session}")))
    lines = "\n".join(f"  {line}" if line else "" for line in text.split("\n")).lstrip()
    return f"- {trace.created[:10]} ({origin}): {lines}"


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
