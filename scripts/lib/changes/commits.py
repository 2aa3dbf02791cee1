"""Giving journalled changes and hand edits their git commits."""

from __future__ import annotations

import os
import time

from ..errors import MooringsError
from ..project.git import GitUnavailable, run_git
from ..store import files
from ..store.layout import SYNC_MARK, store_home, vault_of
from ..store.lock import Lock
from ..store.secrets import mask
from ..text.dates import timestamp
from . import journal
from .trailing import commit_marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # message, seconds since the epoch, and each path's content (None to delete it)
    Commit = tuple[str, int, dict[str, str | None]]

BRANCH = "main"
FALLBACK_AUTHOR = "Moorings <moorings@localhost>"
EXCLUDED = f".DS_Store\nThumbs.db\n*.swp\n*~\n*.tmp\n.#*\n{SYNC_MARK}\n"
# The user's settings must not alter what is stored, or run anything.
SETTINGS = ("-c", "core.autocrlf=false", "-c", "core.hooksPath=/dev/null", "-c", "core.excludesFile=")
STALE_LOCK_SECONDS = 30
TIMEOUT_SECONDS = 300


def commit_all(home: str, vaults: Iterable[str] = (), patience: float = 60) -> list[str]:
    """Make the commits that are owed, then commit hand edits in `vaults` (such as `user`, `repos/<key>`).

    Returns the files left uncommitted because they hold a secret. Raises GitUnavailable without git.
    """
    if not os.path.isdir(os.path.join(home, ".state")):
        return []
    with Lock(home, "commit", patience):
        commit_owed(home)
        folders = [os.path.join(home, vault) for vault in vaults]
        return [path for folder in folders if os.path.isdir(folder) for path in _commit_hand_edits(folder)]


def vault_git(folder: str, *arguments: str, stdin: bytes = b"") -> str | None:
    """Run git in one of the store's repositories, never in a repository around it."""
    return run_git(folder, "--git-dir=.git", *SETTINGS, *arguments, stdin=stdin, timeout=TIMEOUT_SECONDS)


def ensure_repository(folder: str) -> None:
    git_dir = os.path.join(folder, ".git")
    if not os.path.exists(os.path.join(git_dir, "info", "exclude")):
        run_git(folder, "init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
        files.write_atomically(os.path.join(git_dir, "info", "exclude"), EXCLUDED)
    for name in ("index.lock", "HEAD.lock", f"refs/heads/{BRANCH}.lock"):
        lock = os.path.join(git_dir, name)
        if os.path.exists(lock) and time.time() - os.stat(lock).st_mtime > STALE_LOCK_SECONDS:
            files.remove(lock)


def commit_owed(home: str) -> None:
    """Call with the commit lock held."""
    names = [name for name in files.names_in(journal.journal_path(home, "owed")) if name.endswith(".json")]
    commits: dict[str, dict[str, Commit]] = {}
    derived: set[str] = set()
    for name in names:
        change = journal.read_entry(journal.journal_path(home, "owed", name))
        derived.update(journal.derived_paths(change))
        message = f"{change['action']}: {change['subject'] or 'store'}\n\nChange: {change['id']}\n"
        for entry in change["files"]:
            if (vault := vault_of(entry["path"])) and entry["path"] != f"{vault}/{SYNC_MARK}":
                blank: Commit = (message, int(change["id"], 16) // 1_000_000, {})
                contents = commits.setdefault(vault, {}).setdefault(change["id"], blank)[2]
                contents[entry["path"][len(vault) + 1 :]] = entry["after"]
    for vault, by_change in commits.items():
        folder = os.path.join(home, vault)
        if not os.path.isdir(folder):
            continue
        ensure_repository(folder)
        # A committer killed after its import must not make the same commits twice.
        recent = vault_git(folder, "log", f"--max-count={len(by_change) + 20}", "--format=%b") or ""
        batch = [commit for change_id, commit in by_change.items() if change_id not in recent]
        if batch:
            paths = [path[len(vault) + 1 :] for path in derived if vault_of(path) == vault]
            batch[-1][2].update(_without_secrets(folder, paths))
            _import(folder, batch)
    os.makedirs(journal.journal_path(home, "done"), exist_ok=True)
    for name in names:
        os.replace(journal.journal_path(home, "owed", name), journal.journal_path(home, "done", name))


def _commit_hand_edits(folder: str) -> list[str]:
    ensure_repository(folder)
    status = vault_git(folder, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames") or ""
    changed = [line[3:] for line in status.split("\0") if line]
    paths = [
        path
        for path in dict.fromkeys(changed)
        if not os.path.islink(whole := os.path.join(folder, path)) and not os.path.isdir(whole)
    ]
    contents = _without_secrets(folder, paths)
    if contents:
        _import(folder, [(f"session: {timestamp()}\n", int(time.time()), contents)])
    return [os.path.join(folder, path) for path in paths if path not in contents]


def _without_secrets(folder: str, paths: list[str]) -> dict[str, str | None]:
    contents = {path: files.read_exact(os.path.join(folder, path)) for path in paths}
    return {path: text for path, text in contents.items() if not mask(f"{path}\n{text}")[1]}


def _import(folder: str, batch: list[Commit]) -> None:
    ref = (vault_git(folder, "symbolic-ref", "HEAD") or f"refs/heads/{BRANCH}").strip()
    import_commits(folder, ref, vault_git(folder, "rev-parse", "--verify", "--quiet", "HEAD"), batch)
    vault_git(folder, "reset", "--quiet")


def author_of(folder: str) -> str:
    identity = vault_git(folder, "var", "GIT_COMMITTER_IDENT")
    return identity.rpartition(">")[0] + ">" if identity else FALLBACK_AUTHOR


def import_commits(folder: str, ref: str, parent: str | None, batch: list[Commit]) -> None:
    """One `git fast-import` makes any number of commits, from given contents rather than from the disk."""
    author = author_of(folder)
    stream = []
    for message, seconds, contents in batch:
        stream += [files.encode(f"commit {ref}\ncommitter {author} {seconds} +0000\n"), _data(message)]
        if parent:
            stream.append(f"from {parent.strip()}\n".encode())
            parent = None
        for path, text in contents.items():
            quoted = '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
            if text is None:
                stream.append(files.encode(f"D {quoted}\n"))
            else:
                mode = "100755" if os.access(os.path.join(folder, path), os.X_OK) else "100644"
                stream += [files.encode(f"M {mode} inline {quoted}\n"), _data(text)]
    if vault_git(folder, "fast-import", "--quiet", stdin=b"".join(stream)) is None:
        raise MooringsError(
            "git_failed",
            f"git could not commit in {folder}.",
            "Nothing is lost: the commits stay owed. Run `git status` there to see why.",
        )


def _data(text: str) -> bytes:
    data = files.encode(text)
    return b"data %d\n%b\n" % (len(data), data)


if __name__ == "__main__":
    files.remove(commit_marker(store_home()))
    try:
        commit_all(store_home())
    except GitUnavailable:
        raise SystemExit(0) from None
