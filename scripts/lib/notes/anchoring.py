"""Which anchors a new note gets. Most notes have none, so `drift` is imported only when one does."""

from __future__ import annotations

from ..errors import MooringsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record


def stamp_all(memory: Memory, scope: Scope, specs: Sequence[str]) -> list[dict[str, Any]]:
    from ..drift.anchors import stamp

    memory.require_project()
    if scope.kind == "user":
        raise MooringsError(
            "bad_anchor",
            "A note in the user scope cannot be anchored to one project's code.",
            "Use --scope repo.",
        )
    return list({entry["target"]: entry for entry in [stamp(memory, spec) for spec in specs]}.values())


def given_or_named(
    memory: Memory, body: str, scope: Scope, specs: Sequence[str], automatic: bool
) -> tuple[list[dict[str, Any]], list[str]]:
    """The note's anchors, and those found in its text, which is searched only when none is given."""
    if specs:
        return stamp_all(memory, scope, specs), []
    if not automatic or scope.kind == "user" or not memory.config["auto_anchor"]:
        return [], []
    from ..drift.mentions import find

    found = find(memory, body)
    return (stamp_all(memory, scope, found) if found else []), found


def surviving(memory: Memory, replaced: Sequence[Record]) -> list[str]:
    """Where the code of replaced notes is now. Their successor is about that code too."""
    anchored = [note for note in replaced if note.anchors]
    if not anchored or memory.project is None:
        return []
    from ..drift.freshness import Inspector

    inspector = Inspector(memory)
    return [
        verdict.target for note in anchored for _, verdict in inspector.judge(note) if verdict.state != "gone"
    ]
