"""Keeping each track with its branch: through a rename, and never onto a later branch of the same name."""

from __future__ import annotations

import time
from functools import cached_property

from ..project.checkout import HEADS, REMOTES
from ..store.files import digest, read_exact
from . import history, reflog
from .lineage import written_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.checkout import Project
    from .reflog import Entry
    from .tracks import Ledger, Track

MOST_COMPANY = 20


class Follower:
    """After `follow`, `moved` has the live tracks whose branch changed, and `vanished` those that lost it.

    `pushed` have no branch here, but one on a remote that has moved.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.project = ledger.project
        self.local = {n.removeprefix(HEADS): at for n, at in self.project.refs.items() if n.startswith(HEADS)}
        self.moved: list[Track] = []
        self.vanished: list[Track] = []
        self.pushed: list[Track] = []
        self._logs: dict[str, list[Entry]] = {}

    def log(self, branch: str) -> list[Entry]:
        if branch not in self._logs:
            self._logs[branch] = reflog.branch_log(self.project, branch) if branch in self.local else []
        return self._logs[branch]

    @cached_property
    def head_logs(self) -> list[list[Entry]]:
        return reflog.head_logs(self.project)

    def follow(self) -> None:
        tracks = sorted(self.ledger.tracks.values(), key=lambda track: (not track.is_live, -track.born))
        taken: set[str] = set()
        astray = []
        for track in tracks:
            name = track.name
            if track.is_live and track.seen["mark"] == self._mark(name):
                taken.add(name)
            elif name not in taken and self._has_stayed(track):
                self.sight(track, name)
                taken.add(name)
            else:
                astray.append(track)
        for track in sorted(astray, key=lambda track: -track.seen.get("entries", 0) * track.is_live):
            if (found := self._whereabouts(track, taken)) is not None:
                self.sight(track, found)
                taken.add(found)
            else:
                self._lose(track)
        self.note_company()

    def note_company(self) -> None:
        """When a branch was last seen without a commit, and which others were waiting where it was."""
        standing: dict[str, set[str]] = {}
        for name, commit in self.local.items():
            standing.setdefault(commit, set()).add(name)
        refs = digest(ascii(self.local))
        for track in self.ledger.tracks.values():
            if track.is_live and not track.tip and track.seen.get("refs") != refs:
                company = sorted(standing[self.local[track.name]] - {track.name})
                track.seen.update(refs=refs, idle_at=time.time_ns(), company=company[:MOST_COMPANY])

    def sight(self, track: Track, name: str) -> None:
        """Tie a track to the branch of this name as it is now."""
        log, seen = self.log(name), track.seen
        born = reflog.creation(log)
        if name != (former := track.name):
            seen["was"] = [*seen.get("was", ()), former]
            track.formerly = list(dict.fromkeys([*track.formerly, former]))
        if not track.start:
            track.start = born.new if born else self.local[name]
            track.born = born.time if born else track.born
        track.base = track.base or self._base(name, born)
        seen.update(name=name, state="live", mark=self._mark(name), at=int(time.time()), ref=self.local[name])
        seen.update(birth=born and born.mark, last=log[-1].mark if log else None, entries=len(log))
        seen["written"] = written_at(f"{self.project.common_dir}/{HEADS}{name}")
        self.moved.append(track)

    def _lose(self, track: Track) -> None:
        name, state = track.name, track.seen.get("state")
        if state in (None, "live"):
            self.vanished.append(track)
            track.seen["lost"] = int(time.time()) if state else None
        if (remote := history.heads_of(self.project, name)) != track.seen.get("remote", []):
            track.seen["remote"] = remote
            self.pushed.append(track)
        absent = "gone" if state in ("live", "gone") or track.start else "awaited"
        track.seen.update(name=name, state="retired" if name in self.local or state == "retired" else absent)

    def _mark(self, branch: str) -> str:
        heads = history.heads_of(self.project, branch)
        return f"{self.local.get(branch)} {heads} {written_at(reflog.log_path(self.project, branch))}"

    def _has_stayed(self, track: Track) -> bool:
        """Also after it was missed: another process may have listed the refs before the branch was made."""
        was_seen = track.is_live or (track.seen.get("birth") and not track.is_retired)
        return bool(was_seen) and track.name in self.local and self._is_as_seen(track, track.name)

    def _whereabouts(self, track: Track, taken: set[str]) -> str | None:
        name = track.name
        is_here = name in self.local and name not in taken
        if track.is_live or not track.seen:
            for branch, when in self.renamed.get(name, ()):
                if branch not in taken and self._is_renamed(track, branch, when):
                    return branch
        return name if is_here and not track.is_retired and self._resumes(track, name) else None

    @cached_property
    def renamed(self) -> dict[str, list[tuple[str, int]]]:
        """For each name given up: the branch that had it, and when it was renamed."""
        found: dict[str, list[tuple[str, int]]] = {}
        for branch in self.local:
            for former, when in reflog.former_names(self.log(branch)):
                found.setdefault(former, []).append((branch, when))
        return found

    def _is_renamed(self, track: Track, branch: str, when: int) -> bool:
        if track.is_live:
            return self._is_as_seen(track, branch)
        born = reflog.creation(self.log(branch))
        return when >= track.born and (born is None or born.time <= track.born)

    def _is_as_seen(self, track: Track, branch: str) -> bool:
        """Whether this is the very branch of the last sighting, under that name or another."""
        log, seen = self.log(branch), track.seen
        born = reflog.creation(log)
        is_continued = seen["last"] in [entry.mark for entry in log[seen["entries"] - 1 : seen["entries"]]]
        if is_continued:
            unseen = log[seen["entries"] :]
        else:  # entries have expired, or it is another branch's log
            unseen = [entry for entry in log if entry.time > int((seen["last"] or "0").split()[0])]
        renames = reflog.former_names(unseen)
        if track.name != (renames[0][0] if renames else branch):
            return False
        if born is None or born.mark != seen["birth"]:
            return born is None
        if int(seen["last"].split()[0]) - born.time > 1:
            return True
        # A script can delete a branch and make it again within the second, which leaves the same first entry.
        written = written_at(f"{self.project.common_dir}/{HEADS}{branch}")
        return is_continued and (len(log) != seen["entries"] or written in (0, seen["written"]))

    def _resumes(self, track: Track, name: str) -> bool:
        """Whether a branch that this clone has not followed so far carries the track's work on."""
        born = reflog.creation(self.log(name))
        if born is None or not track.start or name == self.project.default_branch:
            return True
        if _branch_in(self.project, born.source or "") == name:  # checked out from a remote
            return not track.landings or born.new in [track.tip, *[tip for tip, _ in track.landings.values()]]
        if born.new == track.tip:
            default = history.heads_of(self.project, self.project.default_branch)
            return not history.contained(self.project, [born.new], default)
        if track.seen.get("birth"):
            return False
        return born.time <= track.born or not (track.landings or (track.tip and born.new != track.start))

    def _base(self, name: str, born: Entry | None) -> str | None:
        default = self.project.default_branch
        if name == default:
            return None
        if born is None:
            return default
        source = _branch_in(self.project, born.source or "")
        names = {name, *[former for former, _ in reflog.former_names(self.log(name))]}
        if source in ("HEAD", "@"):
            source = self._checked_out_at(born, names) or ""
        is_branch = history.heads_of(self.project, source) or source in self.renamed
        is_tracked = any(source in (track.name, *track.formerly) for track in self.ledger.tracks.values())
        return source if source not in names and (is_branch or is_tracked) else default

    def _checked_out_at(self, born: Entry, names: set[str]) -> str | None:
        """The branch that HEAD was on when another was cut from it."""
        for log in self.head_logs:
            for entry in log:
                switch = entry.names(reflog.SWITCHED)
                if switch and switch[1] in names and entry.mark == born.mark and entry.old == born.new:
                    return switch[0]
        # `git worktree add` logs no switch: it was one of the branches that stood at that commit.
        standing = []
        for branch in self.local.keys() - names:
            past = [entry for entry in self.log(branch) if entry.time <= born.time]
            earlier = [entry for entry in past if entry.time < born.time][-1:]
            if born.new in [entry.new for entry in earlier + [e for e in past if e.time == born.time]]:
                standing.append(branch)
        switches = [(e.time, switch[1]) for e in self.head_logs[0] if (switch := e.names(reflog.SWITCHED))]
        # The logs count in seconds; the files tell whether the latest switch came after the worktree.
        if written_at(f"{self.project.common_dir}/HEAD") > self._worktree_made(names) > 0:
            switches = switches[:-1]
        main_worktree = [branch for when, branch in switches if when <= born.time][-1:]
        makers = [b for b in standing if any(reflog.last_work([e]) == born.new for e in self.log(b))]
        likely = [*main_worktree, self.project.default_branch, *makers]
        return next((branch for branch in likely if branch in standing), None)

    def _worktree_made(self, names: set[str]) -> int:
        for folder in reflog.worktree_folders(self.project):
            if (read_exact(f"{folder}/HEAD") or "").strip().removeprefix(f"ref: {HEADS}") in names:
                return written_at(f"{folder}/commondir")
        return 0


def _branch_in(project: Project, source: str) -> str:
    """`x` for `refs/heads/x`, `origin/x` and the like."""
    name = source.removeprefix(HEADS).removeprefix(REMOTES).removeprefix("remotes/")
    remote, _, rest = name.partition("/")
    return rest if remote in project.remotes and HEADS + name not in project.refs else name
