"""Small file operations that the store, the index and local state share."""

from __future__ import annotations

import os
import time
from _blake2 import blake2b  # hashlib would load OpenSSL, a tenth of a hook's time

TICK_NS = 20_000_000
COARSE_TICK_NS = 2_000_000_000


def digest(text: str, size: int = 8) -> str:
    return blake2b(encode(text), digest_size=size).hexdigest()


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_exact(path: str, limit: int = -1) -> str | None:
    """A file's content such that `encode` gives its very bytes back; None when it is missing."""
    try:
        with open(path, "rb") as file:
            return file.read(limit).decode("utf-8", "surrogateescape")
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_new(path: str, text: str, *, durable: bool = False) -> None:
    """Write a file that nobody else reads yet."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, 0o666), "wb") as file:
        file.write(encode(text))
        file.flush()
        # A time finer than the kernel's tick: any later edit, however quick, then changes it.
        now = time.time_ns()
        os.utime(file.fileno(), ns=(now, now))
        if durable:
            os.fsync(file.fileno())


def write_atomically(path: str, text: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        write_new(temporary, text)
        os.replace(temporary, path)
    except OSError:
        remove(temporary)
        raise


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        return


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def flush_to_disk(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` stays inside `folder` once symbolic links are followed."""
    return (os.path.realpath(path) + os.sep).startswith(os.path.realpath(folder).rstrip(os.sep) + os.sep)


def is_unsettled(status: os.stat_result) -> bool:
    """Whether a file changed so recently that a further edit might leave its times as they are."""
    tick = TICK_NS if status.st_ctime_ns % 1_000_000_000 else COARSE_TICK_NS
    return abs(time.time_ns() - status.st_ctime_ns) < tick


def signature(*paths: str) -> str | None:
    """A text that changes whenever one of the files does; None while that cannot be promised."""
    parts = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            parts.append("-")
            continue
        if is_unsettled(status):
            return None
        parts.append(f"{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}")
    return " ".join(parts)
