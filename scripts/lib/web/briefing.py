"""What the agent sees: the context, its use of the budget, and why each other note is not in it."""

from __future__ import annotations

from flask import request
from werkzeug import Response

from ..context.assemble import HEADINGS, HOOK_BYTES, INBOX_SHOWN, Context, build_context
from ..drift.freshness import assess
from ..index.query import WEIGHTIEST, Filter
from ..memory import Memory
from ..search.ranking import search
from ..store.display import entry
from ..store.fields import SNAPSHOT_TYPES
from ..store.record import Record
from ..text.tokens import count_tokens
from .places import Absent
from .responses import number, render

LEFT_OUT_SHOWN = 30
CANDIDATES = ("notes", "inbox")


def page(memory: Memory) -> Response:
    if isinstance(memory, Absent):
        return render("absent.html")
    context = build_context(memory, number("budget", memory.config["context_budget"]))
    left_out = [(record, *_reason(memory, record)) for record in _left_out(memory, context)]
    lines = [(line, _record_on(line, context)) for line in context.text.split("\n")]
    values = {"lines": lines, "shares": _shares(context), "left_out": left_out, "hook_bytes": HOOK_BYTES}
    return render("context.html", context=context, **values)


def _record_on(line: str, context: Context) -> Record | None:
    facts = line[line.rfind(" (", 0, max(line.rfind(", 2"), 0)) + 1 :] if line.startswith("- ") else ""
    return next((record for record in context.shown if facts.startswith(f"({record.id}, ")), None)


def _shares(context: Context) -> dict[str, int]:
    """Tokens by section; the title, the preface and the closing lines are the rest."""
    shares = {}
    for block in context.text.split("\n\n"):
        if (heading := block.partition("\n")[0]) and heading in HEADINGS.values():
            shares[heading.removeprefix("## ").partition(" (")[0]] = count_tokens(block)
    rest = context.tokens - sum(shares.values())
    return {**shares, "Preface and framing": rest} if rest > 0 else shares


def _left_out(memory: Memory, context: Context) -> list[Record]:
    """The weightiest; a search also reaches the archives and the other branches."""
    query = request.args.get("q", "").strip()
    unshown = f"r.rowid NOT IN ({', '.join(str(record.rowid) for record in context.shown)})"
    chosen = Filter(collections=CANDIDATES, everything=bool(query), sql=unshown)
    if query:
        return [hit.record for hit in search(memory, query, filters=chosen, limit=LEFT_OUT_SHOWN)]
    records = memory.select(chosen, order=WEIGHTIEST, limit=LEFT_OUT_SHOWN)
    assess(memory, records)
    return records


def _reason(memory: Memory, record: Record) -> tuple[str, bool]:
    """Why a record is not in the context, and whether pinning it would help."""
    if record.superseded or (record.archived and "superseded_by" in record.meta):
        return "A newer note supersedes it.", False
    if record.archived:
        return "It is archived.", False
    if not memory.count(Filter(collections=CANDIDATES, sql="r.rowid = ?", parameters=[record.rowid])):
        return f"It belongs to {record.scope.name}, and is not visible from this branch.", False
    if record.collection == "inbox":
        return (
            f"Of the inbox, only the newest {INBOX_SHOWN} entries are offered, and only if they fit.",
            False,
        )
    if record.pinned:
        return "It is pinned, but the budget ran out among the pinned notes.", False
    if record.type in SNAPSHOT_TYPES:
        return f"Only the nearest {record.type} note is offered, and only if it fits.", True
    size = count_tokens(entry(record))
    return (
        f"No room for its {size} tokens: it ranks lower by type, importance ({record.importance}) and age.",
        True,
    )
