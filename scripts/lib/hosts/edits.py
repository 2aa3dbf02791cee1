"""Changes to users' configuration files: all worked out first, then written."""

from __future__ import annotations

import codecs
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ..errors import MooringsError

T = TypeVar("T")


class UnusableFile(MooringsError):
    def __init__(self, path: Path, error: Exception) -> None:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
        super().__init__("invalid_settings", f"Cannot use {path}: {cause}.", "Fix that file and try again.")
        self.path = path


@dataclass
class FileEdit:
    """One file. Its text is empty where the file does not exist, or should not."""

    path: Path
    original: bytes | None
    text: str
    contents: list[str] = field(default_factory=list)

    @property
    def result(self) -> bytes | None:
        if not self.contents:
            return self.original
        bom = codecs.BOM_UTF8 if (self.original or b"").startswith(codecs.BOM_UTF8) else b""
        # A link is someone's arrangement of their dotfiles: removing its target would break it.
        emptied = self.text.strip() in ("", "{}") and not self.path.is_symlink()
        return None if emptied else bom + self.text.encode()

    @property
    def action(self) -> str:
        if self.result == self.original:
            return "unchanged"
        return "created" if self.original is None else "removed" if self.result is None else "updated"


class Edits:
    def __init__(self) -> None:
        self._files: dict[Path, FileEdit] = {}

    def read(self, path: Path, parse: Callable[[str], T]) -> T:
        """What `parse` makes of the file as edited so far."""
        try:
            return parse(self._file(path).text)
        except ValueError as error:
            raise UnusableFile(path, error) from error

    def change(self, path: Path, what: str, transform: Callable[[str], str]) -> None:
        file, text = self._file(path), self.read(path, transform)
        if text != file.text:
            file.text = text
            file.contents = list(dict.fromkeys([*file.contents, what]))

    def replace(self, path: Path, what: str, text: str) -> None:
        self.change(path, what, lambda _: text)

    def changed(self) -> list[FileEdit]:
        return [file for file in self._files.values() if file.action != "unchanged"]

    def write(self, keep: set[Path]) -> None:
        """Write every file or none, and remove the folders that this empties, short of those in `keep`."""
        for file in self.changed():  # A running host rewrites some of these.
            if _content(file.path) != file.original:
                raise MooringsError("conflict", f"{file.path} changed just now.", "Try again.")
        done: list[FileEdit] = []
        for file in self.changed():
            try:
                _store(file.path, file.result, keep)
            except OSError as error:
                for earlier in reversed(done):
                    _store(earlier.path, earlier.original, keep)
                message = f"Cannot write {file.path}: {error.strerror}."
                raise MooringsError("not_writable", message, "Nothing was changed.") from error
            done.append(file)

    def _file(self, path: Path) -> FileEdit:
        # CLAUDE.md is often a link to AGENTS.md.
        target = Path(os.path.realpath(path))
        if target not in self._files:
            try:
                original = _content(target)
                self._files[target] = FileEdit(path, original, (original or b"").decode("utf-8-sig"))
            except (OSError, UnicodeError) as error:
                raise UnusableFile(path, error) from error
        return self._files[target]


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _store(path: Path, content: bytes | None, keep: set[Path]) -> None:
    target = path.resolve()
    if content is None:
        target.unlink()
        for folder in path.parents:
            if folder in keep or folder.is_symlink() or any(folder.iterdir()):
                break
            folder.rmdir()
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    # A new file stays private: hosts add credentials to some of these.
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".moorings-", delete=False) as temporary:
        temporary.write(content)
    if target.exists():
        shutil.copymode(target, temporary.name)
    os.replace(temporary.name, target)
