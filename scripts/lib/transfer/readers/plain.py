"""Any folder of Markdown: a vault, decision records, a memory bank, Cursor rules."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from ...memory import Memory
from ..items import Item
from ..markdown import give_title, read_note
from ..note_types import settle_type
from ..tree import Tree
from . import claude, dev_memory_store

ARCHIVES = ("archive", "archived", "_archive", "_archived", "归档")


def read(tree: Tree, memory: Memory) -> Iterator[Item]:
    def left_out(path: PurePosixPath) -> str | None:
        folder = tree.root / path
        if folder.is_dir() and (dev_memory_store.recognises(folder) or claude.holds_projects(folder)):
            return "it may hold other projects' memory; name it by itself to import this project's"
        return "it is the Moorings store" if str(folder) == memory.home else tree.unless_markdown(path)

    for path in tree.walk(left_out):
        yield from read_file(tree, memory, path)


def read_file(tree: Tree, memory: Memory, path: PurePosixPath) -> Iterator[Item]:
    if item := read_note(tree, path):
        give_title(item)
        settle_type(item, memory.config["types"])
        item.archived |= any(folder.lower() in ARCHIVES for folder in path.parent.parts)
        yield item
