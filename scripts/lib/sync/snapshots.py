"""A vault's branch on the remote: one commit for each sync that sent something.

It is built from the files as they are, never from this machine's own git history, which may hold a purged
note or a secret that was committed by hand. A commit's message lists what was deleted on record.
"""

from __future__ import annotations

import time
from collections.abc import Iterable

from ..changes.commits import author_of, import_commits, vault_git
from ..changes.history import open_repository
from ..errors import MooringsError
from ..store import files
from ..store.secrets import masked
from .local import Side
from .network import FETCHED
from .paths import Vault, travels

OUTGOING = "refs/moorings/outgoing"
REGULAR_FILE = "100"


class Snapshots:
    """Enter with the sync lock held. `refused` gives the reason for each file that is left on the remote."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.refused: dict[str, str] = {}
        self._repository = open_repository(vault.folder)
        self._trees: dict[str, list[str]] = {}
        self._texts: dict[str, str] = {}

    def __enter__(self) -> Snapshots:
        for ref in (FETCHED, OUTGOING):  # only a sync that was killed leaves these
            files.remove(f"{self.vault.folder}/.git/{ref}.lock")
        return self

    def __exit__(self, *_: object) -> None:
        self._repository.close()

    def _ask(self, *arguments: str, stdin: str = "") -> str | None:
        return vault_git(self.vault.folder, *arguments, stdin=files.encode(stdin))

    def _require(self, *arguments: str) -> str:
        if (output := self._ask(*arguments)) is None:
            raise MooringsError(
                "git_failed", f"git {arguments[0]} failed in {self.vault.folder}.", "Run `git fsck` there."
            )
        return output

    def fetched(self) -> str:
        return self._require("rev-parse", "--verify", FETCHED).strip()

    def has(self, tip: str) -> bool:
        """Whether it is the commit last fetched or last sent, so that there is nothing to fetch."""
        return tip in self._require("for-each-ref", "--format=%(objectname)", FETCHED, OUTGOING).split()

    def common_commit(self, first: str, second: str) -> str | None:
        if first == second:
            return first
        return (self._ask("merge-base", "--", first, second) or "").strip() or None

    def files(self, commit: str | None) -> dict[str, str]:
        """Only plain files that may travel, with any secret masked."""
        texts = {}
        if commit and commit not in self._trees:
            self._trees[commit] = self._require("ls-tree", "-r", "-l", "-z", commit).split("\0")[:-1]
        for line in self._trees[commit] if commit else ():
            facts, _, path = line.partition("\t")
            mode, _, blob, size = facts.split()
            if not travels(path):
                continue
            if not mode.startswith(REGULAR_FILE):
                self.refused[path] = "on the remote it is not a plain file"
            elif objection := self.vault.objection(path, int(size)):
                self.refused[path] = f"on the remote {objection}"
            else:
                texts[path] = self._text(blob)
        return texts

    def _text(self, blob: str) -> str:
        if blob not in self._texts:
            data = self._repository.odb.stream(bytes.fromhex(blob)).read()
            self._texts[blob] = masked(data.decode("utf-8", "surrogateescape"))
        return self._texts[blob]

    def side(self, tip: str | None, since: Iterable[str]) -> Side:
        """The remote's files, and what it has recorded as deleted after the oldest commit of `since`."""
        side = Side(self.files(tip))
        ranges = {f"{commit}..{tip}" for commit in since if commit != tip}
        for line in "".join(self._require("log", "--format=%B", span) for span in ranges).split("\n"):
            label, _, name = line.partition(": ")
            if label in ("Deleted", "Purged"):
                side.deleted.add(name)
                side.purged.update([name] if label == "Purged" else [])
        return side

    def has_sent(self, tip: str, text: str) -> bool:
        blob = (self._ask("hash-object", "--stdin", stdin=text) or "").strip()
        return bool(self._ask("log", "--max-count=1", "--format=%H", f"--find-object={blob}", tip))

    def commit(self, tip: str | None, changes: dict[str, str | None], deleted: dict[str, bool]) -> str:
        """A commit on top of the remote's, to be pushed. `deleted` says of each name whether it is purged."""
        lines = [f"{'Purged' if purged else 'Deleted'}: {name}\n" for name, purged in deleted.items()]
        message = f"sync: send {len(changes)} file(s)\n\n{''.join(lines)}"
        self._require("update-ref", "-d", OUTGOING)
        import_commits(self.vault.folder, OUTGOING, tip, [(message, int(time.time()), changes)])
        return self._require("rev-parse", OUTGOING).strip()

    def record_merge(self, tip: str) -> None:
        """Make the remote's commit a parent in this machine's history. Call with the commit lock held."""
        head = (self._ask("rev-parse", "--verify", "--quiet", "HEAD") or "").strip()
        if head and self.common_commit(tip, head) != tip:
            name, _, email = author_of(self.vault.folder).removesuffix(">").partition(" <")
            merge = self._require(
                *("-c", f"user.name={name}", "-c", f"user.email={email}", "commit-tree", "--no-gpg-sign"),
                *("-p", head, "-p", tip, "-m", "sync: merge", f"{head}^{{tree}}"),
            )
            self._require("update-ref", "HEAD", merge.strip(), head)
