"""Where a vault stood at its last sync: the base of the next merge.

The mark is written in the same transaction as the files that it describes, and lies beside them so that a
backup has both. A push can succeed unheard, so it names the commit about to be pushed and the one before.
"""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field

from ..changes.transaction import Transaction
from ..store import files
from ..store.layout import SYNC_MARK
from .paths import Vault
from .snapshots import Snapshots


@dataclass
class Base:
    """`change` is the last journal entry that `commit` accounts for.

    `behind` pairs each path that was frozen with the earlier commit, if any, that it was last merged at.
    """

    commit: str | None = None
    change: str = ""
    behind: list[list[str]] = field(default_factory=list)

    def files(self, snapshots: Snapshots) -> dict[str, str]:
        texts = snapshots.files(self.commit)
        earlier = {commit: snapshots.files(commit) for commit in self.commits()[1:]}
        for path, commit in self.behind:
            texts.pop(path, None)
            if path in earlier.get(commit, ()):
                texts[path] = earlier[commit][path]
        return texts

    def commits(self) -> list[str]:
        return [self.commit, *{commit for _, commit in self.behind if commit}] if self.commit else []

    def advanced(self, commit: str | None, frozen: set[str], change: str | None = None) -> Base:
        earlier = {path: commit for path, commit in self.behind}  # noqa: C416 - the pairs are lists
        behind = [[path, earlier.get(path, self.commit or "")] for path in sorted(frozen)]
        return Base(commit, self.change if change is None else change, behind)


def find_base(vault: Vault, snapshots: Snapshots, tip: str | None) -> Base:
    """If the remote was emptied, rewound or exchanged, only what the two still share counts as synced."""
    try:
        marks = [Base(**mark) for mark in json.loads(files.read_exact(vault.root.path(SYNC_MARK)) or "[]")]
    except (ValueError, TypeError):
        marks = []
    shared = None
    for mark in marks:
        if tip and mark.commit and (shared := snapshots.common_commit(mark.commit, tip)) == mark.commit:
            return mark
    return Base(shared)


def write_mark(tx: Transaction, vault: Vault, *newest_first: Base) -> None:
    tx.put(vault.root, SYNC_MARK, json.dumps([asdict(base) for base in newest_first if base.commit]) + "\n")
