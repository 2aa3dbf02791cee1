"""This machine's side of a sync: its files, and which of the missing ones were deleted on purpose."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field

from ..changes import journal
from ..store import files
from ..store.secrets import mask
from .paths import HIDDEN_THAT_TRAVEL, Vault, travels
from .versions import Version


@dataclass
class Side:
    """`deleted` has the ids and paths that were removed on record; `purged` the ids to be forgotten."""

    files: dict[str, str] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)
    purged: set[str] = field(default_factory=set)

    def has_deleted(self, version: Version) -> bool:
        return version.name in self.deleted or version.path in self.deleted

    def has_purged(self, version: Version) -> bool:
        return version.name in self.purged or version.path in self.purged


@dataclass
class LocalSide(Side):
    """`held` says why a path is neither sent nor replaced; `written` has the texts that commands wrote."""

    held: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)


def read_local(vault: Vault, base: dict[str, str], since: str) -> LocalSide:
    """`base` holds the files as last synced, and `since` is the id of the last change before that."""
    side = LocalSide()
    folders = [""]
    for folder in folders:
        for name in files.names_in(vault.root.path(folder)):
            path = folder + name
            whole = vault.root.path(path)
            if not travels(path) and name not in HIDDEN_THAT_TRAVEL:
                continue
            if os.path.islink(whole):
                side.held[path] = "it is a symbolic link"
            elif os.path.isdir(whole):
                folders.append(f"{path}/")
            elif travels(path) and (reason := _read_file(vault, path, base, side)):
                side.held[path] = reason
    _replay_journal(vault, since, side)
    return side


def _read_file(vault: Vault, path: str, base: dict[str, str], side: LocalSide) -> str | None:
    whole = vault.root.path(path)
    if not os.path.isfile(whole) or not os.access(whole, os.R_OK):
        return "it cannot be read"
    if objection := vault.objection(path, os.path.getsize(whole)):
        return objection
    text = side.files[path] = files.read_exact(whole) or ""
    kinds = mask(text)[1] if text != base.get(path) else []
    return f"it holds a secret ({kinds[0]})" if kinds else None


def is_blocked(vault: Vault, side: LocalSide, path: str) -> bool:
    """Whether something that must stay as it is stands at a path, or on the way to it."""
    if path in side.held or (path not in side.files and os.path.isdir(vault.root.path(path))):
        return True
    while path := path.rpartition("/")[0]:
        if path in side.held or path in side.files:
            return True
    return False


def last_change(home: str) -> str:
    return "".join(os.path.basename(path).removesuffix(".json") for path in journal.entry_paths(home)[-1:])


def _replay_journal(vault: Vault, since: str, side: LocalSide) -> None:
    """Only a command journals a removal. git also commits one made by hand, so it cannot tell them apart."""
    prefix = f"{vault.key}/"
    for name in journal.entry_paths(vault.home):
        if os.path.basename(name).removesuffix(".json") <= since:
            continue
        change = journal.read_entry(name)
        entries = [entry for entry in change.get("files", ()) if entry["path"].startswith(prefix)]
        kept = {entry["id"] for entry in entries if entry["after"] is not None and "id" in entry}
        side.deleted -= kept
        side.purged -= kept
        for entry in entries:
            path, record_id = entry["path"].removeprefix(prefix), entry.get("id")
            if entry["after"] is not None:
                side.written[path] = entry["after"]
                side.deleted.discard(path)
            elif record_id not in kept:  # otherwise it only moved
                side.deleted.add(record_id or path)
        if change.get("action") == "purge":  # it leaves nothing in the journal but the id
            side.deleted.add(change["subject"])
            side.purged.add(change["subject"])


def slim_journal(home: str, change_id: str) -> None:
    """A committed sync is never undone, so its entry need not keep texts that a purge would have to find."""
    path = journal.journal_path(home, "done", f"{change_id}.json")
    if change := journal.read_entry(path):
        for entry in change["files"]:
            entry["after"] = entry["after"] and ""
        files.write_atomically(path, json.dumps({**change, "listings": {}}))
