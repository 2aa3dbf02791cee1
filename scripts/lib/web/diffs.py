"""Differences, as rows for a template."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..store.frontmatter import Document, trim_body

CONTEXT_LINES = 4
MOST_ROWS = 400
MARKS = {"+": "added", "A": "added", "-": "removed", "D": "removed", "M": "changed", "@": "gap", "(": "gap"}
BOOKKEEPING = ("id:", "created:", "updated:", "archived_from:")
LABELS = (" (confirmed)", " (now)", " (gone)")


class Row(NamedTuple):
    """`kind` is same, changed or gap. A side that has no such line is None."""

    kind: str
    before: str | None
    after: str | None


def marked(diff: str) -> list[tuple[str, str]]:
    """(kind, line) for a diff from `drift.explain`, less its labels and its first position."""
    lines = diff.split("\n")
    if lines[0].startswith("--- ") and lines[0].endswith(LABELS):
        lines = lines[3:]
    return [(MARKS.get(line[:1], "same"), "⋯" if line.startswith("@@") else line) for line in lines]


def records_among(files: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The records of a change or a preview. One that left a place and arrived in another is one file."""
    left = {file.get("id") or file["before"]: file for file in files if file["after"] is None}
    records = []
    for file in files:
        if file.get("id") and file["after"] is not None:
            keys = [key for key in (file["id"], file["after"]) if key in left and not file["before"]]
            old = left.pop(keys[0]) if keys else file
            records.append({**file, "from": old.get("from") or old["path"], "before": old["before"]})
    return records + [file for file in left.values() if file.get("id")]


def place(path: str) -> str:
    """A file of the store, from its scope on."""
    found = re.search(
        r".*/((?:user|repo|\.moorings|branches/(?:_archived/)?[^/]+)/(?:(?:\w+|\.context)/.*|SUMMARY\.md))",
        path,
    )
    return unquote(found[1]) if found else path


def of_files(before: str | None, after: str | None) -> tuple[list[Row], list[Row]]:
    """The lines of the header that differ and matter, and the body with its long unchanged runs left out."""
    old, new = Document(before or ""), Document(after or "")
    quiet = BOOKKEEPING if before and after else (*BOOKKEEPING, "description:", "tags: []")
    headers = [
        "\n".join(line for line in (side.header or "").split("\n") if not line.startswith(quiet))
        for side in (old, new)
    ]
    # A title can be the claim itself, so one that says more than the text is shown even if it stays.
    header = [row for row in side_by_side(*headers) if row.kind == "changed" or _is_own_title(row, old.body)]
    return header, side_by_side(trim_body(old.body), trim_body(new.body))


def _is_own_title(row: Row, body: str) -> bool:
    key, _, title = (row.before or "").partition(": ")
    return key == "title" and title.strip('"…') not in body


def side_by_side(before: str, after: str) -> list[Row]:
    old, new = before.splitlines(), after.splitlines()
    rows: list[Row] = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        pairs = zip_longest(old[start:end], new[new_start:new_end])
        run = [Row("same" if change == "equal" else "changed", *pair) for pair in pairs]
        if change == "equal" and (hidden := len(run) - 2 * CONTEXT_LINES) > 1:
            run[CONTEXT_LINES:-CONTEXT_LINES] = [Row("gap", f"{hidden} unchanged lines", None)]
        rows += run
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS:] = [Row("gap", f"{len(rows) - MOST_ROWS} more lines", None)]
    return rows
