"""Deleting a record for good: its file, and each copy that Moorings keeps outside git."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from ..changes import journal
from ..changes.commits import commit_owed, vault_git
from ..errors import MooringsError
from ..project.git import GitUnavailable
from ..search import vector_cache
from ..store import files
from ..store.layout import LISTING, vault_of
from ..store.limits import RECORD_BYTES
from ..store.listing import link_target, updated_listing
from ..store.lock import Lock
from . import write

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

OPENING = 60
SHORTEST_QUOTE = 8


def purge(memory: Memory, record: Record) -> str:
    """Returns what git history still holds, in words."""
    home = memory.home
    with Lock(home, "commit", memory.patience):  # no commit may copy the text meanwhile
        with memory.transaction("purge", record.id) as tx:
            write.delete(tx, record)
            for entry in tx.entries.values():
                entry.update(before=None, undoable=False)
        # The file is gone by now. Should the rest fail, the caller must not be told that nothing changed.
        try:
            return forget(memory, record)
        except (OSError, MooringsError) as error:
            return f"Copies may remain in {home}/.state and .cache, and in git history: {error}"


def forget(memory: Memory, record: Record) -> str:
    """Clear the copies of a record whose file is gone. Call with the commit lock held."""
    home = memory.home
    with Lock(home, "write", memory.patience):
        paths = _scrub_journal(home, record.id, keep_paths=True)
        memory.index.discard()  # deleted rows linger in a database's free pages; a new one has none
        vector_cache.forget(home, record.id)
        # The commit of the deletion needs the file's name, which may itself say too much to keep.
        with suppress(GitUnavailable):
            commit_owed(home)
        _scrub_journal(home, record.id, keep_paths=False)
    return _left_in_git(home, record, paths)


def quoting(memory: Memory, record: Record) -> list[str]:
    """The files that still have a purged record's title or opening, such as the inbox entry it came from."""
    openings = [
        text.strip().partition("\n")[0][:OPENING].rstrip(".。…") for text in (record.title, record.body)
    ]
    telling = [text for text in openings if len(files.encode(text)) >= SHORTEST_QUOTE]
    roots = [os.path.join(memory.home, vault) for vault in memory.vaults]
    found = []
    for root in [*roots, *([memory.team.folder] if memory.team else [])]:
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            for path in [os.path.join(folder, name) for name in names if name.endswith(".md")]:
                with suppress(OSError):
                    text = os.path.isfile(path) and files.read_exact(path, RECORD_BYTES)
                    found += [path] if text and any(quote in text for quote in telling) else []
    return sorted(found)


def _scrub_journal(home: str, record_id: str, *, keep_paths: bool) -> set[str]:
    """Take the record out of undo snapshots and of commits still owed. Returns the paths that it has had."""
    paths = set()
    for path in journal.entry_paths(home):
        if record_id not in (files.read_exact(path) or ""):
            continue
        change = journal.read_entry(path)
        by_path = {entry["path"]: entry for entry in change["files"]}
        for entry in [entry for entry in change["files"] if entry.get("id") == record_id]:
            paths.add(entry["path"])
            folder, _, name = entry["path"].rpartition("/")
            change["listings"].get(folder, {}).pop(link_target(name), None)
            listing = by_path.get(f"{folder}/{LISTING}", {})  # journalled whole when its branch moved
            for side in filter(listing.get, ("before", "after")):
                listing[side] = updated_listing(listing[side], folder, {link_target(name): None})
            change["subject"] = record_id
            entry.update(before=None, after=None, undoable=False)
            if not keep_paths:
                change["files"].remove(entry)
        files.write_atomically(path, json.dumps(change))
    return paths


def _left_in_git(home: str, record: Record, paths: set[str]) -> str:
    vault = vault_of(record.scope.key)
    if vault is None:
        return "The project's own git history keeps every version that was committed there."
    folder = os.path.join(home, vault)
    inside = [path[len(vault) + 1 :] for path in paths if vault_of(path) == vault]
    try:
        commits = (
            vault_git(folder, "--literal-pathspecs", "log", "--format=%h", "--", *inside) or ""
        ).split()
    except GitUnavailable:
        commits = []
    if not commits:
        return "git history holds no copy of it."
    return (
        f"git history in {folder} still holds it, in {len(commits)} commit(s),"
        " as does any remote it was synced to; `git filter-repo` can remove it there."
    )
