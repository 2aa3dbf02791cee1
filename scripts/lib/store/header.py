"""Reading a YAML header tolerantly, and changing single keys in place.

Scalars stay the text that was typed (`no`, `3.10`); only canonical integers and `true`/`false` are converted.
"""

from __future__ import annotations

import re
from itertools import takewhile

import yaml

from ..errors import MooringsError
from . import limits
from .frontmatter import INTEGER_DIGITS, render_entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
KEY_LINE = re.compile(r"""("[^"]*"|'[^']*'|[^\s#:：-](?:[^:：]*[^:： \t])?)[ \t]*[:：][ \t]*(.*)""")
# In these, an unquoted ` #44` is an issue number or a tag, not a comment.
PROSE_KEYS = ("title", "description", "name", "summary", "tags")
HASH_IN_PROSE = re.compile(r"""(?:[^"'\[{|>#][^#]*\s)?#[^\s#].*""")
TOO_DEEP = f"frontmatter is nested over the limit of {limits.HEADER_DEPTH} levels"


class HeaderTooLarge(ValueError):
    pass


def read_header(header: str) -> tuple[dict[str, Any], list[tuple[int, str]]]:
    """The keys that can be read, and for what cannot, its line (from 0) and the cause."""
    try:
        return _read(header)
    except HeaderTooLarge as error:
        return {}, [(0, str(error))]


def _read(header: str) -> tuple[dict[str, Any], list[tuple[int, str]]]:
    if len(header.encode(errors="replace")) > limits.HEADER_BYTES:
        raise HeaderTooLarge(f"frontmatter is over the limit of {limits.describe(limits.HEADER_BYTES)}")
    header = plain_separators(header)
    problems: list[tuple[int, str]] = []
    try:
        meta = _load(header, problems)
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):  # libyaml's own guard can trip before the first event
            raise HeaderTooLarge(TOO_DEEP) from None
        meta, problems = _salvage(header)
        mark = getattr(error, "problem_mark", None)
        problems = problems or [(mark.line if mark else 0, _explain(error))]
    if "#" in header:
        for key, _, lines in _entries(header):
            typed = _typed_value(lines)
            if key.lower() in PROSE_KEYS and len(lines) == 1 and HASH_IN_PROSE.fullmatch(typed):
                meta[key] = typed
    return meta, problems


def plain_separators(text: str) -> str:
    """Pasting from a web page, or typing with a Chinese keyboard, leaves other spaces after a key."""
    return text if text.isascii() else re.sub(r"(?m)^([\w-]+:|[ \t]*-)[\xa0\u3000]", r"\1 ", text)


def edit_header(header: str, changes: dict[str, Any]) -> str:
    """Set keys, or remove those set to None. Other keys, comments and the order stay as they are."""
    lines = [f"{line}\n" for line in header.split("\n")[:-1]]
    pending = dict(changes)
    for key, start, entry in reversed(_entries(header)):
        name = key if key in changes else key.lower()
        if name in changes:
            value = pending.pop(name, None)
            lines[start : start + len(entry)] = [_replacement(key, value, entry)]
    edited = "".join(
        lines + [render_entry(key, value) for key, value in pending.items() if value is not None]
    )
    if _others(header, changes) != _others(edited, changes):
        raise MooringsError(
            "unsafe_edit",
            "This frontmatter cannot be changed without disturbing other keys.",
            "Edit the file by hand; `moorings doctor` names any line that is wrong.",
        )
    return edited


def _others(header: str, changes: dict[str, Any]) -> dict[str, Any]:
    meta = read_header(header)[0]
    return {key: value for key, value in meta.items() if key not in changes and key.lower() not in changes}


def _replacement(key: str, value: Any, entry: list[str]) -> str:
    comments = [] if HASH_IN_PROSE.fullmatch(_typed_value(entry)) else _comments("\n".join(entry))
    text = "" if value is None else render_entry(key, value)
    if text and comments and comments[0] in entry[0]:
        text = text.replace("\n", f"  {comments.pop(0)}\n", 1)
    return text + "".join([f"{comment}\n" for comment in comments])


