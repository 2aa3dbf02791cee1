"""The scope that an imported item goes to."""

from __future__ import annotations

from functools import cached_property

from ..branches.survey import Survey
from ..errors import MooringsError
from ..memory import Memory
from ..notes import places
from ..store import layout
from ..store.layout import Scope
from ..store.transaction import Transaction
from .items import LASTING, Branch, Item


class Scopes:
    """`asked` overrides the source's own scopes."""

    def __init__(self, memory: Memory, asked: str | None) -> None:
        self.memory = memory
        self.asked = places.named_scope(memory, asked) if asked else None
        self._branches: dict[tuple[str, str | None, bool], Scope] = {}

    def require_place(self, item: Item) -> None:
        """A project's notes must not become the user's, and so reach every project, unless that is asked."""
        if item.scope not in (None, LASTING, "user") and not self.asked and not self.memory.project:
            raise MooringsError(
                "no_project",
                f"{item.where} belongs to a project, and {self.memory.cwd} is not in one.",
                "Run this in the project, pass --repo PATH, or take everything with --scope user.",
            )

    def of(self, item: Item) -> Scope:
        memory = self.memory
        if self.asked:
            return self.asked
        if item.scope is None:
            return places.scope_for(memory, item.collection, item.meta.get("type", "note"))
        if item.scope in (LASTING, "team"):  # nothing is written into the project unasked
            return memory.repo or memory.user
        if not (name := item.scope.partition(":")[2]):
            return places.named_scope(memory, item.scope)
        branch = item.branch or Branch({})
        if (key := (name, branch.folder, branch.finished)) not in self._branches:
            self._branches[key] = self._branch_scope(name, branch)
        return self._branches[key]

    def put_manifest(self, tx: Transaction, item: Item, scope: Scope) -> None:
        """A branch that is new here takes what the source knows of it."""
        if not item.branch or self.asked or scope.name != item.scope:
            return
        if (item.branch.manifest or scope.finished) and not tx.exists(path := scope.path(layout.MANIFEST)):
            text = layout.manifest_text({**item.branch.manifest, "name": scope.branch})
            tx.put_file(path, text, undoable=scope.finished)  # a live branch's is rewritten as git moves on

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.memory)

    def _branch_scope(self, name: str, branch: Branch) -> Scope:
        """An exported branch keeps its folder, which tells it from others of its name, if that is free."""
        parent = f"repos/{self.memory.require_project().key}/branches"
        finished = Scope(self.memory.home, f"{parent}/{layout.FINISHED}/{branch.folder}", f"branch:{name}")
        if branch.finished:
            return finished
        tracks, is_retired = self._survey.ledger.tracks, branch.manifest.get("retired")
        if (
            branch.folder
            and branch.folder not in tracks
            and (is_retired or not self._survey.ledger.named(name))
        ):
            return Scope(self.memory.home, f"{parent}/{branch.folder}", f"branch:{name}")
        if branch.folder and is_retired:
            own = tracks[branch.folder]
            return self._survey.scope(own) if own.born == branch.manifest.get("born") else finished
        return self._survey.scope(self._survey.track(name))
