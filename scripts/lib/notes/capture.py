"""Turning a piece of text into a note or an inbox entry."""

from __future__ import annotations

from ..errors import MooringsError
from ..index.query import Filter
from ..index.rows import gist
from ..store.fields import ACCUMULATING_TYPES, SNAPSHOT_TYPES
from ..text.titles import derive_description, derive_title
from . import anchoring, places, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..search.duplicates import Match
    from ..store.layout import Scope
    from ..store.record import Record

WIDTH = {"branch": 0, "repo": 1, "team": 2, "user": 3}
HANDED_DOWN = ("pinned", "importance", "tags", "aliases")


class Outcome:
    """`status` is created, updated, unchanged or held. When held, `record` is the existing twin."""

    def __init__(
        self, status: str, record: Record, similar: Sequence[Match] = (), found: Sequence[str] = ()
    ) -> None:
        self.status = status
        self.record = record
        self.similar = similar
        self.auto_anchors = found

    def to_json(self) -> dict[str, Any]:
        record = self.record
        return {
            "status": self.status,
            "id": record.id,
            "path": record.path,
            "type": record.type,
            "title": record.title,
            "collection": record.collection,
            "scope": record.scope.name,
            "anchors": [anchor["target"] for anchor in record.anchors],
            "auto_anchors": list(self.auto_anchors),
            "similar": [
                {
                    "id": m.record.id,
                    "title": m.record.title,
                    "score": m.score,
                    "recommendation": m.recommendation,
                }
                for m in self.similar
            ],
        }


def check_type(memory: Memory, name: str) -> str:
    known = (*ACCUMULATING_TYPES, *SNAPSHOT_TYPES, *memory.config["types"])
    if name.strip().lower() not in known:
        raise MooringsError(
            "bad_type",
            f"There is no type {name!r}.",
            f"Use one of {', '.join(known)}; config.yaml can add more.",
        )
    return name.strip().lower()


def save(tx: Transaction, text: str, meta: dict[str, Any] | None = None, scope: str | None = None) -> Outcome:
    """Put raw text in the inbox, unless an entry there, even a processed one, has the same `source`."""
    memory = tx.memory
    meta = dict(meta or {})
    if meta.get("type"):
        meta["type"] = check_type(memory, meta["type"])
    draft = write.compose(tx, places.scope_for(memory, "inbox", asked=scope), "inbox", meta, _required(text))
    if isinstance(source := draft.meta.get("source"), str):
        same = "r.rowid IN (SELECT record FROM links WHERE kind = 'source' AND name = ?)"
        inbox = Filter(
            collections=["inbox"], scopes=[draft.scope], everything=True, sql=same, parameters=[source]
        )
        for earlier in memory.select(inbox, limit=1):
            return Outcome("unchanged", earlier)
    return Outcome("created", write.add(tx, draft))


def capture(
    tx: Transaction,
    text: str,
    meta: dict[str, Any] | None = None,
    *,
    scope: str | None = None,
    topic: str | None = None,
    anchors: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    force: bool = False,
    auto_anchor: bool = True,
) -> Outcome:
    """Classify, anchor, check for duplicates and write. `meta` holds header keys, such as type."""
    memory = tx.memory
    body = write.clean_text(tx, _required(text))
    meta = {key: value for key, value in (meta or {}).items() if value not in (None, "")}
    replaced = [memory.get(reference) for reference in supersedes]
    wants_a_note = bool(anchors or replaced or topic or scope == "team" or meta.get("pinned"))
    meta["type"] = note_type = _type_of(memory, body, meta, replaced) or ("note" if wants_a_note else None)
    if note_type is None:
        return _to_inbox(tx, body, meta, scope, may_hold=not force)
    target = scope_of(memory, body, note_type, scope, anchored=bool(anchors))
    is_snapshot = note_type in SNAPSHOT_TYPES
    for old in [note for note in replaced if _may_hand_down(note, target)]:
        meta |= {key: old.meta[key] for key in HANDED_DOWN if key in old.meta and meta.get(key, []) == []}
        topic = topic or (old.topic if old.topic != old.type else None)
    automatic = auto_anchor and meta.get("auto_anchor", True) and not is_snapshot
    if automatic and replaced and not anchors and target.kind != "user":
        anchors = anchoring.surviving(memory, replaced)
    stamped, found = anchoring.given_or_named(memory, body, target, anchors, automatic)
    implied: dict[str, Any] = {"anchors": stamped or None}
    if note_type == "reminder" and "due" not in meta:
        from ..text.deadlines import named_day

        implied["due"] = named_day(body)
    if target.kind == "branch" and not is_snapshot and not stamped:
        from ..text.classify import is_general

        meta.setdefault("promote", is_general(body) or None)
    draft = write.compose(tx, target, "notes", {**meta, **implied}, body, topic)
    if is_snapshot:
        return _replace_snapshot(tx, draft, replaced)
    # A twin in a narrower scope than the one asked for, or than its type needs, does not make it redundant.
    floor = WIDTH[target.kind] if scope or note_type in places.OUTLIVE_A_BRANCH else 0
    for twin in _repeats(tx, draft, "notes", titled="title" in meta):
        if WIDTH[twin.scope.kind] >= floor:
            return _repeated(tx, twin, draft, replaced, explicit=meta, found=found)
    from ..search.duplicates import similar

    matches = [
        match
        for match in similar(memory, draft, tx.records.values())
        if match.record.id not in {r.id for r in replaced}
    ]
    held = [match for match in matches if match.holds and WIDTH[match.record.scope.kind] >= floor]
    if held and not force and not replaced:
        return Outcome("held", held[0].record, matches)
    for old in replaced:
        write.supersede(tx, old, draft)
    return Outcome("created", write.add(tx, draft), matches, found)


