"""An anchor's target: `PATH`, `PATH::Symbol`, `FOLDER/` or a glob, from the project's root."""

from __future__ import annotations

import re

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def split(target: str) -> tuple[str, str]:
    path, _, symbol = target.partition("::")
    return path, symbol


def join(path: str, symbol: str) -> str:
    return f"{path}::{symbol}" if symbol else path


def is_glob(path: str) -> bool:
    """Brackets are not wildcards: `app/[id]/page.tsx` is a file."""
    return "*" in path or "?" in path


def is_set(path: str) -> bool:
    return path.endswith("/") or is_glob(path)


def members(pattern: str, paths: list[str]) -> list[str]:
    """Those of `paths` that a folder or a glob covers."""
    if not is_glob(pattern):
        return [path for path in paths if pattern == "./" or path.startswith(pattern)]
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", pattern))
    expression = "".join([_WILDCARDS.get(part) or re.escape(part) for part in parts])
    covers = re.compile(expression + ".*" * pattern.endswith("/")).fullmatch
    return [path for path in paths if covers(path)]


def ends_in(qualified: str, typed: str) -> bool:
    """Whether `typed` is short for a qualified name. A type's name means the type, not its constructor."""
    return qualified.endswith(f".{typed}") and not f".{qualified}".endswith(f".{typed}.{typed}")
