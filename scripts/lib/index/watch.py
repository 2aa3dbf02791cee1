"""For servers: knowing each folder's stamp from the kernel's events, in place of a `stat` for each file.

The watcher remembers only what is on disk, never what is in the index. The two are still compared on every
request, so an index that was rebuilt, damaged or changed by another process needs no handling here.
"""

from __future__ import annotations

import os
import sys
from _thread import RLock
from contextlib import suppress
from stat import S_ISREG

from ..store.files import read_exact
from ..store.layout import is_record_name
from .scan import MODULUS, look_at, stamp_of, survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from ..memory import Memory
    from ..store.layout import Scope

    T = TypeVar("T")

# On any other (NFS, FUSE, a virtual machine's shared folder) files change without this kernel knowing.
LOCAL_FILESYSTEMS = ("ext2", "ext3", "ext4", "xfs", "btrfs", "bcachefs", "f2fs", "zfs", "tmpfs", "overlay")


class _Folder:
    """A watched folder. `subfolders` is None while it has to be listed again."""

    def __init__(self, watch: int) -> None:
        self.watch = watch
        self.subfolders: list[str] | None = None
        self.stamps: dict[bytes, int] = {}
        self.total = 0
        self.doubtful: set[bytes] = set()

    def survey(self, scope: Scope, folder: str) -> tuple[int, list[str]]:
        if self.subfolders is None:
            self.stamps, self.subfolders, self.doubtful = look_at(scope, folder)
            self.total = sum(self.stamps.values())
        doubtful, self.doubtful = self.doubtful, set()
        for name in doubtful:
            self.total -= self.stamps.pop(name, 0)
            with suppress(OSError):
                self._count(name, os.lstat(scope.path(f"{folder}/{os.fsdecode(name)}")))
        return self.total % MODULUS, self.subfolders

    def _count(self, name: bytes, status: os.stat_result) -> None:
        if S_ISREG(status.st_mode):
            self.stamps[name] = stamp = stamp_of(name, status)
            self.total += stamp
            if status.st_nlink > 1:  # an edit through its other name raises no event here
                self.doubtful.add(name)


class Watcher:
    """Keep one for the life of a server, and run each request as `watcher.attempt(Memory(...), action)`.

    Whatever cannot be watched is scanned as usual. Threads may share it.
    """

    def __init__(self) -> None:
        self._inotify: Any = None
        self._folders: dict[str, _Folder] = {}
        self._paths: dict[int, str] = {}
        self._is_local: dict[str, bool] = {}
        self._lock = RLock()
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            changes = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
            moves = flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF
            self._mask = changes | moves | flags.ONLYDIR | flags.DONT_FOLLOW | flags.MASK_ADD
            self._is_folder = int(flags.ISDIR)
            with suppress(OSError):  # the user's limit of inotify instances
                self._inotify = INotify()

    def attempt(self, memory: Memory, action: Callable[[Memory], T]) -> T:
        """`Memory.attempt`, with the same answers."""

        def watched(memory: Memory) -> T:
            if self._inotify is not None:
                memory.index.survey = self._survey
            return action(memory)

        return memory.attempt(watched)

    def _survey(self, scope: Scope, folder: str) -> tuple[int, list[str]]:
        path = scope.path(folder)
        with self._lock:
            if "/" not in folder:
                # The kernel queues an event before the change returns, so nothing finished is missed.
                self._drain()
                # A rename further up raises no event, so a collection's own folder is identified each time.
                self._watch(path)
            elif path not in self._folders and path.rpartition("/")[0] in self._folders:
                self._watch(path)
            known = self._folders.get(path)
            return known.survey(scope, folder) if known else survey(scope, folder)

    def _watch(self, path: str) -> None:
        """Watch before listing, so that no change falls between the two."""
        try:
            watch = self._inotify.add_watch(path, self._mask)
        except OSError:  # missing, unreadable, or over the user's limit of watches
            self._forget(path)
            return
        if self._paths.get(watch) != path:
            self._forget(path)
            self._forget(self._paths.get(watch, path))
            if path.rpartition("/")[0] in self._folders or self._sees_every_change(path):
                self._folders[path] = _Folder(watch)
                self._paths[watch] = path

    def _forget(self, path: str) -> None:
        """Always with everything below it: a folder is trusted only while its parent is watched."""
        if path in self._folders:
            for below in [other for other in self._folders if f"{other}/".startswith(f"{path}/")]:
                del self._paths[self._folders.pop(below).watch]

    def _drain(self) -> None:
        for watch, mask, _, name in self._inotify.read(timeout=0):
            if watch == -1:  # the queue overflowed
                self._folders.clear()
                self._paths.clear()
            elif (path := self._paths.get(watch)) is None:
                continue
            elif not name:
                self._forget(path)
            elif mask & self._is_folder:
                self._forget(f"{path}/{name}")
                self._folders[path].subfolders = None
            elif is_record_name(name):
                self._folders[path].doubtful.add(os.fsencode(name))

    def _sees_every_change(self, path: str) -> bool:
        if path not in self._is_local:
            self._is_local[path] = filesystem_of(path) in LOCAL_FILESYSTEMS
        return self._is_local[path]


def filesystem_of(path: str) -> str:
    inside = f"{os.path.realpath(path)}/".replace(" ", r"\040")
    mounts = [line.split(" ") for line in (read_exact("/proc/self/mounts") or "").splitlines()]
    kinds = {point: kind for _, point, kind, *_ in mounts if inside.startswith(f"{point.rstrip('/')}/")}
    return kinds[max(kinds, key=len)] if kinds else ""
