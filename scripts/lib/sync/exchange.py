"""Syncing one vault: fetch, merge through a transaction, push; again if another machine pushed first."""

from __future__ import annotations

import os
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from ..changes.commits import commit_all, commit_owed, ensure_repository
from ..changes.transaction import Transaction
from ..errors import MooringsError
from ..memory import Memory
from ..notes.purge import forget
from ..store import files
from ..store.lock import Lock
from ..store.secrets import masked
from . import network
from .links import Link, public_url, save_link
from .local import LocalSide, Side, last_change, read_local, slim_journal
from .mark import find_base, write_mark
from .merge import Merged, merge
from .paths import Vault
from .snapshots import Snapshots
from .versions import Version

ATTEMPTS = 8


@dataclass
class Report:
    """`status` is synced, unchanged, held (the first push waits for a yes), preview or failed."""

    scope: str
    remote: str
    branch: str
    status: str = "unchanged"
    # Each path with what happens to it: added, changed or removed.
    pulled: dict[str, str] = field(default_factory=dict)
    pushed: dict[str, str] = field(default_factory=dict)
    waiting: dict[str, str] = field(default_factory=dict)
    restored: list[str] = field(default_factory=list)
    conflicts: int = 0
    skipped: list[dict[str, str]] = field(default_factory=list)
    error: dict[str, str] | None = None


Approve = Callable[[Report], bool]


def sync_vault(memory: Memory, link: Link, approve: Approve, *, dry_run: bool = False) -> Report:
    """`approve` is asked before the first push, with the report's `waiting` saying what would go."""
    report = Report(link.vault, public_url(link.url), link.branch)
    # Seen from the store's own folder there is no project, so no vault is stamped with this one's facts.
    store = Memory(memory.home, origin=memory.origin, patience=memory.patience)
    try:
        with Lock(memory.home, "sync", memory.patience), tempfile.TemporaryDirectory() as scratch:
            is_new = not os.path.isdir(os.path.join(memory.home, link.vault))
            vault = Vault(scratch if dry_run and is_new else memory.home, link.vault)
            store.attempt(lambda store: _Exchange(store, vault, link, report, dry_run).run(approve))
    except MooringsError as error:
        report.status = "failed"
        report.error = {key: masked(text) for key, text in error.to_json()["error"].items()}
    return report


class _Exchange:
    def __init__(self, memory: Memory, vault: Vault, link: Link, report: Report, dry_run: bool) -> None:
        self.memory = memory
        self.link = link
        self.report = report
        self.dry_run = dry_run
        self.vault = vault

    def run(self, approve: Approve) -> None:
        folder, report = self.vault.folder, self.report
        os.makedirs(folder, exist_ok=True)
        ensure_repository(folder)
        if not self.dry_run:
            commit_all(self.memory.home, [self.vault.key], self.memory.patience)
        with Snapshots(self.vault) as self.snapshots:
            tip = self._fetch()
            for attempt in range(1, ATTEMPTS + 1):
                self._merge(tip)
                if self.dry_run or not self._is_approved(approve) or not (report.waiting or report.pulled):
                    break
                # A second look, since the transaction has brought NOTES.md up to date.
                if (commit := self._merge(tip, publish=True)) is None:
                    break
                try:
                    network.push(folder, self.link, commit)
                except network.RemoteError:
                    time.sleep(random.uniform(0, 0.05 * attempt))
                    if tip == (tip := self._fetch()) or attempt == ATTEMPTS:
                        raise
                else:
                    report.pushed, report.waiting = report.waiting, {}
                    break
        if self.dry_run or report.waiting:
            report.status = "preview" if self.dry_run else "held"
        elif report.pulled or report.pushed:
            report.status = "synced"

    def _is_approved(self, approve: Approve) -> bool:
        if not self.link.approved and approve(self.report):
            self.link.approved = True
            save_link(self.memory.home, self.link)
        return self.link.approved

    def _fetch(self) -> str | None:
        tip = network.remote_tip(self.vault.folder, self.link)
        if tip is None or self.snapshots.has(tip):
            return tip
        network.fetch(self.vault.folder, self.link)
        return self.snapshots.fetched()

    def _merge(self, tip: str | None, *, publish: bool = False) -> str | None:
        """Bring the remote's changes into the files. With `publish`, returns a commit of ours to push."""
        snapshots, vault = self.snapshots, self.vault
        base = find_base(vault, snapshots, tip)
        base_files = base.files(snapshots)
        snapshots.refused.clear()
        theirs = snapshots.side(tip, base.commits())
        commit = None
        with self.memory.transaction("sync", dry_run=self.dry_run) as tx:
            ours = read_local(vault, base_files, base.change)
            ours.held.update(snapshots.refused)
            merged = merge(vault, base_files, ours, theirs, partial(snapshots.has_sent, tip or ""))
            incoming, outgoing = merged.changes(ours), merged.changes(theirs)
            self._note(merged, ours, theirs)
            if self.dry_run:
                return None
            if incoming or tip != base.commit:
                self._bring_in(tx, merged, ours)
            pulled = base.advanced(tip, merged.frozen)
            if publish and outgoing:
                deleted = {v.name if v.has_own_id else v.path: ours.has_purged(v) for v in merged.deleted}
                commit = snapshots.commit(tip, outgoing, deleted)
                write_mark(tx, vault, base.advanced(commit, merged.frozen, last_change(vault.home)), pulled)
            elif pulled != base:
                write_mark(tx, vault, pulled)
            tx.subject = f"receive {len(incoming)} file(s)"
            tx.scopes.clear()  # the manifests travel too, so none is to be made up
            # An undo would read as a deletion, and take other machines' notes away from all of them.
            for entry in tx.entries.values():
                entry.update(before=None, undoable=False)
        if tx.change and (incoming or tip != base.commit):
            purged = [version for version in merged.deleted if theirs.has_purged(version)]
            self._after_pull(tx.change, tip if tip != base.commit else None, purged)
        return commit

    def _bring_in(self, tx: Transaction, merged: Merged, ours: LocalSide) -> None:
        """Files that stay as they are go through `put` too, which sets their lines in NOTES.md right."""
        for path, version in merged.files.items():
            whole = self.vault.root.path(path)
            if files.read_exact(whole) != ours.files.get(path):
                raise MooringsError("conflict", f"{whole} changed during the sync.", "Sync again.")
            if version is None:
                tx.put(*self.vault.place(path), None)
            else:
                record = version.record if version.record and not version.record.problems else None
                tx.put(version.scope, version.relpath, version.text, record)

    def _after_pull(self, change_id: str, merged_commit: str | None, purged: list[Version]) -> None:
        with Lock(self.memory.home, "commit", self.memory.patience):
            commit_owed(self.memory.home)
            slim_journal(self.memory.home, change_id)
            if merged_commit:
                self.snapshots.record_merge(merged_commit)
            for record in filter(None, [version.record for version in purged]):
                forget(self.memory, record)

    def _note(self, merged: Merged, ours: LocalSide, theirs: Side) -> None:
        report = self.report
        report.pulled.update(_verbs(merged, ours))
        report.waiting = _verbs(merged, theirs)
        report.restored += sorted(merged.restored)
        report.conflicts += merged.conflicts
        reasons = {
            **dict.fromkeys(merged.frozen - ours.files.keys(), "something else is in its way"),
            **ours.held,
        }
        report.skipped = [{"path": masked(path), "reason": reasons[path]} for path in sorted(reasons)]


def _verbs(merged: Merged, side: Side) -> dict[str, str]:
    return {
        path: "removed" if text is None else "changed" if path in side.files else "added"
        for path, text in merged.changes(side).items()
    }
