"""The user's own recent work in a checkout."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from ..changes import journal
from ..drift import targets
from ..drift.views import WorkingTree
from ..index.query import Filter
from ..text.dates import epoch_days
from .worked_on import modified_after, shown_by_git

if TYPE_CHECKING:
    from ..memory import Memory
    from ..project.checkout import Project

JOURNAL_DEPTH = 200
# The settings of editors and agent hosts, which `install` writes too.
NOT_WORK = (".", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


def seconds(moment: str) -> float:
    return epoch_days(moment) * 86400


def own_commits(project: Project) -> list[str]:
    """The `git log` options for what this user committed; pulling other people's work is not working."""
    email = (project.git("config", "user.email") or "").strip()
    return ["--no-merges", *(["--fixed-strings", f"--author=<{email}>"] if email else [])]


def changed_since(memory: Memory, since: float) -> list[str]:
    """The files, committed or not, that were changed after a moment."""
    project = memory.project
    if project is None:
        return []
    shown = shown_by_git(project, since, own_commits(project))
    return modified_after(project, WorkingTree(project).paths if shown is None else shown, since)


def unrecorded(memory: Memory) -> list[str]:
    """Files changed since memory was last written to. Those with a note are watched by their anchors."""
    since = _last_recorded(memory, memory.project) if memory.project else None
    changed = changed_since(memory, since) if since else []
    if not changed:
        return []
    clause, parameters = memory.where(Filter(collections=["notes"]))
    sql = f"""SELECT DISTINCT l.name FROM links AS l JOIN records AS r ON r.rowid = l.record
        WHERE l.kind = 'anchor' AND {clause}"""
    anchored = {name for (name,) in memory.index.db.execute(sql, parameters)}
    watched = anchored.union(*(targets.members(name, changed) for name in anchored if targets.is_set(name)))
    return [path for path in changed if path not in watched and not path.startswith(NOT_WORK)]


def _last_recorded(memory: Memory, project: Project) -> float | None:
    """When this machine last wrote a note or a trace for the project; None if it has not of late."""
    for change in islice(journal.newest_first(memory.home), JOURNAL_DEPTH):
        is_record = (("/notes/" in f["path"] or "/traces/" in f["path"]) for f in change["files"])
        if change["project"] == project.key and change["action"] not in ("sync", "doctor") and any(is_record):
            return seconds(change["at"]) + 0.001  # the journal cuts off what is below a millisecond
    return None
