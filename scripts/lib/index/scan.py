"""Noticing which folders differ from the index, at the cost of one `stat` for each file."""

from __future__ import annotations

import os
from operator import attrgetter
from stat import S_ISDIR, S_ISREG
from zlib import crc32

from ..store.layout import LISTING, holds_records, is_archive_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..store.layout import Scope
    from .database import Index

MODULUS = 1 << 62
LISTING_NAME = LISTING.encode()
SUFFIXES = (b".md", b".MD", b".Md")
_changed_at, _modified_at, _size = map(attrgetter, ("st_ctime_ns", "st_mtime_ns", "st_size"))


def stamp_of(names: list[bytes], statuses: list[os.stat_result]) -> int:
    """A sum over files, so that a write can adjust its folder's stamp without looking at the other files."""
    times = sum(map(_changed_at, statuses)) * 3 + sum(map(_modified_at, statuses))
    return (times + sum(map(_size, statuses)) + sum(map(crc32, names))) % MODULUS


def look_at(scope: Scope, folder: str) -> tuple[list[bytes], list[os.stat_result], list[str]]:
    """A folder's record files, their statuses, and its subfolders. Symbolic links are never followed."""
    try:
        descriptor = os.open(scope.path(folder), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError:
        return [], [], []
    try:
        entries = os.listdir(os.fsencode(scope.path(folder)))
        names = [
            n for n in entries if n.endswith(SUFFIXES) and n != LISTING_NAME and n[0] != 46
        ]  # no dot files
        lstat = os.lstat
        statuses = [lstat(name, dir_fd=descriptor) for name in names]
        others = set(entries).difference(names) if len(entries) > len(names) else ()
        subfolders = [name for name in others if S_ISDIR(lstat(name, dir_fd=descriptor).st_mode)]
    except FileNotFoundError:  # removed while being looked at
        return look_at(scope, folder)
    except OSError:
        return [], [], []
    finally:
        os.close(descriptor)
    if not all(map(S_ISREG, set(map(attrgetter("st_mode"), statuses)))):
        pairs = list(zip(names, statuses, strict=True))
        subfolders += [name for name, status in pairs if S_ISDIR(status.st_mode)]
        names = [name for name, status in pairs if S_ISREG(status.st_mode)]
        statuses = [status for _, status in pairs if S_ISREG(status.st_mode)]
    paths = [f"{folder}/{os.fsdecode(name)}" for name in sorted(subfolders)]
    return names, statuses, [path for path in paths if holds_records(path) and path.isprintable()]


def survey(scope: Scope, folder: str) -> tuple[int, list[str]]:
    """A folder's stamp and its subfolders."""
    names, statuses, subfolders = look_at(scope, folder)
    return stamp_of(names, statuses), subfolders


def refresh(index: Index, scopes: Iterable[Scope], collections: Iterable[str], *, archives: bool) -> None:
    """Bring the index in line with the files, once for each part that is asked for."""
    differing: list[tuple[Scope, str]] = []
    done = []
    for scope in scopes:
        due = [c for c in collections if not {(scope.key, c, archives), (scope.key, c, True)} & index.scanned]
        if due:
            differing += [(scope, folder) for folder in _differing_folders(index, scope, due, archives)]
            done += [(scope.key, collection, archives) for collection in due]
    if differing:
        from .reconcile import reconcile

        reconcile(index, differing)
    index.scanned.update(done)


def _differing_folders(index: Index, scope: Scope, collections: list[str], archives: bool) -> list[str]:
    known = dict(index.db.execute("SELECT folder, stamps FROM folders WHERE scope = ?", (scope.key,)))
    differing = []
    folders = list(collections)
    for folder in folders:
        stamp, subfolders = index.survey(scope, folder)
        folders += [path for path in subfolders if archives or not is_archive_path(path)]
        if stamp != known.pop(folder, 0):
            differing.append(folder)
    for folder in known:
        if folder.partition("/")[0] in collections and (archives or not is_archive_path(folder)):
            differing.append(folder)
    return differing
