"""One hook call's session, and the text that it gathers for the agent."""

from __future__ import annotations

import os
import time

from ..store.files import is_within
from ..store.layout import store_home
from .injection import Injection, changes_behind
from .sessions import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..memory import Memory
    from ..store.record import Record
    from .dialects import Event

REPLY_SECONDS = 0.05


class Call:
    """Finding notes is slow and choosing among them needs a lock, so `tellings` wait for `deliver`."""

    def __init__(self, event: Event, deadline: float, send: Callable[[bytes], None]) -> None:
        self.event = event
        self.deadline = deadline
        self.send = send
        self.session = Session(store_home(), event.session)
        self.tellings: list[Callable[[Injection], None]] = []
        # Without an id of its own, a subagent must not be taken for the main agent.
        self.agent = event.agent or (os.urandom(4).hex() if event.name == "subagent-start" else "")

    def offer(self, memory: Memory, heading: str, notes: list[Record], *, with_changes: bool) -> None:
        """Give the agent those of these assessed notes that it lacks."""
        if notes := Injection(self.session.shown.get(self.agent, {})).unseen(notes):
            changes = changes_behind(memory, notes) if with_changes else {}
            option = self._repo_option(memory)
            self.tellings.append(lambda injection: injection.add_notes(heading, notes, changes, option))

    def deliver(self) -> None:
        if not self.tellings:
            return
        is_start = self.event.name == "session-start"
        with self.session as session:
            if time.monotonic() > self.deadline - REPLY_SECONDS:  # The host has stopped waiting.
                session.owed = session.owed or is_start
                return
            injection = Injection(session.shown.setdefault(self.agent, {}))
            for tell in self.tellings:
                tell(injection)
            injection.seen.update(injection.given)
            session.emptied = session.emptied if is_start else 0
        if injection.text:
            self.send(self.event.reply(injection.text))

    def _repo_option(self, memory: Memory) -> str:
        """What a command needs when the agent's shell is outside the notes' project."""
        if memory.project is None or is_within(self.event.cwd, memory.project.root):
            return ""
        from shlex import quote

        return f" --repo {quote(memory.project.root)}"
