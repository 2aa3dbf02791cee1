"""The handle that every front holds: the store as it is seen from one folder, for one request."""

from __future__ import annotations

import errno
import marshal
import os
import sqlite3
from functools import cached_property

from .errors import MooringsError
from .index import headstart, query
from .index.database import Index, is_busy
from .index.query import Filter
from .index.scan import refresh
from .project.checkout import find_project
from .project.identity import identify
from .store import layout
from .store.config import load_config
from .store.record import Record
from .store.secrets import masked
from .store.state import state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    from .branches.lineage import Lineage
    from .branches.workspace import Workspace
    from .changes.transaction import Transaction
    from .project.checkout import Project
    from .store.layout import Scope

    T = TypeVar("T")

PATIENCE_SECONDS = 60.0


class Memory:
    """Everything is worked out when first asked for, and then stands: make a new one for each request.

    `origin` (cli, hook, mcp, web) and `session` are journalled with each change. `patience` bounds waits for
    other processes. Long work reports to `progress`, which draws a bar on a terminal.
    """

    def __init__(
        self,
        where: str | None = None,
        *,
        origin: str = "cli",
        session: str | None = None,
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        self.home = layout.store_home()
        self.cwd = os.path.abspath(os.path.expanduser(where or "."))
        if where and not os.path.exists(self.cwd):
            from .branches.workspace import named_repository

            self.cwd = named_repository(where) or self.cwd
        self.workspace: Workspace | None = None  # set with `project`, in a folder of repositories
        self.origin = origin
        if session or origin != "cli":
            self.session = session
        self.patience = patience
        self.progress: Callable[[str, int, int], None] = lambda label, done, total: None
        self.changes: list[Transaction] = []
        self._scopes: dict[str, Scope] = {}

    def at(self, folder: str) -> Memory:
        """The store as seen from another folder, for the same request. It shares this one's index."""
        other = Memory(folder, origin=self.origin, session=self.session, patience=self.patience)
        other.index, other.changes = self.index, self.changes
        return other

    def attempt(self, action: Callable[[Memory], T]) -> T:
        """Run a request and close the index. A damaged index is rebuilt; disk trouble gets a message."""
        try:
            try:
                return action(self)
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.ProgrammingError):
                    raise
                if any(tx.change for tx in self.changes):  # to run it again would write twice
                    raise MooringsError("index", f"The index failed: {error}.", "It mends itself.") from error
                if is_busy(error):
                    raise MooringsError("locked", "The index is busy.", "Try again in a moment.") from None
                self.index.discard(in_memory="full" in str(error) or "I/O" in str(error))
                return action(self)
        except OSError as error:
            raise _disk_error(error) from error
        finally:
            if "index" in self.__dict__:
                self.index.close()

    def incomplete(self, error: MooringsError) -> dict[str, Any]:
        """The answer to a request that failed after its change: an error would say that nothing changed."""
        if not any(tx.is_undoable for tx in self.changes):
            raise error
        cause = masked(f"{error.message} {error.hint}")
        return {"status": "incomplete", "warning": f"A change was made, but what follows it failed. {cause}"}

    @cached_property
    def index(self) -> Index:
        if os.path.exists(state_path(self.home, "journal", "pending.json")):
            self._finish_interrupted_write()
        return Index(self.home, self.patience, self.progress)

    def _finish_interrupted_write(self) -> None:
        from .changes import journal
        from .store.lock import Lock

        try:
            with Lock(self.home, "write", self.patience):
                journal.recover(self.home)
        except OSError:
            return  # a full or read-only disk must not stop a read

    @cached_property
    def session(self) -> str | None:
        """A command that names no session belongs to the one that is open in its checkout."""
        from .project.open_sessions import sole

        return sole(self)

    @cached_property
    def config(self) -> dict[str, Any]:
        return load_config(self.home, self.index)

    @cached_property
    def project(self) -> Project | None:
        if not os.path.isdir(self.cwd):
            raise MooringsError(
                "no_such_folder", f"{self.cwd} is not a folder.", "Check the --repo argument."
            )
        project = find_project(self.cwd, self.home, self.index)
        if project is None or not project.is_git:
            from .branches.workspace import find_workspace

            self.workspace = find_workspace(self, project.root if project else self.cwd)
            if self.workspace and project:  # a folder marked by `init` has a memory of its own
                self.workspace.is_guess = False
            elif self.workspace:
                project = find_project(self.workspace.primary, self.home, self.index)
        if project is not None:
            identify(self.home, project)
        return project

    def require_project(self) -> Project:
        if self.project is None:
            raise MooringsError(
                "no_project",
                f"{self.cwd} is not in a project.",
                "Run this in a git repository, pass --repo PATH, or mark the folder with `moorings init`.",
            )
        return self.project

    @cached_property
    def user(self) -> Scope:
        return layout.user_scope(self.home)

    @cached_property
    def repo(self) -> Scope | None:
        return layout.repo_scope(self.home, self.project.key) if self.project else None

    @cached_property
    def lineage(self) -> Lineage:
        from .branches.lineage import Lineage

        return Lineage(self)

    @property
    def branch(self) -> Scope | None:
        """The scope of the branch checked out, the default one too."""
        return self.lineage.own

    @cached_property
    def team(self) -> Scope | None:
        scope = layout.team_scope(self.home, self.project.root) if self.project else None
        if scope is None or not os.path.isdir(scope.folder) or os.path.islink(scope.folder):
            return None
        return None if scope.folder == os.path.realpath(self.home) else scope

    @property
    def borrowed(self) -> list[Scope]:
        """The other branches whose notes are visible here."""
        return self.lineage.borrowed

    @cached_property
    def visible(self) -> list[Scope]:
        """The scopes that a read sees, nearest first."""
        borrowed = self.borrowed
        scopes = [scope for scope in (self.branch, *borrowed, self.repo, self.team, self.user) if scope]
        headstart.learn(self.project.root if self.project else "", scopes)
        return scopes

    @cached_property
    def all_scopes(self) -> list[Scope]:
        """The visible scopes, then every other branch of the project, finished ones too."""
        scopes = self.visible + self.lineage.scopes
        scopes += layout.finished_scopes(self.home, self.project.key) if self.project else ()
        return list(dict.fromkeys(scopes))

    @property
    def vaults(self) -> list[str]:
        """The store's git repositories that concern this folder."""
        return ["user", *([f"repos/{self.project.key}"] if self.project else [])]

    def transaction(self, action: str, subject: str = "", *, dry_run: bool = False) -> Transaction:
        from .changes.transaction import Transaction

        self.config, self.project  # noqa: B018 - a store of a newer format is refused before it is touched
        self.changes.append(Transaction(self, action, subject, dry_run=dry_run))
        return self.changes[-1]

    def where(self, chosen: Filter | None = None) -> tuple[str, list[object]]:
        """Bring the index up to date, and give a WHERE clause on `records AS r` with its parameters."""
        chosen = chosen or Filter()
        self.config  # noqa: B018 - a store of a newer format is refused, not misread
        scopes = self.all_scopes if chosen.everything else self.visible
        borrowed = () if chosen.everything or chosen.scopes is not None else self.borrowed
        scopes = list(scopes if chosen.scopes is None else chosen.scopes)
        if chosen.scope:
            scopes = [scope for scope in scopes if chosen.scope in (scope.name, scope.kind)]
        self._scopes.update({scope.key: scope for scope in scopes})
        refresh(self.index, scopes, chosen.collections, archives=chosen.archived is not False)
        superseded = self.superseded() if "notes" in chosen.collections else set()
        withheld = self.lineage.withheld if borrowed else ()
        return query.condition(chosen, scopes, borrowed, sorted(superseded), withheld)

    def superseded(self) -> set[int]:
        """The rowids of notes whose successor is visible here.

        A shared note hides a private one only if that one's own header says it is superseded.
        """
        refresh(self.index, self.visible, ("notes",), archives=False)
        keys = [scope.key for scope in self.visible]
        rows = self.index.db.execute(
            f"""SELECT old.rowid FROM links CROSS JOIN records AS new ON new.rowid = links.record
            CROSS JOIN records AS old ON old.id = links.target
            WHERE links.kind = 'supersedes' AND NOT new.archived AND old.id != new.id
            AND new.scope IN ({query.marks(keys)}) AND (new.scope != ? OR old.scope = new.scope
                OR EXISTS (SELECT 1 FROM links AS own WHERE own.record = old.rowid AND own.kind = 'yields'))
            AND new.id NOT IN ({query.marks(self.lineage.withheld)})""",
            (*keys, self.team.key if self.team else "", *self.lineage.withheld),
        )
        return {row[0] for row in rows}

    def select(
        self, chosen: Filter | None = None, *, order: str = query.NEWEST, limit: int = 0, offset: int = 0
    ) -> list[Record]:
        """Records without their freshness, which `drift.freshness.assess` adds. A limit of 0 is none."""
        clause, parameters = self.where(chosen)
        sql = f"SELECT r.rowid FROM records AS r WHERE {clause} ORDER BY {order} LIMIT ? OFFSET ?"
        return self.load([row[0] for row in self.index.db.execute(sql, (*parameters, limit or -1, offset))])

    def count(self, chosen: Filter | None = None) -> int:
        clause, parameters = self.where(chosen)
        return int(
            self.index.db.execute(f"SELECT count(*) FROM records AS r WHERE {clause}", parameters).fetchone()[
                0
            ]
        )

    def load(self, rowids: Sequence[int]) -> list[Record]:
        """The records of rows chosen with `where`, in the order given."""
        rows = self.index.db.execute(
            f"""SELECT r.rowid, r.scope, r.folder, r.file, r.hash, c.meta, c.problems, c.body
            FROM records AS r JOIN contents AS c ON c.record = r.rowid
            WHERE r.rowid IN ({", ".join(map(str, rowids))})"""
        ).fetchall()
        superseded = self.superseded() if any(row[2].startswith("notes") for row in rows) else set()
        found = {}
        for rowid, scope, folder, file, content_hash, meta, problems, body in rows:
            if scope in self._scopes:
                record = Record(
                    self._scopes[scope], f"{folder}/{file}", marshal.loads(meta), body, content_hash
                )
                record.rowid, record.problems = rowid, marshal.loads(problems)
                record.superseded = rowid in superseded
                found[rowid] = record
        return [found[rowid] for rowid in rowids if rowid in found]

    def get(self, reference: str) -> Record:
        """The record with this id, unique id prefix or path; raises a MooringsError if there is none."""
        from .index.lookup import get_record

        return get_record(self, reference)


def _disk_error(error: OSError) -> MooringsError:
    cause = f"{error.strerror or error}: {error.filename}" if error.filename else str(error.strerror or error)
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        hint = "In an agent's sandbox, write with the MCP tool memory_update, which runs outside it."
        return MooringsError("read_only", f"{cause}.", f"Check the permissions. {hint}")
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return MooringsError("disk_full", f"{cause}.", "Free some space and try again.")
    return MooringsError("io_error", f"{cause}.", "Check that path and try again.")
