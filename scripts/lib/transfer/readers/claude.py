"""Claude Code's auto-memory: one fact a file, and MEMORY.md as an index with remarks of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...memory import Memory
from ...project.checkout import Project
from ..items import LASTING, Item
from ..markdown import date_in, give_title, read_note
from ..note_types import settle_type
from ..tree import Tree

INDEX = "MEMORY.md"


def recognises(folder: Path) -> bool:
    # Other agents keep a MEMORY.md too, at the top of a workspace that is read as plain Markdown.
    is_flat = folder.name == "memory" or not any(folder.glob("*/*.md"))
    return ((folder / INDEX).is_file() and is_flat) or holds_projects(folder)


def holds_projects(folder: Path) -> bool:
    """Whether this is Claude Code's own folder, or its `projects`, with the memory of every project."""
    return any(_projects(folder).glob(f"-*/memory/{INDEX}"))


def slug(project: Project) -> str:
    """Worktrees share the main checkout's memory."""
    return re.sub("[^A-Za-z0-9]", "-", project.main_root)


def read(tree: Tree, memory: Memory) -> Iterator[Item]:
    folders = [PurePosixPath()]
    if holds_projects(tree.root):
        own, folders = slug(memory.require_project()), []
        for folder in tree.children(PurePosixPath(_projects(tree.root).relative_to(tree.root))):
            if folder.name == own:
                folders = [path for path in tree.children(folder) if path.name == "memory"]
            else:
                tree.skip(folder, "it belongs to another project; run the import there")
    for folder in folders:
        for path in tree.walk(tree.unless_markdown, folder):
            if item := read_note(tree, path):
                yield _adapted(item, path.relative_to(folder), memory)


def _adapted(item: Item, path: PurePosixPath, memory: Memory) -> Item:
    meta = item.meta
    item.key, item.scope, item.topic = str(path), LASTING, None
    if isinstance(nested := meta.get("metadata"), dict):
        if isinstance(nested.get("type"), str):
            meta.setdefault("type", nested["type"].lower())
        if modified := date_in(nested.get("modified")):
            meta.setdefault("updated", modified)
    if path.name == INDEX:
        meta.setdefault("type", "note")
        meta.setdefault("title", "Index of Claude Code's memory")
    give_title(item)
    if isinstance(name := meta.get("name"), str) and name.strip():  # what [[links]] call it
        meta["aliases"] = [*meta.get("aliases", ()), name]
    settle_type(item, memory.config["types"])
    return item


def _projects(folder: Path) -> Path:
    inner = folder / "projects"
    return inner if inner.is_dir() and not inner.is_symlink() else folder
