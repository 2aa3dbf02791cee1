"""Choosing records from the index."""

from __future__ import annotations

from ..store.fields import SNAPSHOT_TYPES
from ..store.layout import COLLECTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..store.layout import Scope

NEWEST = "r.updated DESC, r.rowid DESC"
OLDEST = "r.created, r.rowid"
WEIGHTIEST = "r.weight DESC, r.rowid DESC"


class Filter:
    """Which records a read is about. By default: the live ones, of all collections, that are visible here.

    `everything` widens that to every branch of the project and to the archives. `archived` is True for only
    archived records, False for only live ones. `scopes` replaces the visible scopes; `scope` narrows them by
    name (`repo`, `branch`, `branch:x`). `since` and `until` are dates that bound `updated`, inclusive.
    `sql` is a further condition on `records AS r`, with its `parameters`.
    """

    def __init__(
        self,
        *,
        collections: Sequence[str] = COLLECTIONS,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        topic: str | None = None,
        session: str | None = None,
        scope: str | None = None,
        scopes: Sequence[Scope] | None = None,
        since: str | None = None,
        until: str | None = None,
        pinned: bool = False,
        anchored: bool = False,
        archived: bool | None = None,
        everything: bool = False,
        sql: str = "",
        parameters: Sequence[object] = (),
    ) -> None:
        self.collections = collections
        self.types = types
        self.tags = tags
        self.topic = topic
        self.session = session
        self.scope = scope
        self.scopes = scopes
        self.since = since
        self.until = until
        self.pinned = pinned
        self.anchored = anchored
        self.archived = archived if everything else bool(archived)
        self.everything = everything
        self.sql = sql
        self.parameters = parameters


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def condition(
    chosen: Filter,
    scopes: Sequence[Scope],
    borrowed: Sequence[Scope],
    superseded: Sequence[int],
    withheld: Sequence[str] = (),
) -> tuple[str, list[object]]:
    """A WHERE clause on `records AS r`. `borrowed` scopes lend their notes, but not those `withheld`.

    Nor do they lend their state.
    """
    clauses: list[str] = []
    parameters: list[object] = []

    def require(clause: str, *values: object) -> None:
        clauses.append(clause)
        parameters.extend(values)

    # The plus and the likelihoods keep SQLite from walking a scope or collection if a narrower index fits.
    require(f"+r.scope IN ({marks(scopes)})", *[scope.key for scope in scopes])
    if len(chosen.collections) < len(COLLECTIONS):
        require(f"likelihood(r.collection IN ({marks(chosen.collections)}), 0.01)", *chosen.collections)
    if borrowed:
        state = f"r.scope IN ({marks(borrowed)}) AND (r.type IN ({marks(SNAPSHOT_TYPES)})"
        kept = f"{state} OR r.id IN ({marks(withheld)}))"
        require(f"NOT ({kept})", *[scope.key for scope in borrowed], *SNAPSHOT_TYPES, *withheld)
    hidden = ", ".join(map(str, superseded))
    if chosen.archived:
        require(f"(r.archived OR r.rowid IN ({hidden}))")
    elif chosen.archived is not None:
        require("likely(r.archived = 0)" + (f" AND r.rowid NOT IN ({hidden})" if hidden else ""))
    if chosen.types:
        require(f"r.type IN ({marks(chosen.types)})", *chosen.types)
    for tag in chosen.tags:
        require("r.rowid IN (SELECT record FROM links WHERE kind = 'tag' AND name = ?)", tag.lower())
    if chosen.topic is not None:
        require("(r.topic = ? OR instr(r.topic, ?) = 1)", chosen.topic, f"{chosen.topic}/")
    if chosen.session is not None:
        require("r.session = ?", chosen.session)
    if chosen.since:
        require("r.updated >= ?", chosen.since)
    if chosen.until:
        require("r.updated <= ?", f"{chosen.until}~")  # sorts after any time on that day
    if chosen.pinned:
        require("r.rowid IN (SELECT rowid FROM records WHERE pinned = 1)")
    if chosen.anchored:
        require("r.rowid IN (SELECT record FROM links WHERE kind = 'anchor')")
    if chosen.sql:
        require(f"({chosen.sql})", *chosen.parameters)
    return " AND ".join(clauses), parameters
