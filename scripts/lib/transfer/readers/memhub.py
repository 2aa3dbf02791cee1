"""A MemHub store: one memory a file, flat or by date and session."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from ...memory import Memory
from ..items import LASTING, Item
from ..markdown import read_note, topic_of
from ..note_types import settle_type
from ..tree import Reason, Tree, peek

OWN_FILES = (".internal", ".lancedb", "wal", "idempotency")
KEYS = ("id", "created_at", "category")
SAMPLED = 20


def recognises(folder: Path) -> bool:
    tree = Tree(folder)
    texts = [peek(folder / path) for path in islice(tree.walk(_left_out(tree)), SAMPLED)]
    fitting = sum(all(re.search(f"(?m)^{key}:", text) for key in KEYS) for text in texts)
    return folder.name == ".memhub" or 0 < len(texts) <= fitting * 2


def read(tree: Tree, memory: Memory) -> Iterator[Item]:
    versions = defaultdict(list)
    # The store in the home folder serves every project.
    scope = "user" if tree.root.is_relative_to((Path.home() / ".memhub").resolve()) else LASTING
    for path in tree.walk(_left_out(tree)):
        if item := read_note(tree, path):
            item.scope, item.key = scope, item.meta.get("id", item.key)
            item.archived |= "archive" in path.parent.parts
            versions[item.key].append(item)
    for items in versions.values():
        items.sort(key=lambda item: (item.meta.get("updated", ""), "entry_type" in item.meta, item.modified))
        newest = items[-1]
        kept = {item.body: item for item in items}
        for item in items:
            if kept[item.body] is not item:
                tree.skip(item.where, f"it is a copy of {kept[item.body].where}")
        for item in kept.values():
            if item is not newest:  # left behind by an edit
                item.meta["superseded_by"] = item.meta.pop("id")
                item.key, item.archived = item.where.removeprefix(str(tree.root)), True
            yield _adapted(item, memory)


def _left_out(tree: Tree) -> Reason:
    return lambda path: (
        "it is MemHub's own bookkeeping" if path.name in OWN_FILES else tree.unless_markdown(path)
    )


def _adapted(item: Item, memory: Memory) -> Item:
    meta = item.meta
    item.name, item.topic = None, topic_of(PurePosixPath(str(meta.get("category", ""))))
    if "title" not in meta and (heading := re.match(r"# +(.+)\n*", item.body)):
        meta["title"], item.body = heading[1], item.body[heading.end() :] or item.body
    if meta.get("session_id"):
        meta.setdefault("session", str(meta["session_id"]))
    if meta.get("entry_type") == "state_change":
        item.collection, item.topic = "traces", None
    else:
        if meta.get("entry_type"):
            meta.setdefault("type", str(meta["entry_type"]).lower())
        settle_type(item, memory.config["types"])
    return item
