"""The one ranking behind the command line, MCP, the hooks and the web page."""

from __future__ import annotations

from importlib.machinery import PathFinder

from ..errors import MooringsError
from .lexical import Lexical
from .query import Query
from .snippets import snippet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..index.query import Filter
    from ..memory import Memory
    from ..store.record import Record
    from .scoring import Candidate

LONGEST_QUERY = 10_000
# Standing only settles near ties.
_PER_IMPORTANCE = 0.015
_PINNED = 0.02
_NOTE = 0.02
_SCOPE = {"branch": 0.01, "repo": 0.005, "team": 0.005}
_STALE = 0.96
_ARCHIVED = 0.8


class Hit:
    """A record with its freshness. `snippet` is plain text; `highlights` are (start, end) offsets into it."""

    __slots__ = ("explanation", "highlights", "record", "score", "snippet")

    def __init__(self, record: Record, candidate: Candidate, query: Query) -> None:
        self.record = record
        stale = {"stale": _STALE} if record.freshness == "stale" else {}
        self.score = float(f"{candidate.score * stale.get('stale', 1):.5g}")
        text = record.body or record.description
        self.snippet, self.highlights = snippet(text, set(candidate.own.values()), query.literals)
        parts = {
            "words": {_label(candidate, term): gain for term, gain in candidate.gains.items()},
            "bonuses": candidate.bonuses,
            "factors": candidate.factors | stale,
            "blend": candidate.blend,
        }
        self.explanation = {
            group: {name: round(value, 3) for name, value in values.items()}
            for group, values in parts.items()
        }

    def pieces(self) -> list[tuple[str, bool]]:
        """The snippet as (text, is a match), for a front to mark up in its own way."""
        cuts = [0, *[cut for span in self.highlights for cut in span], len(self.snippet)]
        return [(self.snippet[cuts[at] : cuts[at + 1]], at % 2 == 1) for at in range(len(cuts) - 1)]

    def to_json(self, *, explain: bool = False) -> dict[str, Any]:
        found = {
            "score": self.score,
            "snippet": self.snippet,
            "highlights": [list(s) for s in self.highlights],
        }
        return {**self.record.to_json(), **found, **({"explanation": self.explanation} if explain else {})}


def search(
    memory: Memory, query: str, *, filters: Filter | None = None, limit: int = 10, offset: int = 0
) -> list[Hit]:
    """The best records that pass `filters`. A limit of 0 is none."""
    return _page(memory, _prepare(memory, query, filters), limit, offset)


def search_page(
    memory: Memory, query: str, *, filters: Filter | None = None, limit: int = 10, offset: int = 0
) -> tuple[list[Hit], int]:
    """As `search`, with the number of records found on all pages."""
    lexical = _prepare(memory, query, filters)
    total = lexical.count()
    return _page(memory, lexical, limit, offset), total


def in_order(memory: Memory, lexical: Lexical) -> list[Candidate]:
    """The pool, best first; of equals, the one updated last."""
    kinds = {scope.key: scope.kind for scope in memory.visible}
    for candidate in lexical.pool.values():
        importance, pinned, archived = candidate.standing
        standing = 1 + _PER_IMPORTANCE * (importance - 3) + _PINNED * pinned
        standing += _SCOPE.get(kinds.get(candidate.scope, ""), 0) + _NOTE * (candidate.collection == "notes")
        candidate.factors["standing"] = standing * (_ARCHIVED if archived else 1)
        blended = sum(candidate.blend.values()) * candidate.factors["standing"]
        candidate.score = blended if candidate.blend else candidate.total()
    return sorted(lexical.pool.values(), key=lambda one: (one.score, one.days[1], one.rowid), reverse=True)


def _prepare(memory: Memory, text: str, filters: Filter | None) -> Lexical:
    if not text.strip():
        raise MooringsError("empty_query", "The query is empty.", "Give some words, or use `moorings list`.")
    if len(text) > LONGEST_QUERY:
        message = f"The query is over the limit of {LONGEST_QUERY:,} characters."
        raise MooringsError("too_large", message, "Search for its most telling words.")
    lexical = Lexical(memory, Query(text), filters)
    if memory.origin != "hook" and memory.config["semantic"] and has_semantic_extra():
        from .meaning import blend

        blend(memory, lexical)
    return lexical


def has_semantic_extra() -> bool:
    return all(map(PathFinder.find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def _page(memory: Memory, lexical: Lexical, limit: int, offset: int) -> list[Hit]:
    ranked = in_order(memory, lexical)
    if not limit or offset + limit > len(ranked):
        ranked += _tail(lexical, ranked, offset + limit - len(ranked) if limit else -1)
    page = {candidate.rowid: candidate for candidate in ranked[offset : offset + limit if limit else None]}
    records = memory.load(list(page))
    if any(record.anchors for record in records):
        from ..drift.freshness import assess

        assess(memory, records)
    hits = [Hit(record, page[record.rowid], lexical.query) for record in records]
    return sorted(hits, key=lambda hit: -hit.score)


def _tail(lexical: Lexical, ranked: list[Candidate], limit: int) -> list[Candidate]:
    """Matches that did not make the pool follow it, with its lowest score."""
    rowids = lexical.beyond_the_pool(limit)
    lexical.pool.admit(rowids)
    tail = [lexical.pool[rowid] for rowid in rowids if rowid in lexical.pool]
    for candidate in tail:
        candidate.score = ranked[-1].score if ranked else 0.0
    return tail


def _label(candidate: Candidate, term: str) -> str:
    form = candidate.own.get(term)
    return term if form == term else f"{term} (as {form})" if form else f"{term} (nearby)"
