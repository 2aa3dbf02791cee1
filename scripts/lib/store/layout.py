"""Where things live in the store."""

from __future__ import annotations

import os

from .files import digest, names_in, read_exact

FORMAT_VERSION = 1
COLLECTIONS = ("notes", "inbox", "traces", "insights")
ARCHIVE_FOLDERS = {
    "notes": "notes/_archived",
    "inbox": "inbox/.processed",
    "traces": "traces/_archived",
    "insights": "insights/_archived",
}
SKILLS_FOLDER = "notes/skills"
PREFACE = ".context/index.md"
LISTING = "NOTES.md"
MANIFEST = "manifest.json"
FINISHED = "_archived"
SYNC_MARK = ".synced"  # in each vault, and in no commit
TEAM_FOLDER = ".moorings"
MAX_KEY_BYTES = 200


def store_home() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("MOORINGS_HOME") or "~/.moorings"))


class Scope:
    """A folder of records. `key` is its path from the store's home, or an absolute one for the team scope."""

    __slots__ = ("folder", "home", "key", "name")

    def __init__(self, home: str, key: str, name: str) -> None:
        self.home = home
        self.key = key
        self.name = name
        self.folder = os.path.join(home, key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scope) and other.key == self.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Scope({self.name!r})"

    @property
    def kind(self) -> str:
        """user, repo, branch or team."""
        return self.name.partition(":")[0]

    @property
    def branch(self) -> str:
        return self.name.partition(":")[2]

    @property
    def finished(self) -> bool:
        return f"/branches/{FINISHED}/" in self.key

    def path(self, relpath: str) -> str:
        return f"{self.folder}/{relpath}"


def user_scope(home: str) -> Scope:
    return Scope(home, "user", "user")


def repo_scope(home: str, repo_key: str) -> Scope:
    return Scope(home, f"repos/{repo_key}/repo", "repo")


def team_scope(home: str, project_root: str) -> Scope:
    return Scope(home, os.path.join(project_root, TEAM_FOLDER), "team")


def finished_scopes(home: str, repo_key: str) -> list[Scope]:
    """A project's archived branches. `branches.lineage` knows those in use."""
    return branch_scopes_in(home, f"repos/{repo_key}/branches/{FINISHED}")


def branch_scopes_in(home: str, parent: str) -> list[Scope]:
    """The branch folders on disk, under the names that they last recorded."""
    scopes = []
    for entry in names_in(os.path.join(home, parent)):
        folder = os.path.join(home, parent, entry)
        if entry[0] not in "._" and os.path.isdir(folder) and not os.path.islink(folder):
            named = read_manifest(folder).get("name")
            scopes.append(Scope(home, f"{parent}/{entry}", f"branch:{named or branch_name(entry)}"))
    return scopes


def vault_of(key: str) -> str | None:
    """The git repository (`user` or `repos/<key>`) that holds a path of the store, if any does."""
    parts = key.split("/")
    if parts[0] == "user":
        return "user"
    return "/".join(parts[:2]) if parts[0] == "repos" and len(parts) > 1 else None


def read_manifest(folder: str) -> dict[str, object]:
    """A folder's manifest; empty when it is missing or damaged, which doctor reports."""
    import json  # not at the top: the head start needs this module before anything slow is loaded

    try:
        manifest = json.loads((read_exact(os.path.join(folder, MANIFEST)) or "{}").lstrip("\ufeff"))
    except ValueError:
        return {}
    return manifest if isinstance(manifest, dict) else {}


def manifest_text(manifest: dict[str, object]) -> str:
    import json

    return json.dumps(manifest, ensure_ascii=False, indent=2) + "\n"


def branch_key(branch: str) -> str:
    """A reversible folder name. Capitals are escaped, so names differ on case-insensitive disks too."""
    parts = []
    for position, character in enumerate(branch):
        plain = character in "abcdefghijklmnopqrstuvwxyz0123456789-" or "\u4e00" <= character <= "\u9fff"
        if plain or (position and character in "._"):
            parts.append(character)
        else:
            parts.extend([f"%{byte:02X}" for byte in character.encode("utf-8", "surrogateescape")])
    key = "".join(parts)
    if len(key.encode()) > MAX_KEY_BYTES:  # too long for a file name: the manifest holds the name
        return f"{key[:50]}~{digest(branch)}"
    return key


def branch_name(key: str) -> str:
    first, *escaped = key.encode("utf-8", "surrogateescape").split(b"%")
    try:
        raw = first + b"".join([bytes.fromhex(part[:2].decode()) + part[2:] for part in escaped])
    except ValueError:
        return key
    return raw.decode("utf-8", "surrogateescape")


def is_record_name(name: str) -> bool:
    return name[-3:].lower() == ".md" and name != LISTING and name[0] != "."


def is_record_path(relpath: str) -> bool:
    folder, _, name = relpath.rpartition("/")
    return folder.partition("/")[0] in COLLECTIONS and is_record_name(name) and holds_records(folder)


def holds_records(folder: str) -> bool:
    """Hidden folders and the user's own skills hold no records; the processed inbox does."""
    visible = folder.removeprefix(ARCHIVE_FOLDERS["inbox"])
    return "/." not in visible and not f"{folder}/".startswith(f"{SKILLS_FOLDER}/")


def is_archive_path(relpath: str) -> bool:
    archive = ARCHIVE_FOLDERS[relpath.partition("/")[0]]
    return f"{relpath}/".startswith(f"{archive}/")
