"""What memory needs next. Every suggestion follows from the present state, so resolving it ends it."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..branches.landed import awaiting_graduation
from ..drift.changes import detect
from ..errors import MooringsError
from ..index.query import Filter
from ..notes import marks
from ..notes.capture import snapshot
from ..notes.trace_text import counted, listed
from ..store.files import digest
from ..sync.conflicts import decision_command, open_conflicts
from ..text.dates import today
from . import anchoring, distilling, plans, traces, work
from .staleness import stale_nearby
from .worked_on import log_since

if TYPE_CHECKING:
    from ..memory import Memory

MOST_ANCHOR_OFFERS = 5
COMMITS_PAST_PROGRESS = 3
STALE = "stale"


@dataclass
class Suggestion:
    """`command` resolves it. `resolve` does the same where that takes no judgement."""

    kind: str
    action: str
    target: str | None
    reason: str
    priority: str
    command: str
    resolve: Callable[[], Any] | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}-{digest(self.target or '', 3)}"

    def to_json(self) -> dict[str, Any]:
        keys = ("id", "kind", "action", "target", "reason", "priority", "command")
        return {**{key: getattr(self, key) for key in keys}, "auto_applicable": self.resolve is not None}


class Survey:
    """`report` is that of detect-changes; `suggestions` has the most pressing first."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.report = detect(memory) if memory.project else {"changes": [], "stale": [], "unconfirmed": []}
        self.flags = marks.open_flags(memory)
        self.dismissed = marks.dismissed(memory)
        found = [
            *self._stale(),
            *self._stale_nearby(),
            *self._conflicts(),
            *self._flagged(),
            *self._due(),
            *self._unrecorded(),
            *self._progress(),
            *self._landed(),
            *self._backlog(),
            *self._unconfirmed(),
            *islice(filter(self._is_wanted, self._anchors()), MOST_ANCHOR_OFFERS),
        ]
        wanted = {suggestion.id: suggestion for suggestion in found if self._is_wanted(suggestion)}
        self.suggestions = sorted(wanted.values(), key=lambda one: plans.PRIORITIES.index(one.priority))

    def to_json(self) -> dict[str, Any]:
        return {
            "dirty_flags": self.flags,
            "changed_files": self.report["changes"],
            "suggestions": [suggestion.to_json() for suggestion in self.suggestions],
        }

    def named(self, reference: str) -> Suggestion:
        fitting = [one for one in self.suggestions if reference and one.id.startswith(reference)]
        if len(fitting) != 1:
            cause = "Several suggestions start with" if fitting else "There is no suggestion"
            code = "ambiguous" if fitting else "not_found"
            raise MooringsError(code, f"{cause} {reference!r}.", "`moorings suggest` lists the present ones.")
        return fitting[0]

    def _is_wanted(self, suggestion: Suggestion) -> bool:
        return self.dismissed.get(suggestion.id) != suggestion.reason

    def _stale(self) -> Iterator[Suggestion]:
        by_note: dict[str, list[dict[str, Any]]] = {}
        for drift in self.report["stale"]:
            by_note.setdefault(drift["id"], []).append(drift)
        for note_id, drifts in by_note.items():
            cause = f"“{drifts[0]['title']}” is stale: {marks.drift_reason(drifts)}."
            if any(drift["state"] == "gone" for drift in drifts):
                action, advice = (
                    "archive",
                    "Archive it, or point it elsewhere with `edit --unanchor --anchor`.",
                )
            else:
                action, advice = (
                    "confirm",
                    "Confirm it if it still holds, or correct it with `edit --confirm`.",
                )
            yield Suggestion(STALE, action, note_id, f"{cause} {advice}", "high", _command(action, note_id))

    def _stale_nearby(self) -> Iterator[Suggestion]:
        for name, notes in stale_nearby(self.memory).items():
            reason = f"{name} has {counted(len(notes), 'stale note')}."
            yield Suggestion(
                "workspace", "suggest", name, reason, "high", _command("suggest", "--repo", name)
            )

    def _conflicts(self) -> Iterator[Suggestion]:
        for conflict in open_conflicts(self.memory):
            reason = f"{conflict.title}. Decide which text stays."
            yield Suggestion("conflict", "sync", conflict.id, reason, "high", decision_command(conflict))

    def _flagged(self) -> Iterator[Suggestion]:
        stale = {drift["id"] for drift in self.report["stale"]}
        for flag in self.flags:
            if flag["scope"] != marks.PROJECT and flag["target"] not in stale:
                title = self.memory.get(flag["target"]).title
                reason = f"“{title}” is flagged: {flag['reason']}. Confirm, edit or archive it."
                command = _command("confirm", flag["target"])
                yield Suggestion("flag", "confirm", flag["target"], reason, "medium", command)

    def _due(self) -> Iterator[Suggestion]:
        due = Filter(collections=["notes"], sql="substr(r.due, 1, 10) <= ?", parameters=[today()])
        for note in self.memory.select(due, order="r.due"):
            reason = (
                f"“{note.title}” is due ({note.meta['due'][:10]}). Archive it once done, or edit its --due."
            )
            yield Suggestion("due", "archive", note.id, reason, "medium", _command("archive", note.id))

    def _unrecorded(self) -> Iterator[Suggestion]:
        memory = self.memory
        flag = next((flag for flag in self.flags if flag["scope"] == marks.PROJECT), None)
        files = work.unrecorded(memory)
        if not flag and not files:
            return
        causes = [f"The project is flagged: {flag['reason']}."] if flag else []
        if files:
            causes.append(f"{counted(len(files), 'file')} changed with no trace: {listed(files, 3)}.")

        def write_trace() -> dict[str, str]:
            with memory.transaction("trace") as tx:
                trace = traces.add(tx, flag["reason"] if flag else "", files=files)
            return {"id": trace.id, "path": trace.path, "scope": trace.scope.name}

        command = 'moorings trace "WHAT WAS DONE, AND WHY"'
        yield Suggestion(
            "trace", "trace", None, " ".join(causes), "medium" if flag else "low", command, write_trace
        )

    def _progress(self) -> Iterator[Suggestion]:
        project, note = self.memory.project, snapshot(self.memory, "progress")
        if project and note:
            # Commit times are whole seconds, so one in the note's own second may have come before it.
            since = work.seconds(note.updated) + 1
            commits = log_since(project, since, "--format=%h", *work.own_commits(project)).split()
            if len(commits) >= COMMITS_PAST_PROGRESS:
                reason = f"The progress note of {note.updated[:10]} is {len(commits)} commits behind."
                command = 'moorings capture --type progress "WHERE THINGS STAND"'
                yield Suggestion("progress", "capture", note.id, reason, "medium", command)

    def _landed(self) -> Iterator[Suggestion]:
        for branch in awaiting_graduation(self.memory):
            reason = f"Branch {branch.name} is merged into {branch.into}: keep what lasts, archive the rest."
            command = _command("graduate", branch.reference)
            yield Suggestion("graduate", "graduate", branch.reference, reason, "medium", command)

    def _backlog(self) -> Iterator[Suggestion]:
        memory = self.memory
        waiting = memory.count(Filter(collections=["inbox"]))
        if waiting >= memory.config["inbox_limit"]:

            def groom_all() -> dict[str, Any]:
                from .grooming import groom

                return plans.apply(memory, groom(memory, 0))

            reason = f"The inbox holds {waiting} entries."
            yield Suggestion("groom", "groom", None, reason, "low", _command("groom"), groom_all)
        if (standing := distilling.standing(memory))["due"]:
            yield Suggestion(
                *("distill", "distill", None, standing["reason"], "low", _command("distill")),
                lambda: plans.apply(memory, distilling.distill(memory)),
            )

    def _unconfirmed(self) -> Iterator[Suggestion]:
        stale = {drift["id"] for drift in self.report["stale"]}
        for entry in self.report["unconfirmed"]:
            if entry["id"] not in stale:
                reason = (
                    f"“{entry['title']}” has no fingerprint of {entry['anchor']}, so changes go unnoticed."
                )
                command = _command("confirm", entry["id"])
                resolve = self._applying("confirm", entry["id"])
                yield Suggestion("fingerprint", "confirm", entry["id"], reason, "low", command, resolve)

    def _anchors(self) -> Iterator[Suggestion]:
        for note, anchors in anchoring.offers(self.memory):
            reason = f"“{note.title}” names {', '.join(anchors)}. Anchor it there, if it still holds."
            command = _command(
                "edit", note.id, *(word for anchor in anchors for word in ("--anchor", anchor))
            )
            resolve = self._applying("edit", note.id, add_anchors=anchors)
            yield Suggestion("anchor", "edit", note.id, reason, "low", command, resolve)

    def _applying(self, name: str, note_id: str, **keys: Any) -> Callable[[], dict[str, Any]]:
        def resolve() -> dict[str, Any]:
            note = self.memory.get(note_id)
            item = plans.proposal(name, note.title, "", [plans.operation(name, note, **keys)])
            return plans.apply(self.memory, plans.plan(self.memory, "suggest", [item]))

        return resolve


def carry_out(suggestion: Suggestion) -> dict[str, Any]:
    if suggestion.resolve is None:
        raise MooringsError(
            "needs_judgement",
            f"{suggestion.id} cannot be applied unread. {suggestion.reason}",
            f"When you have looked: {suggestion.command}",
        )
    return {**suggestion.resolve(), "status": "applied", "suggestion": suggestion.to_json()}


def dismiss(memory: Memory, suggestion: Suggestion) -> None:
    """It stays away until its reason changes."""
    if suggestion.kind == STALE:
        raise MooringsError("needs_judgement", "A stale note cannot be dismissed.", suggestion.reason)
    marks.dismiss(memory, suggestion.id, suggestion.reason)


def _command(*words: str) -> str:
    return shlex.join(["moorings", *words])
