"""Finding the last commits of a branch that was deleted before Moorings saw them."""

from __future__ import annotations

import os

from ..store.files import TICK_NS, names_in
from . import history, reflog
from .lineage import written_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.checkout import Project
    from .follow import Follower
    from .history import Commit
    from .tracks import Track

MOST_LOOSE_OBJECTS = 20_000
MOST_MERGES = 5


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
    tracks = [t for t in follower.vanished + follower.moved if t.start and t.name != project.default_branch]
    for target in sorted(filter(None, {project.default_branch, *[track.base for track in tracks]})):
        merges = _merges_by_name(follower.log(target)) if tracks else {}
        for track in tracks:
            for entry in merges.get(track.name, ()) if track.name != target else ():
                if entry.time < track.born or entry.mark in track.seen.get("met", ()):
                    continue
                track.seen["met"] = [*track.seen.get("met", ()), entry.mark][-MOST_MERGES:]
                side = entry.new + ("^2" if ": Merge made" in entry.message else "")
                for merged in history.existing(project, [side]):
                    if is_own(project, track, merged) and _fits_log(follower, track, merged):
                        track.add_landing(merged, merged, target)


def _merges_by_name(log: list[reflog.Entry]) -> dict[str, list[reflog.Entry]]:
    merges: dict[str, list[reflog.Entry]] = {}
    for entry in log:
        command, _, outcome = entry.message.partition(": ")
        if command.startswith(("merge ", "pull ")) and outcome.startswith(("Fast-forward", "Merge made")):
            name = command.rpartition(" ")[2].removeprefix("origin/")
            merges[name] = [*merges.get(name, ()), entry][-MOST_MERGES:]
    return merges


def is_own(project: Project, track: Track, commit: str) -> bool:
    """Whether a commit merged under the branch's name is new since it was cut, and not its base's."""
    if commit == track.tip:
        return True
    is_idle = track.is_live and not track.tip and track.seen["entries"] and commit == track.seen["ref"]
    return not is_idle and not history.contained(project, [commit], [track.start or commit])


def _fits_log(follower: Follower, track: Track, commit: str) -> bool:
    """A live branch has its own commits in its log. For a lost one, no other bearer of its name may."""
    bearers = [] if track.is_live else [branch for branch, _ in follower.renamed.get(track.name, ())]
    logged = [entry.new for branch in (track.name, *bearers) for entry in follower.log(branch)[1:]]
    return (commit in logged) == track.is_live


def _since_last_seen(follower: Follower, track: Track) -> list[reflog.Entry]:
    """What the HEAD logs have on the branch after the last sighting, and before its name was used again."""
    since = int(track.seen["last"].split()[0]) if track.seen.get("last") else track.born
    last = track.seen.get("ref") or track.tip or track.start
    successor = reflog.creation(follower.log(track.name))
    entries = []
    for log in follower.head_logs:
        arrivals = [n for n, e in enumerate(log) if (e.names(reflog.SWITCHED) or ("", ""))[1] == track.name]
        if successor:
            began = [n for n in arrivals if log[n].mark == successor.mark][-1:]
            later = [n for n in arrivals if log[n].time > successor.time]
            log = log[: [*began, *later, len(log)][0]]
        entries += reflog.while_on([entry for entry in log if entry.time >= since], track.name, last)
    made = reflog.last_work(entries)
    return entries if made is None or _fits_log(follower, track, made) else []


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
        if not track.tip:
            since = track.seen.get("idle_at", 0) - TICK_NS
            firsts = [commit for commit in firsts if written_at(_object_path(project, commit.id)) >= since]
        # Commits on a shared starting point are this branch's only if nothing else can account for them.
        is_alone = idle.count(last) == 1 and follower.local.keys() >= set(track.seen.get("company", ()))
        if track.tip or (len(firsts) == 1 and is_alone):
            line = list(firsts)
            for commit in line:
                line += children.get(commit.id, [])
            tips[track.folder] += [commit.id for commit in line if commit.id not in children][:5]


def _object_path(project: Project, name: str) -> str:
    return f"{project.common_dir}/objects/{name[:2]}/{name[2:]}"


def _loose_objects(project: Project, since: int) -> list[str]:
    found: list[str] = []
    objects = f"{project.common_dir}/objects"
    for prefix in names_in(objects):
        if len(prefix) == 2 and os.stat(f"{objects}/{prefix}").st_mtime >= since - 2:
            names = [name for name in names_in(f"{objects}/{prefix}") if name.isalnum()]
            found += [prefix + name for name in names]
    return found[:MOST_LOOSE_OBJECTS]
