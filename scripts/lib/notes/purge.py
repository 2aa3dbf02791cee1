"""Deleting a record for good: its file, and each copy that Moorings keeps outside git."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from ..project.git import GitUnavailable
from ..search import vector_cache
from ..store import files, journal
from ..store.commits import vault_git
from ..store.layout import vault_of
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
        with Lock(home, "write", memory.patience):
            paths = _scrub_journal(home, record.id)
            _scrub_audit_logs(home, record)
            # Deleted rows linger in a database's free pages; a new one has none.
            memory.index.discard()
            vector_cache.forget(home, record.id)
    return _left_in_git(home, record, paths)


def _scrub_journal(home: str, record_id: str) -> set[str]:
    """Blank the record in undo snapshots and in commits still owed. Returns the paths that it has had."""
    paths = set()
    for path in journal.entry_paths(home):
        if record_id not in (files.read_exact(path) or ""):
            continue
        change = journal.read_entry(path)
        for entry in change["files"]:
            if entry.get("id") == record_id:
                paths.add(entry["path"])
                folder, _, name = entry["path"].rpartition("/")
                lines = change["listings"].get(folder, {})
                lines.update({target: None for target, line in lines.items() if f"]({name})" in (line or "")})
                entry.update(before=None, after=None, undoable=False)
                change["subject"] = record_id
        files.write_atomically(path, json.dumps(change))
    return paths


def _scrub_audit_logs(home: str, record: Record) -> None:
    folder = os.path.join(home, vault_of(record.scope.key) or "user", ".reports")
    for name in files.names_in(folder):
        text = files.read_exact(os.path.join(folder, name)) or ""
        if (mention := f" {record.id} ") in text:
            lines = [
                line.partition(mention)[0] + mention.rstrip() if mention in line else line
                for line in text.split("\n")
            ]
            files.write_atomically(os.path.join(folder, name), "\n".join(lines))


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
