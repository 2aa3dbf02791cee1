"""History: the commits of a project or a record, and what one change did."""

from __future__ import annotations

from flask import g, request
from werkzeug import Response

from ..memory import Memory
from ..store.history import history
from ..store.undo import find_change
from .diffs import records_among
from .responses import named, render

COMMITS_SHOWN = 50


def page(memory: Memory) -> Response:
    return render("history.html")


def commits(memory: Memory) -> Response:
    record = named(memory, request.args) if "id" in request.args else None
    return render("commits.html", commits=history(memory, record, COMMITS_SHOWN, commit=not g.read_only))


def change(memory: Memory) -> Response:
    """With `id`, only what it did to that record."""
    found = find_change(memory, request.args["change"])
    entries = [{**entry, "path": f"/{entry['path']}"} for entry in found["files"]]
    files = [file for file in records_among(entries) if request.args.get("id") in (None, file["id"])]
    return render("change.html", change=found, files=files)
