"""Finishing a branch: a plan that promotes its lasting notes to the repo scope, then archives the rest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..branches import folders
from ..branches.landed import Branch, awaiting_graduation, describe, find_track, survey_of
from ..drift.freshness import assess
from ..errors import MooringsError
from ..index.query import OLDEST, Filter
from ..index.rows import gist
from ..search.duplicates import similar
from ..store.fields import SNAPSHOT_TYPES
from ..store.files import digest
from ..text.titles import one_line
from ..text.tokens import clip
from .plans import Plan, Proposal, operation, plan, proposal, reference

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record
    from .run import Run

MOST_BRANCHES = 10
SNAPSHOT_TOKENS = 120


def propose(memory: Memory, name: str | None = None, summary: str | None = None) -> Plan:
    """For the branch named; else the feature branch checked out; else those that are merged."""
    survey = survey_of(memory)
    waiting: list[Branch] = []
    if name or survey.project.on_feature_branch:
        chosen = [describe(survey, find_track(survey, name))]
    else:
        waiting = awaiting_graduation(memory)
        chosen = [describe(survey, find_track(survey, each.reference)) for each in waiting[:MOST_BRANCHES]]
    if any(branch.status == "default" for branch in chosen):
        raise MooringsError("default_branch", "The default branch never finishes.", "Name another branch.")
    if summary and chosen[1:]:
        names = ", ".join(branch.reference for branch in chosen)
        raise MooringsError("usage", "A summary describes one branch.", f"Name one of {names}.")
    promoted: dict[str, Record] = {}
    proposals = [item for branch in chosen for item in _proposals(memory, branch, summary, promoted)]
    branches = [{"name": branch.name, "status": branch.status} for branch in chosen]
    return plan(memory, "graduate", proposals, branches=branches, omitted=len(waiting[MOST_BRANCHES:]))


def finish(run: Run, step: dict[str, Any]) -> None:
    """The plan operation `archive_branch`."""
    survey = survey_of(run.memory)
    track = find_track(survey, step["branch"])
    if _state(_live(run.memory, survey.scope(track))) != step["hash"]:
        raise MooringsError(
            "conflict",
            f"The memory of {track.name} changed after the plan was made.",
            "Nothing was applied. Run `moorings graduate` again.",
        )
    folders.archive(run.tx, survey, track, step.get("summary") or "Graduated.")


def _live(memory: Memory, scope: Scope) -> list[Record]:
    """Not its traces: hooks add those while a plan is being read."""
    chosen = Filter(collections=["notes", "inbox", "insights"], scopes=[scope], everything=True)
    return [record for record in memory.select(chosen, order=OLDEST) if not record.put_away]


def _state(records: list[Record]) -> str:
    return digest(" ".join(sorted(record.hash for record in records)))


def _proposals(
    memory: Memory, branch: Branch, summary: str | None, promoted: dict[str, Record]
) -> list[Proposal]:
    records = _live(memory, branch.scope)
    assess(memory, records)
    snapshots = [r for r in records if r.collection == "notes" and r.type in SNAPSHOT_TYPES]
    home = _home(memory, branch)
    is_elsewhere = branch.status == "merged" and home is None
    proposals = []
    for record in records:
        if record.collection != "notes":
            steps = [operation("move", record, scope=home or "repo")]
            reason = "It is still open, and would be archived with the branch."
            proposals.append(
                proposal(
                    "carry", f"Keep: {record.title}", reason, steps, records=[record], pending=is_elsewhere
                )
            )
        elif record not in snapshots:
            proposals += _promotion(memory, branch, record, promoted)
    step = {
        "branch": branch.reference,
        "hash": _state(records),
        "summary": summary or _summary(branch, snapshots),
    }
    reason = "Whatever is not promoted goes with it, and stays reachable with --all."
    if branch.status != "merged":
        reason = f"It is not merged. {reason}"
    elif is_elsewhere:
        reason = f"{branch.into} would lose sight of the notes that are not promoted. {reason}"
    if traces := memory.count(Filter(collections=["traces"], scopes=[branch.scope])):
        reason += f" Traces not yet distilled: {traces}."
    archiving = proposal(
        "finish",
        f"Archive the branch {branch.reference}",
        reason,
        [{"op": "archive_branch", **step}],
        priority="low",
        records=snapshots,
        pending=is_elsewhere,
    )
    return [*proposals, archiving]


def _home(memory: Memory, branch: Branch) -> str | None:
    """The scope that shows a merged branch's notes where its code is, and nowhere else."""
    if branch.scope in memory.lineage.returned:
        return "branch"
    return "repo" if branch.into and branch.into == memory.require_project().default_branch else None


