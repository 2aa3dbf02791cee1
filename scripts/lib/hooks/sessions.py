"""What the hooks remember about a host's session between calls."""

from __future__ import annotations

import os
import time

from ..store.files import digest, names_in, remove
from ..store.lock import Lock
from ..store.state import load_state, save_state, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FOLDER = "hook-sessions"
KEPT_SECONDS = 30 * 24 * 3600
LOCK_SECONDS = 5


class Session:
    """`with session:` reloads it under a lock and saves it, since hosts run hooks side by side.

    `shown` maps each agent ("" is the main one) to the version of each note that it has been given.
    `briefed` lists the agents that have had the context; `owed` says that the main one is waiting for it.
    `emptied` is when the host last reported an emptied context, if nothing has happened since.
    `work` has, by project root, the commit that the session began at and the files that its tools edited.
    Without an id, or in a store that cannot be written, nothing is remembered.
    """

    def __init__(self, home: str, session_id: str) -> None:
        self.home = home
        self.name = f"{FOLDER}/{digest(session_id)}.json"
        nearest = next(filter(os.path.isdir, (state_path(home), home)), os.path.dirname(home))
        self._is_kept = bool(session_id) and os.access(nearest, os.W_OK)
        self._lock = Lock(home, "hooks", LOCK_SECONDS)
        self._load()

    def _load(self) -> None:
        state = load_state(self.home, self.name)
        self.started: float = state.get("started", time.time())
        self.shown: dict[str, dict[str, str]] = state.get("shown", {})
        self.briefed: list[str] = state.get("briefed", [])
        self.owed: bool = state.get("owed", False)
        self.work: dict[str, dict[str, Any]] = state.get("work", {})
        self.emptied: float = state.get("emptied", 0)

    def __enter__(self) -> Session:
        if self._is_kept:
            self._lock.__enter__()
            self._load()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if not self._is_kept:
            return
        try:
            if failure is None:
                keys = ("started", "shown", "briefed", "owed", "work", "emptied")
                save_state(self.home, self.name, {key: getattr(self, key) for key in keys})
        finally:
            self._lock.__exit__()

    def forget(self, agent: str) -> None:
        """The agent's context was emptied, so everything may be given again."""
        self.shown.pop(agent, None)
        self.briefed = [other for other in self.briefed if other != agent]

    def edited_by_others(self, root: str) -> set[str]:
        """Files that the tools of other sessions, active since this one began, edited in a project."""
        active = [name for name, at in _last_activity(self.home) if at >= self.started and name != self.name]
        works = [load_state(self.home, name).get("work", {}).get(root, {}) for name in active]
        return {path for work in works for path in work.get("edited", ())}


def prune(home: str) -> None:
    for name, at in _last_activity(home):
        if time.time() - at > KEPT_SECONDS:
            remove(state_path(home, name))


def _last_activity(home: str) -> list[tuple[str, float]]:
    names = [f"{FOLDER}/{name}" for name in names_in(state_path(home, FOLDER)) if name.endswith(".json")]
    return [(name, os.stat(state_path(home, name)).st_mtime) for name in names]
