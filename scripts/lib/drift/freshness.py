"""Whether notes still match the code. While no file changes, an anchor costs one `stat` and one lookup."""

from __future__ import annotations

import os

from . import targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..memory import Memory
    from ..store.record import Record

STALE_STATES = ("changed", "gone")


class Verdict:
    """`state` is fresh, changed, gone, or unconfirmed (no fingerprint yet); `target` is its place now."""

    __slots__ = ("line", "state", "target")

    def __init__(self, state: str, target: str, line: int = 1) -> None:
        self.state = state
        self.target = target
        self.line = line


class Inspector:
    """Judges anchors against the working tree as it is during one question."""

    def __init__(self, memory: Memory) -> None:
        from .views import WorkingTree

        self.home = memory.home
        self.tree = WorkingTree(memory.require_project())
        self.memo = memory.index.memo

    def key(self, anchor: dict[str, Any], target: str) -> str:
        return f"{self.tree.absolute(target)} {anchor.get('commit', '')} {' '.join(anchor.get('prints', ()))}"

    def signature(self, target: str) -> str | None:
        path = targets.split(target)[0]
        return (
            self.tree.signature_of_all(self.tree.members(path))
            if targets.is_set(path)
            else self.tree.signature(path)
        )

    def verdict(self, anchor: dict[str, Any]) -> Verdict:
        target = anchor["target"]
        if not anchor.get("prints"):
            return self._unstamped(target)
        here = self.verdict_at(anchor, target)
        if here.state != "gone":
            return here
        # Searching the project is slow, so first try where it was found last time.
        searched: list[Verdict] = []

        def search() -> str | None:
            from .moves import follow

            searched.append(follow(self, anchor))
            return searched[0].target if searched[0].state == "fresh" else None

        lead = self.memo(f"lead:{self.key(anchor, target)}", self.signature(target), search)
        if not searched:
            if lead and (there := self.verdict_at(anchor, lead)).state == "fresh":
                return there
            search()
        return searched[0]

    def verdict_at(self, anchor: dict[str, Any], target: str) -> Verdict:
        key = f"anchor:{self.key(anchor, target)}"
        state, line = self.memo(key, self.signature(target), lambda: self._compare(anchor, target))
        return Verdict(state, target, line)

    def _compare(self, anchor: dict[str, Any], target: str) -> tuple[str, int]:
        piece = self.tree.piece(target)
        if piece is None:
            return "gone", 1
        if piece.matches(anchor["prints"]):
            return "fresh", piece.line
        from .history import same_under_this_engine

        return "fresh" if same_under_this_engine(self, anchor, piece) else "changed", piece.line

    def _unstamped(self, typed: str) -> Verdict:
        """Of an anchor with no fingerprint, such as a hand-written one, only its presence can be told."""
        path = targets.split(typed)[0]
        signature = None if os.path.isdir(self.tree.absolute(path)) else self.signature(typed)

        def locate() -> str:
            from .resolve import find_target

            return find_target(self.tree, typed) or ""

        found = self.memo(f"typed:{self.tree.absolute(typed)}", signature, locate)
        return Verdict("unconfirmed" if found else "gone", found or typed)

    def judge(self, record: Record) -> list[tuple[dict[str, Any], Verdict]]:
        """Set the record's freshness, and give the verdict on each of its anchors."""
        # A user's own notes follow them into every project, so their anchors cannot speak of this one.
        anchors = record.anchors if record.scope.kind != "user" else []
        verdicts = [(anchor, self.verdict(anchor)) for anchor in anchors]
        record.drift = [
            _drift(anchor, verdict) for anchor, verdict in verdicts if verdict.state in STALE_STATES
        ]
        is_moored = any(verdict.state == "fresh" for _, verdict in verdicts)
        record.freshness = "stale" if record.drift else "fresh" if is_moored else "unanchored"
        return verdicts


def _drift(anchor: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    path = targets.split(verdict.target)[0]
    drift = {"anchor": anchor["target"], "state": verdict.state, "path": path, "line": verdict.line}
    return drift if verdict.target == anchor["target"] else {**drift, "moved_to": verdict.target}


def assess(memory: Memory, records: Iterable[Record]) -> None:
    """Set `freshness` and `drift` (`anchor`, `state`, `path`, `line`, maybe `moved_to`) on each record."""
    anchored = [record for record in records if record.meta.get("anchors")]
    if anchored and memory.project is not None:
        inspector = Inspector(memory)
        for record in anchored:
            inspector.judge(record)
