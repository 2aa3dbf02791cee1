"""What every reader hands to the importer."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..store.files import digest

# The `collection` of a preface or of a file of the user's own skills.
FILE = "files"


@dataclass(slots=True)
class Branch:
    """What a source knows of a branch. `finished` names its folder among the finished ones."""

    manifest: dict[str, Any]
    finished: str | None = None


@dataclass(slots=True)
class Item:
    """One record, or one file, on its way in.

    `where` names it in messages. `key` names it within its source for as long as it lives there, however its
    text changes. `scope` is None where the source has no opinion. `name` is the file name that links use.
    `anchors` are stamped on arrival, from the code of `as_of`. `modified` dates it if nothing else does.
    An export also gives the `relpath` and the very `header` that the file had.
    """

    where: str
    key: str
    body: str
    meta: dict[str, Any] = field(default_factory=dict)
    collection: str = "notes"
    scope: str | None = None
    branch: Branch | None = None
    topic: str | None = None
    name: str | None = None
    archived: bool = False
    anchors: list[str] = field(default_factory=list)
    as_of: str | None = None
    modified: str | None = None
    relpath: str | None = None
    header: str | None = None
    executable: bool = False

    def content_digest(self) -> str:
        """The same wherever the source is moved to."""
        content = [
            self.collection,
            self.scope,
            self.archived,
            self.body,
            self.meta,
            self.anchors,
            self.header,
        ]
        return digest(json.dumps([*content, self.relpath if self.collection == FILE else None]))


@dataclass(slots=True)
class Skipped:
    """Something that stays behind. `faulty` tells what could not be read from what is not memory."""

    path: str
    reason: str
    faulty: bool = False


@dataclass(slots=True)
class Source:
    """`entries` can be gone through more than once. `root` is None for standard input."""

    kind: str
    root: str | None
    entries: Iterable[Item | Skipped]
