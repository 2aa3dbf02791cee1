"""One Markdown file as one record, with every word of its header kept."""

from __future__ import annotations

import json
import re
from pathlib import PurePosixPath
from typing import Any

from ..store.fields import READERS, normalise
from ..store.frontmatter import Document, trim_body
from ..store.header import read_header
from ..text.dates import normalise_date, timestamp
from ..text.slug import slugify
from ..text.titles import one_line
from .items import Item
from .tree import Tree

OTHER_DATE_KEYS = {
    "created": ("created_at", "createdAt", "date"),
    "updated": ("updated_at", "updatedAt", "modified", "last_modified"),
}
RETIRED = ("archived", "superseded", "deprecated", "obsolete", "已废弃", "已归档", "已取代")
LONGEST_NAME = 200
TOPIC_LEVELS = 8


def read_note(tree: Tree, path: PurePosixPath, text: str | None = None) -> Item | None:
    """Its `type` is as the header has it. `text` replaces the file's own, once a reader has mended it."""
    text = tree.text(path) if text is None else text
    if text is None:
        return None
    if not text.strip():
        tree.skip(path, "it is empty")
        return None
    document = Document(text)
    body = trim_body(document.body)
    meta = _header(document.header or "")
    item = Item(tree.where(path), str(path), body, meta, name=path.stem, topic=topic_of(path.parent))
    item.signature = f"{document.header}\n{body or path.stem}"
    item.modified = timestamp((tree.root / path).stat().st_mtime)
    for key, others in OTHER_DATE_KEYS.items():
        if date := next(filter(None, [date_in(meta.get(other)) for other in others]), None):
            meta.setdefault(key, date)
    anchors = meta.pop("anchors", [])
    item.anchors = [anchor["target"] for anchor in anchors if len(anchor) == 1]
    item.as_of = meta.get("updated") or meta.get("created") or item.modified
    if stamped := [anchor for anchor in anchors if len(anchor) > 1]:
        meta["anchors"] = stamped
    is_retired = meta.get("status", "").startswith(RETIRED)
    item.archived = is_retired or meta.get("archived") is True or bool(date_in(meta.get("archived")))
    return item


def give_title(item: Item) -> None:
    """From the header, else the opening heading, else the file's name, which is all that a vault has."""
    name = item.meta.get("name")
    named = one_line(name) if isinstance(name, str) else ""
    heading = re.match(r"(?:<!--.*-->\s*)*# +(.+)|(.+)\n=+$", item.body, re.MULTILINE)
    title = named or (heading and one_line(heading[1] or heading[2]).strip("# ")) or item.name
    if title and not item.meta.get("title"):
        item.meta["title"] = title[:LONGEST_NAME]


def replace(meta: dict[str, Any], key: str, value: str) -> None:
    """Set a header key, keeping another value that it had as `original_<key>`."""
    if meta.get(key, value) != value:
        meta.setdefault(f"original_{key}", meta[key])
    meta[key] = value


def topic_of(folder: PurePosixPath) -> str | None:
    slugs = [slug for part in folder.parts if (slug := slugify(part))][:TOPIC_LEVELS]
    return "/".join(["imported-skills", *slugs[1:]] if slugs[:1] == ["skills"] else slugs) or None


def date_in(value: object) -> str | None:
    try:
        return normalise_date(value) if isinstance(value, str) else None
    except ValueError:
        return None


def _header(header: str) -> dict[str, Any]:
    """Values that mean nothing here move to `original_<key>`; comments and the like to `original_lines`."""
    typed = read_header(header)[0]
    meta, rejected = normalise(typed)
    for key, value in typed.items():
        name = key.lower()
        is_unfit = name in ("id", "session") and len(str(value)) > LONGEST_NAME
        is_list_for_word = name in ("id", "type", "kind", "status") and isinstance(value, list)
        if name in READERS and (name in rejected or is_unfit or is_list_for_word):
            meta.pop(name, None)
            meta[f"original_{name}"] = value
    kept = _words(json.dumps([list(typed), typed], ensure_ascii=False).replace("\\n", " "))
    if lost := [line.strip() for line in header.split("\n") if not _words(line.replace("\\n", " ")) <= kept]:
        meta["original_lines"] = lost
    return meta


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
