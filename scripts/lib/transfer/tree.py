"""Reading a source folder, with a note of everything in it that stays behind."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from ..store import limits
from ..store.frontmatter import unix_lines
from .items import Skipped

MARKDOWN = (".md", ".mdc", ".markdown", ".mdx")
NOT_MARKDOWN = "it is not Markdown"

# Given a path within the tree, why it is left out; None to take it.
Reason = Callable[[PurePosixPath], str | None]


class Tree:
    """Symbolic links below `root` are never followed. `barred` says why a folder must not be entered."""

    def __init__(self, root: Path, barred: Callable[[Path], str | None] = lambda folder: None) -> None:
        self.root = root
        self.barred = barred
        self.skipped: list[Skipped] = []

    def where(self, relpath: PurePosixPath | str) -> str:
        return str(self.root / relpath)

    def skip(self, relpath: PurePosixPath | str, reason: str, *, faulty: bool = False) -> None:
        self.skipped.append(Skipped(self.where(relpath), reason, faulty, expected=not faulty))

    def children(self, folder: PurePosixPath) -> list[PurePosixPath]:
        try:
            paths = [folder / name for name in sorted(os.listdir(self.root / folder))]
        except OSError as error:
            self.skip(folder, f"it cannot be read: {error.strerror}", faulty=True)
            return []
        links = {path for path in paths if (self.root / path).is_symlink()}
        for link in sorted(links):
            self.skip(link, "it is a symbolic link, which is not followed")
        return [path for path in paths if path not in links]

    def walk(self, left_out: Reason, folder: PurePosixPath | None = None) -> Iterator[PurePosixPath]:
        """The files, in order. `left_out` is asked about each file and folder."""
        for path in self.children(folder or PurePosixPath()):
            is_folder = (self.root / path).is_dir()
            if reason := left_out(path) or (is_folder and self.barred(self.root / path)):
                self.skip(path, reason)
            elif is_folder:
                yield from self.walk(left_out, path)
            elif (self.root / path).is_file():
                yield path
            else:
                self.skip(path, "it is not a plain file")

    def unless_markdown(self, path: PurePosixPath) -> str | None:
        """A `Reason` for whatever is neither a Markdown file nor a folder that may hold some."""
        if path.name.startswith(".") or path.name == "node_modules":
            return "it is hidden or generated; name it by itself to import it"
        is_wanted = path.suffix.lower() in MARKDOWN or (self.root / path).is_dir()
        return None if is_wanted else NOT_MARKDOWN

    def data(self, path: PurePosixPath) -> bytes | None:
        try:
            with open(self.root / path, "rb") as file:
                data = file.read(limits.RECORD_BYTES + 1)
        except OSError as error:
            self.skip(path, f"it cannot be read: {error.strerror}", faulty=True)
            return None
        if len(data) > limits.RECORD_BYTES:
            self.skip(path, f"it is over the limit of {limits.describe(limits.RECORD_BYTES)}", faulty=True)
            return None
        return data

    def text(self, path: PurePosixPath) -> str | None:
        data = self.data(path)
        try:
            return None if data is None else unix_lines(data.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            self.skip(path, f"it is not UTF-8 (at byte {error.start}); save it as UTF-8", faulty=True)
            return None


def peek(path: Path) -> str:
    """The start of a file that tells what a folder is; empty if it cannot be read."""
    try:
        if path.is_symlink() or not path.is_file():
            return ""
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(limits.RECORD_BYTES)
    except OSError:
        return ""


def peek_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(peek(path))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
