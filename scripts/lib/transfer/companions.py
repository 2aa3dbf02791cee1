"""The files of a scope that are no records, but hold the user's own work."""

from __future__ import annotations

from ..branches.folders import SUMMARY
from ..store import layout
from ..store.listing import target_of


def is_companion(relpath: str) -> bool:
    """The preface, a finished branch's summary, a skill's file, an attachment or a listing."""
    if relpath in (layout.PREFACE, SUMMARY) or relpath.startswith(f"{layout.SKILLS_FOLDER}/"):
        return True
    collection, _, rest = relpath.partition("/")
    is_visible = bool(rest) and "/." not in relpath
    return collection in layout.COLLECTIONS and is_visible and not layout.is_record_path(relpath)


def is_listing(relpath: str) -> bool:
    folder, _, name = relpath.rpartition("/")
    return name == layout.LISTING and layout.holds_records(folder)


def listing_prose(text: str) -> str:
    """What a person wrote around the entries of a NOTES.md."""
    lines = [line for line in text.split("\n") if not line.startswith("#") and target_of(line) is None]
    return "\n".join(lines).strip()
