"""The three-way merge of a vault, record by record. It changes nothing itself."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .generated import is_log
from .local import LocalSide, Side, is_blocked
from .paths import Vault
from .reconcile import reconcile
from .versions import Version, pair_up

Triple = tuple[Version | None, Version | None, Version | None]


@dataclass
class Merged:
    """What both sides are to hold, for the paths on which the three versions do not agree."""

    # None where a file is to go.
    files: dict[str, Version | None] = field(default_factory=dict)
    # Left as they are on both sides, until whatever holds them back is put right.
    frozen: set[str] = field(default_factory=set)
    deleted: list[Version] = field(default_factory=list)
    # Missing here, or older than what was synced, with no command to account for it.
    restored: set[str] = field(default_factory=set)
    conflicts: int = 0

    def changes(self, side: Side) -> dict[str, str | None]:
        texts = {path: version.text if version else None for path, version in self.files.items()}
        return {path: text for path, text in sorted(texts.items()) if text != side.files.get(path)}


def merge(
    vault: Vault, base: dict[str, str], ours: LocalSide, theirs: Side, was_sent: Callable[[str], bool]
) -> Merged:
    """`was_sent` says whether the remote's history has a file with a given text."""
    merged = Merged()
    paths = base.keys() | ours.files.keys() | theirs.files.keys()
    agreed = {p for p in paths if base.get(p) == ours.files.get(p) == theirs.files.get(p)}
    sides = [
        [Version(vault, path, side[path]) for path in sorted(side.keys() - agreed)]
        for side in (base, ours.files, theirs.files)
    ]
    wanted: list[Version] = []
    for old, mine, other in _triples(*sides):
        involved = {version.path for version in (old, mine, other) if version}
        if any(is_blocked(vault, ours, path) for path in involved):
            merged.frozen |= involved
            continue
        merged.files.update(dict.fromkeys(involved))
        if old and mine and (_is_wiped(mine, old) or (_is_older(mine, old, ours) and was_sent(mine.text))):
            merged.restored.add(mine.path)
            mine = old
        if old and not mine and not ours.has_deleted(old):
            merged.restored.update([other.path] if other else [])
            mine = old
        if old and not other and not theirs.has_deleted(old):
            other = old
        outcome = _three_way(old, mine, other)
        # A file without an id is known by its path alone, so for other machines it ends where it moves.
        if old and (not outcome or (not old.has_own_id and outcome[0].path != old.path)):
            merged.deleted.append(old)
        merged.conflicts += len(outcome) > 1
        wanted += outcome
    # A name that the remote already has stays with its file, so that other machines see no move.
    wanted.sort(key=lambda version: theirs.files.get(version.path) != version.text)
    for path in merged.frozen:
        merged.files.pop(path, None)
    _place(merged, wanted, {path.casefold() for path in (*agreed, *merged.frozen, *ours.held)}, ours, theirs)
    return merged


def _triples(base: list[Version], ours: list[Version], theirs: list[Version]) -> Iterator[Triple]:
    mine, others = pair_up(base, ours, related=True), pair_up(base, theirs, related=True)
    for old in base:
        yield old, mine.get(old), others.get(old)
    known = {*mine.values(), *others.values()}
    ours, theirs = ([version for version in side if version not in known] for side in (ours, theirs))
    twins = pair_up(ours, theirs, related=False)
    known.update(twins.values())
    yield from [(None, version, twins.get(version)) for version in ours]
    yield from [(None, None, version) for version in theirs if version not in known]


def _is_wiped(mine: Version, old: Version) -> bool:
    """A crash or a failed copy leaves a record with no content at all, which no edit does."""
    return mine.record is not None and not mine.text.strip("\0") and mine.text != old.text


def _is_older(mine: Version, old: Version, ours: LocalSide) -> bool:
    """As a file from a backup is. An edit by hand leaves `updated` alone, or moves it forward."""
    if not mine.record or not old.record or mine.text in (old.text, ours.written.get(mine.path)):
        return False
    return mine.record.updated < old.record.updated or (old.archived and not mine.archived)


def _three_way(old: Version | None, mine: Version | None, other: Version | None) -> list[Version]:
    if mine and other:
        if (mine.same_as(old) or other.same_as(old)) and not is_log(mine.path):
            return [other if mine.same_as(old) else mine]
        return reconcile(old, mine, other)
    survivor = mine or other
    if survivor is None or (old and (survivor.text == old.text or _is_only_archived(survivor, old))):
        return []
    return [survivor]


def _is_only_archived(version: Version, old: Version) -> bool:
    now, before = version.record, old.record
    is_unedited = now and before and (now.updated, now.body) == (before.updated, before.body)
    return bool(is_unedited and version.archived and not old.archived)


def _place(merged: Merged, wanted: list[Version], taken: set[str], ours: LocalSide, theirs: Side) -> None:
    """Give each file its path, or a neighbour of it where two want the same."""
    for version in wanted:
        path = version.path
        is_in_both = path in ours.files and path in theirs.files and merged.files.get(path, version) is None
        stem, extension = os.path.splitext(path)
        number = 1
        while not is_in_both and (path.casefold() in taken or is_blocked(version.vault, ours, path)):
            number += 1
            path = f"{stem}-{number}{extension}"
        taken.add(path.casefold())
        merged.files[path] = version.at(path)
