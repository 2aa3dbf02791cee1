"""The sessions that `session start` opened and nobody has ended. Every write asks, so this stays light."""

from __future__ import annotations

import time

from ..store.files import digest, remove
from ..store.state import load_state, load_states, save_state, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory

FOLDER = "sessions"
# A session that nobody ended must not claim the next day's work.
ACTIVE_SECONDS = 12 * 3600


def checkout_of(memory: Memory) -> str | None:
    return memory.project.root if memory.project else None


def listed(memory: Memory) -> list[dict[str, Any]]:
    """Those of this checkout, the oldest first."""
    here = [session for session in load_states(memory.home, FOLDER) if session["root"] == checkout_of(memory)]
    return sorted(here, key=lambda session: session["since"])


def active(memory: Memory) -> list[dict[str, Any]]:
    return [session for session in listed(memory) if time.time() - session["since"] < ACTIVE_SECONDS]


def sole(memory: Memory) -> str | None:
    """The session that an unlabelled write belongs to. With several open, a guess could be wrong."""
    sessions = active(memory)
    return str(sessions[0]["id"]) if len(sessions) == 1 else None


def load(memory: Memory, session_id: str) -> dict[str, Any]:
    return load_state(memory.home, _name(memory, session_id))


def save(memory: Memory, session: dict[str, Any]) -> None:
    save_state(memory.home, _name(memory, session["id"]), session)


def forget(memory: Memory, session_id: str) -> None:
    remove(state_path(memory.home, _name(memory, session_id)))


def _name(memory: Memory, session_id: str) -> str:
    return f"{FOLDER}/{digest(f'{checkout_of(memory)} {session_id}')}.json"
