"""How one record reads when it is handed to an agent."""

from __future__ import annotations

from ..text.titles import derive_title, one_line, without_heading
from ..text.tokens import clip
from .record import SHARED_ORIGIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .record import Record

ENTRY_TOKENS = 70
CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")


def plain(text: str) -> str:
    """Without the control characters that a terminal would act on."""
    return text.translate(CONTROLS)


def entry(record: Record, tokens: int = ENTRY_TOKENS) -> str:
    """One line: the note's words, then its id, origin, date and freshness. Assess freshness first."""
    body = without_heading(record.body, record.title)
    text = one_line(body[: tokens * 8]) or record.description
    if record.title != derive_title(body) and not text.startswith(record.title):
        text = f"{record.title}: {text}"
    facts = [record.id, origin(record), record.updated[:10]]
    if "due" in record.meta:
        facts.append(f"due {record.meta['due'][:10]}")
    return plain(f"- {clip(text, tokens)} ({', '.join([*facts, freshness(record)])})")


def origin(record: Record) -> str:
    return SHARED_ORIGIN if record.scope.kind == "team" else record.scope.name


def freshness(record: Record) -> str:
    if record.freshness != "stale":
        return record.freshness
    causes = [f"{clip(one_line(drift['anchor']), 25)} {drift['state']}" for drift in record.drift[:2]]
    return f"stale: {', '.join(causes)}"
