"""The state of each branch's memory, for `branch list`, `suggest` and the web page."""

from __future__ import annotations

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


class Branch:
    """`status` is default, active, merged, empty (no memory), finished, gone or awaited.

    git no longer has a branch that is gone, and has not yet had one that is awaited.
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
    """The branches that are wholly merged into the default branch or back into this one, and hold records."""
    project, lineage = memory.project, memory.lineage
    if project is None or not (lineage.landed or lineage.returned):
        return []
    names = [scope.branch for scope in lineage.scopes]
    merged = [Branch(scope, "merged", {}, project.default_branch) for scope in lineage.landed]
    merged += [Branch(scope, "merged", {}, project.branch) for scope in lineage.returned]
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
    memory.lineage  # noqa: B018 - notes what has landed in the branch checked out
    return Survey(memory)


def branches(memory: Memory, *, finished: bool = False) -> list[Branch]:
    """Every local branch and every branch with memory, by name; `finished` adds the archived ones."""
    survey = survey_of(memory)
    project, ledger = survey.project, survey.ledger
    names = {*survey.follower.local, *filter(None, [project.branch])}
    names -= {track.name for track in ledger.tracks.values() if not track.is_retired}
    tracks = [*ledger.tracks.values(), *[ledger.blank(ledger.free_folder(name), name) for name in names]]
    found = [describe(survey, track) for track in tracks]
    found += _finished(survey) if finished else []
    # An undone import leaves only the manifest of a branch that git never had.
    kept = [branch for branch in _counted(memory, found) if branch.is_used or branch.status != "awaited"]
    return sorted(kept, key=lambda branch: (branch.name, branch.scope.key))


def inspect(memory: Memory, name: str | None) -> Branch:
    survey = survey_of(memory)
    name = name or survey.project.branch
    if name and name in survey.follower.local:
        branch = describe(survey, survey.track(name))
    else:
        finished = _last_finished(survey, name) if name and not _track_named(survey, name) else None
        branch = finished or describe(survey, find_track(survey, name))
    return _counted(memory, [branch])[0]


def find_track(survey: Survey, name: str | None) -> Track:
    """The memory that a name means: by default the branch checked out, and failing all else a former name."""
    name = name or survey.project.branch
    if name is None:
        raise MooringsError("no_branch", "No branch is checked out here.", "Name one, or check one out.")
    if track := _track_named(survey, name):
        return track
    if name == survey.project.default_branch:
        cause, hint = "has no memory of its own", "Its notes are in the repo scope, which every branch sees."
    elif _last_finished(survey, name):
        cause, hint = "is finished", "Its memory is archived; `moorings search --all` reaches it."
    else:
        cause, hint = "has no memory", "`moorings branch list` shows the branches that do."
    raise MooringsError("no_branch", f"Branch {name!r} {cause}.", hint)


def _track_named(survey: Survey, name: str) -> Track | None:
    tracks = sorted(survey.ledger.tracks.values(), key=lambda track: -track.born)
    found = [survey.ledger.named(name), *[t for t in tracks if _numbered(survey.scope(t)) == name]]
    if name not in survey.follower.local:
        found += [track for track in tracks if name in (track.name, *track.formerly)]
    return next(filter(None, found), None)


def _finished(survey: Survey) -> list[Branch]:
    from .tracks import sound_manifest

    scopes = layout.finished_scopes(survey.memory.home, survey.project.key)
    return [Branch(scope, "finished", sound_manifest(scope.folder)) for scope in scopes]


def _last_finished(survey: Survey, name: str) -> Branch | None:
    named = [branch for branch in _finished(survey) if branch.name == name]
    return max(named, key=lambda branch: branch.scope.key, default=None)


def describe(survey: Survey, track: Track) -> Branch:
    from .manifest import manifest_of

    default, scope = survey.project.default_branch, survey.scope(track)
    into = default if track.folder in survey.landed else _merged_elsewhere(survey, track)
    if track.name == default and not track.is_retired:
        status = "default"
    elif track.folder not in survey.ledger.tracks:
        status = "empty"
    elif into:
        status = "merged"
    elif track.is_live or scope == survey.memory.branch:
        status = "active"
    else:
        status = "awaited" if track.seen.get("state") == "awaited" else "gone"
    branch = Branch(scope, status, manifest_of(track), into)
    if status != "empty" and track.is_retired:
        branch.reference = _numbered(scope)
    return branch


def _merged_elsewhere(survey: Survey, track: Track) -> str | None:
    """A landing is noted for the branch that first showed it, which may only have been cut from there."""
    from .history import Unanswered, contained, heads_of

    project = survey.project
    if survey.scope(track) in survey.memory.lineage.returned:
        return project.branch
    found = {
        commit: to
        for commit, (tip, to) in track.landings.items()
        if track.tip in (tip, None) and to not in (project.default_branch, "")
    }
    into = next(reversed(found.values()), None)
    if into and track.base not in (into, project.default_branch):
        try:
            return track.base if contained(project, found, heads_of(project, track.base)) else into
        except Unanswered:
            return into
    return into


def no_branch(name: str) -> MooringsError:
    return MooringsError(
        "no_branch", f"There is no branch {name!r}.", "`moorings branch list` shows them all."
    )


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
