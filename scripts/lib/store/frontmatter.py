"""Splitting a Markdown file into header and body, and writing a header. Needs no YAML library."""

from __future__ import annotations

import json

from ..errors import MooringsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BOM = "\ufeff"
YAML_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
PLAIN_PUNCTUATION = str.maketrans("", "", " _-./()+")
INTEGER_DIGITS = 15
LONGEST_KEY = 1000  # YAML looks no further for the colon


class Document:
    """A file's parts, with line ends as `\\n`. `header` is None when the file has no frontmatter."""

    __slots__ = ("body", "closing", "header", "newline", "opening")

    def __init__(self, text: str) -> None:
        self.newline = "\r\n" if "\r\n" in text[:4096] else "\n"
        text = unix_lines(text)
        self.opening = BOM if text.startswith(BOM) else ""
        self.header: str | None = None
        self.closing = ""
        self.body = text.removeprefix(BOM)
        start = len(text) - len(self.body.lstrip())
        if not text.startswith("---", start):
            return
        fence, *lines = text[start:].split("\n")
        end = next((n for n, line in enumerate(lines) if line.rstrip() in ("---", "...")), None)
        if fence.rstrip() != "---" or end is None or not _looks_like_header(lines[:end]):
            return
        self.opening = f"{text[:start]}{fence}\n"
        self.header = "".join([f"{line}\n" for line in lines[:end]])
        self.closing = f"{lines[end]}\n"
        self.body = "\n".join(lines[end + 1 :])

    @property
    def header_line(self) -> int:
        """The file's line number of the header's first line."""
        return self.opening.count("\n") + 1

    def text(self) -> str:
        if self.header is None:
            whole = self.opening + self.body
        elif self.closing:
            whole = self.opening + self.header + self.closing + self.body
        else:
            whole = f"{self.opening}---\n{self.header}---\n{self.body}"
        return whole.replace("\n", self.newline)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def trim_body(body: str) -> str:
    """Without surrounding blank lines; the first line keeps its indentation."""
    body = body.rstrip()
    return body[body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1 :]


def render(meta: dict[str, Any], body: str) -> str:
    return f"---\n{''.join([render_entry(key, value) for key, value in meta.items()])}---\n{body}\n"


def render_entry(key: str, value: Any) -> str:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return f"{_key(key)}:\n" + "".join([f"  - {_flow(item)}\n" for item in value])
    return f"{_key(key)}: {_flow(value, top=True)}\n"


def reads_back(value: Any) -> bool:
    """Whether a value comes back from a header as it is. Null and all but plain numbers come back as text."""
    if isinstance(value, dict | list):
        return all(map(reads_back, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) or (isinstance(value, int) and 0 <= value < 10**INTEGER_DIGITS)


def _key(key: str) -> str:
    if len(written := _flow(key)) > LONGEST_KEY:
        raise MooringsError("too_large", f"A key is over {LONGEST_KEY} characters.", "Shorten it.")
    return written


def _flow(value: Any, *, top: bool = False) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_key(str(k))}: {_flow(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join([_flow(item) for item in value]) + "]"
    if isinstance(value, str) and _is_plain(value.replace(",", "-") if top else value):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return quoted if quoted.isprintable() else "".join([_printable(c) for c in quoted])


def _is_plain(text: str) -> bool:
    """Whether every YAML reader takes this as the same text when it is not quoted."""
    return (
        text[:1].isalpha()
        and text[-1] != " "
        and text.lower() not in YAML_WORDS
        and text.translate(PLAIN_PUNCTUATION).isalnum()
    )


def _printable(character: str) -> str:
    return character if character.isprintable() else f"\\U{ord(character):08x}"


def _looks_like_header(lines: list[str]) -> bool:
    """Prose between two horizontal rules is not a header."""
    content = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    return not content or any(":" in line or "：" in line for line in content)
