"""A pmem store: cards, traces, and a few pages of the project's state."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...memory import Memory
from ..items import LASTING, Item
from ..markdown import date_in, give_title, read_note
from ..note_types import settle_type
from ..tree import Tree, peek

OWN_FILES = ("skills", "integrations", "indexes", "backups", "manifest.yml", ".dirty", "pmem.db")
IMPORTANCE = {"critical": 5, "high": 4, "medium": 3, "low": 2}
PAGE_TYPES = {"index.md": "note", "state.md": "note", "next.md": "todo", "summaries": "note"}
# pmem's distill writes a trace back with its fences glued to the text.
GLUED = re.compile(r"\A\s*---(\w+:.*?)\n?---[ \t]*$", re.DOTALL | re.MULTILINE)


def recognises(folder: Path) -> bool:
    return folder.name == ".pmem" or bool(re.search(r"(?m)^pmem:", peek(folder / "manifest.yml")))


def read(tree: Tree, memory: Memory) -> Iterator[Item]:
    def left_out(path: PurePosixPath) -> str | None:
        return "it is pmem's own bookkeeping" if str(path) in OWN_FILES else tree.unless_markdown(path)

    for path in tree.walk(left_out):
        text = tree.text(path)
        if text is not None and (item := read_note(tree, path, GLUED.sub(r"---\n\1\n---", text, count=1))):
            _adapt(item, path, memory)
            yield item


def _adapt(item: Item, path: PurePosixPath, memory: Memory) -> None:
    meta = item.meta
    item.scope, item.key = LASTING, meta.get("id", item.key)
    give_title(item)
    if path.parts[0] == "traces" or meta.get("type") == "trace":
        item.collection, item.topic = "traces", None
        if str(meta.get("distilled")).lower() == "true":
            meta["tags"] = [*meta.get("tags", ()), "distilled"]
    else:
        if path.parts[0] in PAGE_TYPES:
            meta.setdefault("type", PAGE_TYPES[path.parts[0]])
        settle_type(item, memory.config["types"])
    if importance := IMPORTANCE.get(str(meta.get("priority")).lower()):
        meta.setdefault("importance", importance)
    files = meta.get("source_files") or []
    if isinstance(files, str | list):
        listed = files.split(",") if isinstance(files, str) else files
        item.anchors += [name.strip() for name in listed if isinstance(name, str) and name.strip()]
    if item.anchors:
        dates = [date_in(meta.get(key)) for key in ("last_verified", "updated", "created")]
        item.as_of = max(filter(None, dates), default=None) or _last_commit(memory, item) or item.modified


def _last_commit(memory: Memory, item: Item) -> str | None:
    """An undated card is as old as its last commit: cloning gives every file a new time."""
    if memory.project is None:
        return None
    arguments = ("--literal-pathspecs", "log", "-1", "--format=%cI", "--", item.where)
    return date_in(memory.project.git(*arguments))
