"""What an anchor points at, and its fingerprint.

A fingerprint reads `v1.ENGINE.FORM.TEXT`. FORM digests the normal form and decides freshness. TEXT digests
the exact text and owes nothing to a parser, so untouched code stays fresh whatever an upgrade does to FORM.
ENGINE says which parser made FORM, and so whether a difference in it can be trusted.
"""

from __future__ import annotations

import os
from functools import cache

from ..store import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Raise this with any change to a normal form. Stored fingerprints then count as another engine's.
RECIPE = "v1"


def digest(text: str) -> str:
    return files.digest(text.encode(errors="backslashreplace").decode(), 6)


@cache
def engine() -> str:
    from importlib.util import find_spec

    # The installed versions are in these folders' names; importlib.metadata takes 30 ms to say the same.
    spec = find_spec("ast_grep_py")
    packages = os.path.dirname(os.path.dirname(spec.origin)) if spec and spec.origin else os.curdir
    parsers = ("ast_grep_py-", "markdown_it_py-")
    versions = sorted(name for name in os.listdir(packages) if name.startswith(parsers))
    return f"{RECIPE}.{digest(' '.join(versions))[:4]}"


def text_digest(fingerprint: str) -> str:
    return fingerprint.rpartition(".")[2]


def form_digest(fingerprint: str) -> str:
    return fingerprint.rpartition(".")[0].rpartition(".")[2]


def is_foreign(fingerprint: str) -> bool:
    return not fingerprint.startswith(engine() + ".")


class Piece:
    """A symbol, a file or a set of files. The normal form is worked out only if the text has changed."""

    def __init__(self, text: str, line: int, normal_form: Callable[[], str]) -> None:
        self.text = text
        self.line = line
        self.text_digest = digest(text)
        self._normal_form = normal_form
        self._form_digest = ""

    def form_digest(self) -> str:
        try:
            self._form_digest = self._form_digest or digest(self._normal_form())
        except RecursionError:  # literals inside literals, hundreds deep
            return self.text_digest
        return self._form_digest

    def fingerprint(self) -> str:
        return f"{engine()}.{self.form_digest()}.{self.text_digest}"

    def matches(self, fingerprints: list[str]) -> bool:
        if any(text_digest(known) == self.text_digest for known in fingerprints):
            return True
        return any(form_digest(known) == self.form_digest() for known in fingerprints)
