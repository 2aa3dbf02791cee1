"""Which files have been worked on: by git where there is git, else by their times."""

from __future__ import annotations

import os

from ..errors import MooringsError
from ..project.checkout import MARKER
from ..store.layout import TEAM_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .views import WorkingTree

    Work = dict[str, dict[str, str]]  # path -> `status`, and `from` for a rename

STATUSES = {"A": "added", "C": "added", "D": "deleted", "R": "renamed", "?": "untracked"}


def _status(code: str) -> str:
    return next((STATUSES[letter] for letter in "DRAC?" if letter in code), "modified")


def _of_project(work: Work) -> Work:
    return {path: change for path, change in work.items() if not path.startswith(f"{TEAM_FOLDER}/")}


def uncommitted(tree: WorkingTree) -> Work | None:
    """None where git cannot tell."""
    output = tree.git("status", "--porcelain", "-z", "--untracked-files=all")
    if output is None:
        return None
    work: Work = {}
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        code, path = field[:2], field[3:]
        work[path] = {"status": _status(code), **({"from": next(fields)} if {"R", "C"} & set(code) else {})}
    return _of_project(work)


def committed_since(tree: WorkingTree, ref: str) -> Work:
    """As a pull request shows it: from where HEAD left `ref`."""
    if not tree.project.is_git:
        raise MooringsError("no_git", "--since needs a git repository.", "Leave it out in this project.")
    commit = tree.git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        hint = "Name a branch, tag or commit. In CI, fetch the history (fetch-depth: 0)."
        raise MooringsError("bad_ref", f"git does not know {ref!r}.", hint)
    base = (tree.git("merge-base", commit.strip(), "HEAD") or commit).strip()
    work: Work = {}
    fields = iter(
        (tree.git("diff-tree", "-r", "-z", "-M", "--name-status", base, "HEAD") or "").split("\0")[:-1]
    )
    for code in fields:
        origin = {"from": next(fields)} if code[0] == "R" else {}
        work[next(fields)] = {"status": _status(code[0]), **origin}
    return _of_project(work)


def written_after(tree: WorkingTree, witnesses: list[str]) -> Work:
    """The files newer than the project's marker and than each of the files `witnesses`."""

    def modified(path: str) -> int:
        return os.lstat(path).st_mtime_ns if os.path.lexists(path) else 0

    moment = max(map(modified, [tree.absolute(MARKER), *witnesses]))
    return {path: {"status": "modified"} for path in tree.paths if 0 < moment < modified(tree.absolute(path))}