def _may_hand_down(old: Record, to: Scope) -> bool:
    """Nothing passes unasked to the user's own remote or to the team, or from the team's untrusted notes."""
    is_private = old.scope.kind != "team" and to.kind in ("branch", "repo")
    return old.collection == "notes" and old.type not in SNAPSHOT_TYPES and (old.scope == to or is_private)


def still_shared(memory: Memory, successor: Record) -> str:
    """What to tell someone whose private note supersedes one of the team's; else nothing."""
    shared = write.only_hidden(memory, successor, [memory.team]) if memory.team else []
    advice = f"To replace it for them too, move {successor.id} to the team scope."
    return f"The team still gets the shared note {shared[0].id}. {advice}" if shared else ""


def _required(text: str) -> str:
    if not text.strip():
        raise MooringsError("empty", "There is no text to keep.", "Give it as an argument, or pipe it in.")
    return text


def _type_of(memory: Memory, body: str, meta: dict[str, Any], replaced: list[Record]) -> str | None:
    if "type" in meta:
        return check_type(memory, meta["type"])
    if replaced and replaced[0].collection == "notes":
        return replaced[0].type
    from ..text.classify import classify

    guess = "reminder" if "due" in meta else classify(body)
    if guess in SNAPSHOT_TYPES and (taken := snapshot(memory, guess)) and gist(taken.body) != gist(body):
        return None  # a guess never overwrites a snapshot
    return guess


def scope_of(memory: Memory, body: str, note_type: str, asked: str | None, *, anchored: bool) -> Scope:
    if note_type == "preference" and not asked and not anchored:
        from ..text.classify import is_personal

        if is_personal(body):
            return memory.user
    return places.scope_for(memory, "notes", note_type, asked)


def snapshot(memory: Memory, note_type: str) -> Record | None:
    scope = places.scope_for(memory, "notes", note_type)
    return next(iter(memory.select(Filter(collections=["notes"], types=[note_type], scopes=[scope]))), None)


def _replace_snapshot(tx: Transaction, draft: Record, replaced: list[Record]) -> Outcome:
    old = tx.records.get((draft.scope, draft.relpath)) or snapshot(tx.memory, draft.type)
    if old is None:
        status, record = "created", write.add(tx, draft)
    else:
        changes = {key: value for key, value in draft.meta.items() if key not in ("id", "created", "updated")}
        if gist(old.body) == gist(draft.body):  # the same text again keeps what was given with it before
            derived = {
                "title": derive_title(draft.body),
                "description": derive_description(draft.body),
                "tags": [],
            }
            changes = {key: value for key, value in changes.items() if value != derived.get(key)}
        else:
            changes.setdefault("anchors", None)
        record = write.update(tx, old, changes, draft.body)
        status = "unchanged" if record is old else "updated"
    for other in replaced:
        if other.id != record.id:
            record = write.supersede(tx, other, record)
    return Outcome(status, record)


def _repeats(tx: Transaction, draft: Record, *collections: str, titled: bool) -> list[Record]:
    """Live records with the same text, those of this very transaction included."""
    wanted = gist(draft.body)
    twins = tx.memory.select(Filter(collections=collections, sql="r.gist = ?", parameters=[wanted]))
    twins = [twin for twin in twins if (twin.scope, twin.relpath) not in tx.records]
    twins += [r for r in tx.records.values() if r and r.collection in collections and gist(r.body) == wanted]
    return [twin for twin in twins if not twin.archived and (not titled or twin.title == draft.title)]


def _repeated(
    tx: Transaction,
    twin: Record,
    draft: Record,
    replaced: list[Record],
    explicit: dict[str, Any],
    found: list[str],
) -> Outcome:
    """An exact repeat adds no note and confirms no anchor, but what is newly asked for is kept."""
    known = {anchor["target"] for anchor in twin.anchors}.union(found)
    settings = ("importance", "pinned", "due", "auto_anchor")
    changes: dict[str, Any] = {key: draft.meta[key] for key in settings if key in explicit}
    if twin.scope.kind != "user" and (added := [a for a in draft.anchors if a["target"] not in known]):
        changes["anchors"] = twin.anchors + added
    for key in ("tags", "aliases", "related", "depends_on"):
        present = twin.meta.get(key, [])
        if new := [value for value in draft.meta.get(key, ()) if value not in (*present, twin.id)]:
            changes[key] = present + new
    record = write.update(tx, twin, changes) if changes and twin.scope.kind != "team" else twin
    for old in replaced:
        if old.id != twin.id:
            record = write.supersede(tx, old, record)
    return Outcome("unchanged" if record is twin else "updated", record)


def _to_inbox(
    tx: Transaction, body: str, meta: dict[str, Any], scope: str | None, *, may_hold: bool = False
) -> Outcome:
    from ..search.duplicates import similar

    draft = write.compose(tx, places.scope_for(tx.memory, "inbox", asked=scope), "inbox", meta, body)
    for twin in _repeats(tx, draft, "notes", "inbox", titled="title" in meta):
        return Outcome("unchanged", twin)
    matches = similar(tx.memory, draft, tx.records.values())
    if may_hold and (held := [match for match in matches if match.holds]):
        return Outcome("held", held[0].record, matches)
    return Outcome("created", write.add(tx, draft), matches)


def capture_or_queue(tx: Transaction, text: str, meta: dict[str, Any], **options: Any) -> Outcome:
    """For a batch, where nobody can answer: what would be held goes to the inbox instead."""
    outcome = capture(tx, text, meta, **options)
    if outcome.status != "held":
        return outcome
    return _to_inbox(tx, text, {**meta, "related": [outcome.record.id]}, options.get("scope"))
