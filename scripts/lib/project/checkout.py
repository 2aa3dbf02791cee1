"""Finding the project around a folder, and what its git repository says, without starting git each time."""

from __future__ import annotations

import os
from functools import cached_property

from ..store.files import read_exact, signature
from .git import GitUnavailable, run_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..index.database import Index

MARKER = ".moorings-project"
HEADS = "refs/heads/"
REMOTES = "refs/remotes/"
ORIGIN_HEAD = "refs/remotes/origin/HEAD"


class Project:
    """A checkout, or a folder marked by `init`. `identity.identify` sets `key`, `name` and `identities`."""

    def __init__(self, root: str, cwd: str, git_dir: str | None, index: Index) -> None:
        self.root = root
        self.cwd = cwd
        self.git_dir = git_dir
        self.index = index
        shared = git_dir and read_exact(os.path.join(git_dir, "commondir"))
        self.common_dir = (
            os.path.normpath(os.path.join(git_dir, shared.strip())) if git_dir and shared else git_dir
        )
        self.key = ""
        self.name = os.path.basename(root)
        self.identities: list[str] = []

    @property
    def is_git(self) -> bool:
        return self.git_dir is not None

    @property
    def main_root(self) -> str:
        """The main checkout's folder, when this is a linked worktree."""
        folder, name = os.path.split(self.common_dir or "")
        return folder if name == ".git" else self.root

    def git(self, *arguments: str, stdin: bytes = b"") -> str | None:
        """Ask git about this checkout; None if it fails, or there is no git."""
        try:
            return run_git(self.root, *arguments, stdin=stdin) if self.is_git else None
        except GitUnavailable:
            return None

    def _git_file(self, name: str) -> str:
        return ((self.git_dir and read_exact(os.path.join(self.git_dir, name))) or "").strip()

    @cached_property
    def branch(self) -> str | None:
        """None on a detached HEAD. A branch that is being rebased still counts as checked out."""
        head = self._git_file("HEAD").removeprefix("ref: ")
        if head == f"{HEADS}.invalid":  # the reftable format keeps HEAD elsewhere
            head = (self.git("symbolic-ref", "--quiet", "HEAD") or "").strip()
        if not head.startswith(HEADS):
            head = self._git_file("rebase-merge/head-name") or self._git_file("rebase-apply/head-name")
        return head.removeprefix(HEADS) if head.startswith(HEADS) else None

    @property
    def head(self) -> str | None:
        """The commit checked out; None before the first one."""
        if self.branch:
            return self.refs.get(HEADS + self.branch)
        detached = self._git_file("HEAD")
        return (detached if detached.isalnum() else (self.git("rev-parse", "HEAD") or "").strip()) or None

    @cached_property
    def refs_signature(self) -> str | None:
        """Changes whenever a branch or remote-tracking branch does: git renames a file into its folder."""
        common = self.common_dir
        if common is None:
            return ""
        paths = [f"{common}/packed-refs", f"{common}/reftable/tables.list"]
        folders = [f"{common}/refs/heads", f"{common}/refs/remotes"]
        for folder in folders:
            if os.path.isdir(folder):
                with os.scandir(folder) as entries:
                    folders += sorted([entry.path for entry in entries if entry.is_dir()])
        return signature(*paths, *folders)

    @cached_property
    def refs(self) -> dict[str, str]:
        """Full ref names to commits; a symbolic ref maps to the ref that it names."""
        if not self.is_git:
            return {}
        refs = self.index.memo(f"refs:{self.common_dir}", self.refs_signature, self._list_refs)
        return dict(refs or {})

    def _list_refs(self) -> dict[str, str] | None:
        listed = self.git("for-each-ref", "--format=%(refname) %(objectname) %(symref)", HEADS, REMOTES)
        if listed is None:
            return None
        rows = [line.split(" ") for line in listed.split("\n") if line]
        return {name: target or commit for name, commit, target in rows}

    @cached_property
    def remotes(self) -> list[str]:
        return sorted({name.split("/")[2] for name in self.refs if name.startswith(REMOTES)})

    @cached_property
    def default_branch(self) -> str | None:
        refs = self.refs
        if refs.get(ORIGIN_HEAD, "").startswith("refs/remotes/origin/"):
            return refs[ORIGIN_HEAD].removeprefix("refs/remotes/origin/")
        for name in ("main", "master", "trunk"):
            if HEADS + name in refs or f"refs/remotes/origin/{name}" in refs or name == self.branch:
                return name
        local = [name.removeprefix(HEADS) for name in refs if name.startswith(HEADS)]
        return local[0] if len(local) == 1 else None

    @property
    def on_feature_branch(self) -> bool:
        return self.branch is not None and self.branch != self.default_branch

    def tip(self, branch: str) -> str | None:
        """Where a branch is, locally or else on origin."""
        return self.refs.get(HEADS + branch) or self.refs.get(f"refs/remotes/origin/{branch}")


def find_project(cwd: str, home: str, index: Index) -> Project | None:
    """The nearest checkout or marked folder at or above `cwd`. The store's own repositories do not count."""
    cwd = folder = os.path.realpath(cwd)
    if (cwd + os.sep).startswith(os.path.realpath(home) + os.sep):
        return None
    while True:
        git_dir = git_dir_of(folder)
        if git_dir or os.path.isfile(os.path.join(folder, MARKER)):
            return Project(folder, cwd, git_dir, index)
        if folder == (folder := os.path.dirname(folder)):
            return None


def git_dir_of(folder: str) -> str | None:
    path = os.path.join(folder, ".git")
    if os.path.isfile(path):  # a worktree or a submodule
        pointer = (read_exact(path, 4096) or "").removeprefix("gitdir:").strip()
        path = os.path.realpath(os.path.join(folder, pointer))
    return path if os.path.isfile(os.path.join(path, "HEAD")) else None
