"""From a file's text to a record. Nothing here fails: what is wrong becomes one of the record's problems."""

from __future__ import annotations

import re

from ..text.dates import timestamp
from ..text.titles import derive_description, derive_title
from . import limits
from .fields import REQUIRED, normalise
from .files import digest, encode
from .frontmatter import Document, trim_body, unix_lines
from .record import Record, path_id
from .secrets import first_secret_line, mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .layout import Scope

DEFAULT_TYPES = {"notes": "note", "inbox": "note", "traces": "trace", "insights": "insight"}
NO_SESSION = "manual"  # the folder of traces that belong to none
CONFLICT_NOTICE = "# (an unresolved merge conflict is left out here)"


def build_record(
    scope: Scope, relpath: str, meta: dict[str, Any], body: str, modified: float | None = None
) -> Record:
    """A record from a normalised header, with whatever that lacks derived."""
    record = Record(scope, relpath, dict(meta), body)
    filled = record.meta
    filled.setdefault("id", path_id(scope, relpath))
    filled.setdefault("type", filled.get("kind") or DEFAULT_TYPES[record.collection])
    filled.setdefault("tags", [])
    if not filled.get("title"):
        filled["title"] = derive_title(body or relpath.rpartition("/")[2][:-3])
    if not filled.get("description"):
        filled["description"] = derive_description(body or filled["title"])
    if "updated" not in filled:
        filled["updated"] = filled.get("created") or timestamp(modified)
    if record.collection == "traces" and len(parts := relpath.split("/")) == 4 and parts[2] != NO_SESSION:
        filled.setdefault("session", parts[2])
    return record


def parse_record(scope: Scope, relpath: str, raw: str, modified: float | None = None) -> Record:
    """`raw` is the file as `files.read_exact` gives it."""
    from .header import read_header

    problems: list[tuple[int, str, str]] = []
    document = Document(servable_text(raw, problems))
    meta, errors = read_header(document.header or "")
    problems += [(document.header_line + line, "error", cause) for line, cause in errors]
    clean, rejected = normalise(meta)
    for key, cause in rejected.items():
        found = re.search(rf"(?im)^{key}\b", document.header or "")
        line = (document.header or "").count("\n", 0, found.start() if found else 0)
        problems.append((document.header_line + line, "warning", cause))
    missing = [key for key in REQUIRED[relpath.partition("/")[0]] if key not in clean and key not in rejected]
    if document.header is None and document.body.lstrip().startswith("---\n") and ":" in document.body[:80]:
        problems.append((1, "error", "frontmatter has no closing `---` line"))
    elif missing and not errors:
        problems.append((1, "warning", f"frontmatter lacks {', '.join(missing)}"))
    record = build_record(scope, relpath, clean, trim_body(document.body), modified)
    record.hash = digest(raw)
    record.problems = problems
    return record


def servable_text(raw: str, problems: list[tuple[int, str, str]]) -> str:
    """What may be served of a file: its readable part, without secrets or merge conflicts."""
    data = encode(raw)
    if len(data) > limits.RECORD_BYTES:
        limit = limits.describe(limits.RECORD_BYTES)
        problems.append((1, "error", f"the file is over the limit of {limit}; only its start is served"))
        data = encode(raw[: limits.HEADER_BYTES])
    text = data.decode(errors="replace")
    if (undecoded := re.search("[\udc80-\udcff\0]", raw)) is not None:
        line = raw.count("\n", 0, undecoded.start()) + 1
        problems.append((line, "error", "the file is not UTF-8 text; save it again as UTF-8"))
    text = unix_lines(text)
    safe, kinds = mask(text)
    if kinds:
        cause = f"holds a secret ({kinds[0]}): it is masked when served and the file is left uncommitted"
        problems.append((first_secret_line(text), "error", cause))
    return _without_conflicts(safe, problems) if "<<<<<<<" in safe else safe


def _without_conflicts(text: str, problems: list[tuple[int, str, str]]) -> str:
    """Neither side of a merge conflict is a fact. Markers inside a code fence are only an example."""
    lines = text.split("\n")
    kept: list[str] = []
    fenced, opened = False, None
    for number, line in enumerate(lines):
        if opened is None and not fenced and line.startswith("<<<<<<<"):
            opened = number
        elif opened is None:
            fenced ^= line.lstrip().startswith(("```", "~~~"))
            kept.append(line)
        elif line.startswith(">>>>>>>"):
            problems.append((opened + 1, "error", "unresolved merge conflict markers"))
            kept.append(CONFLICT_NOTICE)
            opened = None
    return "\n".join(kept + (lines[opened:] if opened is not None else []))
