"""Telling what kind of memory a path holds, and choosing its reader."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from ..errors import MooringsError
from ..memory import Memory
from ..store import limits
from ..store.files import is_within
from .items import Item, Source
from .lines import Lines
from .readers import claude, dev_memory, dev_memory_store, mem_note, memhub, plain, pmem
from .tree import MARKDOWN, Tree

TOOLS: dict[str, tuple[Callable[[Path], bool], Callable[[Tree, Memory], Iterator[Item]]]] = {
    "dev-memory": (dev_memory_store.recognises, dev_memory.read),
    "pmem": (pmem.recognises, pmem.read),
    "mem-note": (mem_note.recognises, mem_note.read),
    "claude": (claude.recognises, claude.read),
    "memhub": (memhub.recognises, memhub.read),
}
KINDS = ("jsonl", "markdown", *TOOLS)


def kind_of(path: Path) -> str:
    if not path.is_dir():
        return "markdown" if path.suffix.lower() in (*MARKDOWN, ".txt") else "jsonl"
    return next((kind for kind, (recognises, _) in TOOLS.items() if recognises(path)), "markdown")


def open_source(
    memory: Memory, given: str, stack: ExitStack, kind: str | None = None, *, adopt: bool = False
) -> Source:
    """`given` is a path, or - for standard input. `stack` closes what is opened."""
    if given == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise MooringsError("empty", "There is no input.", "Pipe JSON Lines in, or name a file.")
        return Source("jsonl", None, Lines(memory.index, _spooled(sys.stdin.buffer, stack), "stdin"))
    path = Path(given).expanduser()
    if not given or not path.exists():
        hint = "Check the path; `moorings import` alone looks for memory on this machine."
        raise MooringsError("not_found", f"There is no file or folder {given!r}.", hint)
    kind = kind or kind_of(path)
    if (kind == "jsonl" and path.is_dir()) or (kind in TOOLS and not path.is_dir()):
        shape = "file" if path.is_dir() else "folder"
        raise MooringsError(
            "usage", f"--from {kind} reads a {shape}.", "Check the path, or leave --from out."
        )
    if kind == "jsonl":
        file = stack.enter_context(path.open("rb"))
        if not file.seekable():
            return Source(kind, None, Lines(memory.index, _spooled(file, stack), given))
        return Source(kind, given, Lines(memory.index, file, given))
    path = path.resolve()
    _refuse_own_store(memory, path)
    tree = Tree(path if path.is_dir() else path.parent, _why_barred)
    if not path.is_dir():
        items = plain.read_file(tree, memory, PurePosixPath(path.name))
    elif kind == "dev-memory":
        items = dev_memory.read(tree, memory, adopt=adopt)
    else:
        items = TOOLS[kind][1](tree, memory) if kind in TOOLS else plain.read(tree, memory)
    return Source(kind, str(tree.root), [*items, *tree.skipped], whole=kind in TOOLS)


def _spooled(stream: BinaryIO, stack: ExitStack) -> BinaryIO:
    spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    while line := stream.readline(limits.MESSAGE_BYTES + 1):
        limits.refuse_over(len(line), limits.MESSAGE_BYTES, "A line of the input")
        spool.write(line)
    return spool


def _why_barred(folder: Path) -> str | None:
    if _is_store(folder) or dev_memory_store.recognises(folder) or claude.holds_projects(folder):
        return "it may hold other projects' memory, so it is read only when it is named by itself"
    return None


def _is_store(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in ("CONVENTIONS.md", "config.yaml", "repos"))


def _refuse_own_store(memory: Memory, path: Path) -> None:
    is_team = memory.team is not None and is_within(str(path), memory.team.folder)
    if _is_store(path) or is_team or is_within(str(path), memory.home):
        raise MooringsError(
            "is_store",
            f"{path} is Moorings memory already.",
            "Run `moorings export` with MOORINGS_HOME set to that store, and import what it writes.",
        )
