"""Reading JSON Lines of records, as `export` writes them or as anyone may."""

from __future__ import annotations

import base64
import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

from ..errors import MooringsError
from ..store import layout, limits
from ..store.fields import normalise
from ..store.frontmatter import Document
from ..store.header import read_header
from ..store.record import DEFAULT_IMPORTANCE
from ..store.validation import validate
from .companions import is_companion
from .items import FILE, Branch, Item, Skipped

if TYPE_CHECKING:
    from ..index.database import Index

# Keys of a line that say where a record goes, or that are worked out afresh on each read.
NOT_HEADER = ("body", "collection", "scope", "archived", "topic", "anchors", "stored")
DERIVED = ("path", "freshness", "hash", "drift", "score", "snippet")
DEFAULTS = {"importance": DEFAULT_IMPORTANCE, "pinned": False}


class Lines:
    """The items of an open, seekable file, read anew on each pass so that none is kept in memory."""

    def __init__(self, index: Index, file: BinaryIO, label: str) -> None:
        self.index = index
        self.file = file
        self.label = label

    def __iter__(self) -> Iterator[Item | Skipped]:
        for where, text in self._texts():
            limits.refuse_over(len(text), limits.MESSAGE_BYTES, where)
            try:
                values = _values(text)
            except ValueError as error:
                yield Skipped(where, str(error), faulty=True)
                continue
            for number, value in enumerate(values, 1):
                yield self._item(f"{where} item {number}" if values[1:] else where, value)

    def _texts(self) -> Iterator[tuple[str, bytes]]:
        """Each line; or all of a file that is one JSON value spread over its lines."""
        self.file.seek(0)
        is_spread = self.file.readline(80).removeprefix(BOM_UTF8).strip() in (b"[", b"{")
        self.file.seek(0)
        read = self.file.read if is_spread else self.file.readline
        for number, text in enumerate(iter(lambda: read(limits.MESSAGE_BYTES + 1), b""), 1):
            yield self.label if is_spread else f"{self.label}:{number}", text

    def _item(self, where: str, line: Any) -> Item | Skipped:
        try:
            limits.refuse_deep(line, "The line")
            validate(self.index, "import-line", line, "The line")
            return (_file if line.get("collection") == FILE else _record)(where, line)
        except (MooringsError, ValueError) as error:
            return Skipped(where, str(error), faulty=True)


def _values(line: bytes) -> list[Any]:
    """The records on a line: one, or those of a JSON array or of what `list --format json` prints."""
    try:
        text = line.decode("utf-8-sig")
        value = json.loads(text) if text.strip() else []
        if "\\ud" in text.lower():  # half of a surrogate pair is valid JSON, but no text
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise ValueError("The line is not UTF-8 text; save the file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"It is not JSON with one record a line ({error}).") from None
    if isinstance(value, dict) and "body" not in value and isinstance(value.get("items"), list):
        value = value["items"]
    return [_plain(entry) for entry in (value if isinstance(value, list) else [value])]


def _plain(value: Any) -> Any:
    """Without nulls, and with the words that name things in lower case."""
    if not isinstance(value, dict):
        return value
    line = {key: item for key, item in value.items() if item is not None}
    line |= {key.lower(): line.pop(key) for key in list(line) if key.lower() in NOT_HEADER}
    for key in ("collection", "scope"):
        if isinstance(line.get(key), str):
            word, colon, rest = line[key].strip().partition(":")
            line[key] = word.lower() + colon + rest
    return line


def _record(where: str, line: dict[str, Any]) -> Item:
    stored = line.get("stored", {})
    said, rejected = normalise({k: v for k, v in line.items() if k not in NOT_HEADER and k not in DERIVED})
    if rejected:
        raise ValueError(f"{'; '.join(rejected.values())}.")
    if not line["body"].strip() and not said.get("title"):
        raise ValueError("Its `body` is empty.")
    header = stored.get("header")
    if header is not None and Document(f"---\n{header}---\n").header != header:
        raise ValueError("`stored.header` is not a whole header.")
    meta = normalise(read_header(header)[0])[0] if header else {}
    meta |= {key: value for key, value in said.items() if key in meta or DEFAULTS.get(key) != value}
    given = line.get("anchors", [])
    anchors = normalise({"anchors": given})[0].get("anchors", [])
    known = {anchor["target"]: anchor for anchor in meta.pop("anchors", ())}
    known |= {anchor["target"]: anchor for anchor in anchors if len(anchor) > 1}
    if stamped := [known[anchor["target"]] for anchor in anchors if anchor["target"] in known]:
        meta["anchors"] = stamped
    item = Item(where, f"{line.get('scope')} {meta['id']}" if "id" in meta else "", line["body"], meta)
    item.anchors = [anchor["target"] for anchor in anchors if anchor["target"] not in known]
    item.collection, item.scope = line.get("collection", "notes"), line.get("scope")
    item.archived, item.header, item.branch = line.get("archived", False), header, _branch(stored)
    item.imported = stored.get("imported")
    if item.collection == "notes":
        item.topic = line.get("topic") or None
    elif line.get("topic"):
        meta["topic"] = line["topic"]
    if "path" in stored and stored.get("archived", item.archived) == item.archived:
        item.relpath = _within_scope(stored["path"])
        if not layout.is_record_path(item.relpath) or not item.relpath.startswith(f"{item.collection}/"):
            raise ValueError(f"`stored.path` is not a place for a record of {item.collection}.")
        if item.topic and not item.archived and item.relpath.rpartition("/")[0] != f"notes/{item.topic}":
            item.relpath = None
    return item


def _file(where: str, line: dict[str, Any]) -> Item:
    stored = line.get("stored", {})
    relpath = _within_scope(stored.get("file", ""))
    if not is_companion(relpath):
        raise ValueError("`stored.file` is not a place for a preface, a skill or an attachment.")
    data = base64.b64decode(stored["base64"]) if "base64" in stored else line["body"].encode()
    limits.refuse_over(len(data), limits.RECORD_BYTES, "The file")
    item = Item(where, f"{line.get('scope')} {relpath}", data.decode(errors="surrogateescape"))
    item.collection, item.scope, item.relpath = FILE, line.get("scope"), relpath
    item.branch, item.executable = _branch(stored), stored.get("executable", False)
    return item


def _branch(stored: dict[str, Any]) -> Branch | None:
    if "folder" not in stored:
        return None
    return Branch(stored.get("branch", {}), _within_scope(stored["folder"]), stored.get("finished", False))


def _within_scope(relpath: str) -> str:
    parts = relpath.split("/")
    is_odd = not relpath.isprintable() or "\\" in relpath or any(len(p.encode()) > 240 for p in parts)
    if is_odd or {"", ".", "..", ".git"} & {part.lower() for part in parts}:
        raise ValueError(f"{relpath!r} is not a path within a scope.")
    return relpath
