"""Telling which of a source's items came in before, although the source may have moved or changed."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from ..store.files import digest
from .items import Item, Source
from .ledger import EXPORT, SOURCE, Entry, origin_of

# How alike two texts must be for one to count as the other, rewritten.
REWRITTEN = 0.6


class Matching:
    """`marks` has an entry for each item, and `earlier` the one that an earlier import left of it, if any.

    `gone` are the entries of this source that no item answers to any more.
    """

    def __init__(self, source: Source, items: Iterable[Item], ledger: list[Entry], places: dict[str, str]):
        self.source = source
        self.origin = origin_of(source.root)
        self.marks = [self._mark(item) for item in items]
        self.earlier: list[Entry | None] = [None] * len(self.marks)
        self._unclaimed = dict.fromkeys(ledger)
        self._claim(ledger, lambda entry: entry.key + entry.content)
        self._same = {self.origin, *self._former_origins(ledger, places)}
        self._claim(self.gone, lambda entry: entry.content)  # renamed
        self._claim(self.gone, lambda entry: entry.key)  # changed
        self._claim(list(self._unclaimed), lambda entry: entry.content)  # reached by another path

    @property
    def gone(self) -> list[Entry]:
        return [entry for entry in self._unclaimed if entry.origin in self._same]

    def pair_rewritten(self, stored: dict[str, tuple[str, str]]) -> None:
        """A bullet has no name, so its new wording is known only by its likeness to one that is gone.

        `stored` has the scope and the text of each record that is gone, by id.
        """
        gone = {e: stored[e.id] for e in self.gone if e.key == e.content and e.id in stored}
        for position, item in enumerate(self.source.items() if gone else ()):
            if item.key or self.earlier[position]:
                continue
            texts = {entry: text for entry, (scope, text) in gone.items() if scope == item.scope}
            likeness = {
                entry: SequenceMatcher(None, text, item.body).ratio() for entry, text in texts.items()
            }
            if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= REWRITTEN:
                self.earlier[position] = best
                del gone[best], self._unclaimed[best]

    def _mark(self, item: Item) -> Entry:
        content, via = item.content_digest(), EXPORT if item.relpath else SOURCE
        return Entry(self.origin, digest(item.key) if item.key else content, content, "", "", via)

    def _claim(self, candidates: list[Entry], trait: Callable[[Entry], str]) -> None:
        """Each entry answers for one item: a text that the source has twice is two records."""
        waiting: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(candidates, key=lambda entry: entry.origin != self.origin)[::-1]:
            waiting[trait(entry)].append(entry)
        for position, mark in enumerate(self.marks if waiting else ()):
            if self.earlier[position] is None and waiting.get(trait(mark)):
                self.earlier[position] = claimed = waiting[trait(mark)].pop()
                del self._unclaimed[claimed]

    def _former_origins(self, ledger: list[Entry], places: dict[str, str]) -> set[str]:
        """Where this source was moved or copied from. Two folders may merely share a template."""
        sizes = Counter(entry.origin for entry in ledger)
        contents = {mark.content for mark in self.marks}
        matches = Counter(entry.origin for entry in ledger if entry.content in contents)
        moved = {origin for origin in matches if origin in places and not os.path.exists(places[origin])}
        return moved | {origin for origin, count in matches.items() if count * 2 > sizes[origin]}
