"""Which branches have landed in a history. Only the commits that came or went since last time are read."""

from __future__ import annotations

from . import history
from .squashes import earliest, find_landings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .tracks import Ledger, Track

    # For each folder, the commits that landed it there, each with the tip that it stands for.
    Merged = dict[str, dict[str, str]]


def merged_into(ledger: Ledger, branch: str | None, heads: list[str], ignored: set[str]) -> Merged:
    """The tracks that are in the history of `heads`. Landings in a named branch are recorded on them."""
    project = ledger.project
    tracks = [
        track
        for track in ledger.tracks.values()
        if (track.tip or track.landings or earliest(track))
        and not (track.is_live and track.name in (branch, project.default_branch))
    ]
    if not tracks or not heads:
        return {}
    # One trail follows the default branch, and one whatever each worktree has checked out.
    shared = f"merges:{project.key}:{project.common_dir}"
    key = shared if branch == project.default_branch else f"{shared}:{project.root}"
    blank: dict[str, Any] = {"heads": [], "inside": {}, "searched": {}, "runs": {}}
    trail = project.index.recall(key) or project.index.recall(shared) or blank
    before = repr(trail)
    found = _advance(ledger, tracks, heads, trail)
    if repr(trail) != before:
        project.index.keep(key, "", trail)
    for track, commit, tip in found:
        track.add_landing(commit, tip, branch or "")
    merged: Merged = {}
    for track in tracks:
        if landings := {commit: tip for commit, tip in _signs(track).items() if trail["inside"].get(commit)}:
            merged[track.folder] = landings
            if branch and track.tip in landings and track.folder not in ignored:
                track.add_landing(track.tip, track.tip, branch)
    _carry(ledger, tracks, merged, branch or "")
    return merged


def _signs(track: Track) -> dict[str, str]:
    """The commits whose presence shows that the track has landed, each with the tip that it stands for."""
    signs = {commit: tip for commit, (tip, _) in track.landings.items()}
    return {**signs, track.tip: track.tip} if track.tip else signs


def _advance(
    ledger: Ledger, tracks: list[Track], heads: list[str], trail: dict[str, Any]
) -> list[tuple[Track, str, str]]:
    """Bring `trail` from its old heads to `heads`, and return the landings that this newly shows."""
    project, old = ledger.project, trail["heads"]
    signs = {commit for track in tracks for commit in _signs(track)}
    inside: dict[str, bool] = {commit: value for commit, value in trail["inside"].items() if commit in signs}
    added = history.commits(project, heads, old) if old else []
    if len(added) >= history.MOST_COMMITS:
        old, added, inside = [], [], {}
    kept = {*heads, *[parent for commit in added for parent in commit.parents]}
    if dropped := set(old) - kept:
        is_known = history.existing(project, dropped) == dropped
        gone = history.commit_ids(project, dropped, heads) if is_known else set(inside)
        inside = {commit: value for commit, value in inside.items() if commit not in gone}
    inside.update({commit.id: True for commit in added if commit.id in signs})
    unknown = signs - inside.keys()
    inside.update(
        dict.fromkeys(unknown, False) | dict.fromkeys(history.contained(project, unknown, heads), True)
    )

    def is_open(track: Track) -> bool:
        landed = {tip for commit, tip in _signs(track).items() if inside[commit]}
        return earliest(track) is not None and not (track.tip in landed if track.tip else landed)

    marks = {t.folder: f"{t.is_live} {[c['digest'] for c in t.changes]}" for t in tracks if is_open(t)}
    open_tracks = [track for track in tracks if track.folder in marks]
    known = [t for t in open_tracks if old and trail["searched"].get(t.folder) == marks[t.folder]]
    runs = {c["digest"]: trail["runs"].get(c["digest"], []) for track in known for c in track.changes}
    found = find_landings(project, known, added, runs) if added else []
    found += _search(ledger, [track for track in open_tracks if track not in known], heads, runs)
    for track, commit, _ in found:
        inside[commit] = True
        marks.pop(track.folder, None)  # should the landing be lost with the state, it is searched for again
    trail.update(heads=heads, inside=inside, searched=marks, runs={k: run for k, run in runs.items() if run})
    return found


def _search(
    ledger: Ledger, tracks: list[Track], heads: list[str], runs: dict[str, list[int]]
) -> list[tuple[Track, str, str]]:
    since = min([time for track in tracks if (time := earliest(track)) is not None], default=None)
    if since is None:
        return []
    commits = history.commits(ledger.project, heads, (), f"--max-age={max(since, 0)}")
    return find_landings(ledger.project, tracks, commits, runs)


def _carry(ledger: Ledger, tracks: list[Track], merged: Merged, into: str) -> None:
    """A squashed branch brings along those that were merged into it, and those it was stacked on."""
    carriers = [track for track in tracks if track.folder in merged]
    for carrier in carriers:
        commit, tip = list(merged[carrier.folder].items())[-1]
        names = (carrier.name, *carrier.formerly)
        related = [
            track
            for track in tracks
            if track.folder not in merged
            and track.tip
            and track.seen.get("tried") != [tip, track.tip]
            and (
                track.base in names
                or carrier.base in (track.name, *track.formerly)
                or any(target in names for _, target in track.landings.values())
            )
        ]
        if commit == tip or not related:
            continue
        signs = history.contained(ledger.project, [sign for t in related for sign in _signs(t)], [tip])
        found = [(t, work) for t in related for sign, work in _signs(t).items() if sign in signs]
        found += [(track, work) for track, _, work in _search(ledger, related, [tip], {})]
        for track in related:
            track.seen["tried"] = [tip, track.tip]
        for track, work in found:
            track.add_landing(commit, work, into)
            if track.folder not in merged:
                merged[track.folder] = {commit: work}
                carriers.append(track)
