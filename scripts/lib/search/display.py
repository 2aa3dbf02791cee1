"""How hits read as text, and how many of them a budget holds."""

from __future__ import annotations

from ..store.display import freshness, origin
from ..text.titles import one_line
from ..text.tokens import count_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .ranking import Hit

# Kept for the line that says how to get the rest.
_FOOTER_TOKENS = 12


def describe(hit: Hit, *, mark: str = "", explain: bool = False) -> str:
    """A line of facts, then the snippet with `mark` around each match."""
    record = hit.record
    kind = record.type if record.collection == "notes" else record.collection.removesuffix("s")
    facts = [kind, origin(record), record.updated[:10], freshness(record), *["archived"] * record.archived]
    title = one_line(record.title)
    heading = "" if hit.snippet.startswith(title.removesuffix("…")) else f" {title}"
    snippet = "".join([f"{mark}{text}{mark}" if matches else text for text, matches in hit.pieces()])
    lines = [f"{record.id} ({', '.join(facts)}){heading}", f"  {snippet}"]
    if explain:
        lines.append(f"  score {hit.score:.4g}")
        for group, parts in hit.explanation.items():
            if parts:
                lines.append(
                    f"    {group}: {', '.join([f'{name} {value:g}' for name, value in parts.items()])}"
                )
    return "\n".join(lines)


def within_budget(hits: list[Hit], tokens: int, *, explain: bool = False) -> list[Hit]:
    """The leading hits whose descriptions fit."""
    tokens -= _FOOTER_TOKENS
    for place, hit in enumerate(hits):
        tokens -= count_tokens(describe(hit, explain=explain) + "\n")
        if tokens < 0:
            return hits[:place]
    return hits
