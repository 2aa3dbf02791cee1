"""Edit JSON with comments by splicing text, so that everything not named stays byte for byte."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

KeyPath = Sequence[str | int]

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\r\n]*|/\*(?s:.*?)\*/')
_SEPARATORS = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    """Offsets of an array item or an object's pair."""

    key: str | int
    start: int
    value: int
    end: int


def load(text: str) -> dict[str, Any]:
    """The object in `text`; ValueError names the line of a syntax error."""
    plain = _blank_comments(text)
    value = json.loads(plain) if plain.strip() else {}
    if not isinstance(value, dict):
        raise ValueError("the top level is not an object")
    return value


def get(text: str, path: Sequence[str], kind: type) -> Any:
    """The object or array at `path`, empty where it is absent."""
    value: Any = load(text)
    for depth, key in enumerate(path, 1):
        expected = kind if depth == len(path) else dict
        value = value.get(key, expected())
        if not isinstance(value, expected):
            raise ValueError(
                f"{'.'.join(path[:depth])} is not an {'object' if expected is dict else 'array'}"
            )
    return value


def put(text: str, path: KeyPath, value: object) -> str:
    """Set the value at `path`, making what leads to it. An index past an array's end appends."""
    if not _blank_comments(text).strip():
        text += "\n{}\n" if text.strip() else "{}\n"
    plain = _blank_comments(text)
    trail = _trail(plain, path)
    last = trail[-1]
    if len(trail) > len(path):
        return text[: last.value] + _dump(text, value, _margin(text, last.start)) + text[last.end :]
    key, *deeper = path[len(trail) - 1 :]
    for step in reversed(deeper):
        value = [value] if isinstance(step, int) else {step: value}
    return _append(text, last, _members(plain, last), key, value)


def delete(text: str, path: KeyPath) -> str:
    """Remove the member at `path`, and each container above it that is left with nothing inside."""
    plain = _blank_comments(text)
    trail = _trail(plain, path)
    if len(trail) <= len(path):
        return text
    container, (_, start, _, end) = trail[-2:]
    opening, closing = container.value + 1, container.end - 1
    if text[opening:closing].strip() == text[start:end]:
        return delete(text, path[:-1]) if len(path) > 1 else text[:opening] + text[closing:]
    cuts = []
    if (comma := plain.find(",", end, closing)) >= 0 or (comma := plain.rfind(",", opening, start)) >= 0:
        cuts.append((comma, comma + 1))
    # The line break after a comment ends the comment: it goes only if another follows.
    before, after = text[:start].rstrip(), text[end:].removeprefix(",").lstrip(" \t")
    if "//" not in before[len(plain[:start].rstrip()) :] or after[0] in "\r\n":
        start = len(before)
    for first, last in sorted([(start, end), *cuts], reverse=True):
        text = text[:first] + text[last:]
    return text


def _append(text: str, container: _Member, members: list[_Member], key: str | int, value: object) -> str:
    closing = container.end - 1
    end = len(text[:closing].rstrip())
    label = "" if isinstance(key, int) else json.dumps(key, ensure_ascii=False) + ": "
    tail = text[end:]
    if members and "\n" not in text[container.value : closing]:
        entry = " " + label + json.dumps(value, ensure_ascii=False)
    else:
        outer = _margin(text, container.value)
        on_own_lines = members and "\n" in text[container.value : members[-1].start]
        margin = _margin(text, members[-1].start) if on_own_lines else outer + _unit(text)
        entry = _newline(text) + margin + label + _dump(text, value, margin)
        if not members and "\n" not in text[end:closing]:
            tail = _newline(text) + outer + text[closing:]
    head = text[: members[-1].end] + "," + text[members[-1].end : end] if members else text[:end]
    return head + entry + tail


def _blank_comments(text: str) -> str:
    """Plain JSON with the same offsets and line numbers."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _trail(plain: str, path: KeyPath) -> list[_Member]:
    """The top object, then the member at each step of `path` for as long as there is one."""
    opening = plain.index("{")
    trail = [_Member("", opening, opening, len(plain.rstrip()))]
    for key in path:
        # Of two equal keys, parsers keep the last.
        member = {member.key: member for member in _members(plain, trail[-1])}.get(key)
        if member is None:
            break
        trail.append(member)
    return trail


def _members(plain: str, container: _Member) -> list[_Member]:
    def next_token(position: int) -> int:
        return gap.end() if (gap := _SEPARATORS.match(plain, position)) else position

    decode = json.JSONDecoder().raw_decode
    members: list[_Member] = []
    end = container.value + 1
    while (start := next_token(end)) < container.end - 1:
        key, end = decode(plain, start) if plain[container.value] == "{" else (len(members), start)
        value = next_token(end)
        end = decode(plain, value)[1]
        members.append(_Member(key, start, value, end))
    return members


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _unit(text: str) -> str:
    first_indent = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
    return first_indent[0] if first_indent else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _dump(text: str, value: object, margin: str) -> str:
    return json.dumps(value, indent=_unit(text), ensure_ascii=False).replace("\n", _newline(text) + margin)
