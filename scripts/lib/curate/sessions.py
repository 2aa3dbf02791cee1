"""Starting and ending an agent's session."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING, Any

from ..changes import journal
from ..context.assemble import HANDOFF
from ..errors import MooringsError
from ..notes.capture import capture
from ..project import open_sessions
from ..store.layout import is_archive_path
from ..store.record import new_id
from ..store.secrets import masked
from ..text.dates import timestamp
from . import traces
from .work import changed_since

if TYPE_CHECKING:
    from ..memory import Memory

LONGEST_NAME = 200
KEPT_SECONDS = 30 * 24 * 3600


def start(memory: Memory, session_id: str | None = None, agent: str | None = None) -> dict[str, Any]:
    """Starting a session that is open already changes nothing."""
    session_id = session_id or os.environ.get("MOORINGS_SESSION")
    for name in filter(None, (session_id, agent)):
        if len(name) > LONGEST_NAME or not name.isprintable() or masked(name) != name:
            raise MooringsError(
                "bad_session",
                "That cannot name a session or an agent.",
                "Use one short line, with no secret.",
            )
    for old in open_sessions.listed(memory):
        if time.time() - old["since"] > KEPT_SECONDS:
            open_sessions.forget(memory, old["id"])
    session_id = " ".join((session_id or "").split()) or new_id()
    session = open_sessions.load(memory, session_id)
    status = "unchanged" if session else "started"
    if not session:
        session = {
            "id": session_id,
            "agent": agent,
            "root": open_sessions.checkout_of(memory),
            "since": time.time(),
        }
        open_sessions.save(memory, session)
    others = [other["id"] for other in open_sessions.active(memory) if other["id"] != session_id]
    return {"status": status, **described(session), "others": others}


def described(session: dict[str, Any]) -> dict[str, Any]:
    return {"id": session["id"], "agent": session["agent"], "started": timestamp(session["since"])}


def end(
    memory: Memory, session_id: str | None = None, summary: str | None = None, next_step: str | None = None
) -> dict[str, Any]:
    """Close a session, leaving the handoff and the next step for the one after it."""
    session = _chosen(memory, session_id or memory.session)
    memory.session = session["id"]
    written = hand_over(memory, summary, next_step, changed_since(memory, session["since"]))
    open_sessions.forget(memory, session["id"])
    return {
        "status": "ended",
        **described(session),
        "ended": timestamp(),
        **written,
        **_changes(memory, session),
    }


def hand_over(
    memory: Memory, summary: str | None, next_step: str | None, files: list[str], kind: str = HANDOFF
) -> dict[str, Any]:
    summary, next_step = (summary or "").strip(), (next_step or "").strip()
    with memory.transaction(kind) as tx:
        trace = traces.add(tx, summary, files=files, type=kind) if summary or files else None
        note = (
            capture(tx, next_step, {"type": "next", "session": memory.session}).record if next_step else None
        )
    return {
        "summary": tx.mask(summary) or None,
        "next": note.body if note else None,
        "trace": trace.id if trace else None,
        "changed_files": files,
        "scope": ", ".join(sorted({scope.name for scope in tx.scopes})) or None,
        "change": tx.change,
    }


def _chosen(memory: Memory, name: str | None) -> dict[str, Any]:
    listed = open_sessions.listed(memory)
    if name:
        fitting = [s for s in listed if s["id"] == name]
        fitting = fitting or [s for s in listed if s["id"].startswith(name) or s["agent"] == name]
    else:
        fitting = open_sessions.active(memory) or listed
    if len(fitting) == 1:
        return fitting[0]
    names = ", ".join(s["id"] + (f" ({s['agent']})" if s["agent"] else "") for s in fitting or listed)
    if fitting:
        raise MooringsError("ambiguous", f"Several sessions are open: {names}.", "Name the one to end.")
    hint = f"Open here: {names}." if listed else "Open one with `moorings session start`."
    raise MooringsError("no_session", f"No session {f'{name!r} ' if name else ''}is open here.", hint)


def _changes(memory: Memory, session: dict[str, Any]) -> dict[str, Any]:
    """What the session did to each record, and what else was written meanwhile that may be its."""
    began, project = timestamp(session["since"]), memory.project.key if memory.project else None
    own, unclaimed = [], []
    for change in journal.newest_first(memory.home):
        if change["at"] < began:
            break
        if change["session"] == session["id"]:
            own.append(change)
        elif change["project"] == project and _is_unclaimed(change):
            unclaimed.append(change)
    return {"changes": _by_record(memory, own[::-1]), "unattributed": _by_record(memory, unclaimed[::-1])}


def _is_unclaimed(change: journal.Change) -> bool:
    """An MCP connection has a session of its own, which may or may not be this agent's."""
    return bool(change["origin"] == "mcp" or (change["origin"] == "cli" and not change["session"]))


def _by_record(memory: Memory, changes: list[journal.Change]) -> list[dict[str, Any]]:
    existed: dict[str, bool] = {}
    actions: dict[str, list[str]] = {}
    for change in changes:
        entries = [entry for entry in change["files"] if "id" in entry]
        known = {entry["id"] for entry in entries if entry["was"]}
        for record_id in dict.fromkeys(entry["id"] for entry in entries):
            existed.setdefault(record_id, record_id in known)
            actions.setdefault(record_id, []).append(change["action"])
    listed = []
    for record_id, was_there in existed.items():
        try:
            record = memory.get(record_id)
        except MooringsError:  # undone or purged since
            continue
        status = "archived" if is_archive_path(record.relpath) else "updated" if was_there else "created"
        facts = {"collection": record.collection, "type": record.type, "title": record.title}
        listed.append({"id": record_id, "status": status, **facts, "actions": actions[record_id]})
    return listed
