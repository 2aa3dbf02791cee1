"""Telling a branch's own commits from those it only caught up with, and describing what they change."""

from __future__ import annotations

from ..store.files import digest
from . import history, reflog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..project.checkout import Project
    from .follow import Follower
    from .history import Commit
    from .tracks import Change, Track

MOST_COMMITS = 500
MOST_FILES = 100
MOST_SUBJECTS = 20


class Unmerged:
    """The commits of some tips that the default branch lacks."""

    def __init__(self, project: Project, tips: Iterable[str]) -> None:
        default = history.heads_of(project, project.default_branch)
        self.commits = {commit.id: commit for commit in history.commits(project, tips, default, files=False)}

    def behind(self, tips: Iterable[str | None]) -> set[str]:
        """The tips and their ancestors."""
        found, waiting = set(), list(tips)
        while waiting:
            if (commit := self.commits.get(waiting.pop() or "")) and commit.id not in found:
                found.add(commit.id)
                waiting += commit.parents
        return found

    def line(self, tip: str, others: set[str]) -> tuple[list[Commit], str | None]:
        """The commits down to the default branch or `others`, and the newest one they took from there."""
        own: list[Commit] = []
        forks: list[str] = []
        while (commit := self.commits.get(tip)) and tip not in others and commit.parents:
            own.append(commit)
            tip, *merged = commit.parents
            forks += [parent for parent in merged if parent in others or parent not in self.commits]
        return own, [*forks, tip][0] if 0 < len(own) <= MOST_COMMITS else None


def update_work(follower: Follower, further: dict[str, list[str]]) -> None:
    """Set `tip` and `changes` where a branch moved. `further` has, by folder, tips found for deleted ones."""
    project = follower.project
    made = {t.folder: reflog.last_work(follower.log(t.name)) for t in follower.moved}
    tips = {track.folder: _tips(project, track, made[track.folder]) for track in follower.moved} | further
    tracks = [follower.ledger.tracks[folder] for folder in tips if tips[folder]]
    tracks = [track for track in tracks if track.name != project.default_branch]
    bases = {track.folder: history.heads_of(project, track.base) for track in tracks}
    unmerged = Unmerged(project, [tip for t in tracks for tip in tips[t.folder] + bases[t.folder]])
    spans: list[tuple[Track, list[Commit], str]] = []
    earlier: dict[Track, tuple[str | None, list[Change]]] = {}
    for track in tracks:
        cut = unmerged.behind([track.start])
        inherited = cut | unmerged.behind(bases[track.folder])
        own = [tip for tip in tips[track.folder] if tip in unmerged.commits and tip not in inherited]
        if track.is_live:
            tip = _live_tip(follower, track, made[track.folder], own, unmerged)
            if tip is None or tip == track.tip:
                continue
            earlier[track] = (track.tip, track.changes)
            track.tip, track.changes, own = tip, [], [tip]
        else:
            own = _ends(track, own, unmerged)
        for tip in own:
            # Stacked work is squashed either by itself or together with what lies under it.
            lines = [unmerged.line(tip, others) for others in (cut if tip in inherited else inherited, set())]
            known = [(change["fork"], change["tip"]) for change in track.changes]
            forks = {fork: line for line, fork in lines if fork and (fork, tip) not in known}
            spans += [(track, line, fork) for fork, line in forks.items()]
    patches = history.patches(project, [(fork, line[0].id) for _, line, fork in spans])
    several = [commit.id for _, line, _ in spans if line[1:] for commit in line]
    for commit in history.commits(project, several, (), "--no-walk"):
        unmerged.commits[commit.id].files = commit.files
    for track, line, fork in spans:
        patch = patches[fork, line[0].id]
        if total := patch.digest:
            track.changes = [*track.changes, _change(line, fork, total, patch.files)]
    # A squashed branch that takes the default branch in has new commits, but no new work.
    for track, _, _ in spans:
        if not track.changes and track in earlier and earlier[track][1]:
            track.tip, track.changes = earlier[track]


def _tips(project: Project, track: Track, made: str | None) -> list[str]:
    tips = dict.fromkeys([*history.heads_of(project, track.name), *([made] if made else [])])
    return [] if set(tips) <= {track.start, track.tip} and made in (None, track.tip) else list(tips)


def _live_tip(
    follower: Follower, track: Track, made: str | None, own: list[str], unmerged: Unmerged
) -> str | None:
    """The local commit, or a remote's that is ahead of it; else the last one that was made on the branch."""
    local = follower.local[track.name]
    remote = [tip for tip in own if tip not in (local, made) and unmerged.commits[tip].time >= track.born]
    for tip in remote:
        if local in unmerged.behind([tip]) or (not made and local == track.start):
            return tip
    move = "".join([entry.message for entry in follower.log(track.name)[-1:]])
    is_others = move.startswith(("merge ", "reset: ", "rebase ")) and f"/{track.name}" not in move
    return local if local in own and (made or track.tip or not is_others) else made


def _ends(track: Track, own: list[str], unmerged: Unmerged) -> list[str]:
    """For a branch that is not here. A remote's tip counts if it carries the work on, or is all there is."""
    remote = [tip for tip in own if tip in track.seen.get("remote", ())]
    for tip in remote:
        is_first = not track.tip and track.could_have_made(unmerged.commits[tip].time)
        if tip != track.tip and (is_first or track.tip in unmerged.behind([tip])):
            track.tip, track.changes = tip, []
    orphans = [tip for tip in own if tip not in remote]
    track.tip = track.tip or next(iter(orphans), None)
    return list(dict.fromkeys([*orphans, *filter(None, [track.tip])]))


def _change(line: list[Commit], fork: str, total: int, files: list[str]) -> Change:
    plain = [commit for commit in line if len(commit.parents) == 1] or line
    touched = sorted({file for commit in plain for file in commit.files})
    return {
        "tip": line[0].id,
        "fork": fork,
        "time": min(plain[0].authored, plain[0].time),
        "digest": f"{total:016x}",
        "commits": len(plain),
        "files": files[:MOST_FILES],
        "touched": touched[:MOST_FILES],
        "subjects": [subject_mark(commit.subject) for commit in plain[:MOST_SUBJECTS]],
    }


def subject_mark(line: str) -> str:
    """The same for a commit's subject and for the line of a squash commit that quotes it."""
    text = line.strip().removeprefix("* ")
    return digest(text.rpartition(" (#")[0] if text.endswith(")") and " (#" in text else text, 4)
