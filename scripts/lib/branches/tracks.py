"""What is known about each branch that has memory: its manifest, and what this machine has seen since.

The manifest is synced and changes only with a write. What reads notice is kept under `.state/branches/`.
"""

from __future__ import annotations

import json

from ..project.identity import birth_of
from ..store import layout
from ..store.files import digest, read_exact, write_atomically
from ..store.state import load_state, state_path
from .lineage import state_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory

    # tip, fork, time, digest, commits and files; on this machine also touched and subjects
    Change = dict[str, Any]

VERSION = 1
MOST_SHARED = 8
KEPT = ("born", "start", "base", "tip", "changes", "landings", "formerly", "shared", "sightings")


class Track:
    """One branch from its creation on, whatever it is called. A later one of the same name is another.

    `start` is where it was cut. `tip` is its last commit of its own, if it has one, and `changes` describe
    that work so that it is known again after a squash. `landings` maps each commit that brought the work into
    another branch to the tip it stands for and that branch's name. `seen` is this clone's last sighting.
    `shared` has what the manifest has held, so that two machines never take turns at rewriting it.
    """

    def __init__(self, folder: str, manifest: dict[str, Any], kept: dict[str, Any], clone: str) -> None:
        self.folder = folder
        self.manifest = manifest
        if kept.get("manifest_born") != manifest.get("born"):
            kept = {}
        self.born: int = kept.get("born") or manifest.get("born", 0)
        self.start: str | None = kept.get("start") or manifest.get("start")
        self.base: str | None = manifest.get("base") or kept.get("base")
        self.tip: str | None = kept.get("tip")
        self.changes: list[Change] = kept.get("changes", [])
        self.landings: dict[str, list[str]] = kept.get("landings", {})
        self.formerly: list[str] = list(
            dict.fromkeys(manifest.get("formerly", []) + kept.get("formerly", []))
        )
        self.sightings: dict[str, dict[str, Any]] = kept.get("sightings", {})
        self.seen = self.sightings.setdefault(clone, {})
        self.shared: list[str] = kept.get("shared", [])
        changes, tip = manifest.get("changes", []), manifest.get("tip")
        if tip and tip not in self.shared:
            self.shared = [*self.shared[-MOST_SHARED:], tip]
            if not self.tip or _newest(changes) > _newest(self.changes) > 0:
                self.tip, self.changes = tip, changes
        if landed := manifest.get("landed"):
            self.add_landing(landed["commit"], landed["tip"], landed["into"])
            self.shared += [] if f"landed {landed['tip']}" in self.shared else [f"landed {landed['tip']}"]

    @property
    def name(self) -> str:
        recorded = str(self.manifest.get("name") or layout.branch_name(self.folder))
        return str(self.seen["name"]) if self.is_live or recorded in self.seen.get("was", ()) else recorded

    @property
    def is_live(self) -> bool:
        return bool(self.seen.get("state") == "live")

    @property
    def is_retired(self) -> bool:
        """Its name has passed to a later branch."""
        return not self.is_live and bool(self.seen.get("state") == "retired" or self.manifest.get("retired"))

    @property
    def is_unsettled(self) -> bool:
        """It was renamed, lost its name or landed, and its manifest does not say so yet."""
        manifest = self.manifest
        return (
            manifest.get("name") in set(self.seen.get("was", ())) - {self.name}
            or (self.is_retired and not manifest.get("retired"))
            or self.new_landing is not None
        )

    @property
    def new_landing(self) -> dict[str, str] | None:
        """The latest landing, unless the manifest has had it."""
        if not self.landings:
            return None
        commit, (tip, into) = list(self.landings.items())[-1]
        is_shared = "landed" in self.manifest and f"landed {tip}" in self.shared
        return None if is_shared else {"into": into, "commit": commit, "tip": tip}

    def could_have_made(self, time: int) -> bool:
        """A commit from before the branch was made or after it was deleted is another's of the same name."""
        return self.born <= time <= (self.seen.get("lost") or time)

    def add_landing(self, commit: str, tip: str, into: str) -> None:
        self.landings.setdefault(commit, [tip, into])


class Ledger:
    """The tracks of one project, by folder."""

    def __init__(self, memory: Memory, manifests: dict[str, dict[str, Any]]) -> None:
        self.home, self.project = memory.home, memory.require_project()
        self._clone = digest(birth_of(self.project))
        state = load_state(self.home, state_name(self.project))
        kept = state.get("tracks", {}) if state.get("version") == VERSION else {}
        self.tracks = {
            folder: Track(folder, manifest, kept.get(folder, {}), self._clone)
            for folder, manifest in manifests.items()
        }

    def blank(self, folder: str, name: str) -> Track:
        """A track for a branch that has no memory yet. It is kept only if it is put in `tracks`."""
        return Track(folder, {"name": name}, {}, self._clone)

    def named(self, name: str) -> Track | None:
        """The track that goes by this name now."""
        claiming = [track for track in self.tracks.values() if track.name == name and not track.is_retired]
        return max(claiming, key=lambda track: (track.is_live, track.born), default=None)

    def free_folder(self, name: str) -> str:
        """The branch's key, numbered if a renamed or an earlier branch keeps its memory there."""
        folder = key = layout.branch_key(name)
        number = 1
        while folder in self.tracks:
            number += 1
            folder = f"{key}~{number}"
        return folder

    def save(self) -> None:
        tracks = {
            folder: {
                "manifest_born": track.manifest.get("born"),
                **{key: getattr(track, key) for key in KEPT},
            }
            for folder, track in self.tracks.items()
        }
        text = json.dumps({"version": VERSION, "tracks": tracks})
        path = state_path(self.home, state_name(self.project))
        try:
            if text != read_exact(path):
                write_atomically(path, text)
        except OSError:
            return  # a read-only store: the next process works it out again


def sound_manifest(folder: str) -> dict[str, Any]:
    """The keys of a manifest that have their proper form: it may have been edited, or merged badly."""
    return {key: value for key, value in layout.read_manifest(folder).items() if _fits(key, value)}


def _fits(key: str, value: Any) -> bool:
    if key in ("start", "tip", "commit", "fork", "digest"):
        return isinstance(value, str) and len(value) >= 16 and not value.strip("0123456789abcdef")
    if key in ("born", "time", "commits"):
        return isinstance(value, int)
    if key in ("formerly", "later", "files"):
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if key == "landed":
        return _has(value, ("into", "commit", "tip"))
    if key == "changes":
        needed = ("tip", "fork", "time", "digest", "commits", "files")
        return isinstance(value, list) and all(_has(change, needed) for change in value)
    if key == "provenance":
        return isinstance(value, list) and all(_has(step, ("op", "from", "at")) for step in value)
    return key in ("retired", "inherits") or (
        key in ("name", "base", "into", "op", "from", "at") and isinstance(value, str)
    )


def _has(value: Any, keys: tuple[str, ...]) -> bool:
    return isinstance(value, dict) and set(value) == set(keys) and all(_fits(k, value[k]) for k in keys)


def _newest(changes: list[Change]) -> int:
    return max([int(change["time"]) for change in changes], default=0)
