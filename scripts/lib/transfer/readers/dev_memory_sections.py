"""Splitting a dev-memory file into its sections, and a section into its entries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from textwrap import dedent
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# What dev-memory writes by itself: placeholders, the generated block, and advice on git.
BOILERPLATE = re.compile(
    r"^(?:<!-- AUTO-GENERATED-START -->(?s:.*?)<!-- AUTO-GENERATED-END -->"
    r"|- 待补充|- 待刷新|_尚未同步_|本区由 `dev-.*"
    r"|- .*使用 `git (?:log --oneline <base>\.\.HEAD|show <sha>)`)[ \t]*$",
    re.MULTILINE,
)
MARKER = re.compile(r"(?:[-*+]|\d+[.)]) +")
CONCLUSION = re.compile(r"[-*+] +结论[:：]")
CONCLUSION_DETAIL = re.compile(r"[-*+] +(?:原因|影响范围)[:：]")


def sections(text: str) -> Iterator[tuple[str, str]]:
    """(heading, text) for each H2, and first ("", text) for what stands before them."""
    for kind, part in _split(BOILERPLATE.sub("", text), ("##",)):
        heading, _, rest = part.partition("\n") if kind else ("", "", part)
        yield heading.strip("# \t"), rest.strip()


def entries(section: str) -> Iterator[tuple[str, str]]:
    """(subheading, text) for each top-level bullet, with its children and the paragraphs after it."""
    for kind, part in _split(section, ("#", "###", "####")):
        heading, _, rest = part.partition("\n") if kind else ("", "", part)
        if kind and rest.strip() and not MARKER.match(rest.lstrip()):  # a heading over prose is one entry
            yield "", part.strip()
            continue
        groups: list[list[str]] = []
        for _, piece in _split(rest, ("item",)):
            opening = groups[-1][0].strip() if groups else ""
            is_detail = CONCLUSION.match(opening) and CONCLUSION_DETAIL.match(piece)
            if is_detail or (opening.endswith((":", "：")) and not MARKER.match(opening)):
                groups[-1].append(piece)
            elif piece.strip():
                groups.append([piece])
        for group in groups:
            text = "\n".join(group).strip()
            yield heading.strip("# \t"), unmarked(text) if len(group) == 1 else text


def unmarked(entry: str) -> str:
    """A bullet's text without its marker, and what follows without the indentation under it."""
    if (marker := MARKER.match(entry)) is None:
        return entry
    first, _, rest = entry[marker.end() :].partition("\n")
    return f"{first}\n{dedent(rest)}".strip()


def _split(text: str, kinds: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The text cut before each top-level heading or list item of these kinds. No line is left out."""
    lines = text.split("\n")
    starts = [(0, "")]
    for token in _parser().parse(text):
        is_item = token.type == "list_item_open" and token.level == 1
        kind = "item" if is_item else token.markup if token.type == "heading_open" and not token.level else ""
        if kind in kinds and token.map:
            starts.append((token.map[0], kind))
    for (start, kind), (end, _) in pairwise([*starts, (len(lines), "")]):
        yield kind, "\n".join(lines[start:end])


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("inline")
