"""Capturing a whole session's summary at once."""

from __future__ import annotations

from ..errors import MooringsError
from ..store.validation import validate
from .capture import Outcome, capture_or_queue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..changes.transaction import Transaction

# The keys whose items together make one snapshot, and those whose items are a note each.
SNAPSHOT_KEYS = {
    "overview": ("overview_summary",),
    "progress": ("implementation_notes", "changes"),
    "next": ("next_steps",),
}
NOTE_KEYS = {
    "decisions": "decision",
    "risks": "risk",
    "memory": "fact",
    "context_updates": "glossary",
    "review_notes": "note",
    "sources": "source",
    "source_updates": "source",
}


def capture_summary(tx: Transaction, summary: Any, meta: dict[str, Any], **options: Any) -> list[Outcome]:
    validate(tx.memory.index, "summary", summary, "The summary")
    title = (summary.get("title") or "").strip()
    entries: list[tuple[str, dict[str, Any]]] = []
    for note_type, keys in SNAPSHOT_KEYS.items():
        if items := [item for key in keys for item in _items(summary.get(key))]:
            text = items[0] if len(items) == 1 else "\n".join([f"- {item}" for item in items])
            entries.append((text, {"type": note_type, "title": title if note_type == "progress" else None}))
    has_progress = any(header["type"] == "progress" for _, header in entries)
    # Without progress to head, the title still says where the notes came from.
    origin = {"source": title} if title and not has_progress else {}
    for key, note_type in NOTE_KEYS.items():
        entries += [(item, {"type": note_type}) for item in _items(summary.get(key))]
    if not entries:
        raise MooringsError(
            "empty", "The summary holds nothing to keep.", "Fill in at least one key besides title."
        )
    return [capture_or_queue(tx, text, {**origin, **meta, **header}, **options) for text, header in entries]


def _items(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value or ""]
    return [text for item in items if (text := (_decision(item) if isinstance(item, dict) else item).strip())]


def _decision(item: dict[str, str]) -> str:
    labelled = [
        f"**{label}:** {item[key].strip()}"
        for key, label in (("reason", "Why"), ("impact", "Impact"))
        if item.get(key)
    ]
    return "\n\n".join([item["decision"].strip(), *labelled])
