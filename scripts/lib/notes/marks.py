"""This machine's marks on a project's memory: dirty flags, and the suggestions that were dismissed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..drift.freshness import assess
from ..errors import MooringsError
from ..index.query import Filter
from ..store.lock import Lock
from ..store.secrets import masked
from ..store.state import load_state, save_state
from ..text.dates import timestamp
from ..text.titles import one_line
from ..text.tokens import clip
from .trace_text import account_of

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

Flag = dict[str, Any]

PROJECT = "project"
REASON_TOKENS = 100


def flag(
    memory: Memory, notes: Sequence[Record | None], reason: str = "", *, auto: bool = False
) -> list[Flag]:
    """Flag each note, or the project for None. A target has one flag, and an automatic one replaces none."""
    for note in notes:
        if note and (note.archived or note.collection != "notes"):
            raise MooringsError(
                "not_a_note", f"{note.id} is not a current note.", "Flag the project instead."
            )
    if not notes:
        return []
    reason = clip(one_line(masked(reason.encode(errors="replace").decode())), REASON_TOKENS)
    raised = []
    with _editing(memory) as marks:
        standing = {known["target"]: known for known in open_flags(memory)}
        # A flag set by hand may be waiting for its branch; an automatic one can be set again.
        marks["flags"] = {name: f for name, f in marks["flags"].items() if name in standing or not f["auto"]}
        for note in notes:
            target = note.id if note else PROJECT
            known = standing.get(target)
            if not known or (not auto and (reason or known["auto"])):
                known = marks["flags"][target] = {
                    "scope": "note" if note else PROJECT,
                    "target": target,
                    "reason": reason
                    or (drift_reason(note.drift) if note and auto else "it needs another look"),
                    "created_at": timestamp(),
                    "auto": auto,
                    "hash": note.hash if note else None,
                }
            raised.append(known)
    return raised


def clear(memory: Memory, target: str | None) -> list[str]:
    """Take away the flag on a note's id or on PROJECT; with None, all of them. Returns their targets."""
    cleared = [known["target"] for known in open_flags(memory) if target in (None, known["target"])]
    if cleared:
        with _editing(memory) as marks:
            marks["flags"] = {name: known for name, known in marks["flags"].items() if name not in cleared}
    return cleared


def open_flags(memory: Memory) -> list[Flag]:
    """The flags that still ask for something. Whatever answers a flag clears it, with no further step."""
    return [known for known in _load(memory)["flags"].values() if _is_open(memory, known)]


def is_flagged(memory: Memory, note: Record) -> bool:
    known = _load(memory)["flags"].get(note.id)
    return known is not None and _is_open(memory, known)


def drift_reason(drifts: Sequence[dict[str, Any]]) -> str:
    causes = [f"{d['anchor']} {'is gone' if d['state'] == 'gone' else 'changed'}" for d in drifts]
    return ", ".join(causes)


def dismissed(memory: Memory) -> dict[str, str]:
    """For each suggestion's id, the reason that it gave when it was dismissed."""
    return dict(_load(memory)["dismissed"])


def dismiss(memory: Memory, suggestion_id: str, reason: str) -> None:
    with _editing(memory) as marks:
        marks["dismissed"][suggestion_id] = reason


def _is_open(memory: Memory, known: Flag) -> bool:
    if known["scope"] == PROJECT:
        later = Filter(
            collections=["traces"],
            everything=True,
            scopes=[scope for scope in memory.all_scopes if scope.kind != "user" or not memory.project],
            since=known["created_at"],
        )
        return not any(map(account_of, memory.select(later)))
    notes = memory.select(Filter(collections=["notes"], sql="r.id = ?", parameters=[known["target"]]))
    untouched = [note for note in notes if note.hash == known["hash"]]
    assess(memory, untouched)
    return any(note.freshness == "stale" or not known["auto"] for note in untouched)


def _name(memory: Memory) -> str:
    return f"marks/{memory.project.key if memory.project else 'user'}.json"


def _load(memory: Memory) -> dict[str, Any]:
    return {"flags": {}, "dismissed": {}, **load_state(memory.home, _name(memory))}


@contextmanager
def _editing(memory: Memory) -> Iterator[dict[str, Any]]:
    with Lock(memory.home, "marks", memory.patience):
        marks = _load(memory)
        yield marks
        save_state(memory.home, _name(memory), marks)
