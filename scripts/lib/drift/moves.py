"""Finding a file, a symbol or a folder that is no longer where its anchor says.

A copy that already stood elsewhere is not a destination: deleting one of two twins is a deletion.
"""

from __future__ import annotations

import os
from collections import Counter

from ..store.files import TICK_NS
from . import baselines, targets
from .freshness import Verdict
from .history import confirmed_commit
from .languages import family

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .freshness import Inspector

# A whole file has no name to look for inside it. Past this many candidates, only its exact text is sought.
MAX_FILES_PARSED = 300
SHARED_WORDS = 0.5


def follow(inspector: Inspector, anchor: dict[str, Any]) -> Verdict:
    tree, target = inspector.tree, anchor["target"]
    path = targets.split(target)[0]
    if targets.is_glob(path):
        return Verdict("gone", target)
    kind = family(path)
    kin = [other for other in tree.paths if other != path and (path.endswith("/") or family(other) == kind)]

    def search() -> tuple[str, str, int]:
        found = (_follow_folder if path.endswith("/") else _follow_code)(inspector, anchor, kin)
        return (found.state, found.target, found.line) if found else ("gone", target, 1)

    return Verdict(
        *inspector.memo(f"moved:{inspector.key(anchor, target)}", tree.signature_of_all(kin), search)
    )


def _follow_code(inspector: Inspector, anchor: dict[str, Any], kin: list[str]) -> Verdict | None:
    tree = inspector.tree
    path, symbol = targets.split(anchor["target"])
    files = tree.holding(
        _touched_since(inspector, anchor, kin), [part for part in symbol.split(".") if part.isidentifier()]
    )
    files.sort(key=lambda file: (not _same_name(file, path), -os.stat(tree.absolute(file)).st_ctime_ns))
    if symbol:
        files = [file for file in files if symbol in tree.names(file)]
    else:
        texts = " ".join(anchor["prints"])
        rest = files[MAX_FILES_PARSED:]
        files = files[:MAX_FILES_PARSED] + [f for f in rest if tree.file_digest(f, of_form=False) in texts]
    changed = []
    for file in _without_twins(inspector, anchor, files):
        verdict = inspector.verdict_at(anchor, targets.join(file, symbol))
        if verdict.state == "fresh":
            return verdict
        changed.append(verdict)
    changed = [verdict for verdict in changed if _resembles(inspector, anchor, verdict.target)]
    return changed[0] if len(changed) == 1 else None


def _same_name(one: str, other: str) -> bool:
    return one.rstrip("/").rpartition("/")[2] == other.rstrip("/").rpartition("/")[2]


def _commit_that_had_it(inspector: Inspector, anchor: dict[str, Any]) -> str | None:
    commit = confirmed_commit(anchor)
    return commit if commit and inspector.tree.at(commit).piece(anchor["target"]) else None


def _untracked(inspector: Inspector) -> set[str]:
    return set((inspector.tree.git("ls-files", "-z", "--others", "--exclude-standard") or "").split("\0"))


def _touched_since(inspector: Inspector, anchor: dict[str, Any], files: list[str]) -> list[str]:
    """The files that may have been written since the anchor was confirmed."""
    tree = inspector.tree
    if commit := _commit_that_had_it(inspector, anchor):
        touched = set((tree.git("diff-index", "-z", "--name-only", commit, "--") or "").split("\0"))
        untracked = _untracked(inspector)
        return [f for f in files if f in touched or (f in untracked and not _predates(inspector, anchor, f))]
    return (
        files if tree.project.is_git else [file for file in files if not _predates(inspector, anchor, file)]
    )


def _predates(inspector: Inspector, anchor: dict[str, Any], file: str) -> bool:
    """For files unknown to git. Renaming a file renews its change time; renaming its folder does not."""
    tree = inspector.tree
    origin = tree.absolute(targets.split(anchor["target"])[0])
    kept = baselines.first_kept(inspector.home, anchor["prints"])
    if kept is None or not os.path.isdir(os.path.dirname(origin)) or not os.path.exists(tree.absolute(file)):
        return False
    return os.stat(tree.absolute(file)).st_ctime_ns < kept - TICK_NS


def _without_twins(inspector: Inspector, anchor: dict[str, Any], files: list[str]) -> list[str]:
    commit = _commit_that_had_it(inspector, anchor)
    if commit is None:
        return files
    then, symbol = inspector.tree.at(commit), targets.split(anchor["target"])[1]
    then.fetch(files)

    def stood_there(file: str) -> bool:
        old = then.piece(targets.join(file, symbol))
        if old is None or old.matches(anchor["prints"]):
            return old is not None
        # A namesake stood there. Only if the anchored code has since replaced it was that a move.
        return inspector.verdict_at(anchor, targets.join(file, symbol)).state != "fresh"

    return [file for file in files if not stood_there(file)]


def _resembles(inspector: Inspector, anchor: dict[str, Any], target: str) -> bool:
    """Whether something that differs is the anchored code after an edit, rather than a namesake."""
    tree, commit = inspector.tree, confirmed_commit(anchor)
    committed = commit and tree.at(commit).piece(anchor["target"])
    new = tree.piece(target)
    for text in baselines.texts(inspector.home, anchor["prints"]) or ([committed.text] if committed else []):
        old_words, new_words = (set(each.split()) for each in (text, new.text if new else ""))
        if len(old_words & new_words) >= SHARED_WORDS * max(len(old_words), len(new_words), 1):
            return True
    return False


def _follow_folder(inspector: Inspector, anchor: dict[str, Any], kin: list[str]) -> Verdict | None:
    """Tries the folders that hold nothing but files written since, namesakes first."""

    def sizes(files: list[str]) -> Counter[str]:
        return Counter(file[: end + 1] for file in files for end, letter in enumerate(file) if letter == "/")

    everything, new = sizes(kin), sizes(_touched_since(inspector, anchor, kin))
    folders = [folder for folder, size in new.items() if size == everything[folder]]
    folders.sort(key=lambda folder: (not _same_name(folder, anchor["target"]), -folder.count("/")))
    verdicts = (inspector.verdict_at(anchor, folder) for folder in folders[:20])
    return next((verdict for verdict in verdicts if verdict.state == "fresh"), None)
