"""History: the commits of a project or a record, and what one change did."""

from __future__ import annotations

import os
from pathlib import Path

from flask import g, request
from werkzeug import Response

from ..changes import journal
from ..changes.history import history
from ..changes.undo import find_change
from ..index.query import Filter
from ..memory import Memory
from .diffs import records_among
from .responses import named, render

COMMITS_SHOWN = 50
SMALL_CHANGE_BYTES = 1 << 17


def page(memory: Memory) -> Response:
    return render("history.html")


def commits(memory: Memory) -> Response:
    record = named(memory, request.args) if "id" in request.args else None
    found = history(memory, record, COMMITS_SHOWN, commit=not g.read_only)
    return render("commits.html", commits=found, titles=_titles(memory, {c["change"] for c in found}))


def _titles(memory: Memory, changes: set[str]) -> dict[str, str]:
    """For each change to a single record, its title. The commit has only a file name."""
    subjects = {}
    for path in journal.entry_paths(memory.home):
        if Path(path).stem in changes and os.path.getsize(path) < SMALL_CHANGE_BYTES:
            entry = journal.read_entry(path)
            if len(ids := {file["id"] for file in entry["files"] if "id" in file}) == 1:
                subjects[entry["id"]] = ids.pop()
    among = f"r.id IN ({', '.join('?' * len(subjects))})"
    records = memory.select(Filter(everything=True, sql=among, parameters=list(subjects.values())))
    titles = {record.id: record.title for record in records}
    return {change: titles[record_id] for change, record_id in subjects.items() if record_id in titles}


def change(memory: Memory) -> Response:
    """With `id`, only what it did to that record."""
    found = find_change(memory, request.args["change"])
    entries = [{**entry, "path": f"/{entry['path']}"} for entry in found["files"]]
    files = [file for file in records_among(entries) if request.args.get("id") in (None, file["id"])]
    return render("change.html", change=found, files=files)
