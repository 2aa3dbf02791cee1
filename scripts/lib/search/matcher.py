"""Full-text queries within a filter, and a bounded way to find the records most worth scoring."""

from __future__ import annotations

from .words import all_of, any_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..index.query import Filter
    from ..memory import Memory

_MOST_COMMON = 8
_BEST_FIRST = "bm25(postings, 2, 1.5, 1, 1), r.rowid DESC"


class Matcher:
    """Everything it returns passes the filter, and has the phrases in `required` once that is set."""

    def __init__(self, memory: Memory, filters: Filter | None) -> None:
        self.clause, self.parameters = memory.where(filters)
        self.db = memory.index.db
        self.required = ""

    def best(self, expression: str, limit: int, condition: str = "1", *values: object) -> list[int]:
        source, parameters = self._source(expression)
        order = _BEST_FIRST if expression or self.required else "r.weight DESC"
        sql = f"SELECT r.rowid FROM {source} AND ({condition}) ORDER BY {order} LIMIT ?"
        return [row[0] for row in self.db.execute(sql, (*parameters, *values, limit))]

    def count(self, expression: str, condition: str = "1") -> int:
        source, parameters = self._source(expression)
        return int(
            self.db.execute(f"SELECT count(*) FROM {source} AND ({condition})", parameters).fetchone()[0]
        )

    def admitted(self, rowids: Iterable[int]) -> list[int]:
        source, parameters = self._source("")
        sql = f"SELECT r.rowid FROM {source} AND r.rowid IN ({listed(rowids)})"
        return [row[0] for row in self.db.execute(sql, parameters)]

    def contents(self) -> list[tuple[int, str]]:
        """Each record, with a text that changes when its title or body does."""
        source, parameters = self._source("")
        title = "SELECT p.title FROM postings AS p WHERE p.rowid = r.rowid"
        return self.db.execute(f"SELECT r.rowid, r.gist || ({title}) FROM {source}", parameters).fetchall()

    def promising(self, reaches: Sequence[tuple[int, str]], depth: int, budget: int) -> list[int]:
        """Records with the rare words, or with many of the common ones. `reaches` has (records, expression).

        Ranking costs time for every record that matches, so words are taken singly only while they
        match `budget` records between them.
        """
        rare: list[str] = []
        common: list[str] = []
        for reach, expression in sorted(reaches):
            budget -= reach
            (rare if budget >= 0 else common).append(expression)
        del common[_MOST_COMMON:]
        found = self.best(any_of(rare), depth) if rare else []
        if common and len(found) == depth:
            found += self.best(all_of([any_of(rare), any_of(common)]), depth // 2)
        while common:
            having_all = self.best(all_of(common), depth // 2) if len(common) > 1 or not found else []
            found += having_all
            if len(having_all) >= depth // 10:
                break
            common = common[: len(common) * 2 // 3]
        return list(dict.fromkeys(found))

    def _source(self, expression: str) -> tuple[str, list[object]]:
        if not expression and not self.required:
            return f"records AS r WHERE {self.clause}", self.parameters
        joined = "postings CROSS JOIN records AS r ON r.rowid = postings.rowid"
        match = all_of(filter(None, (expression, self.required)))
        return f"{joined} WHERE postings MATCH ? AND {self.clause}", [match, *self.parameters]


def listed(rowids: Iterable[int]) -> str:
    return ", ".join(map(str, rowids))
