"""Locks between processes. The kernel drops one when its holder dies, so none is ever stuck."""

from __future__ import annotations

import fcntl
import os
import time

from ..errors import MooringsError

POLL_SECONDS = 0.004


class Lock:
    """`with Lock(home, "write", patience):` waits at most `patience` seconds for its turn."""

    def __init__(self, home: str, name: str, patience: float) -> None:
        self.home = home
        self.path = os.path.join(home, ".state", f"{name}.lock")
        self.patience = patience
        self.descriptor = -1

    def __enter__(self) -> Lock:
        os.makedirs(self.home, mode=0o700, exist_ok=True)
        os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
        self.descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + self.patience
        while True:
            try:
                fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    os.close(self.descriptor)
                    raise MooringsError(
                        "locked", "Another Moorings process is holding the store.", "Try again in a moment."
                    ) from None
                time.sleep(POLL_SECONDS)

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)
