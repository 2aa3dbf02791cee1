"""What each pipeline does. Each gives one JSON object with its `status`: ok, attention or error."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ..changes.commits import commit_all
from ..cli.result import Result
from ..context.assemble import build_context
from ..curate import sessions, wording, work
from ..curate.staleness import stale_nearby, stale_notes
from ..curate.suggesting import Survey
from ..drift.changes import named
from ..drift.report import title_of
from ..errors import MooringsError
from ..health.checks import examine, exit_status
from ..memory import Memory
from ..notes import marks
from ..notes.trace_text import counted
from ..project import open_sessions
from ..project.git import GitUnavailable
from ..project.identity import known_checkouts

STATUSES = ("ok", "attention", "error")


@dataclass(frozen=True)
class Options:
    agent: str | None = None
    session: str | None = None
    summary: str | None = None
    next: str | None = None


def start(memory: Memory, options: Options) -> list[Result]:
    """Open a session, and give the context and what needs attention."""
    context, suggestions = build_context(memory), _suggestions(Survey(memory))
    session = sessions.start(memory, options.session, options.agent)
    return [
        Result({"session": session}, wording.starting_text(session)),
        Result({"context": {"text": context.text, "omitted": context.omitted}}, context.text),
        suggestions,
    ]


def checkpoint(memory: Memory, options: Options) -> list[Result]:
    """Flag the notes that changed code made stale, and suggest what to do."""
    written = []
    if options.summary or options.next:
        kept = sessions.hand_over(memory, options.summary, options.next, work.unrecorded(memory), "trace")
        written.append(Result({"written": kept}))
    marks.flag(memory, stale_notes(memory), auto=True)
    survey = Survey(memory)
    return [*written, Result({"stale": survey.report["stale"]}), _suggestions(survey)]


def finish(memory: Memory, options: Options) -> list[Result]:
    """End the session with its summary and next step, then checkpoint and check the store."""
    is_open = open_sessions.load(memory, memory.session) if memory.session else open_sessions.active(memory)
    if options.session or is_open:
        ended = sessions.end(memory, options.session, options.summary, options.next)
        closing = Result({"session": ended}, wording.ending_text(ended))
    else:
        files = work.unrecorded(memory) if options.summary else []
        closing = Result(
            {"session": None, "written": sessions.hand_over(memory, options.summary, options.next, files)}
        )
    _commit(memory)
    return [closing, *checkpoint(memory, Options()), _doctor(memory)]


def verify(memory: Memory, options: Options) -> list[Result]:
    """Check the store, and that no note is stale. Changes nothing."""
    notes = stale_notes(memory)
    stale = [{**named(note), **drift} for note in notes for drift in note.drift]
    lines = [f"stale {note.id} “{title_of(named(note))}”: {marks.drift_reason(note.drift)}" for note in notes]
    for name, others in stale_nearby(memory).items():
        stale += [{**named(note), **drift, "repo": name} for note in others for drift in note.drift]
        lines.append(f"{name} has {counted(len(others), 'stale note')}: see `moorings suggest --repo {name}`")
    return [_doctor(memory), Result({"stale": stale}, "\n".join(lines), int(bool(stale)))]


def nightly(memory: Memory, options: Options) -> list[Result]:
    """Commit, check and suggest for the user scope and every known repository."""
    folders = [folder for roots in known_checkouts(memory.home).values() for folder in sorted(roots)]
    said: set[str] = set()
    parts = []
    # The store is in no project, so seen from there memory is the user scope alone.
    for folder in [memory.home, *folders] if os.path.isdir(memory.home) else ():
        try:
            result = Memory(folder).attempt(partial(_overnight, said))
        except MooringsError as error:
            result = Result(error.to_json(), f"error: {error.message}", 2)
        parts.append((folder, result))
    reports = [{"path": folder, "status": STATUSES[part.status], **part.data} for folder, part in parts]
    text = "\n\n".join(f"# {folder}\n{part.text}" for folder, part in parts if part.status)
    status = max((part.status for _, part in parts), default=0)
    return [Result({"repositories": reports[1:], "user": reports[0] if reports else None}, text, status)]


PIPELINES: dict[str, Callable[[Memory, Options], list[Result]]] = {
    pipeline.__name__: pipeline for pipeline in (start, checkpoint, finish, verify, nightly)
}


def run(memory: Memory, name: str, options: Options) -> Result:
    memory.session = options.session or memory.session
    result = _together(PIPELINES[name](memory, options))
    result.data = {"pipeline": name, "status": STATUSES[result.status], **result.data}
    if name != "nightly":
        result.text = result.text or "All is well."
    return result


def _together(parts: list[Result]) -> Result:
    return Result(
        {key: value for part in parts for key, value in part.data.items()},
        "\n\n".join(part.text for part in parts if part.text),
        max(part.status for part in parts),
    )


def _suggestions(survey: Survey) -> Result:
    data = survey.to_json()
    found = data["suggestions"]
    return Result(data, wording.suggestions_text(found) if found else "", int(bool(found)))


def _doctor(memory: Memory, is_news: Callable[[object], bool] = bool) -> Result:
    problems = [
        problem for problem in examine(memory) if is_news((problem.path, problem.line, problem.message))
    ]
    lines = [f"{p.path}:{p.line}: {p.severity}: {p.message}" for p in problems]
    return Result({"problems": [p.to_json() for p in problems]}, "\n".join(lines), exit_status(problems))


def _commit(memory: Memory) -> None:
    with suppress(GitUnavailable):  # without git the store has no history, and works as before
        commit_all(memory.home, memory.vaults, memory.patience)


def _overnight(said: set[str], memory: Memory) -> Result:
    """What the user scope, or another checkout of the same repository, has reported is not repeated."""

    def is_news(finding: object) -> bool:
        is_new = repr(finding) not in said
        said.add(repr(finding))
        return is_new

    _commit(memory)
    survey = Survey(memory)
    project = memory.project.key if memory.project else None
    # Work in progress is no reason for a mail at night.
    lasting = [one for one in survey.suggestions if one.kind != "trace" or one.priority != "low"]
    survey.suggestions = [one for one in lasting if is_news((one.id, one.reason, one.target or project))]
    return _together([_suggestions(survey), _doctor(memory, is_news)])
