"""Answer the host on time whatever the work is waiting for.

The work runs in a child process. When time is up the hook returns without it and the child carries on, so a
"remember that" still lands once a lock is free, and a large index is ready for the next call.
"""

from __future__ import annotations

import os
import select
import signal
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_LONGEST_STRAGGLE = 60


def finish_by(deadline: float, work: Callable[[Callable[[bytes], None]], None]) -> bytes | None:
    """The first reply that `work` gives to its argument, or None if there is none by `deadline`."""
    reading, writing = os.pipe()

    def send(reply: bytes) -> None:
        try:
            os.write(writing, reply + b"\0")
        except BrokenPipeError:  # The host has been answered.
            return

    if os.fork() == 0:
        try:
            os.close(reading)
            _leave_the_host()
            work(send)
            send(b"")
        finally:
            os._exit(0)
    os.close(writing)
    reply = b""
    while b"\0" not in reply:
        if not select.select([reading], [], [], max(0, deadline - time.monotonic()))[0]:
            return None
        if not (chunk := os.read(reading, 1 << 16)):
            raise ChildProcessError("the hook's worker was killed")
        reply += chunk
    return reply.partition(b"\0")[0]


def _leave_the_host() -> None:
    """A host waits for every process that holds its pipes."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGKILL))
    signal.alarm(_LONGEST_STRAGGLE)
