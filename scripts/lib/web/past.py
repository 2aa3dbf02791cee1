"""History: the commits of a project or a record, and what one change did."""

from __future__ import annotations

from flask import g, request
from werkzeug import Response

from ..memory import Memory
from ..store.history import history
from ..store.undo import find_change
from .responses import named, render

COMMITS_SHOWN = 50


def page(memory: Memory) -> Response:
    return render("history.html")


def commits(memory: Memory) -> Response:
    record = named(memory, request.args) if "id" in request.args else None
    return render("commits.html", commits=history(memory, record, COMMITS_SHOWN, commit=not g.read_only))


def change(memory: Memory) -> Response:
    found = find_change(memory, request.args["change"])
    return render("change.html", change=found, files=[entry for entry in found["files"] if "id" in entry])
