"""A mem-note store, which has the shape of one Moorings scope."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...memory import Memory
from ...store import layout
from ..companions import listing_prose
from ..items import FILE, LASTING, Item
from ..markdown import date_in, give_title, read_note, replace, topic_of
from ..note_types import settle_type
from ..tree import Tree, peek

OWN_FILES = ("CONVENTIONS.md", ".reports", ".snapshots", ".git", ".gitignore")
ENTERED = (".context", "inbox/.processed")
STAMPED_NAME = re.compile(r"(\d{4}-\d\d-\d\d(?:-\d{6})?)_(.+)")
# `archived` may stand after the header's closing fence, with a fence of its own.
LATE_ARCHIVED = re.compile(r"\A(\s*--- *\n(?:(?!---).*\n)*)--- *\n(archived:.*\n)(?:--- *(?:\n|\Z))?")


def recognises(folder: Path) -> bool:
    has_entries = any(STAMPED_NAME.match(path.name) for path in folder.glob("inbox/*-*-*-*_*.md"))
    is_named = (folder / "notes").is_dir() and peek(folder / "CONVENTIONS.md").startswith("# mem-note")
    return has_entries or is_named or (folder / "notes" / layout.LISTING).is_file()


def read(tree: Tree, memory: Memory) -> Iterator[Item]:
    def left_out(path: PurePosixPath) -> str | None:
        if str(path) in OWN_FILES or path.name == ".git":
            return "it is mem-note's own bookkeeping"
        return None if str(path) in ENTERED or _is_own_file(path) else tree.unless_markdown(path)

    # A copy of a project's Moorings scope reads the same way, but must not reach every project.
    is_project_scope = tree.root.name == "repo" or (tree.root / layout.MANIFEST).exists()
    for path in tree.walk(left_out):
        if _is_own_file(path):
            item = _file(tree, path)
        else:
            item = _listing(tree, path) if path.name == layout.LISTING else _record(tree, memory, path)
        if item:
            item.scope = LASTING if is_project_scope else "user"
            yield item


def _is_own_file(path: PurePosixPath) -> bool:
    return str(path) == layout.PREFACE or str(path).startswith(f"{layout.SKILLS_FOLDER}/")


def _file(tree: Tree, path: PurePosixPath) -> Item | None:
    if (data := tree.data(path)) is None:
        return None
    item = Item(tree.where(path), str(path), data.decode(errors="surrogateescape"), collection=FILE)
    item.relpath, item.executable = str(path), os.access(item.where, os.X_OK)
    return item


def _listing(tree: Tree, path: PurePosixPath) -> Item | None:
    """An index is written afresh here, but prose that the user put in it is a note."""
    prose = listing_prose(tree.text(path) or "")
    if not prose:
        tree.skip(path, "it is an index, which Moorings writes afresh")
        return None
    meta = {"type": "note", "title": f"About {path.parent}"}
    return Item(tree.where(path), str(path), prose, meta, topic=topic_of(PurePosixPath(*path.parts[1:-1])))


def _record(tree: Tree, memory: Memory, path: PurePosixPath) -> Item | None:
    text = tree.text(path)
    item = None if text is None else read_note(tree, path, LATE_ARCHIVED.sub(r"\1\2---\n", text))
    if item is None:
        return None
    meta = item.meta
    if path.parts[0] in layout.COLLECTIONS:
        item.collection = path.parts[0]
        item.archived |= layout.is_archive_path(str(path))
        item.topic = None if item.archived else topic_of(PurePosixPath(*path.parts[1:-1]))
    stamped = STAMPED_NAME.fullmatch(path.stem)
    if item.collection == "notes":
        item.name = stamped[2] if stamped and item.archived else path.stem
        give_title(item)
        settle_type(item, memory.config["types"])
    elif stamped and (created := date_in(stamped[1])):
        meta.setdefault("created", created)
    if item.collection == "insights" and meta.get("status", "open") not in ("open", "resolved", "dismissed"):
        replace(meta, "status", "resolved" if item.archived else "open")
    if item.collection == "inbox" and not isinstance(meta.get("processed", {}), dict):
        meta["original_processed"] = meta.pop("processed")
    # It stays the same record when mem-note archives, processes or moves it.
    item.key = f"{item.collection}/{item.name}"
    return item
