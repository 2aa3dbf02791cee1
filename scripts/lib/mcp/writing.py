"""The tools that write, as thin fronts over `notes`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..changes.transaction import Transaction
from ..drift.freshness import assess
from ..errors import MooringsError
from ..index.query import Filter
from ..memory import Memory
from ..notes import places, write
from ..notes.anchoring import stamp_all
from ..notes.capture import Outcome, capture, scope_of, still_shared
from ..notes.change import edit
from ..store.record import Record
from ..text.titles import derive_title, one_line
from .shapes import TRACE_TYPES, entry_type, shape, stored_type

if TYPE_CHECKING:
    from .stdio import Json

HEADER_KEYS = ("title", "tags", "importance")
SESSIONS_KEPT = 20
# The caller has just sent the text, so a long one is not sent back whole.
ECHO_TOKENS = 2000


def update(memory: Memory, arguments: Json) -> Json:
    if "id" not in arguments and not arguments.get("content", "").strip():
        raise MooringsError("empty", "There is no content to keep, and no id of a record to change.")
    with memory.transaction("edit" if "id" in arguments else "capture") as tx:
        if "id" in arguments:
            outcome = _patch(tx, memory.get(arguments["id"]), arguments)
        else:
            outcome = (_upsert if arguments.get("mode") == "upsert" else _append)(tx, arguments)
    return _report(memory, outcome)


def create(memory: Memory, arguments: Json) -> Json:
    return update(memory, {**arguments, "entryType": "knowledge"})


def delete(memory: Memory, arguments: Json) -> Json:
    with memory.transaction("archive") as tx:
        record = write.archive(tx, memory.get(arguments["id"]))
    return {"success": True, "id": record.id, "filePath": record.path, "scope": record.scope.name}


def _header(arguments: Json) -> Json:
    return {key: arguments[key] for key in HEADER_KEYS if key in arguments}


def _append(tx: Transaction, arguments: Json) -> Outcome:
    memory = tx.memory
    content, kind, anchors = arguments["content"], arguments.get("entryType"), arguments.get("anchors", ())
    meta = {**_header(arguments), "type": kind and stored_type(kind), "session": memory.session}
    if kind not in TRACE_TYPES:
        options = {key: arguments[key] for key in ("scope", "supersedes", "force") if key in arguments}
        return capture(tx, content, meta, topic=arguments.get("category"), anchors=anchors, **options)
    scope = places.scope_for(memory, "traces", asked=arguments.get("scope"))
    meta["anchors"] = stamp_all(memory, scope, anchors) if anchors else None
    record = write.create(tx, scope, "traces", {**meta, **_trace_topic(tx, arguments)}, content)
    return Outcome("created", _supersede(tx, record, arguments))


def _upsert(tx: Transaction, arguments: Json) -> Outcome:
    memory = tx.memory
    body = write.clean_text(tx, arguments["content"])
    found = _namesakes(memory, tx.mask(one_line(arguments.get("title", ""))) or derive_title(body), arguments)
    if not found or (memory.workspace and memory.workspace.is_guess and found[0].scope.kind != "user"):
        return _append(tx, arguments)
    old = found[0]
    if old.collection != "notes":
        return _patch(tx, old, arguments)
    if len(rivals := [record.id for record in found if record.scope == old.scope]) > 1:
        message = f"Several notes have that title: {', '.join(rivals)}."
        raise MooringsError("ambiguous", message, "Give the id of the one to change.")
    anchored = bool(arguments.get("anchors"))
    scope = scope_of(memory, body, old.type, arguments.get("scope"), anchored=anchored)
    if old.scope == scope:
        return _patch(tx, old, arguments)
    # Rewriting a wider note would change what other branches or projects see.
    return _append(tx, {**arguments, "supersedes": [*arguments.get("supersedes", ()), old.id]})


def _namesakes(memory: Memory, title: str, arguments: Json) -> list[Record]:
    """Notes with a title, or this session's traces and inbox entries with it; nearest and newest first."""
    kind, asked = arguments.get("entryType"), arguments.get("scope")
    titled = "r.rowid IN (SELECT record FROM links WHERE kind = 'title' AND name = ?)"
    chosen = Filter(scope=asked, sql=titled, parameters=[title.casefold()])

    def fits(record: Record) -> bool:
        if record.collection == "notes":
            return kind not in TRACE_TYPES and kind in (None, entry_type(record))
        is_like = kind is None or (kind in TRACE_TYPES and record.collection == "traces")
        return is_like and memory.session in (record.session, *record.meta.get("revised_in", ()))

    found = [r for r in memory.select(chosen) if fits(r) and (asked or r.scope.kind != "team")]
    return sorted(found, key=lambda record: memory.visible.index(record.scope))


