"""What git remembers of the store."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..project.git import LOCATING_VARIABLES, run_git
from ..store.layout import vault_of
from ..text.dates import timestamp
from .commits import commit_all

if TYPE_CHECKING:
    import git

    from ..memory import Memory
    from ..store.record import Record


def open_repository(folder: str) -> git.Repo:
    run_git(os.sep, "--version")  # without git, importing GitPython fails with a page of advice
    for name in LOCATING_VARIABLES:
        os.environ.pop(name, None)
    import git

    return git.Repo(folder)


def history(
    memory: Memory, record: Record | None = None, limit: int = 20, *, commit: bool = True
) -> list[dict[str, Any]]:
    """The newest commits of this project and the user scope, or those of one record through its moves.

    With `commit`, those that are owed are made first.
    """
    run_git(os.sep, "--version")
    if commit:
        commit_all(memory.home, memory.vaults, memory.patience)
    sources: list[tuple[str, str | None]]
    if record is None:
        sources = [(os.path.join(memory.home, vault), None) for vault in memory.vaults]
    else:
        vault = vault_of(record.scope.key)
        sources = [
            (os.path.join(memory.home, vault) if vault else memory.require_project().root, record.path)
        ]
    commits = [commit for folder, path in sources for commit in _log(folder, path, limit)]
    commits.sort(key=lambda commit: (commit["at"], commit["change"] or "~"), reverse=True)
    return commits[: limit or None]


def _log(folder: str, path: str | None, limit: int) -> list[dict[str, Any]]:
    if not os.path.exists(os.path.join(folder, ".git")):
        return []
    with open_repository(folder) as repository:
        if not repository.head.is_valid():
            return []
        only = ["--follow", "--", f":(literal){os.path.relpath(path, folder)}"] if path else []
        status, hashes, error = repository.git.log(
            "--format=%H",
            f"--max-count={limit or -1}",
            *only,
            with_extended_output=True,
            with_exceptions=False,
        )
        if status:
            raise MooringsError(
                "git_failed", f"git cannot read the history in {folder}: {error}", "Run `git fsck` there."
            )
        return [_describe(repository.commit(sha)) for sha in hashes.split()]


def _describe(commit: git.Commit) -> dict[str, Any]:
    change = re.search(r"(?m)^Change: (\w+)$", str(commit.message))
    return {
        "change": change and change[1],
        "commit": commit.hexsha,
        "at": timestamp(commit.committed_date),
        "author": commit.author.name,
        "message": str(commit.summary),
    }
