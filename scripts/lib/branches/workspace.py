"""A folder of repositories: one is primary and gets the full context, and the others a few lines each."""

from __future__ import annotations

import os

from ..errors import MooringsError
from ..project.checkout import git_dir_of
from ..store.files import is_within, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory

PRIMARY_VARIABLE = "MOORINGS_PRIMARY_REPO"


class Workspace:
    """`repositories` maps folder names to paths, the most recently used first.

    The primary is the one that the settings name, else the first. With several to choose from that is a
    guess, which is good enough to read by but not to write by.
    """

    def __init__(self, repositories: dict[str, str], preferred: list[str]) -> None:
        self.repositories = repositories
        named = next((name for name in preferred if name in repositories), None)
        self.primary = repositories[named or next(iter(repositories))]
        self.is_guess = named is None and len(repositories) > 1

    def refusal(self) -> MooringsError:
        names = ", ".join(sorted(self.repositories)[:20])
        return MooringsError(
            "which_repo",
            f"This folder holds several repositories: {names}.",
            f"Pass --repo NAME or --scope user, or set {PRIMARY_VARIABLE} or `primary_repo` in config.yaml.",
        )


def find_workspace(memory: Memory, folder: str) -> Workspace | None:
    """None unless there are repositories directly in `folder`. A home folder is nobody's workspace."""
    if is_within(os.path.expanduser("~"), folder) or is_within(folder, memory.home):
        return None
    used = {}
    for name in names_in(folder) if os.access(folder, os.R_OK) else ():
        if name[0] != "." and (git_dir := git_dir_of(os.path.join(folder, name))):
            files = [f"{git_dir}/{file}" for file in ("HEAD", "logs/HEAD")]
            used[name] = max([os.stat(file).st_mtime_ns for file in files if os.path.exists(file)])
    if not used:
        return None
    setting = memory.config["primary_repo"]
    names = [os.environ.get(PRIMARY_VARIABLE, ""), *([setting] if isinstance(setting, str) else setting)]
    repositories = {name: os.path.join(folder, name) for name in sorted(used, key=lambda name: -used[name])}
    return Workspace(repositories, [os.path.basename(name.strip().rstrip("/")) for name in names])


def named_repository(name: str) -> str | None:
    """For `--repo NAME` given inside one repository of a workspace: the other one of that name."""
    folder = os.getcwd()
    while os.sep not in name and folder != os.path.dirname(folder):
        is_checkout, folder = git_dir_of(folder), os.path.dirname(folder)
        if is_checkout and git_dir_of(os.path.join(folder, name)):
            return os.path.join(folder, name)
    return None


def memory_for(memory: Memory, file: str) -> Memory:
    """A new Memory for the project that holds a touched file, which need not exist any more."""
    folder = os.path.join(memory.cwd, file)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return memory.at(folder)


def other_repositories(memory: Memory) -> dict[str, str]:
    """The paths of the repositories but the primary, by name; empty outside a workspace."""
    workspace, project = memory.workspace, memory.project
    if workspace is None or project is None:
        return {}
    return {n: path for n, path in workspace.repositories.items() if os.path.realpath(path) != project.root}
