"""This machine's own JSON files under `.state/`: never synced, and not part of any transaction."""

from __future__ import annotations

import json
import os

from . import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def state_path(home: str, *parts: str) -> str:
    return os.path.join(home, ".state", *parts)


def load_state(home: str, name: str) -> dict[str, Any]:
    """`name` is a path such as `sessions/abc.json`. A missing or damaged file reads as empty."""
    try:
        value = json.loads(files.read_exact(state_path(home, name)) or "{}")
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def save_state(home: str, name: str, value: dict[str, Any]) -> None:
    os.makedirs(home, mode=0o700, exist_ok=True)
    files.write_atomically(state_path(home, name), json.dumps(value))


def load_states(home: str, folder: str) -> list[dict[str, Any]]:
    names = [name for name in files.names_in(state_path(home, folder)) if name.endswith(".json")]
    return [state for name in names if (state := load_state(home, f"{folder}/{name}"))]
