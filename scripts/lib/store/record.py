"""One note, inbox entry, trace or insight."""

from __future__ import annotations

import os

from .files import digest
from .layout import is_archive_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .layout import Scope

DEFAULT_IMPORTANCE = 3
SHARED_ORIGIN = "team: from the repository, unverified"
ID_LETTERS = "abcdefghjkmnpqrstvwxyz"
ID_ALPHABET = ID_LETTERS + "0123456789"


def new_id() -> str:
    return _spell(os.urandom(10))


def path_id(scope: Scope, relpath: str) -> str:
    """The id of a file that has none; the first command to change the file writes it down."""
    return _spell(bytes.fromhex(digest(f"{'team' if scope.kind == 'team' else scope.key}/{relpath}", 10)))


def _spell(raw: bytes) -> str:
    return ID_LETTERS[raw[0] % len(ID_LETTERS)] + "".join([ID_ALPHABET[byte % 32] for byte in raw[1:]])


class Record:
    """A file as it is served: `meta` is its normalised header with gaps filled in, and secrets are masked.

    `problems` holds (line, severity, message) for doctor. `hash` names the file's exact content.
    `freshness` and `drift` are set by `drift.freshness.assess`.
    """

    __slots__ = (
        *("body", "drift", "freshness", "hash", "meta", "problems"),
        *("relpath", "rowid", "scope", "superseded"),
    )

    def __init__(
        self, scope: Scope, relpath: str, meta: dict[str, Any], body: str, content_hash: str = ""
    ) -> None:
        self.scope = scope
        self.relpath = relpath
        self.meta = meta
        self.body = body
        self.hash = content_hash
        self.rowid = 0
        self.superseded = False
        self.problems: list[tuple[int, str, str]] = []
        self.freshness = "unanchored"
        self.drift: list[dict[str, Any]] = []

    def __repr__(self) -> str:
        return f"Record({self.id!r}, {self.title!r})"

    @property
    def id(self) -> str:
        return str(self.meta["id"])

    @property
    def type(self) -> str:
        return str(self.meta["type"])

    @property
    def title(self) -> str:
        return str(self.meta["title"])

    @property
    def description(self) -> str:
        return str(self.meta["description"])

    @property
    def tags(self) -> list[str]:
        return list(self.meta["tags"])

    @property
    def updated(self) -> str:
        return str(self.meta["updated"])

    @property
    def created(self) -> str:
        return str(self.meta.get("created", self.updated))

    @property
    def importance(self) -> int:
        return int(self.meta.get("importance", DEFAULT_IMPORTANCE))

    @property
    def pinned(self) -> bool:
        return bool(self.meta.get("pinned"))

    @property
    def session(self) -> str:
        return str(self.meta.get("session", ""))

    @property
    def anchors(self) -> list[dict[str, Any]]:
        return list(self.meta.get("anchors", ()))

    @property
    def collection(self) -> str:
        return self.relpath.partition("/")[0]

    @property
    def path(self) -> str:
        return self.scope.path(self.relpath)

    @property
    def live_relpath(self) -> str:
        """Where the file is, or was before it was archived."""
        origin = self.meta.get("archived_from") if is_archive_path(self.relpath) else None
        return str(origin or self.relpath)

    @property
    def topic(self) -> str:
        if self.collection != "notes":
            return str(self.meta.get("topic", ""))
        folder = self.live_relpath.rpartition("/")[0].partition("/")[2]
        return "" if folder == "_archived" else folder

    @property
    def put_away(self) -> bool:
        """Archived by its own place or status, whoever looks."""
        is_closed = self.collection == "insights" and self.meta.get("status", "open") != "open"
        return is_archive_path(self.relpath) or is_closed or self.scope.finished

    @property
    def archived(self) -> bool:
        return self.superseded or self.put_away

    def to_json(self) -> dict[str, Any]:
        """The public form. Assess freshness first."""
        meta = self.meta
        optional = ("session", "due", "aliases", "source", "related", "depends_on", "supersedes", "promote")
        return {
            "id": self.id,
            "collection": self.collection,
            "type": self.type,
            "title": self.title,
            "description": self.description,
            "body": self.body,
            "tags": self.tags,
            "scope": self.scope.name,
            "path": self.path,
            "archived": self.archived,
            "updated": self.updated,
            "freshness": self.freshness,
            "created": self.created,
            "topic": self.topic,
            "importance": self.importance,
            "pinned": self.pinned,
            "anchors": [anchor["target"] for anchor in self.anchors],
            "hash": self.hash,
            **{key: meta[key] for key in (*optional, "kind", "status") if key in meta},
            **({"origin": SHARED_ORIGIN} if self.scope.kind == "team" else {}),
            **({"drift": self.drift} if self.drift else {}),
        }
