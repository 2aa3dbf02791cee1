"""A plan for the notes that have drifted: empty, expired, repeated, contradictory or stale.

What needs a judgement is proposed as pending, so applying the plan unread decides nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from ..drift.freshness import assess
from ..index.query import Filter
from ..index.rows import gist
from ..notes.capture import WIDTH
from ..notes.trace_text import counted
from ..search.pairs import Pair, likely_pairs
from ..text.dates import epoch_days, today
from ..text.titles import derive_title, one_line
from ..text.tokens import clip
from . import plans
from .staleness import diff_hash, diffs_of, stale_notes

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

# A finding is a group of notes, and the way to turn it into proposals once it is chosen.
Finding = tuple[list["Record"], Callable[[list["Record"]], list[plans.Proposal]]]

NOTES_PER_PROPOSAL = 10
GRACE_DAYS = 14
PATTERN_NOTES = 3
DIFF_TOKENS = 150
PLACEHOLDERS = ("", "todo", "tbd", "n/a", "none", "untitled", "待补充", "待刷新", "尚未同步", "无")


def tidy(memory: Memory, limit: int) -> plans.Plan:
    """At most `limit` groups of each kind (0: all). A note is in one group only, so proposals never clash."""
    pairs = likely_pairs(memory)
    raised = _raised(memory)
    closed = [ids for ids, status in raised.items() if status != "open"]
    kept_apart = {frozenset(two) for ids in closed for two in combinations(ids, 2)}
    findings: dict[str, list[Finding]] = {
        "empty": _chunks(_empty_notes(memory), _archive_empty),
        "expired": _expired(memory),
        "duplicate": _duplicates([p for p in pairs if _ids([p.older, p.newer]) not in kept_apart]),
        "contradictory": [
            ([pair.older, pair.newer], partial(_contradiction, known is not None))
            for pair in pairs
            if pair.contradicts and (known := raised.get(_ids([pair.older, pair.newer]))) in (None, "open")
        ],
        "stale": _stale(memory),
        "pattern": [(group, _pattern) for group in _recurring(pairs) if _ids(group) not in raised],
    }
    taken: set[str] = set()
    proposals, omitted = [], 0
    for found in findings.values():
        room = limit or len(found)
        for notes, propose in found:
            if room and taken.isdisjoint(note.path for note in notes):
                taken.update(note.path for note in notes)
                assess(memory, notes)
                proposals += propose(notes)
                room -= 1
            else:
                omitted += 1
    totals = {kind: len({n.path for notes, _ in found for n in notes}) for kind, found in findings.items()}
    return plans.plan(memory, "tidy", proposals, found=totals, omitted=omitted)


def _chunks(notes: list[Record], propose: Callable[[list[Record]], list[plans.Proposal]]) -> list[Finding]:
    return [(notes[at : at + NOTES_PER_PROPOSAL], propose) for at in range(0, len(notes), NOTES_PER_PROPOSAL)]


def _ids(notes: Iterable[Record]) -> frozenset[str]:
    return frozenset(note.id for note in notes)


def _raised(memory: Memory) -> dict[frozenset[str], str]:
    """The status of each insight, by the notes it concerns. What was closed is not brought up again."""
    everywhere = memory.select(Filter(collections=["insights"], everything=True))
    return {frozenset(i.meta.get("related", ())): i.meta.get("status", "open") for i in everywhere}


def _archiving(
    kind: str, title: str, reason: str, pending: bool, notes: list[Record]
) -> list[plans.Proposal]:
    steps = [plans.operation("archive", note, reason=kind) for note in notes]
    heading = title.format(counted(len(notes), "note"))
    # The team's files belong to the project, and a pinned note was asked for.
    pending = pending or any(note.pinned or note.scope.kind == "team" for note in notes)
    return [plans.proposal(kind, heading, reason, steps, priority="low", records=notes, pending=pending)]


def _empty_notes(memory: Memory) -> list[Record]:
    short = "r.rowid IN (SELECT record FROM contents WHERE length(body) < 200)"
    notes = memory.select(Filter(collections=["notes"], sql=short))
    # A file that could not be read only looks empty.
    readable = [note for note in notes if not any(severity == "error" for _, severity, _ in note.problems)]
    return [note for note in readable if _is_blank(note.body) and _says_no_more(note)]


def _is_blank(text: str) -> bool:
    lines = [line for line in text.split("\n") if not line.startswith("# ")]
    return all(line.strip(" \t-*_.…。:：").lower() in PLACEHOLDERS for line in lines)


def _says_no_more(note: Record) -> bool:
    return note.description == note.title or _is_blank(note.description)


def _archive_empty(notes: list[Record]) -> list[plans.Proposal]:
    # A title alone may be the whole claim.
    is_titled = any(not _is_blank(note.title) and note.title != derive_title(note.body) for note in notes)
    return _archiving(
        "empty", "Archive {} with no text", "Nothing but a heading or a placeholder.", is_titled, notes
    )


def _expired(memory: Memory) -> list[Finding]:
    overdue = Filter(collections=["notes"], sql="r.due < ?", parameters=[today()])
    by_doubt: defaultdict[bool, list[Record]] = defaultdict(list)
    for note in memory.select(overdue, order="r.due"):
        days_late = epoch_days(today()) - epoch_days(note.meta["due"])
        by_doubt[note.type != "reminder" or days_late <= GRACE_DAYS].append(note)
    reason = "The date has passed. To keep one, give it a new `due` with an edit."
    return [
        finding
        for pending, notes in by_doubt.items()
        for finding in _chunks(notes, partial(_archiving, "expired", "Archive {} past due", reason, pending))
    ]


def _duplicates(pairs: Sequence[Pair]) -> list[Finding]:
    """Each group is the note to keep, then those that repeat it. Sure twins and likely ones stay apart."""
    groups: dict[tuple[str, bool], list[Record]] = {}
    keeper_of: dict[str, Record] = {}
    for pair in pairs:
        keep, twin = sorted((pair.older, pair.newer), key=lambda note: -WIDTH[note.scope.kind])
        is_apart = keep.scope != twin.scope and keep.scope.kind == twin.scope.kind
        if (pair.holds or pair.recommendation == "edit") and not pair.contradicts and not is_apart:
            keep = keeper_of.get(keep.path, keep) if pair.holds else keep
            if twin.path not in keeper_of and twin.path != keep.path:
                keeper_of[twin.path] = keep
                groups.setdefault((keep.path, pair.holds), [keep]).append(twin)
    return [(notes[:NOTES_PER_PROPOSAL], partial(_merging, sure)) for (_, sure), notes in groups.items()]


def _merging(sure: bool, notes: list[Record]) -> list[plans.Proposal]:
    keep, *twins = notes
    beside = [twin for twin in twins if twin.scope == keep.scope]
    # A wider scope must not gain a narrower one's text.
    steps = [plans.operation("archive", t, reason=f"repeats {keep.id}") for t in twins if t not in beside]
    if beside:
        steps.append(plans.operation("merge", keep, sources=beside))
    is_exact = all(gist(twin.body) == gist(keep.body) for twin in twins)
    reason = "The same text." if is_exact else "They seem to say the same; give a `body` to say it once."
    title = f"Keep one of {len(notes)} notes: {keep.title}"
    pending = not sure or beside != twins or keep.scope.kind == "team"
    return [plans.proposal("duplicate", title, reason, steps, records=notes, pending=pending)]


def _contradiction(is_raised: bool, notes: list[Record]) -> list[plans.Proposal]:
    older, newer = notes
    replacing = plans.proposal(
        "supersede",
        f"Let the newer note replace: {older.title}",
        f"{older.id} and {newer.id} seem to contradict each other. Accept if {newer.id} is right.",
        [plans.operation("supersede", older, by=plans.reference(newer))],
        priority="high",
        records=notes,
        pending=True,
    )
    reason = "These seem to contradict each other."
    return [*([] if is_raised else [_insight("contradiction", reason, "high", notes)]), replacing]


def _recurring(pairs: Sequence[Pair]) -> list[list[Record]]:
    """Lessons and risks that resemble each other without being twins."""
    group_of: dict[str, list[Record]] = {}
    for pair in pairs:
        notes = (pair.older, pair.newer)
        if not pair.holds and not pair.contradicts and all(n.type in ("lesson", "risk") for n in notes):
            group = group_of.get(pair.older.path) or group_of.get(pair.newer.path) or []
            for note in notes:
                if group_of.setdefault(note.path, group) is group and note not in group:
                    group.append(note)
    groups = {id(group): group for group in group_of.values() if len(group) >= PATTERN_NOTES}
    return [group[:NOTES_PER_PROPOSAL] for group in groups.values()]


def _pattern(notes: list[Record]) -> list[plans.Proposal]:
    return [_insight("pattern", "The same kind of trouble keeps coming back.", "low", notes)]


def _insight(kind: str, reason: str, priority: str, notes: list[Record]) -> plans.Proposal:
    title = f"{kind.capitalize()}: {notes[0].title}"
    body = "\n".join([f"{reason}\n", *(f"- {n.id}: {clip(one_line(n.body), 60)}" for n in notes)])
    step = plans.operation("insight", kind=kind, title=title, body=body, related=[n.id for n in notes])
    return plans.proposal(
        kind, f"Record an insight. {title}", reason, [step], priority=priority, records=notes
    )


def _stale(memory: Memory) -> list[Finding]:
    by_cause: defaultdict[tuple[str, bool], list[Record]] = defaultdict(list)
    for note in stale_notes(memory):
        is_gone = len(note.drift) == len(note.anchors) and all(d["state"] == "gone" for d in note.drift)
        by_cause[note.drift[0]["anchor"].partition("::")[0], is_gone].append(note)
    return [
        finding
        for cause, notes in sorted(by_cause.items(), key=lambda item: -len(item[1]))
        for finding in _chunks(notes, partial(_recheck, memory, *cause))
    ]


def _recheck(memory: Memory, path: str, is_gone: bool, notes: list[Record]) -> list[plans.Proposal]:
    number = counted(len(notes), "stale note")
    if is_gone:
        title, reason = f"Archive {number} on {path}", "The code is gone. To keep one, edit its anchors."
        steps = [plans.operation("archive", note, reason="its code is gone") for note in notes]
    else:
        title = f"Confirm {number} on {path}"
        reason = "The code changed. Accept if they still hold; else use an `edit` with `body` and `confirm`."
        steps = [_confirming(note, diff_hash(memory, note)) for note in notes]
    diffs = {note.id: [clip(diff, DIFF_TOKENS) for diff in diffs_of(memory, note)] for note in notes}
    evidence = {"diffs": diffs}
    return [
        plans.proposal(
            "stale", title, reason, steps, priority="high", records=notes, pending=True, evidence=evidence
        )
    ]


def _confirming(note: Record, seen: str) -> plans.Operation:
    gone = [drift["anchor"] for drift in note.drift if drift["state"] == "gone"]
    if gone:
        return plans.operation("edit", note, drop_anchors=gone, confirm=True, diff_hash=seen)
    return plans.operation("confirm", note, diff_hash=seen)
