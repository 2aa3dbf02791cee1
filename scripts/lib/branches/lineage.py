"""Which branches a read sees. This is on every path, so it asks `survey` only after something has moved."""

from __future__ import annotations

import os
from zlib import crc32

from ..store import layout
from ..store.files import is_unsettled, names_in
from ..store.layout import Scope
from ..store.state import state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..project.checkout import Project


class Lineage:
    """`own` is the scope of the branch checked out, and `base` the name of the one it was cut from.

    `borrowed` lend their notes, nearest first, except those whose ids are `withheld`. `is_unsettled` says
    that a rename or a merge has been noticed which the manifests do not show yet, and `is_recorded` that
    a write to `own` has nothing to add to its manifest.
    """

    def __init__(self, memory: Memory) -> None:
        project = memory.project
        self._home, self._parent = memory.home, branches_key(project) if project else ""
        facts = _facts(memory, project) if project else {}
        self._names: dict[str, str] = facts.get("names", {})
        self.base: str | None = facts.get("base")
        self.withheld: list[str] = facts.get("withheld", [])
        self.is_recorded = bool(facts.get("recorded"))
        self.is_unsettled = bool(facts.get("unsettled"))
        self.borrowed = [self._scope(folder, self._names[folder]) for folder in facts.get("borrowed", ())]
        self._landed: list[str] = facts.get("landed", [])
        self._returned: list[str] = facts.get("returned", [])
        self.own = self._scope(facts["own"], project.branch) if project and project.branch else None

    @property
    def scopes(self) -> list[Scope]:
        """Every branch that has memory and is not finished, under its present name."""
        return [self._scope(folder, name) for folder, name in self._names.items()]

    @property
    def landed(self) -> list[Scope]:
        """Those that are wholly merged into the default branch."""
        return [self._scope(folder, self._names[folder]) for folder in self._landed]

    @property
    def returned(self) -> list[Scope]:
        """Those cut from this feature branch and wholly merged back, which the default branch still lacks."""
        return [self._scope(folder, self._names[folder]) for folder in self._returned]

    def _scope(self, folder: str, name: str) -> Scope:
        return Scope(self._home, f"{self._parent}/{folder}", f"branch:{name}")


def base_branch(memory: Memory) -> str | None:
    return memory.lineage.base


def branches_key(project: Project) -> str:
    return f"repos/{project.key}/branches"


def branch_folders(parent: str) -> tuple[list[str], str | None]:
    """The folders of unfinished branches, and a signature of their manifests."""
    folders = [name for name in names_in(parent) if name[0] not in "._"]
    if not folders:
        return [], ""
    newest, total = None, 0
    descriptor = os.open(parent, os.O_RDONLY)
    for folder in folders:
        try:
            status = os.stat(f"{folder}/{layout.MANIFEST}", dir_fd=descriptor)
        except OSError:
            continue
        total += status.st_ctime_ns + status.st_mtime_ns
        if newest is None or status.st_ctime_ns > newest.st_ctime_ns:
            newest = status
    os.close(descriptor)
    listed = crc32(os.fsencode("/".join(folders)))
    return folders, None if newest and is_unsettled(newest) else f"{listed}:{total}"


def _facts(memory: Memory, project: Project) -> dict[str, Any]:
    folders, manifests = branch_folders(os.path.join(memory.home, branches_key(project)))
    if not folders and not project.on_feature_branch:
        return {"own": project.branch and layout.branch_key(project.branch)}
    parts = [manifests, project.refs_signature]
    setting = [project.branch or project.head, memory.config["inherit_branch_notes"]]
    state = state_path(memory.home, state_name(project))
    key = f"lineage:{project.key}:{project.root}:{project.branch}"
    stamp = None if None in parts else repr(parts + setting)
    facts: dict[str, Any] | None = memory.index.recall(key, f"{stamp} {written_at(state)}") if stamp else None
    if facts is None:
        from .survey import Survey

        survey = Survey(memory)
        facts = survey.lineage()
        survey.save()
        if stamp and (survey.is_complete or not project.is_git):
            memory.index.keep(key, f"{stamp} {written_at(state)}", facts)
    return facts


def written_at(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def state_name(project: Project) -> str:
    return f"branches/{project.key}.json"
