"""NOTES.md, the index that people read in each folder of notes. Prose around its entries is kept."""

from __future__ import annotations

from .frontmatter import unix_lines
from .layout import LISTING, is_archive_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from .layout import Scope
    from .record import Record

NOTES_HEADING = "## Notes"
FOLDERS_HEADING = "## Subdirectories"
TEXT_ESCAPES = str.maketrans({c: f"\\{c}" for c in "\\[]<>"} | {chr(c): "" for c in (*range(32), 127)})
TARGET_ESCAPES = {ord(c): f"%{ord(c):02X}" for c in "% ()<>#?\n\r"}


def link_target(name: str) -> str:
    return name.translate(TARGET_ESCAPES)


def note_line(record: Record) -> str:
    target = link_target(record.relpath.rpartition("/")[2])
    return (
        f"- [{record.title.translate(TEXT_ESCAPES)}]({target}) — {record.description.translate(TEXT_ESCAPES)}"
    )


def folder_line(name: str) -> str:
    return f"- [{name.translate(TEXT_ESCAPES)}/]({link_target(name)}/{LISTING})"


def listing_entries(
    records: Mapping[tuple[Scope, str], Record | None],
) -> dict[tuple[Scope, str], dict[str, str | None]]:
    """For each folder, the lines that these notes need in its listing; None for a note that is gone."""
    listings: dict[tuple[Scope, str], dict[str, str | None]] = {}
    for (scope, relpath), record in records.items():
        # The team scope has no generated index, so that branches merge without conflict.
        if not relpath.startswith("notes/") or is_archive_path(relpath) or scope.kind == "team":
            continue
        folder, _, name = relpath.rpartition("/")
        listings.setdefault((scope, folder), {})[link_target(name)] = note_line(record) if record else None
        while record and folder != "notes":
            folder, _, name = folder.rpartition("/")
            listings.setdefault((scope, folder), {})[f"{link_target(name)}/{LISTING}"] = folder_line(name)
    return listings


def target_of(line: str) -> str | None:
    """The file or folder that an entry points to; None for any other line."""
    if not line.startswith(("- [", "* [")):
        return None
    _, found, rest = line.replace("\\\\", "").replace("\\]", "").partition("](")
    target = rest.partition(")")[0].removeprefix("./")
    is_local = target.endswith(f"/{LISTING}") or ("/" not in target and target.lower().endswith(".md"))
    return target if found and is_local else None


def updated_listing(text: str | None, folder: str, entries: dict[str, str | None]) -> str:
    """Set the line for each target in `entries`, or drop it where that is None."""
    text = unix_lines(text or f"# {folder}\n").rstrip("\n") + "\n"
    pending = dict(entries)
    # A new note is the usual case, and needs no look at each of thousands of lines.
    if len(entries) > 8 or any(f"{target})" in text for target in entries):
        lines = []
        for line in text.split("\n"):
            target = target_of(line)
            if target is None or target not in entries:
                lines.append(line)
            elif (new := pending.pop(target, None)) is not None:
                lines.append(line if target.endswith(LISTING) else new)
        text = "\n".join(lines)
    for heading, is_folder in ((NOTES_HEADING, False), (FOLDERS_HEADING, True)):
        added = [line for target, line in pending.items() if line and ("/" in target) == is_folder]
        if added:
            text = _appended(text, heading, "\n".join(added))
    return text


def _appended(text: str, heading: str, lines: str) -> str:
    start = text.find(f"\n{heading}\n")
    if start < 0:
        return f"{text.rstrip()}\n\n{heading}\n\n{lines}\n"
    end = text.find("\n#", start + len(heading))
    before, after = (text.rstrip(), "") if end < 0 else (text[:end].rstrip(), text[end:])
    gap = "\n" if before[before.rfind("\n") + 1 :].startswith(("- ", "* ")) else "\n\n"
    return f"{before}{gap}{lines}\n{after}"
