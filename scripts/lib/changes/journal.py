"""Carrying out a change so that a kill at any step leaves all of it or none.

1. New contents are staged beside the journal, where a full disk still changes nothing.
2. The change is written to `pending.json`. From here on it will happen.
3. The staged files are renamed into place. After a kill, the next process repeats 1 and 3.
4. The entry moves to `owed/` until it has its git commit, then to `done/`. Both serve `undo`.

An entry holds `id`, `at`, `action`, `subject`, `project`, `origin`, `session`, `undoes`, `files` (each with
`path`, `before`, `was` (the hash before), `after`, and for a record `id` and `scope`) and `listings`.
"""

from __future__ import annotations

import errno
import json
import os

from ..store import files
from ..store.layout import LISTING, vault_of
from ..store.listing import updated_listing
from ..store.state import state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Change = dict[str, Any]

# Past this many files, one flush of everything is quicker than one for each.
BULK_FILES = 64
AUDITED_FILES = 20


def journal_path(home: str, *parts: str) -> str:
    return state_path(home, "journal", *parts)


def carry_out(home: str, change: Change) -> None:
    """Call with the write lock held."""
    pending = journal_path(home, "pending.json")
    try:
        moves = _stage(home, change, change["files"])
        staged_entry = journal_path(home, "staging", "entry")
        files.write_new(staged_entry, json.dumps(change), durable=True)
        os.replace(staged_entry, pending)
        files.flush_to_disk(journal_path(home))
    except OSError:
        files.remove(pending)
        _clear_staging(home)
        raise
    try:
        _finish(home, change, moves)
    except OSError:
        return  # the change is durable, so it stands: the next process that can, completes it


def recover(home: str) -> bool:
    """Complete the change that a killed writer left, if any. Call with the write lock held."""
    text = files.read_exact(journal_path(home, "pending.json"))
    if text is None:
        return False
    change = json.loads(text)
    # A file that is no longer as the change found it is either done, or edited by hand since.
    undone = [f for f in change["files"] if content_hash(os.path.join(home, f["path"])) == f["was"]]
    _finish(home, change, _stage(home, change, undone))
    return True


def content_hash(path: str) -> str | None:
    text = files.read_exact(path)
    return None if text is None else files.digest(text)


def entry_paths(home: str) -> list[str]:
    """Every journalled change, oldest first."""
    found = {
        name: journal_path(home, folder, name)
        for folder in ("owed", "done")
        for name in files.names_in(journal_path(home, folder))
        if name.endswith(".json")
    }
    return [found[name] for name in sorted(found)]


def read_entry(path: str) -> Change:
    # The trailing commit may have moved it since it was listed.
    moved = os.path.join(os.path.dirname(os.path.dirname(path)), "done", os.path.basename(path))
    change: Change = json.loads(files.read_exact(path) or files.read_exact(moved) or "{}")
    return change


def newest_first(home: str) -> Iterator[Change]:
    return filter(None, map(read_entry, reversed(entry_paths(home))))


def derived_paths(change: Change) -> list[str]:
    """The listings and audit logs that a change touches besides its own files."""
    return [f"{folder}/{LISTING}" for folder in change["listings"]] + list(_audit_lines(change))


def _stage(home: str, change: Change, entries: list[dict[str, Any]]) -> list[tuple[str | None, str]]:
    """Write every new content aside; returns (staged file, or None to delete; destination)."""
    contents: dict[str, str | None] = {entry["path"]: entry["after"] for entry in entries}
    for folder, lines in change["listings"].items():
        path = f"{folder}/{LISTING}"
        if change["undoes"] and any(entry["path"] == path for entry in change["files"]):
            continue  # it goes back to exactly what it was
        old = contents[path] if path in contents else _unlinked_text(os.path.join(home, path))
        new = updated_listing(old, "notes" + f"/{folder}".partition("/notes")[2], lines)
        if new != old and (old is not None or any(lines.values())):
            contents[path] = new
    _clear_staging(home)
    for folder in ("staging", "owed"):
        os.makedirs(journal_path(home, folder), exist_ok=True)
    bulk = len(contents) > BULK_FILES
    moves: list[tuple[str | None, str]] = []
    writable: set[str] = set()
    for number, (path, text) in enumerate(contents.items()):
        destination = os.path.join(home, path)
        if (parent := os.path.dirname(destination)) not in writable:
            _make_writable_folder(parent)
            writable.add(parent)
        staged = None if text is None else journal_path(home, "staging", str(number))
        if staged is not None and text is not None:
            files.write_new(staged, text, durable=not bulk)
        moves.append((staged, destination))
    for path in _audit_lines(change):
        _make_writable_folder(os.path.dirname(os.path.join(home, path)))
        os.close(_open_log(os.path.join(home, path)))
    if bulk:
        os.sync()
    return moves


def _finish(home: str, change: Change, moves: list[tuple[str | None, str]]) -> None:
    # New files first: a reader in mid-change may see a moved note twice, but never miss it.
    for staged, destination in sorted(moves, key=lambda move: move[0] is None):
        if staged is None:
            files.remove(destination)
        else:
            _move(staged, destination)
    for path, lines in _audit_lines(change).items():
        _append_once(os.path.join(home, path), change["id"], lines)
    if len(moves) > BULK_FILES:
        os.sync()
    else:
        for folder in {os.path.dirname(destination) for _, destination in moves}:
            files.flush_to_disk(folder)
    os.replace(journal_path(home, "pending.json"), journal_path(home, "owed", f"{change['id']}.json"))
    for folder in {os.path.dirname(destination) for staged, destination in moves if staged is None}:
        while folder.startswith(home + os.sep) and os.path.isdir(folder) and not os.listdir(folder):
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def _move(staged: str, destination: str) -> None:
    try:
        os.replace(staged, destination)
    except OSError as error:
        if error.errno != errno.EXDEV:  # the team scope can be on another disk
            raise
        files.write_atomically(destination, files.read_exact(staged) or "")
        files.flush_to_disk(destination)


def _make_writable_folder(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), folder)


def _unlinked_text(path: str) -> str | None:
    return None if os.path.islink(path) else files.read_exact(path)


def _clear_staging(home: str) -> None:
    for name in files.names_in(journal_path(home, "staging")):
        files.remove(journal_path(home, "staging", name))


def _audit_lines(change: Change) -> dict[str, str]:
    touched: dict[str, list[str]] = {}
    for entry in change["files"]:
        if (vault := vault_of(entry["path"])) and entry.get("undoable", True):
            verb = "removed" if entry["after"] is None else "changed" if entry["was"] else "added"
            # The log syncs and outlives the record, whose file name may be all that it said.
            name = (
                f"{entry['id']} ({entry['scope'][1]})" if "id" in entry else entry["path"][len(vault) + 1 :]
            )
            touched.setdefault(vault, []).append(f"  - {verb} {name}\n")
    day, clock = change["at"][:10], change["at"][11:19]
    logs = {}
    for vault, lines in touched.items():
        rest = f"  - and {len(lines) - AUDITED_FILES} more\n" if len(lines) > AUDITED_FILES else ""
        heading = f"- {clock} {change['action']} ({change['origin']}, change {change['id']})\n"
        logs[f"{vault}/.reports/{day}.md"] = heading + "".join(lines[:AUDITED_FILES]) + rest
    return logs


def _open_log(path: str) -> int:
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW, 0o666)


def _append_once(path: str, change_id: str, lines: str) -> None:
    with open(_open_log(path), "a+b") as log:
        log.seek(max(log.tell() - 16384, 0))
        if change_id.encode() not in log.read():
            log.write(files.encode(lines))
