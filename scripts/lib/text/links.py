"""References from one note to another."""

from __future__ import annotations

import re

from .slug import slugify


def body_links(body: str) -> list[str]:
    """The targets of `[[wiki]]` links and of relative links to Markdown files, outside code."""
    if "[[" not in body and "](" not in body:
        return []
    prose = re.sub(r"(?ms)^ *```.*?(?:^ *```|\Z)|`[^`\n]*`", "", body)
    wiki = re.findall(r"(?<![\w\]!])\[\[([^\s\[\]|#][^\[\]|#\n]{0,200})[^\[\]\n]{0,200}\]\]", prose, re.ASCII)
    files = re.findall(r"(?<!\\)\]\(<?([^()<>:#\n]{1,300}\.md)(?:#[^()\n]{0,200})?>?\)", prose)
    if any("%" in target for target in files):
        from urllib.parse import unquote

        files = [unquote(target) for target in files]
    return list(dict.fromkeys([target.strip() for target in wiki + files]))


def link_name(target: str) -> str:
    """What a path, a wiki link or an id comes down to, so that a link outlives a move to another folder."""
    name = target.strip("[]").rpartition("/")[2]
    return slugify(name[:-3] if name.lower().endswith(".md") else name)