def _comments(entry: str) -> list[str]:
    if "#" not in entry:
        return []
    try:
        scalars: list[Any] = [t for t in yaml.scan(entry, yaml.BaseLoader) if isinstance(t, yaml.ScalarToken)]
    except yaml.YAMLError:
        return []
    for token in reversed(scalars):
        entry = entry[: token.start_mark.index] + entry[token.end_mark.index :]
    return re.findall(r"#.*", entry)


def _entries(header: str) -> list[tuple[str, int, list[str]]]:
    """Each top-level key with its first line number and its lines, found without parsing YAML."""
    lines = header.split("\n")[:-1]
    starts = [(n, match) for n, line in enumerate(lines) if (match := KEY_LINE.match(line))]
    entries = []
    for (start, match), end in zip(starts, [n for n, _ in starts[1:]] + [len(lines)], strict=False):
        trailing = takewhile(lambda line: not line.strip() or line[0] == "#", reversed(lines[start:end]))
        entries.append((match[1].strip("\"'"), start, lines[start : end - len(list(trailing))]))
    return entries


def _typed_value(lines: list[str]) -> str:
    match = KEY_LINE.match(lines[0])
    return " ".join([match[2] if match else "", *[line.strip() for line in lines[1:]]]).strip()


def _salvage(header: str) -> tuple[dict[str, Any], list[tuple[int, str]]]:
    """Read key by key; a value that is not YAML is taken as the text that was typed."""
    meta: dict[str, Any] = {}
    problems: list[tuple[int, str]] = []
    for key, start, lines in _entries(header):
        try:
            meta.update(_load("\n".join(lines) + "\n", []))
        except yaml.YAMLError as error:
            items = [line.strip()[2:] for line in lines[1:] if line.strip().startswith("- ")]
            is_list = items and len(items) == len(lines) - 1
            meta[key] = items if is_list else _typed_value(lines)
            problems.append((start, f"{_explain(error)}; put the value of `{key}` in quotes"))
    return meta, problems


def _explain(error: yaml.YAMLError) -> str:
    return f"frontmatter is not valid YAML ({getattr(error, 'problem', None) or str(error).splitlines()[0]})"


def _load(text: str, problems: list[tuple[int, str]]) -> dict[str, Any]:
    events = yaml.parse(text, LOADER)
    for event in events:
        if isinstance(event, yaml.MappingStartEvent):
            meta: dict[str, Any] = _Builder(events, problems).value(event, 1)
            for _ in events:  # an error may still follow the mapping
                pass
            return meta
        if isinstance(event, yaml.NodeEvent):
            raise yaml.YAMLError("expected `key: value` lines")
    return {}


class _Builder:
    """Builds values from parser events, so that depth and expanded size are checked before they cost."""

    def __init__(self, events: Iterator[Any], problems: list[tuple[int, str]]) -> None:
        self.events = events
        self.problems = problems
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.size = 0
        self.deepest = 0

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise yaml.YAMLError("`*` starts an alias that is not defined")
            value, size, height = self.anchors[event.anchor]
            self._count(size, depth + height)
            return value
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        if isinstance(event, yaml.ScalarEvent):
            self._count(len(event.value) + 1, depth - 1)
            value = event.value if event.style else _scalar(event.value)
        else:
            self._count(1, depth)
            value = self._mapping(depth) if isinstance(event, yaml.MappingStartEvent) else self._list(depth)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def _children(self) -> Iterator[Any]:
        return takewhile(lambda event: not isinstance(event, yaml.CollectionEndEvent), self.events)

    def _list(self, depth: int) -> list[Any]:
        return [self.value(event, depth + 1) for event in self._children()]

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise yaml.YAMLError("a key must be plain text")
            self._count(len(event.value), depth)
            if event.value in mapping and event.start_mark:
                self.problems.append((event.start_mark.line, f"frontmatter has `{event.value}` twice"))
            mapping[event.value] = self.value(next(self.events), depth + 1)
        return mapping

    def _count(self, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > limits.HEADER_DEPTH:
            raise HeaderTooLarge(TOO_DEEP)
        if self.size > limits.HEADER_BYTES:
            raise HeaderTooLarge(
                f"frontmatter expands past the limit of {limits.describe(limits.HEADER_BYTES)}"
            )


def _scalar(text: str) -> Any:
    if text in ("true", "false"):
        return text == "true"
    return int(text) if len(text) <= INTEGER_DIGITS and text.isdecimal() and str(int(text)) == text else text
