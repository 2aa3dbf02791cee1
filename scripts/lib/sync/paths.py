"""Which files of a vault (`user` or `repos/<key>`) travel, and what each one is."""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cache

from ..changes.commits import EXCLUDED
from ..store import limits
from ..store.layout import FINISHED, Scope, branch_name, is_record_path
from ..store.secrets import mask

# Every other hidden file belongs to git, an editor or this machine.
HIDDEN_THAT_TRAVEL = (".reports", ".context", ".processed")
CLUTTER = re.compile("|".join(map(translate, EXCLUDED.split())))
NAME_BYTES = 230
PATH_BYTES = 700
SCOPE = re.compile(rf"(repo|branches/(?:{FINISHED}/)?+([^/]+))/(.+)")


@cache
def travels(path: str) -> bool:
    """Whether a path is part of the memory. Those that come from a remote are judged by this too."""
    *folders, name = path.split("/")
    return (
        all(part and (part[0] != "." or part in HIDDEN_THAT_TRAVEL) for part in folders)
        and name[:1] not in ("", ".")
        and not CLUTTER.match(name)
    )


class Vault:
    def __init__(self, home: str, key: str) -> None:
        self.home = home
        self.key = key
        self.root = Scope(home, key, "user" if key == "user" else "repo")
        self.folder = self.root.folder

    def place(self, path: str) -> tuple[Scope, str]:
        """The scope of a path and the relpath in it; the vault's root for a file outside any scope."""
        match = SCOPE.fullmatch(path) if self.key != "user" else None
        if match is None:
            return self.root, path
        name = f"branch:{branch_name(match[2])}" if match[2] else "repo"
        return Scope(self.home, f"{self.key}/{match[1]}", name), match[3]

    def path_of(self, scope: Scope, relpath: str) -> str:
        return f"{scope.key}/{relpath}"[len(self.key) + 1 :]

    def is_scope(self, scope: Scope) -> bool:
        return self.key == "user" or scope != self.root

    def is_record(self, path: str) -> bool:
        scope, relpath = self.place(path)
        return self.is_scope(scope) and is_record_path(relpath)

    def objection(self, path: str, size: int) -> str | None:
        """Why a file of this name and size cannot travel, in either direction."""
        if size > limits.RECORD_BYTES:
            limit = limits.RECORD_BYTES if self.is_record(path) else limits.MESSAGE_BYTES
            if size > limit:
                return f"it is over the limit of {limits.describe(limit)}"
        return _name_objection(path)


@cache
def _name_objection(path: str) -> str | None:
    if not path.isprintable() or "\\" in path:
        return "its name is not plain text"
    if len(path.encode()) > PATH_BYTES or max(map(len, path.encode().split(b"/"))) > NAME_BYTES:
        return "its name is too long"
    return "its name holds a secret" if mask(path)[1] else None
