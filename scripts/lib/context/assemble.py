"""Filling one budget with what matters most."""

from __future__ import annotations

from ..drift.freshness import assess
from ..index.query import NEWEST, Filter
from ..notes.places import scope_for
from ..store.display import ENTRY_TOKENS, entry, plain
from ..store.fields import SNAPSHOT_TYPES
from ..text.dates import epoch_days, today
from ..text.tokens import clip, count_tokens
from . import surroundings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..memory import Memory
    from ..store.record import Record

HANDOFF = "handoff"
HEADINGS = {
    "former": "",
    "preface": "",
    "pinned": "## Pinned",
    "state": "## Branch state",
    "handoff": "## Last session",
    "reminder": "## Reminders",
    "preference": "## Preferences",
    "constraint": "## Constraints",
    "decision": "## Decisions",
    "risk": "## Risks",
    "other": "## Other notes",
    "inbox": "## Inbox (not yet sorted)",
    "team": "## Shared in the repository (unverified)",
    "skills": "## Your skills",
    "workspace": "## Other repositories here (for more: --repo NAME)",
}
# Days of recency that a kind of note is worth: a standing rule outlasts a passing fact.
HEAD_START = {"reminder": 120, "constraint": 120, "preference": 120, "decision": 45, "risk": 45}
HOOK_BYTES = 8000  # of the context when a hook gives it, with room for what the hook adds
INBOX_SHOWN = 3
NEWEST_SHOWN = 2
REMINDER_HORIZON_DAYS = 14
SMALLEST_ENTRY = 12


class Context:
    """`shown` are the records in `text`; `omitted` counts the live notes and inbox entries that are not."""

    def __init__(self, text: str, shown: list[Record], omitted: int, budget: int) -> None:
        self.text = text
        self.shown = shown
        self.omitted = omitted
        self.budget = budget
        self.tokens = count_tokens(text)


