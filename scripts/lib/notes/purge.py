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
from ..store.layout import vault_of
from ..store.listing import link_target
from ..store.lock import Lock
from . import write

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record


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


def _scrub_journal(home: str, record_id: str, *, keep_paths: bool) -> set[str]:
    """Take the record out of undo snapshots and of commits still owed. Returns the paths that it has had."""
    paths = set()
    for path in journal.entry_paths(home):
        if record_id not in (files.read_exact(path) or ""):
            continue
        change = journal.read_entry(path)
        for entry in [entry for entry in change["files"] if entry.get("id") == record_id]:
            paths.add(entry["path"])
            folder, _, name = entry["path"].rpartition("/")
            change["listings"].get(folder, {}).pop(link_target(name), None)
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
