"""A few lines on each repository of a workspace that is not the primary."""

from __future__ import annotations

from ..branches.workspace import other_repositories
from ..drift.freshness import assess
from ..index.query import Filter
from ..store.display import entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

MOST_BRIEFS = 12
NOTES_IN_A_BRIEF = 2
BRIEF_ENTRY_TOKENS = 30


def briefs(memory: Memory) -> list[tuple[str, list[Record]]]:
    """Each brief, with the notes in it."""
    others = other_repositories(memory)
    found = [_brief(memory.at(others[name]), name) for name in list(others)[:MOST_BRIEFS]]
    if rest := list(others)[MOST_BRIEFS:]:
        found.append((f"- and {len(rest)} more: {', '.join(rest[:20])}", []))
    return found


def _brief(memory: Memory, name: str) -> tuple[str, list[Record]]:
    branch = memory.require_project().branch
    own = Filter(collections=["notes"], sql="r.scope != ?", parameters=[memory.user.key])
    count = memory.count(own)
    order = "r.pinned DESC, r.type = 'progress' DESC, r.type = 'next' DESC, r.weight DESC"
    notes = memory.select(own, order=order, limit=NOTES_IN_A_BRIEF)
    assess(memory, notes)
    heading = f"- {name} ({f'on {branch}' if branch else 'detached'}): {count} note{'s' * (count != 1)}"
    return "\n".join([heading, *[f"  {entry(note, BRIEF_ENTRY_TOKENS)}" for note in notes]]), notes
