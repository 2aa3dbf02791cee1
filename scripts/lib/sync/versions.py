"""Telling which file on one side is which on another, through moves and shared names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from ..store.fields import SNAPSHOT_TYPES
from ..store.layout import is_archive_path
from ..store.parsing import parse_record
from ..store.record import Record, path_id
from .paths import Vault


class Version:
    """One file on one side."""

    def __init__(self, vault: Vault, path: str, text: str) -> None:
        self.vault = vault
        self.path = path
        self.text = text
        self.scope, self.relpath = vault.place(path)

    def same_as(self, other: Version | None) -> bool:
        return other is not None and (self.path, self.text) == (other.path, other.text)

    def at(self, path: str, text: str | None = None) -> Version:
        changed = Version(self.vault, path, self.text if text is None else text)
        return self if changed.same_as(self) else changed

    @cached_property
    def record(self) -> Record | None:
        is_record = self.vault.is_record(self.path)
        return parse_record(self.scope, self.relpath, self.text, modified=0) if is_record else None

    @property
    def name(self) -> str:
        """A record's id, or else the path."""
        return self.record.id if self.record else self.path

    @property
    def has_own_id(self) -> bool:
        return self.record is not None and self.record.id != path_id(self.scope, self.relpath)

    @property
    def archived(self) -> bool:
        return self.record is not None and is_archive_path(self.relpath)

    @property
    def is_snapshot(self) -> bool:
        is_live_note = self.relpath.startswith("notes/") and not self.archived
        return is_live_note and self.record is not None and self.record.type in SNAPSHOT_TYPES


def pair_up(left: Iterable[Version], right: Iterable[Version], *, related: bool) -> dict[Version, Version]:
    """Match each version on the left with its self on the right.

    An id can stand in several scopes, after a fork. It is followed from one to another only when the left
    is what the right was made from (`related`).
    """
    by_path = {version.path: version for version in right}
    pairs: dict[Version, Version] = {}
    waiting = []
    for version in left:
        other = by_path.get(version.path)
        if other and (version.name == other.name or not (version.has_own_id and other.has_own_id)):
            pairs[version] = by_path.pop(version.path)
        else:
            waiting.append(version)
    keys: list[Callable[[Version], Hashable]] = [lambda v: (v.scope, v.name)]
    keys += [lambda v: v.name] if related else []
    keys.append(lambda v: v.path if v.is_snapshot else v)  # a branch has one of each, whatever its id
    for key in keys if waiting else ():
        candidates = defaultdict(list)
        for other in by_path.values():
            candidates[key(other)].append(other)
        for version in waiting:
            if version not in pairs and candidates[key(version)]:
                pairs[version] = by_path.pop(candidates[key(version)].pop(0).path)
    return pairs
