"""A plan that folds traces into the notes they concern."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..context.assemble import HANDOFF
from ..drift.freshness import assess
from ..index.lookup import links_of
from ..index.query import OLDEST, Filter
from ..notes.places import scope_for
from ..notes.trace_text import account_of, counted, files_of
from ..search.duplicates import lasting_notes
from ..search.query import content_terms
from ..search.relevance import relevant
from ..store.fields import SNAPSHOT_TYPES
from ..text.dates import epoch_days, timestamp
from ..text.terms import analyse
from . import plans

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

MOST_TRACES = 500
MOST_LENGTH = 200_000
NOTES_PER_FILE = 50
ALIKE = 0.4
TRACE_TOKENS = 120


def waiting(memory: Memory) -> Filter:
    """The traces that can be distilled here, less the handoff that the next session will start from.

    A feature branch distils only its own, since the notes that it writes are not seen elsewhere.
    """
    home = scope_for(memory, "traces")
    last = memory.select(Filter(collections=["traces"], types=[HANDOFF], scopes=[home]), limit=1)
    scopes = [home, *(memory.borrowed if home.kind == "repo" else ())]
    # `import` gives this tag to what another tool had distilled.
    sql = "r.id != ? AND r.rowid NOT IN (SELECT record FROM links WHERE kind = 'tag' AND name = 'distilled')"
    return Filter(collections=["traces"], scopes=scopes, sql=sql, parameters=[last[0].id if last else ""])


def standing(memory: Memory) -> dict[str, Any]:
    """How many traces wait, and whether that makes distilling `due`."""
    chosen = waiting(memory)
    count, most, days = memory.count(chosen), memory.config["distill_traces"], memory.config["distill_days"]
    oldest = memory.select(chosen, order=OLDEST, limit=1)
    age = int(epoch_days(timestamp()) - epoch_days(oldest[0].created)) if oldest else 0
    is_due = bool(count) and (count >= most or age >= days)
    reason = f"{counted(count, 'trace')} to distil, the oldest {counted(age, 'day')} old"
    return {"due": is_due, "traces": count, "reason": f"{reason}; due at {most} traces or {days} days."}


def distill(memory: Memory, limit: int = 0) -> plans.Plan:
    """The oldest `limit` traces; with 0, as many as one round can take."""
    batch = list(
        _bounded(memory.select(waiting(memory), order=OLDEST, limit=min(limit or MOST_TRACES, MOST_TRACES)))
    )
    assess(memory, batch)
    routine = [trace for trace in batch if not account_of(trace)]
    notes: dict[str, Record] = {}
    groups: defaultdict[str, list[Record]] = defaultdict(list)
    for trace in batch:
        if trace not in routine:
            note = _concerned(memory, trace)
            groups[note.path if note else ""].append(trace)
            notes.update({note.path: note} if note else {})
    assess(memory, list(notes.values()))
    proposals = [_into(memory, notes[path], group) for path, group in groups.items() if path]
    proposals += _new_notes(memory, groups[""])
    if routine:
        steps = [plans.operation("discard", trace, reason="only a list of files") for trace in routine]
        title = f"Put away {counted(len(routine), 'trace')} with no account of the work"
        proposals.append(plans.proposal("routine", title, "Git knows those files.", steps, priority="low"))
    facts = standing(memory)
    return plans.plan(memory, "distill", proposals, **facts, omitted=facts["traces"] - len(batch))


def _bounded(found: Sequence[Record]) -> Iterator[Record]:
    """Few enough that a note can hold them all."""
    length = 0
    for trace in found:
        if length and length + len(trace.body) > MOST_LENGTH:
            return
        length += len(trace.body) + 1
        yield trace


def _concerned(memory: Memory, trace: Record) -> Record | None:
    """The note that a trace links to, else one on the same code, else one on the same subject."""
    for _, _, linked in links_of(memory, trace):
        is_lasting = linked and linked.collection == "notes" and linked.type not in SNAPSHOT_TYPES
        if linked and is_lasting and not linked.archived and linked.scope in memory.visible:
            return linked
    targets = {anchor["target"] for anchor in trace.anchors}
    paths = [*{target.partition("::")[0] for target in targets}, *files_of(trace)]
    words = _words(trace)

    def fit(note: Record) -> tuple[bool, float]:
        return any(anchor["target"] in targets for anchor in note.anchors), _overlap(words, _words(note))

    on_the_code = _anchored_in(memory, paths) if paths else []
    # Among the many files of a session, being touched is not enough: the words must meet too.
    candidates = [note for note in on_the_code if targets or len(paths) == 1 or fit(note)[1]]
    if candidates:
        return max(candidates, key=fit)
    return next(iter(relevant(memory, account_of(trace), limit=1)), None)


def _anchored_in(memory: Memory, paths: Sequence[str]) -> list[Record]:
    chosen = lasting_notes()
    marks = ", ".join("?" * len(paths))
    chosen.sql += f" AND r.rowid IN (SELECT record FROM links WHERE kind = 'anchor' AND name IN ({marks}))"
    chosen.parameters = paths
    return memory.select(chosen, limit=NOTES_PER_FILE)


def _words(record: Record) -> set[str]:
    return set(content_terms(*analyse(account_of(record)[:2000])))


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / ((len(ours) * len(theirs)) ** 0.5 or 1)


def _into(memory: Memory, note: Record, group: list[Record]) -> plans.Proposal:
    number = counted(len(group), "trace")
    if note.scope != scope_for(memory, "traces"):
        reason = f"They concern {note.id}, which is in {note.scope.name} and stays as it is."
        return _new_note(memory, f"Work on: {note.title}", reason, group, note)
    step = plans.operation("merge", note, sources=group)
    reason = "Each is added with its date, id and session. Give a `body` to write it in your own words."
    return _with_briefs(
        plans.proposal("merge", f"Fold {number} into: {note.title}", reason, [step]), note, *group
    )


def _new_notes(memory: Memory, ungrouped: list[Record]) -> list[plans.Proposal]:
    """A note for each set of like traces, and one log for those that stand alone."""
    clusters: list[tuple[set[str], list[Record]]] = []
    for trace in ungrouped:
        words = _words(trace) | {anchor["target"] for anchor in trace.anchors}
        nearest = max(clusters, key=lambda cluster: _overlap(words, cluster[0]), default=None)
        if nearest and _overlap(words, nearest[0]) >= ALIKE:
            nearest[1].append(trace)
        else:
            clusters.append((words, [trace]))
    alone = [group[0] for _, group in clusters if len(group) == 1]
    titled = [(group[0].title, group) for _, group in clusters if len(group) > 1]
    if alone:
        days = " to ".join(dict.fromkeys((alone[0].created[:10], alone[-1].created[:10])))
        titled.append((f"Work log, {days}" if alone[1:] else alone[0].title, alone))
    return [_new_note(memory, title, "No note covers these traces.", group) for title, group in titled]


def _new_note(
    memory: Memory, title: str, reason: str, group: list[Record], about: Record | None = None
) -> plans.Proposal:
    step = plans.operation(
        "create",
        sources=group,
        type="note",
        title=title,
        description=group[0].description,
        scope=scope_for(memory, "traces").kind,
        related=[about.id] if about else None,
    )
    heading = f"New note from {counted(len(group), 'trace')}: {title}"
    return _with_briefs(plans.proposal("create", heading, reason, [step]), *filter(None, [about]), *group)


def _with_briefs(item: plans.Proposal, *records: Record) -> plans.Proposal:
    return {**item, "records": [plans.brief(record, TRACE_TOKENS) for record in records]}
