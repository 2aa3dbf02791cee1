"""The scope that an imported item goes to."""

from __future__ import annotations

import re
from functools import cached_property

from ..branches import folders
from ..branches.survey import Survey
from ..changes.transaction import Transaction
from ..errors import MooringsError
from ..memory import Memory
from ..notes import places
from ..store import layout
from ..store.layout import Scope
from ..store.listing import listing_entries, updated_listing
from ..text.dates import today
from .items import FILE, LASTING, Branch, Item
from .markdown import date_in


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
        """A branch that is new here takes what the source knows of it; a finished one is listed too."""
        if not item.branch or self.asked or scope.name != item.scope:
            return
        if (item.branch.manifest or scope.finished) and not tx.exists(path := scope.path(layout.MANIFEST)):
            text = layout.manifest_text({**item.branch.manifest, "name": scope.branch})
            tx.put_file(path, text, undoable=scope.finished)  # a live branch's is rewritten as git moves on
            if scope.finished:
                self._list_finished(tx, item.branch, scope, "Imported.")
        if scope.finished and item.collection == FILE and item.relpath == folders.SUMMARY:
            self._list_finished(tx, item.branch, scope, re.sub(r"\A# .*", "", item.body))

    def _list_finished(self, tx: Transaction, branch: Branch, scope: Scope, summary: str) -> None:
        day = date_in(branch.manifest.get("finished")) or today()
        folders.add_to_index(tx, scope, scope.branch, day[:10], summary)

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


def own_finished_listings(tx: Transaction) -> None:
    """Make a finished branch's new listings part of the change, or `undo` would leave its folder behind."""
    finished = {place: record for place, record in tx.records.items() if place[0].finished}
    for scope, folder in listing_entries(finished):
        if not tx.exists(scope.path(relpath := f"{folder}/{layout.LISTING}")):
            tx.put(scope, relpath, updated_listing(None, folder, {}))
