"""The files of a checkout that were changed after a moment. Hooks load this, so it stays light."""

from __future__ import annotations

import os

from ..drift.views import WorkingTree
from ..drift.work import uncommitted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..project.checkout import Project


def log_since(project: Project, since: float, *options: str) -> str:
    return project.git("log", f"--since=@{int(since)} +0000", *options) or ""


def shown_by_git(project: Project, since: float, commits: list[str] | None) -> set[str] | None:
    """Uncommitted files, and those of `commits`, which are `git log` options. None if git cannot tell."""
    pending = uncommitted(WorkingTree(project))
    if pending is None:
        return None
    logged = log_since(project, since, "--format=", "--name-only", "-z", *commits) if commits else ""
    return {*pending, *filter(None, logged.split("\0"))}


def modified_after(project: Project, paths: Iterable[str], since: float) -> list[str]:
    return sorted([path for path in paths if _modified(os.path.join(project.root, path)) > since])


def _modified(path: str) -> float:
    """For a deleted file, the time of the folder that lost it."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return os.lstat(path).st_mtime
