"""Finding the last commits of a branch that was deleted before Moorings saw them."""

from __future__ import annotations

import os

from ..store.files import names_in
from . import history, reflog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.checkout import Project
    from .follow import Follower
    from .history import Commit
    from .tracks import Track

MOST_LOOSE_OBJECTS = 20_000


def last_tips(follower: Follower) -> dict[str, list[str]]:
    """By folder, the commits where a branch that is not here may have ended."""
    tips = {t.folder: list(t.seen["remote"]) for t in follower.pushed if t.start and not t.is_retired}
    untraced = []
    for track in follower.vanished:
        if not track.start:
            continue
        entries = _since_last_seen(follower, track)
        if made := reflog.last_work(entries, track.tip):
            track.changes = track.changes if made == track.tip else []
            track.tip = made
        tips[track.folder] = [*tips.get(track.folder, ()), *filter(None, [track.tip])]
        if not entries and track.seen.get("ref"):
            untraced.append(track)
    if untraced:
        _add_orphans(follower, untraced, tips)
    return tips


def note_merges(follower: Follower) -> None:
    """`git merge NAME` leaves the name in the reflog, which is the only sign of a fast-forward."""
    project = follower.project
    tracks = [track for track in follower.vanished + follower.moved if track.start]
    by_name = {name: track for track in reversed(tracks) for name in (*track.formerly, track.name)}
    targets = {project.default_branch, *[track.base for track in tracks]}
    for target in sorted(filter(None, targets)):
        for entry in follower.log(target):
            command, _, outcome = entry.message.partition(": ")
            words = command.split(" ")
            name = words[-1].removeprefix("origin/")
            track = by_name.get(name) if words[0] in ("merge", "pull") and words[1:] else None
            if track is None or name in (target, project.default_branch) or entry.time < track.born:
                continue
            if outcome.startswith(("Fast-forward", "Merge made")) and entry.mark not in track.seen.get(
                "met", ()
            ):
                track.seen["met"] = [*track.seen.get("met", ())[-20:], entry.mark]
                side = entry.new + ("" if outcome.startswith("Fast") else "^2")
                for merged in history.existing(project, [side]):
                    if is_own(project, track, merged) and not _is_of_successor(follower, track, merged):
                        track.add_landing(merged, merged, target)


def is_own(project: Project, track: Track, commit: str) -> bool:
    """Whether a commit merged under the branch's name is new since it was cut, and not its base's."""
    if commit == track.tip:
        return True
    is_idle = track.is_live and not track.tip and track.seen["entries"] and commit == track.seen["ref"]
    return not is_idle and not history.contained(project, [commit], [track.start or commit])


def _is_of_successor(follower: Follower, track: Track, commit: str) -> bool:
    return track.is_retired and commit in [entry.new for entry in follower.log(track.name)[1:]]


def _since_last_seen(follower: Follower, track: Track) -> list[reflog.Entry]:
    """What the HEAD logs have on the branch after the last sighting, and before its name was used again."""
    since = int(track.seen["last"].split()[0]) if track.seen.get("last") else track.born
    successor = reflog.creation(follower.log(track.name))
    entries = []
    for log in follower.head_logs:
        switches = [(n, e) for n, e in enumerate(log) if (e.names(reflog.SWITCHED) or "  ")[1] == track.name]
        ends = [n for n, entry in switches if successor and entry.time >= successor.time]
        if successor and ends:
            began = [n for n, entry in switches if entry.mark == successor.mark]
            log = log[: (began or ends)[-1 if began else 0]]
        starts = [
            n for n, entry in enumerate(log) if entry.mark == track.seen.get("birth") and n in dict(switches)
        ]
        found = reflog.while_on(log[starts[-1] if starts else 0 :], track.name)
        entries += [entry for entry in found if entry.time >= since]
    return sorted(entries, key=lambda entry: entry.time)


def _add_orphans(follower: Follower, tracks: list[Track], tips: dict[str, list[str]]) -> None:
    """A removed worktree takes its reflog along, but its commits stay in the repository for some weeks."""
    project = follower.project
    claimed = [track.tip for track in follower.ledger.tracks.values() if track.tip]
    loose = history.existing(project, _loose_objects(project, min([track.seen["at"] for track in tracks])))
    orphans = history.commits(project, loose, claimed, "--not", "--all", "--reflog")
    children: dict[str, list[Commit]] = {}
    for commit in orphans:
        children.setdefault(commit.parents[0] if commit.parents else "", []).append(commit)
    idle = [track.seen["ref"] for track in follower.vanished if track.seen.get("ref") and not track.tip]
    for track in tracks:
        last = track.tip or track.seen["ref"]
        firsts = children.get(last, [])
        # Commits on a shared starting point are this branch's only if nothing else can account for them.
        if track.tip or (len(firsts) == 1 and idle.count(last) == 1 and track.seen.get("alone")):
            line = list(firsts)
            for commit in line:
                line += children.get(commit.id, [])
            tips[track.folder] += [commit.id for commit in line if commit.id not in children][:5]


def _loose_objects(project: Project, since: int) -> list[str]:
    found: list[str] = []
    objects = f"{project.common_dir}/objects"
    for prefix in names_in(objects):
        if len(prefix) == 2 and os.stat(f"{objects}/{prefix}").st_mtime >= since - 2:
            names = [name for name in names_in(f"{objects}/{prefix}") if name.isalnum()]
            found += [prefix + name for name in names]
    return found[:MOST_LOOSE_OBJECTS]
