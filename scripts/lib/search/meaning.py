"""Blend the likeness of embeddings into the ranking by words. Part of the `semantic` extra."""

from __future__ import annotations

import re
import sys
import time
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ..index.postings import is_excerpt
from ..store.files import digest
from . import vector_cache
from .model import Model, load
from .scoring import OPENING

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record
    from .lexical import Lexical

_NEAREST = 40
# Below this likeness, a record without any word of the query is not a result.
_RELATED = 0.3
# The share of the score that meaning decides. A trace is a fragment, which embeds poorly out of its session.
_FOR_NOTES = 0.85
_FOR_TRACES = 0.45
_FOR_KEYWORDS = 0.5
_PASSAGE = 1000
_MOST_PASSAGES = 8
_BATCH = 50
# A server embeds for this long per request, and ranks the rest by words until their turn comes.
_SERVER_SECONDS = 3.0


def blend(memory: Memory, lexical: Lexical) -> None:
    """Add the nearest records to the pool, and give each candidate a score from both meaning and words."""
    query, pool = lexical.query, lexical.pool
    if not query.terms or not lexical.vocabulary.records:
        return
    model = load(memory)
    if isinstance(model, str):
        print(f"warning: searching by words only: {model}", file=sys.stderr)
        return
    if not model.multilingual and _foreign_share(query.text):
        return
    likeness = _likenesses(memory, lexical, model)
    nearest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:_NEAREST]
    lexical.admit([rowid for rowid in nearest if likeness[rowid] >= _RELATED])
    best_by_words = max((candidate.total() for candidate in pool.values()), default=0) or 1
    best_by_meaning = max([0.5, *likeness.values()])
    for candidate in pool.values():
        words = candidate.total() / best_by_words
        # What the model has not read is taken to mean what its words suggest, so that it loses nothing.
        meaning = max(likeness.get(candidate.rowid, words * best_by_meaning), 0)
        meaning *= candidate.factors.get("date", 1) ** 0.5
        if candidate.collection == "traces":  # who speaks, and how much is said, hardly show in a vector
            meaning *= candidate.factors["substance"] * candidate.factors.get(OPENING, 1)
        share = _FOR_TRACES if candidate.collection == "traces" else _FOR_NOTES
        share = min(share, _FOR_KEYWORDS if len(query.terms) < 3 else 1) * (1 - lexical.exactness**2)
        candidate.blend = {"meaning": share * meaning, "words": (1 - share) * words}


def _likenesses(memory: Memory, lexical: Lexical, model: Model) -> dict[int, float]:
    """For each record within the filter, the cosine between the query and its nearest passage."""
    keys = {rowid: digest(content, 12) for rowid, content in lexical.matcher.contents()}
    known = vector_cache.read(memory.home, model.key)
    _embed_missing(memory, model, {key: rowid for rowid, key in keys.items() if key not in known}, known)
    vectors = {rowid: known[key] for rowid, key in keys.items() if known.get(key)}
    if not vectors:
        return {}
    wanted = model.embed(lexical.query.text)
    passages = np.frombuffer(b"".join(vectors.values()), dtype=np.float32).reshape(-1, wanted.size)
    starts = np.cumsum([0, *(len(blob) // wanted.nbytes for blob in vectors.values())])[:-1]
    return dict(zip(vectors, np.maximum.reduceat(passages @ wanted, starts).tolist(), strict=True))


def _embed_missing(memory: Memory, model: Model, missing: dict[str, int], known: dict[str, bytes]) -> None:
    started, done, waiting = time.monotonic(), 0, iter(missing.items())
    while batch := {rowid: key for key, rowid in islice(waiting, _BATCH)}:
        entries = [
            (
                batch[record.rowid],
                record.id,
                b"".join(model.embed(text).tobytes() for text in _passages(record, model)),
            )
            for record in memory.load(list(batch))
        ]
        vector_cache.keep(memory.home, model.key, entries)
        known.update({key: vector for key, _, vector in entries})
        done += len(batch)
        if len(missing) > _BATCH:
            memory.progress("Embedding", done, len(missing))
        if memory.origin != "cli" and time.monotonic() - started > _SERVER_SECONDS:
            return


def _passages(record: Record, model: Model) -> list[str]:
    """None for a text that the model cannot read."""
    body = record.body[: _PASSAGE * _MOST_PASSAGES]
    if not model.multilingual and _foreign_share(record.title + body) > 0.2:
        return []
    is_derived = " " in record.title and is_excerpt(record.title, body)
    title = "" if is_derived else re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", record.title).strip() + ". "
    return [title + body[start : start + _PASSAGE] for start in range(0, max(len(body) - 200, 1), _PASSAGE)]


def _foreign_share(text: str) -> float:
    """The share of letters that are not Latin."""
    letters = [] if text.isascii() else [letter for letter in text if letter.isalpha()]
    return sum(letter > "\u024f" for letter in letters) / (len(letters) or 1)
