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


def finish_by(deadline: float, work: Callable[[], bytes]) -> bytes | None:
    """What `work` returns, or None if it is not done by `deadline`."""
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            os.close(reading)
            _leave_the_host()
            # Under the size of a pipe's buffer, so this never waits.
            os.write(writing, work() + b"\0")
        finally:
            os._exit(0)
    os.close(writing)
    reply = b""
    while not reply.endswith(b"\0"):
        if not select.select([reading], [], [], max(0, deadline - time.monotonic()))[0]:
            return None
        if not (chunk := os.read(reading, 1 << 16)):
            raise ChildProcessError("the hook's worker was killed")
        reply += chunk
    return reply[:-1]


def _leave_the_host() -> None:
    """A host waits for every process that holds its pipes."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGKILL))
    signal.alarm(_LONGEST_STRAGGLE)
