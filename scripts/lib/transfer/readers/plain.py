"""Any folder of Markdown: a vault, decision records, a memory bank, Cursor rules."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from ...memory import Memory
from ..items import Item
from ..markdown import give_title, read_note
from ..note_types import settle_type
from ..tree import Tree

ARCHIVES = ("archive", "archived", "_archive", "_archived", "归档")


def read(tree: Tree, memory: Memory) -> Iterator[Item]:
    for path in tree.walk(tree.unless_markdown):
        yield from read_file(tree, memory, path)


def read_file(tree: Tree, memory: Memory, path: PurePosixPath) -> Iterator[Item]:
    if item := read_note(tree, path):
        give_title(item)
        settle_type(item, memory.config["types"])
        item.archived |= any(folder.lower() in ARCHIVES for folder in path.parent.parts)
        yield item
