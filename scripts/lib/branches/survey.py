"""One look at all the branches of a project that have memory. `lineage` keeps the outcome for reads."""

from __future__ import annotations

import os
from functools import cached_property

from ..store.layout import Scope
from . import history, reflog
from .follow import Follower
from .history import Unanswered
from .lineage import branch_folders, branches_key
from .merges import merged_into
from .tracks import Ledger, sound_manifest
from .vanished import last_tips, note_merges
from .work import update_work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from .merges import Merged
    from .tracks import Track


class Survey:
    """`is_complete` is False when git could not answer; what was recorded before then stands.

    `save` keeps what was seen.
    """

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.project = memory.require_project()
        self.is_complete = bool(self.project.refs)
        self.ledger = self._load()
        self.follower = Follower(self.ledger)
        if self.is_complete:
            try:
                self.follower.follow()
                update_work(self.follower, last_tips(self.follower))
                note_merges(self.follower)
            except Unanswered:
                self.is_complete, self.ledger = False, self._load()
                self.follower = Follower(self.ledger)

    def _load(self) -> Ledger:
        parent = os.path.join(self.memory.home, branches_key(self.project))
        folders, stamp = branch_folders(parent)

        def read() -> dict[str, dict[str, Any]]:
            paths = {folder: f"{parent}/{folder}" for folder in folders}
            real = {folder: path for folder, path in paths.items() if os.path.isdir(path)}
            return {folder: sound_manifest(path) for folder, path in real.items() if not os.path.islink(path)}

        return Ledger(self.memory, self.memory.index.memo(f"manifests:{parent}", stamp, read))

    def save(self) -> None:
        if self.is_complete and self.ledger.tracks:
            self.ledger.save()

    def scope(self, track: Track) -> Scope:
        return Scope(self.memory.home, f"{branches_key(self.project)}/{track.folder}", f"branch:{track.name}")

    def track(self, name: str) -> Track:
        """The track of the branch that has this name now; a blank one if it has no memory."""
        return self.ledger.named(name) or self.begin(self.ledger.free_folder(name), name)

    def begin(self, folder: str, name: str) -> Track:
        track = self.ledger.blank(folder, name)
        if name in self.follower.local:
            self.follower.sight(track, name)
        elif name == self.project.branch != self.project.default_branch:
            track.base = self.project.default_branch
        return track

    def fresh(self, track: Track) -> Track:
        """The same branch and folder, with only what git says of it now."""
        self.enrol(renewed := self.begin(track.folder, track.name))
        return renewed

    def enrol(self, track: Track) -> None:
        """Follow a branch from now on: it is getting its first memory."""
        self.ledger.tracks[track.folder] = track
        if self.is_complete and track.is_live:
            self.follower.moved, self.follower.vanished = [track], []
            self.follower.note_company()
            try:
                update_work(self.follower, {})
            except Unanswered:
                track.seen["mark"] = ""

    def bases(self, track: Track) -> list[Track]:
        """The branch that a track was cut from, the one that was cut from, and so on."""
        chain = [track]
        while chain[-1].base and chain[-1].name != self.project.default_branch:
            base = self._base_of(chain[-1], chain[-1].base)
            if base.folder in [link.folder for link in chain]:
                break
            chain.append(base)
        return chain[1:]

    def _base_of(self, child: Track, name: str) -> Track:
        """Names are reused, so it is the branch that had the name when the child was cut."""
        earlier = [
            track
            for track in self.ledger.tracks.values()
            if name in track.formerly or (track.name == name and track.is_retired)
            if track is not child and track.born <= child.born
        ]
        log = self.follower.log(name)
        born = reflog.creation(log)
        if child.manifest.get("inherits") and self.ledger.named(name):
            return self.track(name)
        is_later = born is not None and (born.time > child.born or child.start not in [e.new for e in log])
        if earlier and (is_later or not log):
            return max(earlier, key=lambda track: track.born)
        if born and born.time > child.born and not self._came_from_remote(name, born):
            return self.track(self.project.default_branch or name)
        return self.track(name)

    def _came_from_remote(self, name: str, born: reflog.Entry) -> bool:
        known = self.ledger.named(name)
        return (born.source or "").endswith(f"/{name}") or bool(known and known.born < born.time)

    def merged(self, branch: str | None, heads: list[str], ignored: set[str] | None = None) -> Merged:
        if not self.is_complete:
            return self._recorded(branch)
        try:
            return merged_into(self.ledger, branch, heads, ignored or set())
        except Unanswered:
            self.is_complete = False
            return self._recorded(branch)

    def _recorded(self, branch: str | None) -> Merged:
        found = {
            folder: {commit: tip for commit, (tip, into) in track.landings.items() if into == branch}
            for folder, track in self.ledger.tracks.items()
        }
        return {folder: landings for folder, landings in found.items() if landings}

    @cached_property
    def in_default(self) -> Merged:
        default = self.project.default_branch
        merged = self.merged(default, history.heads_of(self.project, default))
        # A shallow clone lacks the commits that would show it, so there the manifest is believed.
        is_shallow = os.path.exists(f"{self.project.common_dir}/shallow")
        return {**self._recorded(default), **merged} if is_shallow else merged

    @cached_property
    def landed(self) -> list[str]:
        """The folders of the branches that have nothing left which the default branch lacks."""
        tracks = self.ledger.tracks
        return [f for f, found in self.in_default.items() if _is_whole(tracks[f], found)]

    def lineage(self) -> dict[str, Any]:
        """What `lineage.Lineage` is made from, for the branch checked out."""
        project, tracks = self.project, self.ledger.tracks
        own = self.track(project.branch) if project.branch else None
        bases = self.bases(own) if own else []
        merged = self.in_default
        returned: list[str] = []
        if own is None or own.name != project.default_branch:
            heads = history.heads_of(project, project.branch) if own else list(filter(None, [project.head]))
            inherited = {base.folder for base in bases}
            here = self.merged(project.branch, heads, inherited)
            merged = {folder: here[folder] for folder in here if folder not in inherited or folder in merged}
            names = (own.name, *own.formerly) if own else ()
            returned = [f for f in merged if tracks[f].base in names and _is_whole(tracks[f], merged[f])]
        inherits = self.memory.config["inherit_branch_notes"] or (own and own.manifest.get("inherits"))
        lending = {base.folder: base for base in bases if inherits}
        withheld = [i for f in merged if f not in lending for i in _unlanded_notes(tracks[f], merged[f])]
        lending |= {folder: tracks[folder] for folder in merged}
        return {
            "own": own and own.folder,
            "base": bases[0].name if bases else None,
            "borrowed": [folder for folder in lending if folder in tracks and tracks[folder] is not own],
            "names": {folder: track.name for folder, track in tracks.items()},
            "withheld": withheld,
            "landed": self.landed,
            "returned": [folder for folder in returned if folder not in self.landed],
            "recorded": own and _is_recorded(own, own.name == project.default_branch),
            "unsettled": any(track.is_unsettled for track in tracks.values()),
        }


def _is_recorded(track: Track, is_default: bool) -> bool:
    manifest = track.manifest
    is_current = is_default or (
        "start" in manifest and manifest.get("tip") == track.tip and not track.landings
    )
    return is_current and manifest.get("name") == track.name


def _is_whole(track: Track, landings: dict[str, str]) -> bool:
    return track.tip is None or track.tip in landings.values()


def _unlanded_notes(track: Track, landings: dict[str, str]) -> list[str]:
    """A branch that goes on after its merge keeps its later notes until its later commits land too."""
    first = track.manifest.get("landed", {}).get("tip")
    order = [tip for tip, _ in track.landings.values()]
    since = order[order.index(first) + 1 :] if first in order else []
    has_landed = {track.tip, *since} - ({first} if first != track.tip else set())
    return [] if has_landed & set(landings.values()) else list(track.manifest.get("later", ()))