def _patch(tx: Transaction, old: Record, arguments: Json) -> Outcome:
    changes, record = _header(arguments), old
    if old.collection != "notes":
        changes.update(_trace_topic(tx, arguments))
    if (kind := arguments.get("entryType", entry_type(old))) != entry_type(old):
        if (kind in TRACE_TYPES) != (old.collection == "traces"):
            raise MooringsError(
                "invalid",
                f"{old.id} is in {old.collection}, and {kind} entries are kept elsewhere.",
                f'Write a new record, with no id and supersedes: ["{old.id}"].',
            )
        if kind in TRACE_TYPES:  # `edit` knows only the types of notes
            record = write.update(tx, record, {"type": kind})
        else:
            changes["type"] = stored_type(kind)
    # An empty list is what models send for "not given", and must not clear a stale note's anchors.
    anchors, present = arguments.get("anchors", ()), [anchor["target"] for anchor in old.anchors]
    record = edit(
        tx,
        record,
        changes,
        body=_new_text(old, arguments),
        add_anchors=[anchor for anchor in anchors if anchor not in present],
        drop_anchors=[anchor for anchor in present if anchors and anchor not in anchors],
        confirm=arguments.get("confirm", False),
        scope=arguments.get("scope"),
        topic=arguments.get("category"),
    )
    record = _supersede(tx, record, arguments)
    if record is old:
        return Outcome("unchanged", old)
    sessions = record.meta.get("revised_in", [])
    if tx.memory.session not in (record.session, *sessions):
        revised_in = [*sessions, tx.memory.session][-SESSIONS_KEPT:]
        record = write.update(tx, record, {"revised_in": revised_in}, touch=False)
    return Outcome("updated", record)


def _new_text(old: Record, arguments: Json) -> str | None:
    """Models send `append` both as a default and to mean "add to it", so neither is assumed."""
    content: str | None = arguments.get("content") or None
    if content and arguments.get("mode") == "append" and old.body not in content:
        raise MooringsError(
            "invalid",
            f"With an id, content replaces the text of {old.id}, but mode says append.",
            "To replace it, repeat with mode: upsert. To add to it, send its present text with the new part.",
        )
    return content


def _trace_topic(tx: Transaction, arguments: Json) -> Json:
    """Only notes are filed by topic; other records carry theirs in the header."""
    return {"topic": places.topic_folder(tx.mask(arguments["category"]))} if "category" in arguments else {}


def _supersede(tx: Transaction, record: Record, arguments: Json) -> Record:
    named = [tx.memory.get(reference) for reference in arguments.get("supersedes", ())]
    for old in {other.id: other for other in named if other.id != record.id}.values():
        if old.collection == "notes" and record.collection != "notes":
            message = f"{old.id} is a lasting note, which only another one can replace."
            raise MooringsError(
                "invalid", message, "Use another entryType, or archive it with memory_review."
            )
        record = write.supersede(tx, old, record)
    return record


def _report(memory: Memory, outcome: Outcome) -> Json:
    record = outcome.record
    assess(memory, [record])
    data = {
        "id": record.id,
        "sessionId": memory.session,
        "filePath": record.path,
        "created": outcome.status == "created",
        "updated": outcome.status == "updated",
        "status": outcome.status,
        "scope": record.scope.name,
        "memory": shape(record, ECHO_TOKENS),
    }
    if outcome.similar:
        data["similar"] = outcome.to_json()["similar"]
    if outcome.status == "held":
        hint = f'To reword it, repeat with id "{record.id}". To keep both, repeat with force: true.'
        data |= MooringsError("held", f"Nothing was written: {record.id} already says this.", hint).to_json()
    elif record.archived:
        data["note"] = (
            "It is archived, so loads and searches leave it out. Without an id, this is a new record."
        )
    elif record.freshness == "stale":
        data["note"] = "Still stale. If it now matches the code, repeat with its id and confirm: true."
    elif any(match.recommendation == "supersede" for match in outcome.similar):
        data["note"] = "If this replaces a similar note, call again with this id and supersedes: [its id]."
    elif notice := still_shared(memory, record):
        data["note"] = notice
    return data
