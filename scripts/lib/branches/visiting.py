"""Memory as it is on a branch other than the one checked out."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from .landed import no_branch

if TYPE_CHECKING:
    from ..memory import Memory


def seen_from(memory: Memory, branch: str) -> Memory:
    """A new Memory that reads and writes as if `branch` were checked out.

    Freshness is judged in the worktree that has the branch, if one does, and otherwise in this checkout.
    """
    project = memory.require_project()
    known = {project.branch, *[scope.branch for scope in memory.lineage.scopes]}
    if branch not in known and not project.tip(branch):
        raise no_branch(branch)
    listed = (project.git("worktree", "list", "--porcelain") or "").split("\n\n")
    holders = [block for block in listed if f"branch refs/heads/{branch}" in block.split("\n")]
    folder = holders[0].partition("\n")[0].removeprefix("worktree ") if holders else project.root
    other = memory.at(folder if os.path.isdir(folder) else project.root)
    there = other.require_project()
    there.default_branch = project.default_branch
    there.branch = branch
    return other
