"""The projects and branches that a page can be about."""

from __future__ import annotations

import os
from functools import cached_property

from ..branches.landed import no_branch
from ..branches.visiting import seen_from
from ..errors import MooringsError
from ..memory import Memory
from ..project.checkout import HEADS, git_dir_of
from ..project.identity import known_checkouts
from ..store import layout
from ..store.files import names_in
from ..store.layout import Scope


class Absent(Memory):
    """The memory of a project that has no checkout on this machine, so no code to judge its anchors by."""

    def __init__(self, start: Memory, key: str, branch: str | None) -> None:
        super().__init__(origin=start.origin, patience=start.patience)
        self.index, self.project, self.key = start.index, None, key
        self.repo = layout.repo_scope(self.home, key)
        self.branches = layout.branch_scopes_in(self.home, f"repos/{key}/branches")
        self.lineage.own = next((scope for scope in self.branches if scope.branch == branch), None)
        if branch and not self.branch:
            raise no_branch(branch)

    @cached_property
    def all_scopes(self) -> list[Scope]:
        finished = layout.finished_scopes(self.home, self.key)
        return list(dict.fromkeys([*self.visible, *self.branches, *finished]))

    @property
    def vaults(self) -> list[str]:
        return ["user", f"repos/{self.key}"]


def choose(start: Memory, key: str | None, branch: str | None) -> Memory:
    """By default the project that the page was started in, on the branch that is checked out now."""
    memory = start
    if start.project and start.workspace and start.workspace.is_guess:
        memory = start.at(start.project.root)  # the page names the project, so it is no guess
    if key and key != key_of(memory):
        if key not in project_names(start):
            raise MooringsError("not_found", f"There is no project {key!r}.", "Choose one from the list.")
        checkouts = sorted(known_checkouts(start.home).get(key, ()), key=_is_linked_worktree)
        found = next((there for there in map(start.at, checkouts) if key_of(there) == key), None)
        if found is None:
            return Absent(start, key, branch)
        memory = found
    return seen_from(memory, branch) if branch and branch != memory.require_project().branch else memory


def key_of(memory: Memory) -> str:
    return memory.key if isinstance(memory, Absent) else memory.project.key if memory.project else ""


def project_names(start: Memory) -> dict[str, str]:
    """By key, in the order of their names. Projects of the same name are told apart by their keys."""
    parent = os.path.join(start.home, "repos")
    keys = [key for key in names_in(parent) if key[0] != "." and os.path.isdir(f"{parent}/{key}")]
    names = {
        key: str(layout.read_manifest(f"{parent}/{key}").get("name") or key)
        for key in keys
        if not os.path.islink(f"{parent}/{key}")
    }
    if start.project:
        names[start.project.key] = start.project.name
    taken = list(names.values())
    ordered = sorted(names.items(), key=lambda item: item[1].casefold())
    return {key: name if taken.count(name) == 1 else key for key, name in ordered}


def branch_names(memory: Memory) -> list[str]:
    if isinstance(memory, Absent):
        return sorted({scope.branch for scope in memory.branches})
    refs = memory.project.refs if memory.project else {}
    local = {name.removeprefix(HEADS) for name in refs if name.startswith(HEADS)}
    return sorted(local | ({memory.branch.branch} if memory.branch else set()))


def is_checked_out(memory: Memory) -> bool:
    """Whether the working tree that anchors are judged by is that of the branch shown."""
    if memory.project is None:
        return True
    return memory.at(memory.project.root).require_project().branch == memory.project.branch


def _is_linked_worktree(root: str) -> bool:
    return git_dir_of(root) != os.path.join(root, ".git")