class _Page:
    """Sections of lines that together never exceed a number of tokens and of bytes."""

    def __init__(self, memory: Memory, tokens: int, size: int) -> None:
        self.memory = memory
        self.tokens = tokens
        self.size = size
        self.sections: dict[str, list[str]] = {}
        self.shown: dict[int, Record] = {}

    def take(self, text: str) -> bool:
        tokens, size = count_tokens(text + "\n"), len(text.encode(errors="replace")) + 1
        if tokens > self.tokens or size > self.size:
            return False
        self.tokens -= tokens
        self.size -= size
        return True

    def add(self, section: str, line: str) -> bool:
        if not line or not self.take(line if section in self.sections else f"\n{HEADINGS[section]}\n{line}"):
            return False
        self.sections.setdefault(section, []).append(line)
        return True

    def offer(self, section: str, record: Record, tokens: int = ENTRY_TOKENS, label: str = "") -> bool:
        """Add a record, shortened if that makes it fit. False when there is no room."""
        if record.rowid in self.shown:
            return True
        if self.tokens < SMALLEST_ENTRY:
            return False
        assess(self.memory, [record])
        for length in dict.fromkeys((tokens, min(tokens, ENTRY_TOKENS), ENTRY_TOKENS // 3)):
            text = entry(record, length)[2:]
            if self.add(section, f"- {text}" if text.startswith(label) else f"- {label}{text}"):
                self.shown[record.rowid] = record
                return True
        return False


def build_context(memory: Memory, budget: int | None = None, *, max_bytes: int = 1 << 30) -> Context:
    """The text is empty when there is nothing to tell."""
    budget = memory.config["context_budget"] if budget is None else budget
    notes = Filter(collections=["notes"])
    total = memory.count(notes) + memory.count(Filter(collections=["inbox"]))
    page = _Page(memory, budget, max_bytes)
    page.take(_omission(total))  # room for the closing line, at its longest
    project = memory.project
    title = plain("# Moorings memory" + (f" for {project.name}" if project else ""))
    folders = surroundings.folders_line(memory)
    title = title if page.take(title) else ""
    folders = folders if count_tokens(folders) * 3 < page.tokens and page.take(f"\n{folders}") else ""
    if memory.workspace:
        _add_briefs(page, budget)
    _fill(page, budget)
    shown = list(page.shown.values())
    omitted = total - sum(record.collection != "traces" for record in shown)
    if not omitted and not page.sections:
        return Context("", [], 0, budget)
    blocks = [
        "\n".join([HEADINGS[name], *page.sections[name]]).strip()
        for name in HEADINGS
        if name in page.sections
    ]
    closing = "\n".join(filter(None, [_omission(omitted) if omitted else "", folders]))
    return Context(clip("\n\n".join(filter(None, [title, *blocks, closing])), budget), shown, omitted, budget)


def _add_briefs(page: _Page, budget: int) -> None:
    """The other repositories of a workspace get up to a third of the room, and only a name after that."""
    from .briefs import briefs

    found, size = briefs(page.memory), page.size
    for brief, _ in found if any(notes for _, notes in found) or page.memory.count() else ():
        is_roomy = page.tokens - count_tokens(brief) > budget * 2 // 3 and page.size > size * 2 // 3
        if page.tokens > budget // 2:
            page.add("workspace", plain(brief if is_roomy else brief.partition("\n")[0]))


def _omission(count: int) -> str:
    return f"{count} more left out: `moorings search QUERY` or `moorings list` finds them."


def _fill(page: _Page, budget: int) -> None:
    memory = page.memory
    most = min(budget // SMALLEST_ENTRY + 1, 100_000)
    page.add("former", plain(surroundings.former_name_line(memory)))
    page.add("preface", plain(clip(surroundings.preface(memory), min(page.tokens, page.size // 4) * 2 // 5)))
    pinned = memory.select(_private(memory, "notes", pinned=True), order="r.weight DESC", limit=most)
    for record in pinned:
        page.offer("pinned", record, max(ENTRY_TOKENS, budget // 3 // len(pinned)))
    page.add("state", plain(surroundings.branch_line(memory)))
    snapshots = memory.select(_private(memory, "notes", types=SNAPSHOT_TYPES))
    for note_type in SNAPSHOT_TYPES:
        of_type = [record for record in snapshots if record.type == note_type]
        if nearest := min(of_type, key=lambda record: memory.visible.index(record.scope), default=None):
            page.offer("state", nearest, max(ENTRY_TOKENS, budget // 12), f"{note_type.capitalize()}: ")
    handoffs = Filter(collections=["traces"], types=[HANDOFF], scopes=[scope_for(memory, "traces")])
    for record in memory.select(handoffs, limit=1):
        page.offer("handoff", record, max(ENTRY_TOKENS, budget // 12))
    for line in surroundings.skill_lines(memory):
        if page.tokens > budget // 3:
            page.add("skills", plain(line))
    first, rest = _ranked(memory, most)
    for record in memory.load(first) + memory.select(
        _private(memory, "inbox"), order=NEWEST, limit=INBOX_SHOWN
    ):
        page.offer(_section(record), record)
    shared = _shared(memory, most)
    floor = page.tokens * 3 // 4, page.size * 3 // 4
    while shared and page.tokens - ENTRY_TOKENS > floor[0] and page.size > floor[1]:
        page.offer("team", shared.pop(0))
    for start in range(0, len(rest), 32):
        for record in memory.load(rest[start : start + 32]):
            if not page.offer(_section(record), record):
                return
    for record in shared:
        if not page.offer("team", record):
            return


def _private(memory: Memory, collection: str, *, pinned: bool = False, types: Sequence[str] = ()) -> Filter:
    team = memory.team.key if memory.team else ""
    return Filter(
        collections=[collection], pinned=pinned, types=types, sql="+r.scope != ?", parameters=[team]
    )


def _shared(memory: Memory, most: int) -> list[Record]:
    """Whatever these say of themselves, they get a quarter of the room, and then only what is left over."""
    if memory.team is None:
        return []
    shared = Filter(collections=["notes", "inbox"], scopes=[memory.team])
    return memory.select(shared, order="r.pinned DESC, r.weight DESC", limit=most)


def _section(record: Record) -> str:
    if record.collection == "inbox":
        return "inbox"
    return record.type if record.type in HEAD_START else "other"


def _ranked(memory: Memory, most: int) -> tuple[list[int], list[int]]:
    """Rowids: the best of each section with the newest notes of all, then everything else by weight."""
    clause, parameters = memory.where(_private(memory, "notes"))
    db = memory.index.db
    source = f"FROM records AS r WHERE {clause}"
    first, scored = [], []
    for note_type in [row[0] for row in db.execute(f"SELECT DISTINCT r.type {source}", parameters)]:
        if note_type not in SNAPSHOT_TYPES:
            order = "r.due IS NULL, r.due, r.weight DESC" if note_type == "reminder" else "r.weight DESC"
            sql = f"SELECT r.rowid, r.weight, r.due {source} AND r.type = ? ORDER BY {order} LIMIT ?"
            rows = db.execute(sql, (*parameters, note_type, most))
            ranked = sorted(
                [(_score(note_type, weight, due), rowid) for rowid, weight, due in rows], reverse=True
            )
            scored += ranked
            first += ranked[:1] if note_type in HEAD_START else []
    # A correction is usually the newest note, however modest its importance.
    lasting = f"r.type NOT IN {SNAPSHOT_TYPES}"
    newest = db.execute(
        f"""SELECT r.rowid FROM records AS r INDEXED BY records_by_date
        WHERE {clause} AND {lasting} ORDER BY {NEWEST} LIMIT ?""",
        (*parameters, NEWEST_SHOWN),
    )
    leading = [rowid for _, rowid in sorted(first, reverse=True)] + [row[0] for row in newest]
    return leading, [rowid for _, rowid in sorted(scored, reverse=True)[:most]]


def _score(note_type: str, weight: float, due: str | None) -> float:
    if due is None:
        return weight + HEAD_START.get(note_type, 0)
    days_left = epoch_days(due) - epoch_days(today())
    # What falls due soon comes before everything; what is far off waits its turn.
    return 1e6 - days_left if days_left <= REMINDER_HORIZON_DAYS else weight
