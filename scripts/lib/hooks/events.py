"""What each event does, whichever host it came from."""

from __future__ import annotations

import os
import time
from functools import partial

from ..memory import Memory
from ..store.files import digest, is_within
from ..store.layout import TEAM_FOLDER
from .call import Call
from .handoff import hand_off, note_work
from .injection import HOW_TO_CAPTURE
from .remember import things_to_remember
from .sessions import prune

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..store.record import Record
    from .dialects import Event
    from .injection import Injection

# Hooks installed at two levels report one compaction twice, moments apart.
TWIN_SECONDS = 2
# Long enough to outlast another writer; the host has had its answer by then.
PATIENCE_SECONDS = 20
MOST_FILES = 50
# About 2,000 files. From there git takes long enough that the host is let go before the commits are made.
LARGE_GIT_INDEX = 250_000


def handle(event: Event, deadline: float, send: Callable[[bytes], None]) -> None:
    call = Call(event, deadline, send)
    memory = Memory(
        _existing(event.cwd), origin="hook", session=event.session or None, patience=PATIENCE_SECONDS
    )
    # A store comes into being only for the user's own "remember that", or for a team's notes.
    is_request = event.name == "prompt" and things_to_remember(event.prompt)
    if os.path.isdir(memory.home) or is_request or _is_under_team_notes(memory.cwd):
        memory.attempt(partial(_HANDLERS[event.name], call))
        call.deliver()


def _start(call: Call, memory: Memory) -> None:
    event = call.event
    if not (_has_memory(memory) or memory.workspace or memory.team or os.path.isdir(memory.user.folder)):
        return
    # Headless Gemini CLI glues start text to the first message, and drops that message on resume. So when the
    # client itself is calling, the context travels with the first prompt instead.
    waits = event.host == "gemini" and "GEMINI_SESSION_ID" in os.environ
    with call.session as session:
        if event.source in ("compact", "clear") and time.time() - session.emptied > TWIN_SECONDS:
            session.forget(call.agent)
            session.emptied = time.time()
        session.owed = session.owed or waits
        if _has_memory(memory):
            note_work(session, memory.require_project())
    if not waits:
        _brief(call, memory)


def _brief(call: Call, memory: Memory) -> None:
    from ..context.assemble import HOOK_BYTES, build_context

    context, session = build_context(memory, max_bytes=HOOK_BYTES), call.session

    def tell(injection: Injection) -> None:
        session.owed = session.owed and bool(call.agent)
        if call.agent in session.briefed:
            notes = [record for record in context.shown if record.collection == "notes"]
            injection.add_notes(
                "Moorings has notes that are new or changed since this session last ran:", notes
            )
        elif context.text:
            session.briefed.append(call.agent)
            injection.add(f"{context.text}\n\n{HOW_TO_CAPTURE}", context.shown)

    call.tellings.append(tell)


def _brief_if_owed(call: Call, memory: Memory) -> None:
    if call.session.owed and not call.agent:
        _brief(call, memory)


def _prompt(call: Call, memory: Memory) -> None:
    from ..drift.freshness import assess
    from ..search.relevance import relevant

    _brief_if_owed(call, memory)
    if facts := things_to_remember(call.event.prompt):
        _remember(call, memory, facts)
    others = memory.workspace.repositories.values() if memory.workspace else ()
    for view in _one_for_each_project([memory, *filter(_has_memory, map(memory.at, others))]):
        notes = relevant(view, call.event.prompt)
        assess(view, notes)
        call.offer(
            view, "Moorings has notes, recorded earlier, that may bear on this:", notes, with_changes=True
        )


def _remember(call: Call, memory: Memory, facts: list[str]) -> None:
    from ..notes.capture import save

    saved = []
    for fact in facts:
        with memory.transaction("save") as tx:
            # With a source, a repeat adds nothing, whether the user's or a second hook's.
            outcome = save(tx, fact, {"source": f"prompt:{digest(tx.mask(fact))}"})
        if outcome.status == "created":
            saved.append(outcome.record.id + (f" (masked: {', '.join(tx.masked)})" if tx.masked else ""))
    if saved:
        text = f"What the user asked to remember is saved in the Moorings inbox: {', '.join(saved)}."
        call.tellings.append(lambda injection: injection.add(text))


