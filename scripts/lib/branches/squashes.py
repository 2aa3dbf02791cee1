"""Recognising a branch's work in other commits: a squash, a rebase, or a merge that names it."""

from __future__ import annotations

import re

from ..project.checkout import HEADS
from . import history
from .history import MODULUS
from .vanished import is_own
from .work import subject_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.checkout import Project
    from .history import Commit, Patch
    from .tracks import Change, Track

MOST_CANDIDATES = 200
# Clocks of two machines differ, and work cannot land before it is written.
CLOCK_SLACK = 24 * 3600
# The subjects that git, GitHub, Bitbucket and Gitea give a merge commit; GitLab's is git's.
MERGE_SUBJECT = (
    r"Merge branch '(\S+)'|Merge remote-tracking branch '[^/ ]+/(\S+)'|Merged in (\S+) \(pull"
    r"|Merge pull request #\d+ from [^/ ]+/(\S+)|Merge pull request '.*' \(#\d+\) from (\S+) into"
)


def earliest(track: Track) -> int | None:
    """The time before which no commit can have landed the track; None if there is nothing to look for."""
    times = [int(change["time"]) for change in track.changes]
    if track.start and not track.is_live:
        times.append(track.born)
    return min(times) - CLOCK_SLACK if times else None


def find_landings(
    project: Project, tracks: list[Track], commits: list[Commit], runs: dict[str, list[int]]
) -> list[tuple[Track, str, str]]:
    """(track, the commit that landed it, the tip that landed) among `commits`, which come children first.

    `runs` carries each change's latest similar commits from one call to the next, for work that is picked
    over one commit at a time.
    """
    landings = _named_merges(project, tracks, commits)
    changes = [(track, change) for track in tracks for change in track.changes]
    older = _ancestry(commits, [change["fork"] for _, change in changes])
    by_file: dict[str, list[int]] = {}
    for position, commit in enumerate(commits):
        for file in commit.files if len(commit.parents) == 1 else ():
            by_file.setdefault(file, []).append(position)
    candidates = []
    for number, (_, change) in enumerate(changes):
        touched = {*change["files"], *change.get("touched", ())}
        positions = sorted({position for file in touched for position in by_file.get(file, ())}, reverse=True)
        related = [c for c in map(commits.__getitem__, positions) if not older.get(c.id, 0) >> number & 1]
        candidates.append([c for c in related if c.time >= change["time"] - CLOCK_SLACK][:MOST_CANDIDATES])
    spans = [(commit.parents[0], commit.id) for related in candidates for commit in related]
    patches = history.patches(project, spans)
    digests = {span[1]: patch.digest for span, patch in patches.items()}
    inexact = []
    for (track, change), related in zip(changes, candidates, strict=True):
        run = runs.setdefault(change["digest"], [])
        if found := _exact(change, related, digests, run):
            landings.append((track, found.id, track.tip or change["tip"]))
        elif related := [commit for commit in related if _may_hold(commit, change)]:
            inexact.append((track, change, related))
    present = history.existing(project, [change[end] for _, change, _ in inexact for end in ("fork", "tip")])
    own = history.patches(
        project, [(c["fork"], c["tip"]) for _, c, _ in inexact if {c["fork"], c["tip"]} <= present]
    )
    for track, change, related in inexact:
        for commit in related:
            if _holds(commit, patches[commit.parents[0], commit.id], change, own):
                landings.append((track, commit.id, track.tip or change["tip"]))
                break
    return landings


def _exact(change: Change, commits: list[Commit], digests: dict[str, int], run: list[int]) -> Commit | None:
    """The commit that completes the change, alone or with those just before it."""
    wanted = int(change["digest"], 16)
    for commit in commits:
        run[:] = [digests[commit.id], *run][: change["commits"]]
        total = 0
        for digest in run:
            total = (total + digest) % MODULUS
            if total == wanted:
                return commit
    return None


def _may_hold(commit: Commit, change: Change) -> bool:
    return commit.files.issuperset(change["files"]) or _names_tip(commit, change) or _quotes(commit, change)


def _holds(commit: Commit, patch: Patch, change: Change, own: dict[tuple[str, str], Patch]) -> bool:
    """For a squash that differs from the branch: it gained commits in review, or had conflicts."""
    if _names_tip(commit, change):
        return True
    work = own.get((change["fork"], change["tip"]))
    share = work.share_in(patch) if work else 0.0
    return share == 1 or (share >= 0.5 and _quotes(commit, change))


def _names_tip(commit: Commit, change: Change) -> bool:
    return f"\ncommit {change['tip']}\n" in commit.message


def _quotes(commit: Commit, change: Change) -> bool:
    """Whether the message lists the branch's commits, as a forge writes it for a squash."""
    lines = commit.message.split("\n")
    quoting = [line for line in lines[1:] if line.startswith("* ")] + (lines[:1] if " (#" in lines[0] else [])
    subjects = change.get("subjects")
    return bool(subjects and set(map(subject_mark, quoting)).issuperset(subjects))


def _named_merges(
    project: Project, tracks: list[Track], commits: list[Commit]
) -> list[tuple[Track, str, str]]:
    """For a branch that is not here, whose last commits may be known by nothing but its name."""
    landings = []
    for commit in reversed(commits):
        named = re.match(MERGE_SUBJECT, commit.subject) if len(commit.parents) == 2 else None
        if named is None or " of " in commit.subject[named.end() :][:4]:  # "of URL" is a pull into itself
            continue
        name, merged = named[named.lastindex or 0], commit.parents[1]
        for track in tracks:
            is_meant = name == track.name and track.start and track.born <= commit.time
            if is_meant and not track.is_live and _continues(project, track, merged):
                landings.append((track, merged, merged))
    return landings


def _continues(project: Project, track: Track, merged: str) -> bool:
    """Anyone may merge a branch of that name. It must grow from this one, or from its start in its time."""
    if track.is_retired or not is_own(project, track, merged):
        return False
    known = history.existing(project, filter(None, [track.tip]))
    if not known:
        is_anothers = any(name.startswith(HEADS) and at == merged for name, at in project.refs.items())
        made = history.commits(project, [merged], (), "--no-walk")
        if is_anothers or not any(track.could_have_made(commit.time) for commit in made):
            return False
    return bool(history.contained(project, known or {track.start or ""}, [merged]))


def _ancestry(commits: list[Commit], tops: list[str]) -> dict[str, int]:
    """For each commit, a bit for each of `tops` whose history has it."""
    bits: dict[str, int] = {}
    for number, top in enumerate(tops):
        bits[top] = bits.get(top, 0) | 1 << number
    for commit in commits:
        for parent in commit.parents if commit.id in bits else ():
            bits[parent] = bits.get(parent, 0) | bits[commit.id]
    return bits
