"""Records as JSON Lines. Each has the public keys, and under `stored` what else an import needs."""

from __future__ import annotations

import base64
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ..drift.freshness import assess
from ..index.query import OLDEST, Filter
from ..store import layout, limits
from ..store.files import encode, read_exact
from ..store.frontmatter import Document
from ..store.parsing import servable_text
from ..store.secrets import masked
from . import ledger
from .companions import is_companion, is_listing, listing_prose
from .items import FILE

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record

    Warn = Callable[[str, str], None]

BATCH = 1000
# JSON allows these in a string, but some readers of lines split at them.
LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def record_lines(memory: Memory, chosen: Filter, warn: Warn) -> Iterator[dict[str, Any]]:
    """Oldest first. `warn` is told the path and the cause of each file that cannot be given whole."""
    clause, parameters = memory.where(chosen)
    sql = f"SELECT r.rowid FROM records AS r WHERE {clause} ORDER BY {OLDEST}"
    rowids = [row[0] for row in memory.index.db.execute(sql, parameters)]
    branches: dict[Scope, dict[str, Any]] = {}
    imported = {entry.id: list(entry[:4]) for entry in ledger.load(memory) if entry.via == ledger.SOURCE}
    for start in range(0, len(rowids), BATCH):
        records = memory.load(rowids[start : start + BATCH])
        assess(memory, records)
        for record in records:
            if record.scope not in branches:
                branches[record.scope] = _branch_keys(record.scope)
            stored = {"path": record.relpath, "archived": record.archived, **_header(record, warn)}
            if record.id in imported:
                stored["imported"] = imported[record.id]
            yield {**record.to_json(), "stored": stored | branches[record.scope]}


def file_lines(scopes: list[Scope], warn: Warn) -> Iterator[dict[str, Any]]:
    """A line for each file that is the user's but no record."""
    for scope in scopes:
        for relpath in _companions(scope):
            path = scope.path(relpath)
            if os.path.islink(path) or not os.path.isfile(path):
                warn(path, "it is a symbolic link or no plain file, and is left out")
            elif is_listing(relpath) and not listing_prose(read_exact(path) or ""):
                continue
            elif os.path.getsize(path) > limits.RECORD_BYTES:
                warn(path, f"it is over the limit of {limits.describe(limits.RECORD_BYTES)}, and is left out")
            else:
                yield _file_line(scope, relpath)


def _companions(scope: Scope) -> Iterator[str]:
    for folder, folders, names in os.walk(scope.folder):
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        folders[:] = sorted(set(folders) - {".git"})
        relpaths = [f"{folder}/{name}"[len(scope.folder) + 1 :] for name in sorted(names + links)]
        yield from filter(is_companion, relpaths)


def as_line(value: dict[str, Any]) -> bytes:
    text = LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
    return text.encode(errors="backslashreplace") + b"\n"


def is_export(path: str) -> bool:
    """Whether a file is empty, or opens as an exported line does."""
    with open(path, "rb") as file:
        return bool(re.match(rb'\Z|\{"(?:id|collection)": "', file.read(20)))


def _file_line(scope: Scope, relpath: str) -> dict[str, Any]:
    path = scope.path(relpath)
    text = masked(read_exact(path) or "")
    stored = {"file": relpath, "executable": os.access(path, os.X_OK), **_branch_keys(scope)}
    if encode(text).decode(errors="replace") != text:
        text, stored["base64"] = "", base64.b64encode(encode(text)).decode()
    return {"collection": FILE, "scope": scope.name, "path": path, "body": text, "stored": stored}


def _header(record: Record, warn: Warn) -> dict[str, str]:
    problems: list[tuple[int, str, str]] = []
    try:
        text = servable_text(read_exact(record.path, limits.RECORD_BYTES + 1) or "", problems)
    except OSError as error:
        text, problems = "", [(1, "error", f"the file cannot be read: {error.strerror}")]
    for _, _, cause in problems:
        warn(record.path, cause)
    header = Document(text).header
    return {} if header is None else {"header": header}


def _branch_keys(scope: Scope) -> dict[str, Any]:
    if scope.kind != "branch":
        return {}
    manifest = layout.read_manifest(scope.folder)
    return {"branch": manifest, "folder": os.path.basename(scope.folder), "finished": scope.finished}
