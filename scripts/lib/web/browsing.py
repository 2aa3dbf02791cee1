"""The list of notes, one note, and the projects with their branches."""

from __future__ import annotations

from typing import Any

from flask import g, request
from werkzeug import Response

from ..branches.landed import branches
from ..drift.explain import explain
from ..drift.freshness import Inspector, assess
from ..index.lookup import backlinks_of, links_of
from ..index.query import Filter
from ..memory import Memory
from ..notes import browse
from ..project.identity import known_checkouts
from ..search.ranking import search_page
from ..store.layout import COLLECTIONS
from ..store.record import Record
from .picture import Node, Picture
from .responses import named, number, render, url_of

PAGE_SIZE = 40


def notes(memory: Memory) -> Response:
    query, offset = request.args.get("q", "").strip(), number("offset")
    chosen = _filter(memory, is_search=bool(query))
    if query:
        hits, total = search_page(memory, query, filters=chosen, limit=PAGE_SIZE, offset=offset)
        rows: list[tuple[Record, Any]] = [(hit.record, hit.pieces()) for hit in hits]
    else:
        records, total = browse.page(memory, chosen, PAGE_SIZE, offset)
        rows = [(record, None) for record in records]
    return render("notes.html", rows=rows, total=total, offset=offset, size=PAGE_SIZE)


def filters(memory: Memory) -> Response:
    live = Filter(collections=["notes"])
    return render(
        "filters.html",
        collections={name: memory.count(Filter(collections=[name])) for name in COLLECTIONS},
        types=browse.counts(memory, live, "type"),
        tags=browse.counts(memory, live, "tag"),
    )


def _filter(memory: Memory, *, is_search: bool) -> Filter:
    given = request.args
    collection, state = given.get("collection"), given.get("state")
    chosen = Filter(
        collections=[collection] if collection in COLLECTIONS else COLLECTIONS if is_search else ["notes"],
        types=[name for name in given.getlist("type") if name],
        tags=[name for name in given.getlist("tag") if name],
        topic=given.get("topic") or None,
        scope=given.get("scope") or None,
        pinned=state == "pinned",
        archived=state == "archived" or None,
        everything=state in ("all", "archived"),
    )
    if state in ("fresh", "stale"):
        found = browse.page(memory, chosen, 0, freshness=state)[0]
        chosen.sql = f"r.rowid IN ({', '.join(str(record.rowid) for record in found)})"
    return chosen


def note(memory: Memory) -> Response:
    record = named(memory, request.args)
    links, backlinks = links_of(memory, record), backlinks_of(memory, record)
    targets = {other.path: other for _, _, other in links if other}
    sources = {other.path: other for _, other in backlinks}
    assess(memory, [*targets.values(), *sources.values()])
    anchors, causes = anchor_states(memory, record), causes_of(memory, record)
    picture = Picture(
        [_node(other) for other in sources.values()],
        Node(record.title, "note", "centre"),
        [*[Node(target, "file", state) for target, state, _ in anchors], *map(_node, targets.values())],
    )
    values = {"links": links, "backlinks": backlinks, "anchors": anchors, "causes": causes}
    return render("note.html", record=record, picture=picture, **values)


def anchor_states(memory: Memory, record: Record) -> list[tuple[str, str, str]]:
    """Assess a record, and give (target, state, where it is now) for each of its anchors."""
    if memory.project is None or record.scope.kind == "user":
        return [(anchor["target"], "not checked", anchor["target"]) for anchor in record.anchors]
    verdicts = Inspector(memory).judge(record) if record.anchors else []
    return [(anchor["target"], verdict.state, verdict.target) for anchor, verdict in verdicts]


def causes_of(memory: Memory, record: Record) -> list[dict[str, Any]]:
    return explain(memory, record) if record.anchors else []


def _node(record: Record) -> Node:
    return Node(record.title, "note", record.freshness, url_of(record))


def projects(memory: Memory) -> Response:
    checkouts = known_checkouts(memory.home)
    if g.start.project:
        checkouts.setdefault(g.start.project.key, [g.start.project.root])
    return render("branches.html", checkouts=checkouts)


def branch_table(memory: Memory) -> Response:
    is_git = memory.project is not None and memory.project.is_git
    found = branches(memory, finished=True) if is_git else []
    kept = [] if is_git else [scope for scope in memory.all_scopes if scope.kind == "branch"]
    counts = {scope: memory.count(Filter(scopes=[scope], everything=True)) for scope in kept}
    return render("branch_table.html", branches=found, counts=counts)
