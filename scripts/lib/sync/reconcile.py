"""One file that both sides changed."""

from __future__ import annotations

from typing import Any

from ..errors import MooringsError
from ..store import files, limits
from ..store.fields import normalise
from ..store.frontmatter import Document, trim_body
from ..store.header import edit_header, read_header
from ..text.titles import derive_description, derive_title
from .conflicts import TEXT_KEYS, conflict_file
from .generated import merge_generated, merge_values
from .versions import Version

ARCHIVE_KEYS = ("archived", "archived_from", "superseded_by", "processed")
DERIVED = {"title": derive_title, "description": derive_description}
# What is left of a record's limit once the largest header is allowed for.
BODY_BYTES = limits.RECORD_BYTES - 2 * limits.HEADER_BYTES


class Parts:
    """A record's header as it is typed, without anything filled in, and its body."""

    def __init__(self, version: Version | None) -> None:
        self.document = Document(version.text if version else "")
        self.header = normalise(read_header(self.document.header or "")[0])[0]
        self.body = trim_body(self.document.body)

    def chosen(self, key: str) -> Any:
        """A title or description, unless it merely follows from the body."""
        value = self.header.get(key)
        return None if value == DERIVED[key](self.body) else value


def reconcile(base: Version | None, ours: Version, theirs: Version) -> list[Version]:
    """The file as it is to be on both sides; after it, the files that keep a version in conflict."""
    if ours.text == theirs.text:
        return [ours if base and theirs.path == base.path else theirs]
    generated = merge_generated(ours.path, base.text if base else "", ours.text, theirs.text)
    if generated is not None:
        return [theirs.at(theirs.path, generated)]
    if base and base.text in (ours.text, theirs.text):  # one side only moved it
        moved, edited = (ours, theirs) if ours.text == base.text else (theirs, ours)
        return [edited.at(moved.path if edited.path == base.path else edited.path)]
    if _is_sound(ours) and _is_sound(theirs):
        try:
            return _merge_records(base, ours, theirs)
        except MooringsError:  # a header that cannot be changed key by key
            pass
    return _side_by_side(theirs, ours)


def _is_sound(version: Version) -> bool:
    record = version.record
    is_flawed = record is None or any(severity == "error" for _, severity, _ in record.problems)
    return not is_flawed and len(files.encode(version.text)) < BODY_BYTES


def _updated(version: Version) -> str:
    return version.record.updated if version.record else ""


def _merge_records(base: Version | None, ours: Version, theirs: Version) -> list[Version]:
    old = Parts(base)
    first, second = sorted((theirs, ours), key=lambda v: (not v.archived, _updated(v)), reverse=True)
    lead, other = Parts(first), Parts(second)
    if base and not base.archived and second.archived and "superseded_by" in other.header:
        # Its successor would hide a revived note, so an edit of the text is put up for a decision instead.
        if not first.archived:
            first, second, lead, other = second, first, other, lead
        is_disputed = other.body not in (old.body, lead.body)
    else:
        is_disputed = len({old.body, lead.body, other.body}) == 3
    header = merge_values(old.header, lead.header, other.header)
    # Two snapshots become one under the id that other machines already know.
    header["id"] = merge_values(*[Parts(version).header.get("id") for version in (base, theirs, ours)])
    author = other if lead.body == old.body != other.body and not is_disputed else lead
    for key, derive in DERIVED.items():
        names = [parts.chosen(key) for parts in (old, lead, other)]
        is_disputed |= None not in names[1:] and len(set(names)) == 3
        header[key] = merge_values(*names) or (derive(author.body) if key in header else None)
    header["anchors"] = _merge_anchors(old, lead, other) or None
    if is_disputed:
        author = lead
        header.update({key: lead.header.get(key) for key in TEXT_KEYS})
    header["updated"] = max(lead.header.get("updated", ""), other.header.get("updated", "")) or None
    # An edit wins over archiving, and goes along with any other move.
    is_settled = base is None or first.path != base.path or (second.archived and not base.archived)
    placed, placed_parts = (first, lead) if is_settled else (second, other)
    header.update({key: placed_parts.header.get(key) for key in ARCHIVE_KEYS})
    document = author.document
    changes = {k: header.get(k) for k in {**header, **author.header} if header.get(k) != author.header.get(k)}
    if changes:
        document.header = edit_header(document.header or "", changes)
    merged = placed.at(placed.path, document.text())
    limits.refuse_over(len(files.encode(merged.text)), limits.RECORD_BYTES, "The record")
    return [merged, _disputed(merged, second)] if is_disputed else [merged]


def _merge_anchors(old: Parts, lead: Parts, other: Parts) -> list[dict[str, Any]]:
    """Confirmations add up. One made for the old text does not make a new text fresh."""
    before, first, second = (
        {anchor["target"]: anchor for anchor in parts.header.get("anchors", ())}
        for parts in (old, lead, other)
    )
    merged = merge_values(before, first, second)
    if lead.body != other.body:
        rewritten = second if lead.body == old.body else first
        merged = {target: rewritten.get(target, anchor) for target, anchor in merged.items()}
    return list(merged.values())


def _disputed(kept: Version, other: Version) -> Version:
    """The insight that holds the text of `other`, a record that gave way to `kept`."""
    assert kept.record and other.record
    parts = Parts(other)
    header = {key: parts.header[key] for key in TEXT_KEYS if key in parts.header}
    more = {"related": [kept.name], "other": header}
    return _insight(kept, *conflict_file(kept.scope, kept.name, other.record.title, parts.body, more))


def _side_by_side(kept: Version, other: Version) -> list[Version]:
    """For a preface, a skill, or a record that cannot be read whole: both files stay byte for byte."""
    beside = kept.at(f"{kept.path}.other-{files.digest(other.text, 3)}", other.text)
    if not kept.vault.is_scope(kept.scope):
        return [kept, beside]
    body = f"The other version of `{kept.relpath}` is beside it, in `{beside.relpath}`."
    more = {"other_file": beside.relpath}
    return [kept, beside, _insight(kept, *conflict_file(kept.scope, kept.relpath, kept.relpath, body, more))]


def _insight(about: Version, relpath: str, text: str) -> Version:
    return about.at(about.vault.path_of(about.scope, relpath), text)
