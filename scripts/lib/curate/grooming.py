"""A plan for the inbox: each entry becomes a note, joins one, or is discarded as a repeat."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..drift.freshness import assess
from ..index.query import OLDEST, Filter
from ..index.rows import gist
from ..notes import places
from ..notes.browse import counts
from ..search.duplicates import Match, lasting_notes, similar
from ..search.ranking import search
from ..store.fields import ACCUMULATING_TYPES
from ..store.files import digest, is_within, read_exact
from ..store.layout import PREFACE
from ..store.secrets import masked
from ..text.classify import classify, is_personal
from ..text.titles import derive_description, derive_title
from . import plans
from .folding import wording_of

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record

NEAREST = 3
NEAREST_TOKENS = 60
ENTRY_TOKENS = 600
QUERY_LENGTH = 600
TOPICS_LISTED = 40


def groom(memory: Memory, limit: int) -> plans.Plan:
    """The oldest `limit` entries (0: all), with the topics in use and the preface."""
    inbox = Filter(collections=["inbox"])
    entries = memory.select(inbox, order=OLDEST, limit=limit)
    assess(memory, entries)
    repeats: dict[str, list[Record]] = {}
    for entry in entries:
        said = (entry.scope.key, entry.type, wording_of(entry.body), _own_words(entry))
        repeats.setdefault(repr(said), []).append(entry)
    return plans.plan(
        memory,
        "groom",
        [grooming_of(memory, group) for group in repeats.values()],
        omitted=memory.count(inbox) - len(entries),
        topics=list(counts(memory, lasting_notes(), "topic"))[:TOPICS_LISTED],
        preface=_preface(memory),
    )


def grooming_of(memory: Memory, entries: list[Record]) -> plans.Proposal:
    """One proposal for an entry and those that repeat it."""
    entry = entries[0]
    matches = similar(memory, entry)
    nearest = _nearest(memory, entry, matches)
    note_type = _type_of(memory, entry)
    is_own = note_type == "preference" and not any(e.anchors for e in entries) and is_personal(entry.body)
    scope = memory.user if is_own else entry.scope
    topic = entry.topic or _topic_of(matches) or note_type
    steps, title, reason = _decide(entries, matches, scope, note_type, topic)
    item = plans.proposal(steps[0]["op"], title, reason, steps, evidence={"type": note_type, "topic": topic})
    others = [plans.brief(record, NEAREST_TOKENS) for record in (*entries[1:], *nearest)]
    item["records"] = [plans.brief(entry, ENTRY_TOKENS), *others]
    item["evidence"]["nearest"] = [note.id for note in nearest]
    return item


def _decide(
    entries: list[Record], matches: list[Match], scope: Scope, note_type: str, topic: str
) -> tuple[list[plans.Operation], str, str]:
    def discarding(reason: str) -> list[plans.Operation]:
        return [plans.operation("discard", each, reason=reason) for each in entries]

    entry = entries[0]
    if not entry.body.strip() and entry.title == derive_title(""):
        return discarding("empty"), "Discard an empty entry", "It has no text."
    for match in matches:
        twin = match.record
        # A twin on one branch does not stand for an entry that every branch should see.
        if gist(twin.body) == gist(entry.body) and twin.scope.kind != "branch" and not _add_to(entries, twin):
            return (
                discarding(f"repeats {twin.id}"),
                f"Discard: {entry.title}",
                f"Note {twin.id} has the same text.",
            )
        if match.holds and twin.scope == scope:
            step = plans.operation("merge", twin, sources=entries)
            return [step], f"Merge into {twin.id}: {entry.title}", f"Note {twin.id} already says this."
    step = plans.operation(
        "create", sources=entries, type=note_type, topic=topic, scope=scope.kind, **_own_words(entry)
    )
    rival = next((match.record for match in matches if match.recommendation == "supersede"), None)
    reason = (
        f"It disagrees with note {rival.id}; to replace that note, add it to `from` and give a `body`."
        if rival
        else "No note says this yet."
    )
    return [step], f"New {note_type}: {entry.title}", reason


def _add_to(entries: list[Record], note: Record) -> bool:
    return any(set(e.tags) - set(note.tags) or e.anchors or e.pinned or "due" in e.meta for e in entries)


def _own_words(entry: Record) -> dict[str, Any]:
    """The title and description that someone chose, as against those derived from the text."""
    derived = {"title": derive_title(entry.body), "description": derive_description(entry.body)}
    return {key: entry.meta[key] for key, text in derived.items() if entry.meta[key] != text}


def _type_of(memory: Memory, entry: Record) -> str:
    """Never a snapshot type: an old entry must not replace the state of today's branch."""
    lasting = {*ACCUMULATING_TYPES, *memory.config["types"]} - {"note"}
    guesses = (entry.type, "reminder" if "due" in entry.meta else None, classify(entry.body))
    return next((guess for guess in guesses if guess and guess in lasting), "note")


def _topic_of(matches: list[Match]) -> str | None:
    """The topic of a note on the same subject, unless that is only the folder named after its type."""
    chosen = [m.record.topic for m in matches if m.record.topic not in ("", m.record.type)]
    return chosen[0] if chosen else None


def _nearest(memory: Memory, entry: Record, matches: list[Match]) -> list[Record]:
    query = entry.body.strip()[:QUERY_LENGTH] or entry.title
    found = [match.record for match in matches]
    if len(found) < NEAREST:
        found += [hit.record for hit in search(memory, query, filters=lasting_notes(), limit=NEAREST)]
    nearest = list({note.path: note for note in found}.values())[:NEAREST]
    assess(memory, nearest)
    return nearest


def _preface(memory: Memory) -> dict[str, Any]:
    scope = places.scope_for(memory, "inbox")
    path = scope.path(PREFACE)
    text = read_exact(path) if is_within(path, scope.folder) else None
    return {"path": path, "hash": digest(text) if text else None, "text": masked(text or "")}
