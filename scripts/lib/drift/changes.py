"""The report of `detect-changes`: changed code, and the notes that it touches."""

from __future__ import annotations

import os

from ..index.query import Filter
from ..store.display import origin
from ..text.dates import timestamp
from . import targets, work
from .explain import explain_verdicts
from .freshness import Inspector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..store.record import Record
    from .work import Work

    Entries = list[dict[str, Any]]


def detect(memory: Memory, since: str | None = None) -> dict[str, Any]:
    """With `since`, `stale` is about the files touched since that ref, and `stale_before` the rest."""
    inspector = Inspector(memory)
    changed, source = _work(memory, inspector, since)
    touched = [*changed, *[change["from"] for change in changed.values() if "from" in change]]
    report: dict[str, Entries] = {"stale": [], "stale_before": [], "moved": [], "unconfirmed": []}
    moored: dict[str, dict[str, Record]] = {}  # path, folder or glob -> its notes by id
    stale: dict[str, Record] = {}
    for record in _anchored(memory, for_review=since is not None):
        verdicts = inspector.judge(record)
        for anchor, verdict in verdicts:
            for target in {anchor["target"], verdict.target}:
                moored.setdefault(targets.split(target)[0], {})[record.id] = record
            if verdict.state == "unconfirmed":
                report["unconfirmed"].append({**named(record), "anchor": anchor["target"]})
            elif verdict.target != anchor["target"]:
                report["moved"].append({**named(record), "anchor": anchor["target"], "to": verdict.target})
        for drift in explain_verdicts(inspector, record, verdicts) if record.drift else ():
            paths = {targets.split(drift["anchor"])[0], drift["path"]}
            is_older = since is not None and not any(_covered(path, touched) for path in paths)
            report["stale_before" if is_older else "stale"].append({**named(record), **drift})
            if not is_older:
                stale[record.id] = record
    report["stale"].sort(key=lambda entry: (entry["path"], entry["line"], entry["id"]))
    for entry in report["stale"]:  # work committed long ago is still the cause
        if not targets.is_set(entry["path"]):
            is_there = os.path.exists(inspector.tree.absolute(entry["path"]))
            changed.setdefault(entry["path"], {"status": "modified" if is_there else "deleted"})
    changes = _changes(changed, moored)
    return {
        "checked_at": timestamp(),
        "source": source,
        "since": since,
        "changes": changes,
        **report,
        "dependents": _dependents(memory, stale),
        "nearby": _nearby(changes, moored),
        "suggested_actions": _actions(report),
    }


def _anchored(memory: Memory, *, for_review: bool) -> list[Record]:
    """A review sees what CI will, so also the shared notes that only a private one supersedes."""
    notes = memory.select(Filter(collections=["notes"], anchored=True))
    if for_review and memory.team:
        shared = memory.select(Filter(collections=["notes"], scopes=[memory.team], everything=True))
        live = [note for note in shared if not note.put_away]
        replaced = {name for note in live for name in note.meta.get("supersedes", ())}
        notes += [note for note in live if note.superseded and note.anchors and note.id not in replaced]
    return notes


def named(record: Record) -> dict[str, str]:
    shared = {"origin": origin(record)} if record.scope.kind == "team" else {}
    return {"id": record.id, "title": record.title, **shared}


def _covered(pattern: str, paths: list[str]) -> list[str]:
    return targets.members(pattern, paths) if targets.is_set(pattern) else [pattern] * (pattern in paths)


def _work(memory: Memory, inspector: Inspector, since: str | None) -> tuple[Work, str]:
    committed = {} if since is None else work.committed_since(inspector.tree, since)
    pending = work.uncommitted(inspector.tree)
    if pending is None:
        last_written = memory.select(Filter(scope="repo"), limit=1)
        return work.written_after(inspector.tree, [record.path for record in last_written]), "mtime"
    edited_again = {
        path: committed[path]
        for path in pending
        if path in committed and pending[path]["status"] == "modified"
    }
    return {**committed, **pending, **edited_again}, "git"


def _changes(changed: Work, moored: dict[str, dict[str, Record]]) -> Entries:
    related = {
        path: {**moored.get(change.get("from", ""), {}), **moored.get(path, {})}
        for path, change in changed.items()
    }
    for pattern in filter(targets.is_set, moored):
        for path in targets.members(pattern, list(changed)):
            related[path].update(moored[pattern])
    return [
        {"path": path, **changed[path], "related_notes": sorted(related[path])} for path in sorted(changed)
    ]


def _dependents(memory: Memory, stale: dict[str, Record]) -> Entries:
    """The notes that rest on a stale one, directly or through others."""
    if not stale:
        return []
    linking = "r.rowid IN (SELECT record FROM links WHERE kind = 'depends_on')"
    resting: dict[str, list[Record]] = {}
    for record in memory.select(Filter(collections=["notes"], sql=linking)):
        for name in record.meta["depends_on"]:
            resting.setdefault(name if name in stale else _linked_id(memory, record, name), []).append(record)
    found: Entries = []
    reached, seen = [stale[name] for name in sorted(stale)], set(stale)
    for base in reached:
        # What rested on a note rests on its successor.
        for record in [
            r for name in (base.id, *base.meta.get("supersedes", ())) for r in resting.get(name, ())
        ]:
            if record.id not in seen:
                seen.add(record.id)
                reached.append(record)
                found.append({**named(record), "depends_on": base.id})
    return found


def _linked_id(memory: Memory, record: Record, name: str) -> str:
    from ..index.lookup import resolve_link

    linked = resolve_link(memory, record, name)
    return linked.id if linked else ""


def _nearby(changes: Entries, moored: dict[str, dict[str, Record]]) -> Entries:
    """Notes on the other files in a folder where work was done: a weak match, and no reason to doubt them."""
    seen = {note for change in changes for note in change["related_notes"]}
    busy = {change["path"].rpartition("/")[0] for change in changes} - {""}
    found = []
    for path, records in sorted(moored.items()):
        for record in records.values() if path.rpartition("/")[0] in busy else ():
            if record.id not in seen and record.freshness != "stale":
                seen.add(record.id)
                found.append({**named(record), "path": path})
    return found


def _actions(report: dict[str, Entries]) -> Entries:
    """One for each note, for its most pressing cause."""
    gone = [entry for entry in report["stale"] if entry["state"] == "gone"]
    actions: dict[str, dict[str, str]] = {}
    for entries, action, reason in (
        (gone, "archive", "{anchor} is gone: archive the note, or give it another anchor with `edit`"),
        (
            report["stale"],
            "confirm",
            "{anchor} changed: confirm the note, or correct it with `edit --confirm`",
        ),
        (report["moved"], "confirm", "{anchor} moved to {to}: confirming updates the anchor"),
        (report["unconfirmed"], "confirm", "{anchor} has no fingerprint yet, so changes go unnoticed"),
    ):
        for entry in entries:
            command = f"moorings {action} {entry['id']}"
            step = {
                "action": action,
                "target": entry["id"],
                "reason": reason.format(**entry),
                "command": command,
            }
            actions.setdefault(entry["id"], step)
    return list(actions.values())
