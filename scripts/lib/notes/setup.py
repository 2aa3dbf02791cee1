"""What `init` does. Every other write sets the store up by itself."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ..changes.skeleton import add_project_files, add_store_files
from ..errors import MooringsError
from ..project.checkout import MARKER
from ..store.files import is_within, write_atomically
from ..store.layout import Scope, team_scope

if TYPE_CHECKING:
    from ..memory import Memory


# git keeps no empty folder, so this file is what brings the scope to a clone.
SHARED_README = """\
# Shared notes

Notes about this project, kept by Moorings and reviewed like its code.
Add one with `moorings capture "TEXT" --scope team`, or move a private one here with
`moorings edit ID --scope team`. Moorings never commits them for you.
"""


def initialise(memory: Memory, *, shared: bool = False) -> dict[str, Any]:
    # Marking the home folder would turn everything below it into one project.
    is_markable = not is_within(os.path.expanduser("~"), memory.cwd) and not is_within(
        memory.cwd, memory.home
    )
    if (memory.project is None or (memory.workspace and memory.project.is_git)) and is_markable:
        write_atomically(os.path.join(memory.cwd, MARKER), os.urandom(16).hex() + "\n")
        del memory.project
    team = _team_scope(memory) if shared else None
    with memory.transaction("init", memory.project.name if memory.project else "store") as tx:
        add_store_files(tx)
        if memory.project:
            add_project_files(tx)
        if team and not tx.exists(team.path("README.md")):
            tx.put(team, "README.md", SHARED_README)
    is_ignored = team and memory.require_project().git("check-ignore", team.path("notes/note.md"))
    return {
        "status": "created" if tx.change else "unchanged",
        "home": memory.home,
        "project": memory.project and memory.project.root,
        "scope": "team" if team else "repo" if memory.project else "user",
        "change": tx.change,
        **({"shared": team.folder, "ignored": bool(is_ignored)} if team else {}),
    }


def _team_scope(memory: Memory) -> Scope:
    team = team_scope(memory.home, memory.require_project().root)
    if is_within(memory.home, team.folder):
        raise MooringsError(
            "no_team",
            f"{team.folder} is your private store.",
            "Share notes from a project in another folder.",
        )
    if os.path.islink(team.folder) or os.path.isfile(team.folder):
        raise MooringsError("no_team", f"{team.folder} is not a plain folder.", "Remove or rename it first.")
    return team
