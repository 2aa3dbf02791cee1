"""Taking a change back, as a change of its own."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ..errors import MooringsError
from ..store import files
from ..store.layout import LISTING, MANIFEST, Scope
from . import journal

if TYPE_CHECKING:
    from ..memory import Memory
    from .journal import Change
    from .transaction import Transaction


def find_change(memory: Memory, reference: str | None) -> Change:
    """The change with this id or prefix; by default this project's last that a hook did not make."""
    if reference:
        paths = [p for p in journal.entry_paths(memory.home) if os.path.basename(p).startswith(reference)]
        if len(paths) == 1:
            return _whole(memory.home, journal.read_entry(paths[0]))
        cause = "Several changes start with" if paths else "This machine has no change"
        raise MooringsError("not_found", f"{cause} {reference!r}.", "`moorings history` lists the changes.")
    project = memory.project.key if memory.project else None
    undone = set()
    for change in journal.newest_first(memory.home):
        if change["id"] in undone or change.get("part_of") in undone:
            continue
        if change["undoes"]:
            undone.add(change["undoes"])
        elif change["project"] == project and change["origin"] != "hook" and not _is_housekeeping(change):
            return _whole(memory.home, change)
    raise MooringsError(
        "nothing_to_undo", "There is no change to undo here.", "`moorings history` lists the changes."
    )


def _whole(home: str, change: Change) -> Change:
    """A large import is journalled in parts, which are one change to the user."""
    if change["action"] != "import":
        return change
    first = change.get("part_of") or change["id"]
    since = [path for path in journal.entry_paths(home) if os.path.basename(path) >= first]
    parts = [part for part in map(journal.read_entry, since) if first in (part["id"], part.get("part_of"))]
    return {**parts[0], "files": [entry for part in parts for entry in part["files"]]}


def _is_housekeeping(change: Change) -> bool:
    return change["action"] != "purge" and not any(entry.get("undoable", True) for entry in change["files"])


def undo(tx: Transaction, change: Change) -> None:
    home = tx.memory.home
    entries = [entry for entry in change["files"] if entry.get("undoable", True)]
    if not entries:
        raise MooringsError(
            "not_undoable",
            f"Change {change['id']} ({change['action']}) cannot be undone.",
            "A purge keeps no copy. Name another change from `moorings history`.",
        )
    tx.undoes, tx.subject = change["id"], f"{change['action']} {change['subject']}"
    for entry in entries:
        path = os.path.join(home, entry["path"])
        # Moorings keeps these up to date by itself, so a difference in one is nobody's edit.
        is_upkeep = os.path.basename(path) in (LISTING, MANIFEST) and len(entries) > 1
        if files.read_exact(path) != entry["after"] and not is_upkeep:
            raise MooringsError(
                "conflict",
                f"{path} has changed since change {change['id']}, or that change is undone already.",
                "Undo the later changes first, or edit the file by hand.",
            )
        if "scope" in entry:
            scope = Scope(home, *entry["scope"])
            tx.put(scope, path[len(scope.folder) + 1 :], entry["before"])
            if (mirrored := tx.entries.get(entry["path"])) is not None and "id" in entry:
                mirrored.setdefault("id", entry["id"])
        else:
            tx.put_file(path, entry["before"])
