"""What every reader hands to the importer."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..store.files import digest

# The `collection` of a file that is no record, such as a preface or part of a skill.
FILE = "files"
# The `scope` of what belongs to no branch: the repository's, or the user's outside a project.
LASTING = "lasting"


@dataclass(slots=True)
class Branch:
    """What a source knows of a branch. A finished one always names its `folder`."""

    manifest: dict[str, Any]
    folder: str | None = None
    finished: bool = False


@dataclass(slots=True)
class Item:
    """One record, or one file, on its way in.

    `where` names it in messages. `key` names it within its source for as long as it lives there, however its
    text changes. `scope` is None where the source has no opinion. `name` is the file name that links use.
    `anchors` are stamped on arrival, from the code of `as_of`. `modified` dates it if nothing else does.
    `signature` is the source's own text, where the rest is guessed from it: a better guess in a later version
    is no change in the source. An export also gives the `relpath` and the very `header` that the file had,
    and the ledger's hashes if it was `imported`.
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
    signature: str | None = None
    imported: list[str] | None = None

    def content_digest(self) -> str:
        """The same wherever the source is moved to."""
        if self.signature is not None:
            return digest(f"{self.branch and self.scope} {self.archived} {self.signature}")
        place = [
            self.collection,
            self.scope,
            self.archived,
            self.relpath if self.collection == FILE else None,
        ]
        return digest(json.dumps([*place, self.body, self.meta, self.anchors, self.header]))


@dataclass(slots=True)
class Skipped:
    """Something that stays behind. It is `faulty` if it cannot be read, and `expected` if it is no memory."""

    path: str
    reason: str
    faulty: bool = False
    expected: bool = False


@dataclass(slots=True)
class Source:
    """`entries` can be gone through more than once. `root` is None for standard input.

    A `whole` source is all of one tool's store, so what it lacks has been removed from it.
    """

    kind: str
    root: str | None
    entries: Iterable[Item | Skipped]
    whole: bool = False

    def items(self) -> Iterator[Item]:
        return (entry for entry in self.entries if isinstance(entry, Item))
