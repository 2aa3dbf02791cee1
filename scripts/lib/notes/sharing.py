"""What a record sheds on its way into the project's shared notes."""

from __future__ import annotations

import os
import re

from ..errors import MooringsError
from ..text.slug import slugify
from ..text.titles import derive_description, derive_title

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..store.record import Record

PRIVATE_KEYS = ("session", "promote")


def check_shareable(collection: str) -> None:
    if collection == "traces":
        raise MooringsError(
            "bad_scope",
            "A trace belongs to its session and is never shared.",
            "Capture what it says as a note.",
        )


def portable(memory: Memory, value: Any) -> Any:
    """Text, or a header's value, with paths from the project's root or `~` in place of this machine's."""
    if isinstance(value, dict):
        return {key: None if key in PRIVATE_KEYS else portable(memory, item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(memory, item) for item in value]
    if not isinstance(value, str):
        return value
    home = os.path.expanduser("~").rstrip("/")
    root = memory.require_project().root
    # A root such as /app is more likely a fact about a container than a detail of this machine.
    folders = [(root, ".")] if root.count("/") > 1 else []
    for folder, short in [*folders, (os.path.realpath(home or "/"), "~"), (home, "~")]:
        if len(folder) > 1 and folder in value:
            value = re.sub(rf"(?<![A-Za-z0-9_.~-]){re.escape(folder)}(?![A-Za-z0-9_-]|\.\w)", short, value)
    return value


def shared_form(memory: Memory, record: Record, relpath: str) -> tuple[dict[str, Any], str]:
    """The header changes and the relpath for a private record that moves to the team."""
    check_shareable(record.collection)
    shared, body = portable(memory, record.meta), portable(memory, record.body)
    for key, derive in (("title", derive_title), ("description", derive_description)):
        if record.meta[key] == derive(record.body):  # it may end in half a path
            shared[key] = derive(body)
    changes = {key: value for key, value in shared.items() if value != record.meta[key]}
    if record.collection != "insights":
        relpath = f"{relpath.rpartition('/')[0]}/{slugify(shared['title']) or 'note'}.md"
    return changes, relpath
