"""What git history says of an anchor: the code that was confirmed, and the commit that changed it."""

from __future__ import annotations

import re

from . import baselines, targets
from .piece import digest, is_foreign, text_digest
from .views import read_objects, source_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .freshness import Inspector
    from .piece import Piece
    from .views import WorkingTree

    Step = tuple[dict[str, str], Piece | None, Piece | None]  # a commit, and the piece before and after it

MAX_COMMITS = 200
BLOBS_AT_ONCE = 8
_LOG = (
    "log",
    "--no-show-signature",
    "--topo-order",
    f"-{MAX_COMMITS}",
    "--format=%x01%H%x00%an%x00%as%x00%s",
)


def confirmed_commit(anchor: dict[str, Any]) -> str | None:
    """It comes from a file that anyone may have written, and goes to git."""
    commit = str(anchor.get("commit", ""))
    return commit if re.fullmatch(r"[0-9a-f]{7,64}", commit) else None


def _log(tree: WorkingTree, span: str, *arguments: str) -> list[tuple[dict[str, str], list[str]]] | None:
    output = tree.git(*_LOG, span, *arguments)
    if output is None:
        return None
    entries = [entry.partition("\n") for entry in output.split("\x01")[1:]]
    fields = ("hash", "author", "date", "subject")
    return [(dict(zip(fields, head.split("\0"), strict=False)), rest.split()) for head, _, rest in entries]


def _steps(tree: WorkingTree, target: str, span: str) -> Iterator[Step]:
    """The commits that touched the target's file, newest first."""
    path, symbol = targets.split(target)
    log = [
        entry for entry in _log(tree, span, "--follow", "--raw", "--no-abbrev", "--", path) or () if entry[1]
    ]
    for start in range(0, len(log), BLOBS_AT_ONCE):
        batch = log[start : start + BLOBS_AT_ONCE]
        due = list({blob for _, raw in batch for blob in raw[2:4]} - tree.blobs.keys())
        tree.blobs.update(zip(due, read_objects(tree.project, due), strict=True))
        for commit, raw in batch:
            contents = (tree.blobs[blob] for blob in raw[2:4])
            before, after = (
                None if data is None else source_of(path, data).piece(symbol) for data in contents
            )
            yield commit, before, after


def confirmed_piece(tree: WorkingTree, anchor: dict[str, Any]) -> Piece | None:
    """A committed version that fits one of the anchor's fingerprints."""
    target, prints, commit = anchor["target"], anchor["prints"], confirmed_commit(anchor)
    if commit and (piece := tree.at(commit).piece(target)) and piece.matches(prints):
        return piece
    if targets.is_set(targets.split(target)[0]):
        return None
    pieces = (piece for _, before, after in _steps(tree, target, "HEAD") for piece in (after, before))
    return next((piece for piece in pieces if piece and piece.matches(prints)), None)


def same_under_this_engine(inspector: Inspector, anchor: dict[str, Any], piece: Piece) -> bool:
    """After an upgrade: read the confirmed code again, with today's parser, and compare with that."""
    path = targets.split(anchor["target"])[0]
    for known in filter(is_foreign, anchor["prints"]):
        if old := confirmed_piece(inspector.tree, {**anchor, "prints": [known]}):
            if old.form_digest() == piece.form_digest():
                return True
        elif not targets.is_set(path):
            # A baseline with a masked secret cannot vouch for the secret.
            exact = [
                text
                for text in baselines.texts(inspector.home, [known])
                if digest(text) == text_digest(known)
            ]
            form = source_of(path, b"").fragment_form
            if exact and form(exact[0]) == form(piece.text):
                return True
    return False


def responsible_commit(tree: WorkingTree, anchor: dict[str, Any], now_at: str) -> dict[str, str] | None:
    """The commit that took the code away from what was confirmed; None if that change is not committed."""
    prints, since, head = anchor["prints"], confirmed_commit(anchor), tree.project.head
    if not head or (since and head.startswith(since)):
        return None
    places = list(dict.fromkeys([now_at, anchor["target"]]))
    tree.at(head).fetch([targets.split(place)[0] for place in places])
    if any((piece := tree.at(head).piece(place)) and piece.matches(prints) for place in places):
        return None
    is_known = since and tree.git("rev-parse", "--verify", "--quiet", f"{since}^{{commit}}")
    span = f"{since}..HEAD" if is_known else "HEAD"
    if targets.is_set(targets.split(now_at)[0]):
        return _first_to_change_set(tree, anchor, span) if is_known else None
    earliest = None
    for place in places:
        for commit, before, after in _steps(tree, place, span):
            if after and after.matches(prints):
                break
            if before and before.matches(prints):
                return commit
            if is_known and (before and before.form_digest()) != (after and after.form_digest()):
                earliest = commit  # what was confirmed was never committed
    return earliest


def _first_to_change_set(tree: WorkingTree, anchor: dict[str, Any], span: str) -> dict[str, str] | None:
    pattern = anchor["target"]
    folder = re.split(r"[*?]", pattern)[0].rpartition("/")[0] or "."
    for commit, _ in reversed(_log(tree, span, "--no-merges", "--", folder) or []):
        listed = tree.git("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", commit["hash"]) or ""
        touched = targets.members(pattern, listed.split("\0")[:-1])
        before, after = tree.at(f"{commit['hash']}^"), tree.at(commit["hash"])
        forms = []
        for view in (before, after):
            view.fetch(touched)
            forms.append(sorted([view.file_digest(file, of_form=True) for file in touched]))
        if forms[0] != forms[1]:
            return commit
    return None
