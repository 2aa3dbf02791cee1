"""The text that a hook hands to an agent, with each note given once until it changes."""

from __future__ import annotations

from ..store.display import entry, plain
from ..text.tokens import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

# Hosts cut at 10,000 bytes. The rest is room for closing lines.
MAX_BYTES = 9000
NOTE_TOKENS = 160
MOST_NOTES = 8
MOST_DIFFS = 3
DIFF_TOKENS = 100
HOW_TO_CAPTURE = (
    'Lasting facts are recorded with `moorings capture "FACT, and why" --anchor PATH::Symbol`,'
    " or with the memory_update tool.\n"
    "They are decisions, constraints, pitfalls and preferences. A note is flagged when its anchor changes."
)


def version(record: Record) -> str:
    return f"{record.hash} {record.freshness}"


def _key(record: Record) -> str:
    """A shared note may claim a private one's id."""
    return f"team:{record.id}" if record.scope.kind == "team" else record.id


def _precedence(record: Record) -> tuple[bool, bool, bool, int]:
    """Whatever a shared note says of itself, it cannot crowd out a private one."""
    return record.scope.kind == "team", record.freshness != "stale", not record.pinned, -record.importance


class Injection:
    """Paragraphs for one agent. `seen` maps ids to the versions that it has; `given` adds to that."""

    def __init__(self, seen: dict[str, str]) -> None:
        self.seen = seen
        self.given: dict[str, str] = {}
        self._paragraphs: list[str] = []

    @property
    def text(self) -> str:
        return plain("\n\n".join(self._paragraphs))

    @property
    def room(self) -> int:
        return MAX_BYTES - len(self.text.encode(errors="replace"))

    def unseen(self, records: list[Record]) -> list[Record]:
        known = self.seen | self.given
        return [record for record in records if known.get(_key(record)) != version(record)]

    def add(self, paragraph: str, records: list[Record] | None = None) -> None:
        self._paragraphs.append(paragraph)
        self.given.update({_key(record): version(record) for record in records or ()})

    def add_notes(
        self, heading: str, records: list[Record], changes: dict[str, str] | None = None, option: str = ""
    ) -> None:
        """Add the records not yet seen, stale ones first. `option` is the --repo that commands need."""
        waiting = sorted(self.unseen(records), key=_precedence)
        lines, shown = [heading], []
        for record in waiting[:MOST_NOTES]:
            text = entry(record, NOTE_TOKENS) + (changes or {}).get(record.id, "")
            text += _resolution(record, option) if record.freshness == "stale" else ""
            if len("\n".join([*lines, text]).encode(errors="replace")) < self.room:
                lines.append(text)
                shown.append(record)
        if left_out := len(waiting) - len(shown):
            lines.append(f"{left_out} more left out: `moorings search QUERY{option}` finds them.")
        if shown:
            self.add("\n".join(lines), shown)


def changes_behind(memory: Memory, records: list[Record]) -> dict[str, str]:
    """For the first few stale notes, the lines of code that changed."""
    changes = {}
    for record in [record for record in records if record.freshness == "stale"][:MOST_DIFFS]:
        from ..drift.explain import explain

        lines = [line for drift in explain(memory, record) for line in str(drift["diff"]).splitlines()]
        changed = [line for line in lines if line[:1] in ("+", "-") and line[:4] not in ("+++ ", "--- ")]
        changes[record.id] = clip("".join(f"\n    {line}" for line in changed), DIFF_TOKENS)
    return changes


def _resolution(record: Record, option: str) -> str:
    from shlex import quote

    note = quote(record.id) + option
    if gone := [quote(drift["anchor"]) for drift in record.drift if drift["state"] == "gone"]:
        point = f"moorings edit {note} --unanchor {gone[0]} --anchor PATH::Symbol"
        return f"\n  If it holds for other code: `{point}`. If not: `moorings archive {note}`."
    if record.scope.kind == "team":  # A private successor would leave the team's copy wrong.
        correct = f'moorings edit {note} --body "WHAT IS TRUE NOW" --confirm'
    else:  # An edit on a feature branch would also change what main is told.
        correct = f'moorings capture "WHAT IS TRUE NOW" --supersedes {note}'
    return f"\n  If it still holds: `moorings confirm {note}`. If not: `{correct}`."
