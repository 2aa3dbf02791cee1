"""The state of each branch's memory, for `branch list`, `suggest` and the web page."""

from __future__ import annotations

import os

from ..errors import MooringsError
from ..index.query import Filter
from ..store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..store.layout import Scope
    from .survey import Survey
    from .tracks import Track

LISTED = "`moorings branch list` shows them all."


class Branch:
    """`status` is default, active, merged, gone (git no longer has it), empty (no memory) or finished.

    `into` is the branch that it was merged into, and `counts` has its live records by collection.
    `reference` is what commands take: its name, numbered if a later branch has that too.
    """

    def __init__(self, scope: Scope, status: str, manifest: dict[str, Any], into: str | None = None) -> None:
        self.scope = scope
        self.name = self.reference = scope.branch
        self.status = status
        self.into = into
        self.manifest = manifest
        self.base: str | None = manifest.get("base")
        self.provenance: list[dict[str, str]] = manifest.get("provenance", [])
        self.counts: dict[str, int] = dict.fromkeys(layout.COLLECTIONS, 0)
        self.updated = ""

    @property
    def is_used(self) -> bool:
        return any(self.counts.values())

    @property
    def standing(self) -> str:
        return f"merged into {self.into}" if self.into else self.status

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "reference": self.reference,
            "scope": self.scope.name,
            "status": self.status,
            "base": self.base,
            "tip": self.manifest.get("tip"),
            "merged_into": self.into,
            **self.counts,
            "updated": self.updated or None,
            "path": self.scope.folder,
            "formerly": self.manifest.get("formerly", []),
            "provenance": self.provenance,
        }


def awaiting_graduation(memory: Memory) -> list[Branch]:
    """The branches that are wholly merged into the default branch, and still hold live records."""
    if memory.project is None or not memory.lineage.landed:
        return []
    names = [scope.branch for scope in memory.lineage.scopes]
    merged = [Branch(scope, "merged", {}, memory.project.default_branch) for scope in memory.lineage.landed]
    for branch in merged:
        if names.count(branch.name) > 1:
            branch.reference = _numbered(branch.scope)
    return [branch for branch in _counted(memory, merged) if branch.is_used]


def survey_of(memory: Memory) -> Survey:
    from .survey import Survey

    if not memory.require_project().is_git:
        raise MooringsError(
            "no_git",
            "This project is not a git repository, so it has no branches.",
            "Its notes are all kept.",
        )
    if memory.workspace and memory.workspace.is_guess:
        raise memory.workspace.refusal()
    return Survey(memory)


def branches(memory: Memory, *, finished: bool = False) -> list[Branch]:
    """Every local branch and every branch with memory, by name; `finished` adds the archived ones."""
    from .tracks import sound_manifest

    survey = survey_of(memory)
    project, ledger = survey.project, survey.ledger
    names = {*survey.follower.local, *filter(None, [project.branch])}
    names -= {track.name for track in ledger.tracks.values() if not track.is_retired}
    tracks = [*ledger.tracks.values(), *[ledger.blank(ledger.free_folder(name), name) for name in names]]
    found = [describe(survey, track) for track in tracks]
    for scope in layout.finished_scopes(memory.home, project.key) if finished else ():
        found.append(Branch(scope, "finished", sound_manifest(scope.folder)))
    return sorted(_counted(memory, found), key=lambda branch: (branch.name, branch.scope.key))


def inspect(memory: Memory, name: str | None) -> Branch:
    survey = survey_of(memory)
    name = name or survey.project.branch
    track = survey.track(name) if name and name in survey.follower.local else find_track(survey, name)
    return _counted(memory, [describe(survey, track)])[0]


def find_track(survey: Survey, name: str | None) -> Track:
    """The memory that a name means: by default the branch checked out, and failing all else a former name."""
    name = name or survey.project.branch
    if name is None:
        raise MooringsError("no_branch", "No branch is checked out here.", "Name one, or check one out.")
    tracks = sorted(survey.ledger.tracks.values(), key=lambda track: -track.born)
    found = [survey.ledger.named(name), *[t for t in tracks if _numbered(survey.scope(t)) == name]]
    if name not in survey.follower.local:
        found += [track for track in tracks if name in (track.name, *track.formerly)]
    if (track := next(filter(None, found), None)) is None:
        raise MooringsError("no_branch", f"No branch {name!r} has memory.", LISTED)
    return track


def describe(survey: Survey, track: Track) -> Branch:
    from .manifest import manifest_of

    default, scope = survey.project.default_branch, survey.scope(track)
    elsewhere = [
        to for tip, to in track.landings.values() if track.tip in (tip, None) and to not in (default, "")
    ]
    into = default if track.folder in survey.landed else next(reversed(elsewhere), None)
    if track.name == default and not track.is_retired:
        status = "default"
    elif track.folder not in survey.ledger.tracks:
        status = "empty"
    else:
        status = "merged" if into else "active" if track.is_live or scope == survey.memory.branch else "gone"
    branch = Branch(scope, status, manifest_of(track), into)
    if status != "empty" and track.is_retired:
        branch.reference = _numbered(scope)
    return branch


def seen_from(memory: Memory, branch: str) -> Memory:
    """A new Memory that reads and writes as if `branch` were checked out.

    Freshness is judged in the worktree that has the branch, if one does, and otherwise in this checkout.
    """
    project = memory.require_project()
    if branch not in {project.branch, *[scope.branch for scope in memory.lineage.scopes]} and not project.tip(
        branch
    ):
        raise no_branch(branch)
    listed = (project.git("worktree", "list", "--porcelain") or "").split("\n\n")
    holders = [block for block in listed if f"branch refs/heads/{branch}" in block.split("\n")]
    folder = holders[0].partition("\n")[0].removeprefix("worktree ") if holders else project.root
    other = memory.at(folder if os.path.isdir(folder) else project.root)
    there = other.require_project()
    there.default_branch = project.default_branch
    there.branch = branch
    return other


def no_branch(name: str) -> MooringsError:
    return MooringsError("no_branch", f"There is no branch {name!r}.", LISTED)


def _numbered(scope: Scope) -> str:
    """Tells a branch from others that had its name. No name in git has a `~`."""
    folder = scope.key.rpartition("/")[2]
    return folder if "~" in folder else f"{folder}~1"


def _counted(memory: Memory, found: list[Branch]) -> list[Branch]:
    by_key = {branch.scope.key: branch for branch in found}
    clause, parameters = memory.where(Filter(scopes=[branch.scope for branch in found], everything=True))
    sql = f"""SELECT r.scope, r.collection, count(*), max(r.updated) FROM records AS r WHERE {clause}
        AND (r.archived = 0 OR instr(r.scope, '/branches/{layout.FINISHED}/')) GROUP BY 1, 2 ORDER BY 4"""
    for key, collection, count, updated in memory.index.db.execute(sql, parameters):
        by_key[key].counts[collection], by_key[key].updated = count, updated
    return found
