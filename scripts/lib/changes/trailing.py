"""Work that trails a command in a short-lived process of its own, so that the command stays fast."""

from __future__ import annotations

import os
import sys
import time

from ..store.state import state_path

# A marker older than its delay by this much was left by a process that died.
GRACE_SECONDS = 20


def run_later(home: str, module: str, arguments: list[str], delay: float = 0) -> None:
    """Start `python -m MODULE` detached and at low priority. Its failure is nobody's error."""
    # The outer shell exits at once, so a long-lived caller is left with no child to reap.
    script = '(cd /; sleep "$0"; exec nice "$@") &'
    command = ["sh", "-c", script, str(delay), sys.executable, "-m", module, *arguments]
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    environment = {**os.environ, "MOORINGS_HOME": home}
    environment["PATH"] = f"{environment.get('PATH', '')}:/usr/bin:/bin".lstrip(":")
    try:
        os.waitpid(os.posix_spawn("/bin/sh", command, environment, file_actions=silence, setpgroup=0), 0)
    except OSError:
        return


def schedule_commit(home: str, delay: float) -> None:
    """See that the journal is committed after `delay` seconds; a burst of writes shares one process."""
    if delay < 0:
        return
    marker = commit_marker(home)
    try:
        if os.path.exists(marker) and abs(time.time() - os.stat(marker).st_mtime) < delay + GRACE_SECONDS:
            return
        with open(marker, "w"):
            run_later(home, "moorings.lib.changes.commits", [], delay)
    except OSError:
        return  # the commit stays owed, and the next one to run makes it


def commit_marker(home: str) -> str:
    return state_path(home, "commit-scheduled")
