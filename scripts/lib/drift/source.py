"""One version of one file, from the working tree or from history, and the pieces in it."""

from __future__ import annotations

import re
from functools import cached_property, partial

from . import documents, symbols
from .languages import BY_EXTENSION, extension
from .normalise import normal_form
from .piece import Piece, digest
from .targets import ends_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .documents import Outline

MAX_PARSED_BYTES = 2 << 20
MAX_LINE_CHARACTERS = 100_000  # finding a node's position costs the length of its line


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.problem = ""  # why there are no symbols, if there are none
        is_parsed = b"\0" not in data and len(data) <= MAX_PARSED_BYTES
        self._language = BY_EXTENSION.get(extension(path)) if is_parsed else None
        self._reader = documents.READERS.get(extension(path)) if is_parsed else None
        if b"\0" in data:
            self.text, self.problem = (
                f"(binary, {len(data)} bytes, {digest(data.decode('latin-1'))})",
                "it is not text",
            )
        elif len(data) > MAX_PARSED_BYTES:
            self.text = "(large file, " + digest(data.replace(b"\r\n", b"\n").decode("latin-1")) + ")"
            self.problem = f"it is over {MAX_PARSED_BYTES >> 20} MiB"
        else:
            text = data.decode("utf-8-sig", "backslashreplace")
            self.text = text.replace("\r\n", "\n").replace("\r", "\n")
            if not (self._language or self._reader):
                self.problem = "Moorings has no grammar for this kind of file"

    @cached_property
    def _outline(self) -> Outline:
        if self.problem:
            return {}
        try:
            return self._reader(self.text) if self._reader else self._symbols()
        except (ValueError, RecursionError) as error:
            self.problem = f"it cannot be parsed ({error})"
            return {}

    def _symbols(self) -> Outline:
        assert self._language
        if max(map(len, self.text.split("\n"))) > MAX_LINE_CHARACTERS:
            raise ValueError(f"it has a line of over {MAX_LINE_CHARACTERS:,} characters")
        found = symbols.definitions(symbols.parse(self.text + "\n", self._language), self._language)
        return {
            name: partial(symbols.piece, nodes, self.text, self._language) for name, nodes in found.items()
        }

    def names(self) -> list[str]:
        return [name for name in self._outline if name and not name.startswith(documents.HIDDEN)]

    def piece(self, symbol: str = "") -> Piece | None:
        """The symbol of exactly this qualified name, or with no name the whole file."""
        if not symbol:
            return self.whole
        make = self._outline.get(symbol) or self._outline.get(documents.HIDDEN + symbol)
        return make() if make else None

    @cached_property
    def whole(self) -> Piece:
        return Piece(self.text, 1, self._whole_form)

    def _whole_form(self) -> str:
        if self._language:
            return normal_form(symbols.parse(self.text + "\n", self._language), self._language)
        if "" in self._outline:
            return self._outline[""]().form_digest()
        # Without a grammar indentation may mean something, so only blank lines and line ends are layout.
        return "\n".join(line.rstrip() for line in self.text.split("\n") if line.strip())

    def candidates(self, typed: str) -> list[str]:
        """The qualified names that a person may mean by `typed`: `Type::member`, `method()`, `#a-heading`."""
        names = self.names()
        if typed in names:
            return [typed]
        if self._reader is documents.markdown_outline:
            return [name for name in names if _slug(name) == _slug(typed)] or [
                name for name in names if _slug(name.rpartition(".")[2]) == _slug(typed)
            ]
        dotted = re.sub(r"\[([^\]]+)\]", r".\1", typed.removesuffix("()"))
        for separator in ("::$", "::", "->", "#", "\\"):
            dotted = dotted if dotted in names else dotted.replace(separator, ".")
        if self._language and dotted not in names:
            dotted = ".".join(part for part in dotted.split(".") if part not in self._language.noise_words)
            if package := re.search(r"(?m)^(?:<\?php )?(?:namespace|package) ([\w.\\]+)", self.text):
                dotted = dotted.removeprefix(package[1].replace("\\", ".") + ".")
        return [dotted] if dotted in names else [name for name in names if ends_in(name, dotted)]

    def fragment_form(self, text: str) -> str:
        """The form of a piece's text read on its own, as this kind of file."""
        opening = self._language.opening if self._language and not text.startswith("<") else ""
        return Source(self.path, (opening + text).encode()).whole.form_digest()


def _slug(heading: str) -> str:
    return "".join(character for character in heading.casefold() if character.isalnum())
