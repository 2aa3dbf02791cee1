"""Making the entry that a note stores for an anchor.

An entry has `target`, `prints` (the fingerprints that count as fresh, oldest first) and, under git, `commit`:
what was checked out at the last confirmation. Freshness never needs the commit; it shortens searches.
"""

from __future__ import annotations

import os

from ..errors import MooringsError
from . import baselines, targets
from .freshness import Inspector
from .resolve import find_target, resolve
from .views import WorkingTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from .views import View


def stamp(memory: Memory, spec: str, *, lenient: bool = False, as_of: str | None = None) -> dict[str, Any]:
    """Resolve an anchor as typed and fingerprint it. With `lenient`, one that does not resolve has no prints.

    `as_of` is an ISO date or time: the code is taken from git history as it then was, if it was there.
    """
    try:
        project = memory.require_project()
        tree = WorkingTree(project)
        if as_of and (commit := _commit_as_of(tree, as_of)) and (then := find_target(tree.at(commit), spec)):
            return entry(memory, tree.at(commit), then, commit)
        bases = [project.cwd, project.root]
        parent, name = os.path.split(project.root)
        if not os.path.isdir(os.path.join(project.root, name)):
            bases.append(parent)  # as typed in a folder of repositories
        target = resolve(tree, spec, bases, explain=not lenient)
        stamped = entry(memory, tree, target, project.head)
        Inspector(memory).verdict_at(stamped, target)  # while the file is parsed, so that no read has to
        return stamped
    except MooringsError as error:
        if lenient and error.code in ("bad_anchor", "no_project"):
            return {"target": spec}
        raise


def entry(memory: Memory, view: View, target: str, commit: str | None) -> dict[str, Any]:
    piece = view.piece(target)
    if piece is None:
        raise MooringsError("bad_anchor", f"{target} holds no readable file.", "Check the path.")
    baselines.keep(memory, targets.split(target)[0], piece)
    return {"target": target, "prints": [piece.fingerprint()], **({"commit": commit[:12]} if commit else {})}


def _commit_as_of(tree: WorkingTree, moment: str) -> str:
    # A bare date means its end: the note was more likely written after that day's work than before it.
    before = f"{moment} 23:59:59" if len(moment) == len("2000-01-01") else moment
    return (tree.git("rev-list", "-1", "--first-parent", f"--before={before}", "HEAD") or "").strip()
