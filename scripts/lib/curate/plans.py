"""Plans: building one, previewing it, and carrying it out. `schemas/plan.json` has their form."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..store.files import digest
from ..store.validation import validate
from ..text.dates import timestamp
from ..text.tokens import clip
from .operations import OPERATIONS
from .run import Run

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.record import Record

Plan = dict[str, Any]
Proposal = dict[str, Any]
Operation = dict[str, Any]

PRIORITIES = ("high", "medium", "low")
BRIEF_TOKENS = 200


def reference(record: Record) -> dict[str, str]:
    """How a plan names a record. Branches can hold copies of one note, so those say where they are."""
    named = {"id": record.id, "hash": record.hash}
    return {**named, "in": record.scope.name} if record.scope.kind == "branch" else named


def operation(name: str, record: Record | None = None, **keys: Any) -> Operation:
    """`operation("move", note, scope="repo")`; `sources=[records]` becomes `from`. None is left out."""
    if sources := keys.pop("sources", None):
        keys["from"] = [reference(source) for source in sources]
    given = {key: value for key, value in keys.items() if value is not None}
    return {"op": name, **(reference(record) if record else {}), **given}


def brief(record: Record, tokens: int = BRIEF_TOKENS) -> dict[str, Any]:
    """What a reader needs of a record to judge a proposal, and to write another. Assess freshness first."""
    return {
        **reference(record),
        "collection": record.collection,
        "type": record.type,
        "title": record.title,
        "scope": record.scope.name,
        "updated": record.updated[:10],
        "freshness": record.freshness,
        "text": clip(record.body, tokens),
    }


def proposal(
    kind: str,
    title: str,
    reason: str,
    operations: Sequence[Operation],
    *,
    priority: str = "medium",
    records: Iterable[Record] = (),
    pending: bool = False,
    evidence: dict[str, Any] | None = None,
) -> Proposal:
    """Its id is the same whenever the same thing is proposed. A `pending` one waits to be accepted."""
    subjects = [[step["op"], *(ref["id"] for ref in _references(step))] for step in operations]
    briefs = [brief(record) for record in records]
    return {
        "id": f"{kind}-{digest(repr((subjects, [b['id'] for b in briefs] or title)), 3)}",
        "kind": kind,
        "title": title,
        "reason": reason,
        "priority": priority,
        **({"decision": "pending"} if pending else {}),
        "operations": list(operations),
        "records": briefs,
        **({"evidence": evidence} if evidence else {}),
    }


def plan(memory: Memory, kind: str, proposals: Iterable[Proposal], **facts: Any) -> Plan:
    """`facts` are further keys for the reader, which `apply` ignores."""
    project = memory.project
    return {
        "kind": kind,
        "created": timestamp(),
        "project": project.key if project else None,
        "branch": project.branch if project else None,
        **facts,
        "proposals": sorted(proposals, key=lambda item: PRIORITIES.index(item["priority"])),
    }


def decision_of(item: Proposal) -> str:
    """accept, reject, feedback or pending. Feedback without a decision is not consent."""
    return str(item.get("decision") or ("feedback" if (item.get("feedback") or "").strip() else "accept"))


def check(memory: Memory, given: Any) -> Plan:
    """The plan, if it is well formed and was made for this project."""
    validate(memory.index, "plan", given, "The plan")
    checked: Plan = given
    ids = [item["id"] for item in checked["proposals"]]
    if len(set(ids)) < len(ids):
        raise MooringsError("invalid", "Two proposals of the plan have the same id.", "Give each its own.")
    here = memory.project.key if memory.project else None
    if checked.get("project", here) != here:
        raise MooringsError(
            "wrong_project",
            f"The plan was made for {checked['project'] or 'the user scope'}, not for this folder.",
            "Apply it where it was made, or pass --repo PATH.",
        )
    return checked


def apply(
    memory: Memory,
    given: Any,
    *,
    only: Sequence[str] = (),
    skip: Sequence[str] = (),
    dry_run: bool = False,
) -> dict[str, Any]:
    """Carry out the accepted proposals in one transaction. `only` accepts those and no others."""
    checked = check(memory, given)
    decisions = {item["id"]: decision_of(item) for item in checked["proposals"]}
    if unknown := [name for name in (*only, *skip) if name not in decisions]:
        raise MooringsError(
            "not_found",
            f"The plan has no proposal {unknown[0]!r}.",
            f"Its proposals: {', '.join(list(decisions)[:20]) or 'none'}.",
        )
    if only:
        decisions = {name: "accept" if name in only else "not chosen" for name in decisions}
    decisions.update(dict.fromkeys(skip, "reject"))
    accepted = [item for item in checked["proposals"] if decisions[item["id"]] == "accept"]
    _require_branch(memory, checked, accepted)
    subject = f"{checked.get('kind', 'plan')}, {len(accepted)} of {len(decisions)} proposals"
    with memory.transaction("apply", subject, dry_run=dry_run) as tx:
        run = Run(tx)
        applied = [{**_heading(item), "results": _carry_out(run, item)} for item in accepted]
    return {
        "status": "applied" if tx.entries else "unchanged",
        "change": tx.change,
        "scope": ", ".join(sorted({scope.name for scope in tx.scopes})) or None,
        "applied": applied,
        "skipped": [
            {**_heading(item), "decision": decisions[item["id"]], "feedback": item.get("feedback") or ""}
            for item in checked["proposals"]
            if decisions[item["id"]] != "accept"
        ],
        **({"dry_run": True, "files": _files(tx)} if dry_run else {}),
    }


def previews(memory: Memory, checked: Plan) -> list[dict[str, Any]]:
    """What each proposal would do, whatever its decision. Nothing is written.

    `files` has `id`, `from`, `path`, `before` and `after` for each file; `error` says why it cannot be done.
    """
    steps = [step for item in checked["proposals"] for step in item["operations"]]
    named = {ref["id"] for step in steps for ref in _references(step)}
    return [_preview(memory, item, named) for item in checked["proposals"]]


def _preview(memory: Memory, item: Proposal, named: set[str]) -> dict[str, Any]:
    try:
        with memory.transaction("apply", dry_run=True) as tx:
            results = _carry_out(Run(tx), item)
    except MooringsError as error:
        return {"id": item["id"], "results": [], "files": [], **error.to_json()}
    files = _files(tx)
    if [step["op"] for step in item["operations"]] == ["archive_branch"]:  # it takes what the others leave
        files = [file for file in files if file["id"] not in named]
    return {"id": item["id"], "results": results, "files": files, "error": None}


def _references(step: Operation) -> list[dict[str, str]]:
    return [ref for ref in (step, *step.get("from", ()), step.get("by", {})) if "id" in ref]


def _heading(item: Proposal) -> dict[str, str]:
    return {"id": item["id"], "title": item.get("title", "")}


def _require_branch(memory: Memory, checked: Plan, accepted: Sequence[Proposal]) -> None:
    """Confirming, and writing to "the branch", would mean something else after a switch."""
    here = memory.project.branch if memory.project else None
    steps = [step for item in accepted for step in item["operations"]]
    is_tied = any(s["op"] == "confirm" or s.get("confirm") or s.get("scope") == "branch" for s in steps)
    if is_tied and checked.get("branch", here) != here:
        raise MooringsError(
            "wrong_branch",
            f"The plan was made on {checked['branch'] or 'a detached HEAD'}, which is not checked out.",
            "Switch back, or make the plan again.",
        )


def _carry_out(run: Run, item: Proposal) -> list[dict[str, Any]]:
    results = []
    for step in item["operations"]:
        try:
            record = OPERATIONS[step["op"]](run, step)
        except MooringsError as error:
            error.message = f"Proposal {item['id']}, {step['op']}: {error.message}"
            raise
        named = {"id": record.id, "title": record.title, "path": record.path} if record else {}
        results.append({"op": step["op"], **named})
    return results


def _files(tx: Transaction) -> list[dict[str, Any]]:
    """The transaction's files, where a record that moves is one entry."""
    entries = list(tx.entries.values())
    arrived = {entry.get("id") for entry in entries if entry["was"] is None}
    left = {e["id"]: e for e in entries if e["after"] is None and e.get("id") and e["id"] in arrived}
    files = []
    for entry in entries:
        old = left.get(entry.get("id"), entry) if entry["was"] is None else entry
        if entry is not left.get(entry.get("id")):
            files.append(
                {
                    "id": entry.get("id"),
                    "from": old["was"] and os.path.join(tx.memory.home, old["path"]),
                    "path": os.path.join(tx.memory.home, entry["path"]),
                    "before": old["before"],
                    "after": entry["after"],
                }
            )
    return files