def _tool(call: Call, memory: Memory) -> None:
    from ..branches.workspace import memory_for

    _brief_if_owed(call, memory)
    views: dict[str, Memory] = {}
    for file in [*call.event.edited, *call.event.read][:MOST_FILES]:
        view = memory_for(memory, file)
        if view.project is None or not is_within(file, view.project.root):
            continue
        view = views.setdefault(view.project.root, view)
        project, is_edit = view.require_project(), file in call.event.edited
        path = os.path.relpath(os.path.realpath(file), project.root)
        if is_edit and _has_memory(view):
            with call.session as session:
                note_work(session, project, [path])
        notes = _notes_about(view, file, path) if _has_memory(view) or view.team else []
        if is_edit:  # The agent needs no diff of what it has just written.
            stale = [note for note in notes if note.freshness == "stale"]
            call.offer(
                view, f"After this edit to {path}, these Moorings notes are stale:", stale, with_changes=False
            )
            notes = [note for note in notes if note.freshness != "stale"]
        call.offer(view, f"Moorings has notes, recorded earlier, about {path}:", notes, with_changes=True)


def _notes_about(memory: Memory, file: str, path: str) -> list[Record]:
    """What is gone may have been a folder, as after `rm -r`, so the notes anchored below it count too."""
    from ..drift.freshness import assess
    from ..drift.moored import notes_at
    from ..index.query import Filter

    notes = notes_at(memory, file)
    if os.path.lexists(file):
        return notes
    inside = "r.rowid IN (SELECT record FROM links WHERE kind = 'anchor' AND instr(target, ?) = 1)"
    below = memory.select(Filter(collections=["notes"], sql=inside, parameters=[f"{path}/"]))
    assess(memory, below)
    return list({note.path: note for note in [*notes, *below]}.values())


def _before_compaction(call: Call, memory: Memory) -> None:
    if call.agent in call.session.shown:
        with call.session as session:
            session.forget(call.agent)
            # Cursor and Gemini CLI announce no new start afterwards, and no host does for a subagent.
            session.owed, session.emptied = session.owed or not call.agent, 0
    _stop(call, memory)


def _stop(call: Call, memory: Memory) -> None:
    roots = [root for root in call.session.work if os.path.isdir(root)]
    views = [view for view in _one_for_each_project([memory, *map(memory.at, roots)]) if _has_memory(view)]
    for view in views if call.event.session else ():
        hand_off(view, call.session, call.event.summary)
    _settle_store(call, memory.home, views)


def _settle_store(call: Call, home: str, views: list[Memory]) -> None:
    """Record where the branches stand, and commit what is owed or was edited by hand."""
    vaults = {"user", *[vault for view in views for vault in view.vaults]}
    indexes = [os.path.join(home, vault, ".git", "index") for vault in vaults]
    if sum([os.path.getsize(index) for index in indexes if os.path.exists(index)]) > LARGE_GIT_INDEX:
        call.send(b"")
    from ..branches.manifest import record_head
    from ..changes.commits import commit_all
    from ..project.git import GitUnavailable

    try:
        for view in views:
            record_head(view)
        commit_all(home, vaults, PATIENCE_SECONDS)
    except GitUnavailable:
        return


def _end(call: Call, memory: Memory) -> None:
    _stop(call, memory)
    prune(memory.home)


def _has_memory(memory: Memory) -> bool:
    """Whether anything was ever written for the project, if only by `init` or `install`."""
    return memory.project is not None and os.path.isdir(os.path.join(memory.home, memory.vaults[-1]))


def _one_for_each_project(views: list[Memory]) -> list[Memory]:
    return list({view.project and view.project.root: view for view in views}.values())


def _is_under_team_notes(folder: str) -> bool:
    while not os.path.isdir(os.path.join(folder, TEAM_FOLDER, "notes")):
        if folder == (folder := os.path.dirname(folder)):
            return False
    return True


def _existing(folder: str) -> str:
    """An agent may have removed the folder that it was in."""
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return folder


_HANDLERS = {
    "session-start": _start,
    "subagent-start": _start,
    "prompt": _prompt,
    "post-tool": _tool,
    "pre-compact": _before_compaction,
    "stop": _stop,
    "session-end": _end,
}
