"""What each operation of a plan does. A new one is a row of OPERATIONS and a rule in the plan schema."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..notes import change, places, write
from ..notes.capture import capture, check_type, snapshot
from ..notes.confirm import confirm
from ..store.fields import SNAPSHOT_TYPES
from ..store.files import digest
from ..store.layout import PREFACE
from ..text.dates import timestamp
from ..text.deadlines import named_day
from . import folding, insights
from .staleness import diff_hash

if TYPE_CHECKING:
    from ..store.record import Record
    from .run import Run

Step = dict[str, Any]

HEADER_KEYS = (
    *("type", "title", "description", "tags", "importance", "pinned"),
    *("due", "aliases", "related", "depends_on", "promote"),
)


def create(run: Run, step: Step) -> Record:
    sources = _sources(run, step)
    meta = {**folding.inherited({}, sources), **_header(step)}
    anchors = meta.pop("anchors", [])
    if any(source.meta.get("auto_anchor") is False for source in sources):
        meta["auto_anchor"] = False
    body = step.get("body") or folding.joined(run.tx, "", sources)
    if not body.strip():
        raise MooringsError("empty", "The note has no text.", "Give it a `body`, or records in `from`.")
    note_type = check_type(run.memory, meta.pop("type", "note"))
    if note_type in SNAPSHOT_TYPES and (present := snapshot(run.memory, note_type)):
        raise MooringsError(
            "snapshot",
            f"It would replace the {note_type} note, which the plan does not name.",
            f"Edit {present.id}.",
        )
    if note_type == "reminder" and sources:
        meta.setdefault("due", named_day(body, sources[0].created))
    outcome = capture(
        run.tx,
        body,
        {**meta, "type": note_type, "session": run.memory.session},
        scope=step.get("scope"),
        topic=step.get("topic"),
        anchors=step.get("anchors", ()),
        force=True,
        auto_anchor=not anchors and bool(folding.claim_of(body)),
    )
    note = outcome.record
    # The text may have been a note already, which gains the provenance unless the team would see that.
    if outcome.status == "created" or note.scope.kind != "team":
        inherited = folding.inherited(note.meta, sources, anchors=note.scope.kind != "user")
        note = write.update(run.tx, note, inherited, touch=False)
    return _absorb(run, note, sources, "created" if outcome.status == "created" else "merged")


def edit(run: Run, step: Step) -> Record:
    return change.edit(
        run.tx,
        _as_reviewed(run, step, run.find(step)),
        _header(step),
        body=step.get("body"),
        append=step.get("append"),
        add_anchors=step.get("add_anchors", ()),
        drop_anchors=step.get("drop_anchors", ()),
        confirm=step.get("confirm", False),
        scope=step.get("scope"),
        topic=step.get("topic"),
    )


def merge(run: Run, step: Step) -> Record:
    note, sources = _note(run, step), _sources(run, step)
    if any(source.path == note.path for source in sources):
        raise MooringsError("invalid", f"{note.id} cannot be merged into itself.", "Take it out of `from`.")
    body = step.get("body") or folding.joined(run.tx, change.stored_body(run.tx, note), sources)
    changes = {**folding.inherited(note.meta, sources, anchors=note.scope.kind != "user"), **_header(step)}
    if not step.get("body"):  # what is only appended does not change what the note is about
        changes = {"title": note.title, "description": note.description, **changes}
    return _absorb(run, change.edit(run.tx, note, changes, body=body), sources, "merged")


def supersede(run: Run, step: Step) -> Record:
    old, successor = run.find(step), _note(run, step["by"])
    if old.id == successor.id:
        raise MooringsError("invalid", f"{old.id} cannot supersede itself.", "Name another note in `by`.")
    return _absorb(run, successor, [old], "superseded")


def archive(run: Run, step: Step) -> Record:
    record = run.find(step)
    reason = step.get("reason")
    extra = (
        {"archived_reason": reason} if record.collection == "notes" else _outcome("discarded", reason=reason)
    )
    return write.archive(run.tx, record, extra)


def confirm_reviewed(run: Run, step: Step) -> Record:
    return confirm(run.tx, _as_reviewed(run, step, run.find(step, live=True)))


def insight(run: Run, step: Step) -> Record:
    related = [run.memory.get(name) for name in step.get("related", ())]
    return insights.add(run.tx, step["kind"], step["body"], step.get("title"), related, step.get("scope"))


def preface(run: Run, step: Step) -> None:
    scope = places.scope_for(run.memory, "inbox", asked=step.get("scope"))
    present = run.tx.read(scope.path(PREFACE))
    if present and digest(present) != step.get("hash"):
        raise MooringsError(
            "conflict",
            f"{scope.path(PREFACE)} is not the preface that the plan names.",
            "Take its text and `hash` from `moorings groom`, and try again.",
        )
    text = write.clean_text(run.tx, step["body"])
    run.tx.put(scope, PREFACE, f"{text}\n" if text else None)


def archive_branch(run: Run, step: Step) -> None:
    from .graduation import finish

    finish(run, step)


def _as_reviewed(run: Run, step: Step, note: Record) -> Record:
    if "diff_hash" in step and step["diff_hash"] != diff_hash(run.memory, note):
        raise MooringsError(
            "conflict",
            f"The code of {note.id} ({note.title}) changed again after the plan was made.",
            "Nothing was applied. Make the plan again.",
        )
    return note


def _header(step: Step) -> dict[str, Any]:
    return {key: step[key] for key in HEADER_KEYS if key in step}


def _note(run: Run, reference: Step) -> Record:
    record = run.find(reference, live=True)
    if record.collection != "notes":
        raise MooringsError("invalid", f"{record.id} is not a note.", "Make it one with a `create` first.")
    return record


def _sources(run: Run, step: Step) -> list[Record]:
    found = [run.find(reference) for reference in step.get("from", ())]
    return list({source.path: source for source in found}.values())


def _outcome(status: str, **facts: str | None) -> dict[str, Any]:
    return {"processed": {"status": status, "at": timestamp(), **{k: v for k, v in facts.items() if v}}}


def _absorb(run: Run, note: Record, sources: Sequence[Record], status: str) -> Record:
    """Put away what `note` now stands for: notes are superseded, the others processed."""
    for source in sources:
        if source.id == note.id:
            continue
        if source.collection == "notes":
            note = write.supersede(run.tx, source, note)
            run.superseded.add(source.id)
        else:
            done = "distilled" if source.collection == "traces" else status
            write.archive(run.tx, source, _outcome(done, note=note.id))
    return note


OPERATIONS: dict[str, Callable[[Run, Step], Record | None]] = {
    "create": create,
    "edit": edit,
    "move": edit,
    "merge": merge,
    "supersede": supersede,
    "archive": archive,
    "discard": archive,
    "confirm": confirm_reviewed,
    "insight": insight,
    "preface": preface,
    "archive_branch": archive_branch,
}
