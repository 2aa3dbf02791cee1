"""The report of `detect-changes` in words, for a person or for GitHub Actions."""

from __future__ import annotations

from . import targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_LISTED = 10


def cause(entry: dict[str, Any]) -> str:
    """A stale anchor in one line."""
    text = f"{entry['anchor']} {'is gone' if entry['state'] == 'gone' else 'changed'}"
    if "moved_to" in entry:
        text += f" and moved to {entry['moved_to']}"
    if commit := entry.get("commit"):
        text += f" in {commit['hash'][:8]} ({commit['author']}, {commit['date']}): {commit['subject']}"
    return text


def title_of(entry: dict[str, Any]) -> str:
    return f"{entry['title']} [{entry['origin']}]" if "origin" in entry else str(entry["title"])


def _section(heading: str, lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - MAX_LISTED} more"] if len(lines) > MAX_LISTED else []
    return [f"{heading}:", *[f"  {line}" for line in lines[:MAX_LISTED] + more]] if lines else []


def summary(report: dict[str, Any]) -> str:
    notes, files = len({entry["id"] for entry in report["stale"]}), len(report["changes"])
    return f"{files} changed file{'s' * (files != 1)}, {notes or 'no'} stale note{'s' * (notes != 1)}"


def as_text(report: dict[str, Any]) -> str:
    lines = []
    for entry in report["stale"]:
        lines += [f"stale {entry['id']}: {title_of(entry)}", f"  {cause(entry)}"]
        lines += [f"    {line}" for line in entry["diff"].split("\n") if not line.endswith(_LABELS)]
    lines += _section("changed", [f"{change['status']} {change['path']}" for change in report["changes"]])
    for key, heading, detail in (
        ("moved", "moved", "{anchor} -> {to}"),
        ("dependents", "resting on a stale note", "depends on {depends_on}"),
        ("nearby", "in the same folder, and not affected", "{path}"),
        ("stale_before", "stale already", "{anchor}"),
    ):
        lines += _section(heading, [f"{e['id']} {title_of(e)} ({detail.format(**e)})" for e in report[key]])
    lines += _section(
        "next", [f"{step['command']}  # {step['reason']}" for step in report["suggested_actions"]]
    )
    return "\n".join([*lines, summary(report)])


_LABELS = (" (confirmed)", " (now)", " (gone)")


def as_annotations(report: dict[str, Any]) -> str:
    """Workflow commands. All text from notes and code is escaped inside one, so none can act as another."""
    lines = []
    for entry in report["stale"]:
        place = {} if targets.is_set(entry["path"]) else {"file": entry["path"], "line": entry["line"]}
        properties = {**place, "title": f"Stale note: {entry['title']}"}
        listed = ",".join([f"{key}={_escape(str(value), ':,')}" for key, value in properties.items()])
        remedy = next(step for step in report["suggested_actions"] if step["target"] == entry["id"])
        message = f"{cause(entry)}\n\n{entry['diff']}\n\n{remedy['command']}  # {remedy['reason']}"
        lines.append(f"::error {listed}::{_escape(message)}")
    return "\n".join([*lines, summary(report)])


def _escape(text: str, also: str = "") -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in f"%\r\n{also}"})
