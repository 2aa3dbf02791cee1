"""Checks of the records themselves."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from ..errors import MooringsError
from ..index.query import Filter
from ..notes import places, write
from ..store.fields import ACCUMULATING_TYPES, REQUIRED, SNAPSHOT_TYPES
from ..store.files import is_within, read_exact
from ..store.layout import ARCHIVE_FOLDERS
from ..store.validation import SCHEMA_OF_COLLECTION, validate
from ..text.links import body_links, link_name
from .problem import Problem

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.record import Record


def check_records(memory: Memory) -> Iterator[Problem]:
    records = memory.select(Filter(everything=True))
    types = {*ACCUMULATING_TYPES, *SNAPSHOT_TYPES, *memory.config["types"]}
    for record in records:
        yield from _file_problems(memory, record)
        if record.collection == "notes" and record.type not in types and not record.put_away:
            message = f"the type {record.type!r} is not known; add it to `types` in config.yaml, or change it"
            yield Problem(record.path, _line_of(record, "type"), "warning", message)
    yield from _duplicate_ids(records)
    yield from _dangling_links(memory, records)


def _file_problems(memory: Memory, record: Record) -> Iterator[Problem]:
    is_sound = all(severity != "error" for _, severity, _ in record.problems)
    repair = partial(_repair, record) if is_sound else None
    for line, severity, message in record.problems:
        yield Problem(record.path, line, severity, message, repair if "lacks" in message else None)
    if _is_misnamed(record):
        yield Problem(record.path, 1, "warning", "an archived note is named YYYY-MM-DD_slug.md", repair)
    if not record.problems:
        try:
            validate(memory.index, SCHEMA_OF_COLLECTION[record.collection], record.meta, "frontmatter")
        except MooringsError as error:
            yield Problem(record.path, 1, "warning", error.message)


def _is_misnamed(record: Record) -> bool:
    is_archived_note = record.relpath.startswith(f"{ARCHIVE_FOLDERS['notes']}/")
    return is_archived_note and not re.match(r"\d{4}-\d\d-\d\d_.", os.path.basename(record.relpath))


def _repair(record: Record, tx: Transaction) -> None:
    """Write down the values that were being derived anyway, and date an archived note's name."""
    if (record.scope, record.relpath) in tx.records:
        return
    supplied = {"created": record.created, "kind": "clarification", "status": "open"}
    dated = re.match(r"inbox/(?:.*/)?(\d{4}-\d\d-\d\d-[0-2]\d[0-5]\d[0-5]\d)_", record.relpath)
    if dated and "created" not in record.meta:
        supplied["created"] = dated[1]
    lacking = " ".join(message for _, _, message in record.problems if "lacks" in message)
    values = {**supplied, **record.meta}
    changes = {key: values[key] for key in REQUIRED[record.collection] if key in lacking}
    to = (record.scope, places.archive_relpath(record, record.updated)) if _is_misnamed(record) else None
    write.update(tx, record, changes, touch=False, to=to)


def _duplicate_ids(records: list[Record]) -> Iterator[Problem]:
    by_id = defaultdict(list)
    for record in records:
        by_id[record.id].append(record)
    for twins in by_id.values():
        for one, other in combinations(twins[:10], 2):
            # A fork or a finished branch keeps copies on purpose.
            if one.scope == other.scope or "branch" not in (one.scope.kind, other.scope.kind):
                message = f"has the same id as {other.path}; delete the `id` line of the copy"
                yield Problem(one.path, _line_of(one, "id"), "error", message)


def _dangling_links(memory: Memory, records: list[Record]) -> Iterator[Problem]:
    ids = {record.id for record in records}
    names = {link_name(name) for r in records for name in (r.live_relpath, *r.meta.get("aliases", ()))}
    for record in records:
        if record.archived or record.collection in ("inbox", "traces"):
            continue
        for target in (
            *record.meta.get("related", ()),
            *record.meta.get("depends_on", ()),
            *body_links(record.body),
        ):
            if target not in ids and link_name(target) not in names and not _is_file(memory, record, target):
                yield Problem(
                    record.path, _line_of(record, target), "warning", f"the link to {target} leads nowhere"
                )


def _is_file(memory: Memory, record: Record, target: str) -> bool:
    places = [(os.path.dirname(record.path), record.scope.folder)]
    places += [(memory.project.root, memory.project.root)] if memory.project else []
    paths = [(os.path.join(start, target.lstrip("/")), boundary) for start, boundary in places]
    return "://" in target or any(
        os.path.exists(path) and is_within(path, boundary) for path, boundary in paths
    )


def _line_of(record: Record, text: str) -> int:
    content = read_exact(record.path) or ""
    return content.count("\n", 0, max(content.find(text), 0)) + 1
