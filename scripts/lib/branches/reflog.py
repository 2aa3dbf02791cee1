"""What git's reflogs say about a branch. They are read as files: a process for each costs too much."""

from __future__ import annotations

import os

from ..project.checkout import HEADS
from ..store.files import names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.checkout import Project

TAIL_BYTES = 1 << 19
CREATED = "branch: Created from "
RENAMED = f"Branch: renamed {HEADS}"
COPIED = f"Branch: copied {HEADS}"
SWITCHED = "checkout: moving from "
COMMITTING = ("commit", "cherry-pick", "revert", "am:")


class Entry:
    __slots__ = ("message", "new", "old", "time")

    def __init__(self, line: str) -> None:
        head, _, self.message = line.partition("\t")
        words = head.split(" ")
        self.old, self.new, self.time = words[0], words[1], int(words[-2])

    @property
    def mark(self) -> str:
        return f"{self.time} {self.new}"

    def names(self, prefix: str) -> tuple[str, str] | None:
        """The two branches of a rename, a copy or a switch."""
        if not self.message.startswith(prefix):
            return None
        first, _, second = self.message.removeprefix(prefix).partition(" to ")
        return first, second.removeprefix(HEADS)

    @property
    def source(self) -> str | None:
        """What the branch was cut from, as it was typed; None unless this entry began the branch."""
        if copied := self.names(COPIED):
            return copied[0]
        return self.message.removeprefix(CREATED) if self.message.startswith(CREATED) else None


def log_path(project: Project, branch: str) -> str:
    return f"{project.common_dir}/logs/{HEADS}{branch}"


def branch_log(project: Project, branch: str) -> list[Entry]:
    """Oldest first. A copied branch takes its source's log along, which is left out."""
    entries = _read(log_path(project, branch))
    copies = [position for position, entry in enumerate(entries) if entry.message.startswith(COPIED)]
    return entries[copies[-1] :] if copies else entries


def head_logs(project: Project) -> list[list[Entry]]:
    """The log of HEAD in each worktree that still exists, the main one first."""
    return [_read(f"{folder}/logs/HEAD") for folder in (project.common_dir, *worktree_folders(project))]


def worktree_folders(project: Project) -> list[str]:
    parent = f"{project.common_dir}/worktrees"
    return [f"{parent}/{name}" for name in names_in(parent)]


def creation(log: list[Entry]) -> Entry | None:
    """The entry that began the branch, unless it has expired."""
    return log[0] if log and log[0].source is not None else None


def former_names(log: list[Entry]) -> list[tuple[str, int]]:
    """Each name that the branch gave up, and when."""
    return [(names[0], entry.time) for entry in log if (names := entry.names(RENAMED))]


def last_work(entries: list[Entry], work: str | None = None) -> str | None:
    """The last commit made on a branch. Catching up with another branch, or a reset, makes none."""
    for entry in entries:
        message = entry.message
        is_rebase = "(finish): " in message and not message.endswith(entry.new)
        if message.startswith(COMMITTING) or ": Merge made by" in message or (work and is_rebase):
            work = entry.new
    return work


def while_on(log: list[Entry], branch: str, commit: str | None) -> list[Entry]:
    """The entries of a HEAD log that carry `branch` on from `commit`, under any later name too."""
    found: list[Entry] = []
    stint: list[Entry] = []
    for entry in log:
        if stint or entry.old == commit:
            stint.append(entry)
        if switch := entry.names(SWITCHED):
            if stint and switch[0] == branch:
                found, commit = found + stint, entry.old
            stint = []
        elif stint and (rename := entry.names(RENAMED)) and rename[0] == branch:
            branch = rename[1]
    return found


def _read(path: str) -> list[Entry]:
    try:
        with open(path, "rb") as file:
            skipped = file.seek(max(os.fstat(file.fileno()).st_size - TAIL_BYTES, 0))
            lines = file.read().decode("utf-8", "surrogateescape").split("\n")
    except OSError:
        return []
    entries = []
    for line in lines[1 if skipped else 0 : -1]:
        try:
            entries.append(Entry(line))
        except (ValueError, IndexError):
            continue
    return entries
