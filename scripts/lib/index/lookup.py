"""Finding one record from what a person or a link calls it."""

from __future__ import annotations

import os

from ..errors import MooringsError
from ..store.fields import LINK_KEYS
from ..store.layout import COLLECTIONS
from ..text.links import body_links, link_name
from .query import Filter, marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

REFERENCE_KINDS = (*LINK_KEYS, "link")


def get_record(memory: Memory, reference: str) -> Record:
    """The record with this id, unique id prefix or path, in any scope or archive of the project."""
    found = _by_id(memory, reference) if reference.strip() and reference.isprintable() else []
    found = found or _by_path(memory, reference)
    if not found:
        raise MooringsError(
            "not_found",
            f"No record has the id or path {reference!r}.",
            "Find its id with `moorings search` or `list`.",
        )
    if len({record.id for record in found}) == 1:  # copies in several branches: the nearest one is meant
        nearest = min(_distance(memory, record) for record in found)
        found = [record for record in found if _distance(memory, record) == nearest]
    if len(found) > 1:
        choices = "; ".join([f"{record.id} ({record.path})" for record in found[:5]])
        raise MooringsError(
            "ambiguous",
            f"{reference!r} fits several records: {choices}.",
            "Give more of the id, or the path.",
        )
    return found[0]


def resolve_link(memory: Memory, source: Record, target: str) -> Record | None:
    """The record that `source` means by an id, a path, a file name, a title or an alias."""
    name = link_name(target)
    named = (
        "r.id = ? OR r.name = ? OR r.rowid IN (SELECT record FROM links WHERE kind = 'alias' AND name = ?)"
    )
    candidates = memory.select(Filter(everything=True, sql=named, parameters=(target, name, name)), limit=200)
    beside = os.path.normpath(os.path.join(os.path.dirname(source.live_relpath), target))

    def fit(record: Record) -> tuple[bool, bool, bool, tuple[int, bool]]:
        is_at_path = record.live_relpath in (target, beside)
        return record.id != target, record.scope != source.scope, not is_at_path, _distance(memory, record)

    private = [record for record in candidates if "team" not in (record.scope.kind, source.scope.kind)]
    return min(private or candidates, key=fit, default=None)


def links_of(memory: Memory, record: Record) -> list[tuple[str, str, Record | None]]:
    """(kind, target as written, the record it leads to) for each reference that a record makes."""
    written = [(kind, target) for kind in LINK_KEYS for target in record.meta.get(kind, ())]
    written += [("link", target) for target in body_links(record.body)]
    return [(kind, target, resolve_link(memory, record, target)) for kind, target in written]


def backlinks_of(memory: Memory, record: Record) -> list[tuple[str, Record]]:
    """(kind, source) for each reference to a record from a live, visible one."""
    names = [link_name(text) for text in (record.id, record.live_relpath, *record.meta.get("aliases", ()))]
    pointing = (
        f"SELECT record FROM links WHERE kind IN ({marks(REFERENCE_KINDS)}) AND name IN ({marks(names)})"
    )
    sources = memory.select(Filter(sql=f"r.rowid IN ({pointing})", parameters=(*REFERENCE_KINDS, *names)))
    return [
        (kind, source)
        for source in sources
        for kind, _, target in links_of(memory, source)
        if target is not None and target.path == record.path
    ]


def _distance(memory: Memory, record: Record) -> tuple[int, bool]:
    visible = memory.visible
    if record.scope.kind == "team":  # last, so that it cannot stand in for a private record with its id
        return len(visible) + 1, record.put_away
    return visible.index(record.scope) if record.scope in visible else len(visible), record.put_away


def _by_id(memory: Memory, reference: str) -> list[Record]:
    exact = Filter(everything=True, sql="r.id = ?", parameters=(reference,))
    prefix = Filter(
        everything=True, sql="r.id > ? AND r.id < ?", parameters=(reference, reference + "\U0010ffff")
    )
    return memory.select(exact) or memory.select(prefix, limit=20)


def _by_path(memory: Memory, reference: str) -> list[Record]:
    file = os.path.basename(reference)
    if not file.lower().endswith(".md") or not file.isprintable():
        return []
    named = memory.select(Filter(everything=True, sql="r.file = ?", parameters=(file,)))
    paths = {
        os.path.realpath(os.path.join(base, os.path.expanduser(reference))) for base in ("", memory.home)
    }
    is_from_scope = reference.partition("/")[0] in COLLECTIONS
    return [
        r for r in named if os.path.realpath(r.path) in paths or (is_from_scope and r.relpath == reference)
    ]
