"""Merging the files that Moorings writes itself. None of them ever conflicts."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from typing import Any

from ..store.frontmatter import unix_lines
from ..store.layout import FINISHED, LISTING, MANIFEST, manifest_text
from ..store.listing import target_of

Key = tuple[str, int]


def merge_generated(path: str, base: str, ours: str, theirs: str) -> str | None:
    """None for any other file."""
    name = path.rpartition("/")[2]
    if name == LISTING or path == f"branches/{FINISHED}/INDEX.md":
        return _merge_lines(base, ours, theirs)
    if is_log(path):
        return _merge_logs(ours, theirs)
    if re.fullmatch(rf"(?:branches/(?:{FINISHED}/)?[^/]+/)?{MANIFEST}", path):
        return _merge_manifests(base, ours, theirs)
    return None


def is_log(path: str) -> bool:
    """An audit log only grows, whatever became of one copy."""
    return path.startswith(".reports/")


def merge_values(base: Any, first: Any, second: Any) -> Any:
    """Three-way, by item in lists and by key in mappings. Where both changed one value, `first` stands."""
    if first == base or second == base:
        return second if first == base else first
    if isinstance(first, dict) and isinstance(second, dict):
        base = base if isinstance(base, dict) else {}
        merged = {k: merge_values(base.get(k), first.get(k), second.get(k)) for k in {**first, **second}}
        return {k: value for k, value in merged.items() if value is not None or (k in first and k in second)}
    if isinstance(first, list | None) and isinstance(second, list | None) and (first or second):
        base, first, second = base if isinstance(base, list) else [], first or [], second or []
        kept = [item for item in first if item in second or item not in base]
        return kept + [item for item in second if item not in first and item not in base] or None
    return second if first is None else first


def _merge_manifests(base: str, ours: str, theirs: str) -> str:
    merged = merge_values(*map(read_manifest_text, (base, ours, theirs)))
    if isinstance(merged.get("identities"), list):
        merged["identities"] = sorted(map(str, merged["identities"]))
    return manifest_text(merged)


def read_manifest_text(text: str) -> dict[str, Any]:
    try:
        manifest = json.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}


def _merge_logs(*logs: str) -> str:
    """Every entry of either log, by time. Of two forms of one, the shorter was cut off."""
    shorter, longer = sorted(logs, key=len)
    if longer.startswith(shorter):
        return longer
    entries: dict[str, str] = {}
    for log in logs:
        for entry in filter(str.strip, re.split(r"(?m)^(?=- )", unix_lines(log))):
            heading = entry.partition("\n")[0]
            entries[heading] = max(entry, entries.get(heading, entry), key=len)
    return "".join(entries[heading].rstrip("\n") + "\n" for heading in sorted(entries))


def _merge_lines(base_text: str, our_text: str, their_text: str) -> str:
    """Their lines, with our additions after the line that each follows here, and without our removals."""
    base, ours, theirs = map(_keyed_lines, (base_text, our_text, their_text))
    added: dict[Key | None, list[str]] = defaultdict(list)
    previous = None
    for key, line in ours.items():
        if key in theirs:
            previous = key
        elif line != base.get(key):
            added[previous].append(line)
    lines = added[None]
    for key, line in theirs.items():
        if (merged := merge_values(base.get(key), line, ours.get(key))) is not None:
            lines.append(merged)
        lines += added[key]
    return "\n".join(lines).rstrip("\n") + "\n"


def _keyed_lines(text: str) -> dict[Key, str]:
    """An entry is known by the file it points to, any other line by its words and how often they came."""
    seen: Counter[str] = Counter()
    lines = {}
    for line in unix_lines(text).splitlines():
        name = target_of(line) or line
        seen[name] += 1
        lines[name, seen[name]] = line
    return lines
