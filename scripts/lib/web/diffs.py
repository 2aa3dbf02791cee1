"""Differences, as rows for a template."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from ..store.frontmatter import Document, trim_body

CONTEXT_LINES = 4
MOST_ROWS = 400
MARKS = {"+": "added", "A": "added", "-": "removed", "D": "removed", "M": "changed", "@": "gap", "(": "gap"}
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


def place(path: str) -> str:
    """A file of the store, from its scope on."""
    found = re.search(
        r".*/((?:user|repo|\.moorings|branches/(?:_archived/)?[^/]+)/(?:\w+|\.context)/.*)", path
    )
    return unquote(found[1]) if found else path


def of_files(before: str | None, after: str | None) -> tuple[list[Row], list[Row]]:
    """The lines of the header that differ, and the body with its long unchanged runs left out."""
    old, new = Document(before or ""), Document(after or "")
    header = [row for row in side_by_side(old.header or "", new.header or "") if row.kind == "changed"]
    return header, side_by_side(trim_body(old.body), trim_body(new.body))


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
