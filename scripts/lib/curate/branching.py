"""What `moorings branch` does to a branch's memory. None of it touches the project's git repository."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..branches import folders
from ..branches.landed import find_track, no_branch, survey_of
from ..branches.manifest import manifest_of
from ..errors import MooringsError
from ..index.query import Filter
from ..notes import write
from ..store.fields import SNAPSHOT_TYPES
from ..store.layout import MANIFEST, PREFACE, SKILLS_FOLDER, manifest_text
from ..store.record import new_id
from ..text.dates import timestamp

if TYPE_CHECKING:
    from ..branches.tracks import Track
    from ..changes.transaction import Transaction
    from ..store.layout import Scope


class Manager:
    """`clash` says what becomes of memory that is in the way: None refuses, else `backup` or `force`.

    Each operation returns the scope that it changed. `backup` is where memory was archived, if any was.
    """

    def __init__(self, tx: Transaction, clash: str | None = None) -> None:
        self.tx = tx
        self.clash = clash
        self.survey = survey_of(tx.memory)
        self.backup: Scope | None = None

    def rename(self, source_name: str | None, target_name: str) -> Scope:
        source, target = find_track(self.survey, source_name), self._target(target_name)
        if source is not target:
            self._clear(target)
            manifest = manifest_of(self.survey.fresh(target))
        else:  # it has followed `git branch -m`, and only its folder still has the old name
            manifest = manifest_of(source)
            target = self.survey.ledger.blank(self.survey.ledger.free_folder(target_name), target_name)
            if "~" in target.folder and source.folder.partition("~")[0] == target.folder.partition("~")[0]:
                return self.survey.scope(source)
        manifest["provenance"] = _provenance(source, "rename", source_name or source.name)
        folders.move(self.tx, self.survey.scope(source), self.survey.scope(target), manifest)
        return self.survey.scope(target)

    def fork(self, source_name: str | None, target_name: str) -> Scope:
        """Each copy has its own id and supersedes its original, so no read sees both."""
        tx, source, target = self.tx, find_track(self.survey, source_name), self._target(target_name)
        if source is target:
            raise MooringsError("usage", "A branch cannot be forked onto itself.", "Name another target.")
        self._clear(target)
        old, new = self.survey.scope(source), self.survey.scope(target)
        texts = folders.files_of(tx, old)
        for note in tx.memory.select(Filter(collections=["notes"], scopes=[old], everything=True)):
            copy = None if note.put_away else tx.put(new, note.relpath, texts[note.relpath])
            if copy is not None:
                replaced = [*note.meta.get("supersedes", ()), *[note.id] * (note.type not in SNAPSHOT_TYPES)]
                write.update(tx, copy, {"id": new_id(), "supersedes": replaced or None}, touch=False)
        for relpath, text in texts.items():
            if relpath == PREFACE or relpath.startswith(f"{SKILLS_FOLDER}/"):
                tx.put(new, relpath, text)
        return self._record(self.survey.fresh(target), provenance=_provenance(source, "fork", source.name))

    def delete(self, name: str | None) -> Scope:
        track = find_track(self.survey, name)
        self._clear(track)
        return self.survey.scope(track)

    def init(self, name: str | None) -> Scope:
        track = self._target(name)
        scope = self.survey.scope(track)
        if self.tx.exists(scope.path(MANIFEST)) and not folders.is_used(self.tx, scope):
            return scope
        self._clear(track)
        return self._record(self.survey.fresh(track))

    def inherit(self, source_name: str | None) -> Scope:
        """By reference, so nothing is in the way, and the branch is emptied first only on request."""
        survey, track = self.survey, self._target(None)
        if not survey.project.on_feature_branch:
            hint = "Run this on the branch that was cut."
            raise MooringsError("usage", f"{track.name} is the default branch, so it has no base.", hint)
        base = source_name or next((base.name for base in survey.bases(track)), None)
        if base is None:
            raise MooringsError(
                "no_base", f"git does not say what {track.name} was cut from.", "Name it with --source."
            )
        if survey.ledger.named(base) is None and not survey.project.tip(base):
            raise no_branch(base)
        if base == track.name:
            raise MooringsError("usage", f"{base} cannot inherit from itself.", "Name another --source.")
        if self.clash:
            self._clear(track)
            track = survey.fresh(track)
        elif track.manifest.get("inherits") and track.base == base:
            return survey.scope(track)
        return self._record(track, base=base, inherits=True, provenance=_provenance(track, "inherit", base))

    def _target(self, name: str | None) -> Track:
        project = self.survey.project
        name = project.branch if name is None else name
        if name is None:
            raise MooringsError("no_branch", "No branch is checked out here.", "Name one, or check one out.")
        if name.startswith("-") or project.git("check-ref-format", f"refs/heads/{name}") is None:
            raise MooringsError("bad_branch", f"{name!r} cannot name a branch.", "Use a name that git takes.")
        return self.survey.track(name)

    def _clear(self, track: Track) -> None:
        scope = self.survey.scope(track)
        is_used = folders.is_used(self.tx, scope)
        if is_used and self.clash is None:
            raise MooringsError(
                "branch_in_use",
                f"{track.name} has memory, which this would remove.",
                "Pass --backup to archive it first, or --force to drop it (`moorings undo` brings it back).",
            )
        if is_used and self.clash == "backup":
            self.backup = folders.archive(self.tx, self.survey, track, f"Set aside by {self.tx.action}.")
        else:
            folders.remove(self.tx, scope)

    def _record(self, track: Track, **facts: Any) -> Scope:
        scope = self.survey.scope(track)
        self.tx.put_file(scope.path(MANIFEST), manifest_text({**manifest_of(track), **facts}))
        return scope


def _provenance(earlier: Track, operation: str, source: str) -> list[Any]:
    return [*earlier.manifest.get("provenance", ()), {"op": operation, "from": source, "at": timestamp()}]