def _promotion(memory: Memory, branch: Branch, note: Record, promoted: dict[str, Record]) -> list[Proposal]:
    """A merged branch's notes are in use already, so they stay in use; of an unmerged one, those marked."""
    twins = Filter(collections=["notes"], sql="r.gist = ?", parameters=[gist(note.body)])
    same = [r for r in memory.select(twins) if r.scope.kind != "branch"] + [promoted.get(gist(note.body))]
    if twin := next((r for r in same if r and r.title == note.title and _targets(note) <= _targets(r)), None):
        steps = [operation("archive", note, reason=f"the same as {twin.id}")]
        if note.meta.get("supersedes"):  # what it replaced must stay replaced
            steps = [operation("merge", twin, sources=[note], body=twin.body)]
        reason = f"The {twin.scope.name} scope has the same text."
        return [proposal("duplicate", f"Known already: {note.title}", reason, steps, records=[note, twin])]
    matches = [match for match in similar(memory, note) if match.record.scope.kind != "branch"]
    assess(memory, [match.record for match in matches])
    marked = note.meta.get("promote")
    home = _home(memory, branch)
    scope = home if home and not marked else "repo"
    is_wanted = (home is not None and not note.superseded) if marked is None else marked
    repeated = [m.record for m in matches if m.holds and m.recommendation == "edit"]
    if repeated and not note.meta.get("supersedes"):
        is_wanted, reason = False, f"It seems to repeat {repeated[0].id}. Accept to keep both."
    elif is_wanted:
        reason = (
            "It is marked as a general lesson." if marked else f"It describes work merged into {branch.into}."
        )
        promoted[gist(note.body)] = note
    elif branch.into and home is None:
        reason = f"Its work is only in {branch.into} so far. Accept to show it on every branch."
    else:
        reason = "It may concern only this branch. Accept to keep it in use."
    step = {**operation("edit", note, scope=scope), "promote": None} if "promote" in note.meta else None
    evidence = [{"id": m.record.id, "score": m.score, "recommendation": m.recommendation} for m in matches]
    promotion = proposal(
        "promote",
        f"Promote: {note.title}",
        reason,
        [step or operation("move", note, scope=scope)],
        priority="high" if marked else "medium",
        records=[note, *[match.record for match in matches[:2]]],
        pending=not is_wanted,
        evidence={"similar": evidence} if evidence else None,
    )
    revised = [m.record for m in matches if m.recommendation == "supersede" and is_wanted][:1]
    return [promotion, *[_revision(old, note) for old in revised]]


def _revision(old: Record, note: Record) -> Proposal:
    steps = [operation("supersede", old, by=reference(note))]
    reason = f"{note.id} seems to revise it."
    return proposal("revised", f"Replace: {old.title}", reason, steps, records=[old, note], pending=True)


def _targets(note: Record) -> set[str]:
    return {anchor["target"] for anchor in note.anchors}


def _summary(branch: Branch, snapshots: list[Record]) -> str:
    outcome = f"Merged into {branch.into}." if branch.into else "Not merged."
    ordered = sorted(snapshots, key=lambda record: SNAPSHOT_TYPES.index(record.type))
    state = [f"{r.type.capitalize()}: {clip(one_line(r.body), SNAPSHOT_TOKENS)}" for r in ordered]
    return "\n\n".join([outcome, *state])
