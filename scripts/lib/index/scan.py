"""Noticing which folders differ from the index, at the cost of one `stat` for each file."""

from __future__ import annotations

import os
from stat import S_ISDIR, S_ISREG
from zlib import crc32

from ..store.layout import LISTING, holds_records, is_archive_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..store.layout import Scope
    from .database import Index

MODULUS = 1 << 62
LOW_BITS = MODULUS - 1  # masking is quicker than a remainder
LISTING_NAME = LISTING.encode()
SUFFIXES = (b".md", b".MD", b".Md")
EVERYTHING = slice(None)
DOT = ord(".")


def stamp_of(name: bytes, status: os.stat_result) -> int:
    """A folder's stamp is the sum of these, so a write can adjust it without looking at the other files."""
    return (status.st_ctime_ns * 2 + status.st_mtime_ns + status.st_size + crc32(name)) & LOW_BITS


def look_at(
    scope: Scope, folder: str, share: slice = EVERYTHING
) -> tuple[dict[bytes, int], list[str], set[bytes]]:
    """The stamps of a folder's record files, its subfolders, and which of the files have hard links.

    Symbolic links are never followed. No status is kept, since 10,000 of them would cost a third more time.
    `share` picks some of a large folder's records, for processes that divide the work.
    """
    stamps, subfolders, linked, lstat = {}, [], set(), os.lstat
    try:
        descriptor = os.open(scope.path(folder), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError:
        return {}, [], set()
    try:
        names = os.listdir(os.fsencode(scope.path(folder)))
        records = [
            name for name in names if name[-3:] in SUFFIXES and name != LISTING_NAME and name[0] != DOT
        ]
        others = (
            set(names).difference(records) if len(names) > len(records) + (LISTING_NAME in names) else set()
        )
        for name in (*records[share], *others):
            try:
                status = lstat(name, dir_fd=descriptor)
            except FileNotFoundError:  # removed just now
                continue
            if not S_ISREG(status.st_mode):
                subfolders += [f"{folder}/{os.fsdecode(name)}"] if S_ISDIR(status.st_mode) else []
            elif not others or name not in others:
                stamps[name] = stamp_of(name, status)
                if status.st_nlink > 1:
                    linked.add(name)
    except OSError:
        return {}, [], set()
    finally:
        os.close(descriptor)
    return stamps, [path for path in sorted(subfolders) if holds_records(path) and path.isprintable()], linked


def survey(scope: Scope, folder: str, share: slice = EVERYTHING) -> tuple[int, list[str]]:
    """A folder's stamp and its subfolders."""
    stamps, subfolders, _ = look_at(scope, folder, share)
    return sum(stamps.values()) % MODULUS, subfolders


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
