"""The layout of a trace: the account of the work, then its files. Hooks load this, so it stays light."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..store.record import Record

FILES_IN_TITLE = 3
FILES_LISTED = 30
NO_SUMMARY = "No closing summary."
FILES = "\n\nFiles: "


def title_for(files: Sequence[str]) -> str:
    return f"Changed {listed(files, FILES_IN_TITLE)}"


def body_for(account: str, files: Sequence[str]) -> str:
    return (account or NO_SUMMARY) + (FILES + listed(files, FILES_LISTED) if files else "")


def account_of(trace: Record) -> str:
    """Its text, without the list of files; empty if it has only that."""
    account = trace.body.rsplit(FILES, 1)[0]
    return "" if account == NO_SUMMARY else account


def files_of(trace: Record) -> list[str]:
    _, has_files, names = trace.body.rpartition(FILES)
    shown = names.partition("\n")[0].split(", ")[:FILES_LISTED] if has_files else []
    return [name.partition(" and ")[0] for name in shown if name]


def listed(names: Sequence[str], most: int) -> str:
    shown = ", ".join([name if name.isprintable() else ascii(name) for name in names[:most]])
    return shown + (f" and {len(names) - most} more" if names[most:] else "")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
