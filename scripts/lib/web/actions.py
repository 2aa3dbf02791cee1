"""Every change that the page can make. Each is one transaction, which `undo` takes back."""

from __future__ import annotations

from typing import Any

from ..changes.undo import find_change, undo
from ..curate import insights, plans
from ..curate.operations import HEADER_KEYS, OPERATIONS
from ..curate.run import Run
from ..errors import MooringsError
from ..index.query import Filter
from ..memory import Memory
from ..notes import change
from ..notes.capture import capture, save
from ..sync.conflicts import CHOICES, decide
from .places import is_checked_out
from .responses import named, posted, url_of

Json = dict[str, Any]

CLOSINGS = ("resolved", "dismissed")


def step(memory: Memory) -> Json:
    """One operation of a plan, such as confirm or edit. Its `hash` says what the person was looking at."""
    given = _checked(memory, posted("op"))
    with memory.transaction(given["op"]) as tx:
        record = OPERATIONS[given["op"]](Run(tx), given)
    return {"id": record and record.id}


def apply(memory: Memory) -> Json:
    plan = plans.check(memory, posted())
    accepted = [item for item in plan["proposals"] if plans.decision_of(item) == "accept"]
    _require_code(memory, [operation for item in accepted for operation in item["operations"]])
    return plans.apply(memory, plan)


def capture_note(memory: Memory) -> Json:
    """The keys of a plan's `create`, with `force`. `from` names the notes that the new one supersedes."""
    given = posted("body")
    force = given.pop("force", False) is True
    given = _checked(memory, {**given, "op": "create"})
    with memory.transaction("capture") as tx:
        replaced = [Run(tx).find(reference, live=True).path for reference in given.get("from", ())]
        outcome = capture(
            tx,
            given["body"],
            {key: given[key] for key in HEADER_KEYS if key in given},
            scope=given.get("scope"),
            topic=given.get("topic"),
            anchors=given.get("anchors", ()),
            supersedes=replaced,
            force=force,
            auto_anchor=is_checked_out(memory),
        )
    return {**outcome.to_json(), "url": url_of(outcome.record)}


def save_entry(memory: Memory) -> Json:
    text = posted("body")["body"]
    with memory.transaction("save") as tx:
        return save(tx, text).to_json()


def restore(memory: Memory) -> Json:
    given = posted("id")
    with memory.transaction("restore") as tx:
        return {"id": change.restore(tx, named(memory, given)).id}


def settle(memory: Memory) -> Json:
    """Close an insight `as` resolved or dismissed, or a sync conflict by naming the text to keep."""
    given = posted("id", "hash", "as")
    if given["as"] not in (*CLOSINGS, *CHOICES):
        raise MooringsError("invalid", "That closes no insight.", f"Use {', '.join(CLOSINGS + CHOICES)}.")
    with memory.transaction("insight") as tx:
        insight = Run(tx).find(given)
        if given["as"] in CHOICES:
            return {"id": decide(tx, insight.id, given["as"]).id}
        return {"id": insights.close(tx, insight, given["as"]).id}


def keep_both(memory: Memory) -> Json:
    """Record that the notes in `from` rightly stand side by side, so that they are not brought up again."""
    given = posted("kind")
    kind = given.pop("kind")
    given = _checked(memory, {**given, "op": "create"})
    with memory.transaction("insight") as tx:
        notes = [Run(tx).find(reference) for reference in given.get("from", ())]
        ids = {note.id for note in notes}
        if len(ids) < 2:
            raise MooringsError("invalid", "`from` names fewer than two notes.", "Name both.")
        raised = [
            i for i in memory.select(Filter(collections=["insights"])) if {*i.meta.get("related", ())} == ids
        ]
        text = f"Both stand: {notes[0].title}"
        for insight in raised or [insights.add(tx, kind, text, related=notes)]:
            insights.close(tx, insight, "dismissed")
    return {}


def undo_change(memory: Memory) -> Json:
    """Always a named change: the project's last one may be an agent's."""
    reference = posted("change")["change"]
    if not reference:
        raise MooringsError("invalid", "No change is named.", "Choose one from the history.")
    with memory.transaction("undo") as tx:
        undo(tx, found := find_change(memory, reference))
    return {"undone": found["id"]}


def _checked(memory: Memory, operation: Json) -> Json:
    plans.check(memory, {"proposals": [{"id": "web", "operations": [operation]}]})
    _require_code(memory, [operation])
    return operation


def _require_code(memory: Memory, operations: list[Json]) -> None:
    stamping = ("confirm", "anchors", "add_anchors")
    if any(o["op"] == "confirm" or any(map(o.get, stamping)) for o in operations) and not is_checked_out(
        memory
    ):
        raise MooringsError(
            "wrong_branch",
            "This branch is not checked out, so a note cannot be tied to its code.",
            "Check it out first.",
        )
