"""One hook call from payload to reply: bounded in time, and never a failure of the host's."""

from __future__ import annotations

import os
import sys
import time

from ..errors import MooringsError
from .dialects import EVENTS, HOSTS, Event
from .payload import read_payload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Start-up comes on top of these. Claude Code and Codex may allow a closing hook only about a second.
SECONDS = 1.5
CLOSING_SECONDS = 0.7
READING_EVENTS = ("session-start", "subagent-start", "prompt", "post-tool")


def answer(name: str, host: str, folder: str | None = None) -> bytes:
    usual = CLOSING_SECONDS if name == "session-end" else SECONDS
    try:
        seconds = float(os.environ.get("MOORINGS_HOOK_SECONDS") or usual)
        deadline = time.monotonic() + seconds
        if name not in EVENTS or host not in HOSTS:
            usage = f"moorings hook {'|'.join(EVENTS)} --host {'|'.join(HOSTS)}"
            print(f"usage: {usage}", file=sys.stderr, flush=True)
            raise MooringsError("usage", f"it was called as `hook {name} --host {host}`, not as `{usage}`")
        event = Event(name, host, read_payload(deadline), folder)
        if event.is_idle:
            return b""
        if name in READING_EVENTS:
            from ..index.headstart import begin

            begin(event.cwd)
        from .deadline import finish_by

        reply = finish_by(deadline, lambda send: _handle(event, deadline, send))
        if reply is None:
            cause = "the store was locked, git was slow or the index was being built"
            raise MooringsError("timeout", f"it gave no answer within {seconds:g} s: {cause}")
    except Exception as error:
        _keep_reason(name, error)
        return b""
    return reply


def _handle(event: Event, deadline: float, send: Callable[[bytes], None]) -> None:
    try:
        from .events import handle

        handle(event, deadline, send)
    except Exception as error:
        _keep_reason(event.name, error)


def _keep_reason(name: str, error: Exception) -> None:
    from ..hosts.failures import record_failure

    record_failure(name if name in EVENTS else "unknown", error)
