"""What `init` does. Every other write sets the store up by itself."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ..project.checkout import MARKER
from ..store.files import is_within, write_atomically
from ..store.skeleton import add_project_files, add_store_files

if TYPE_CHECKING:
    from ..memory import Memory


def initialise(memory: Memory) -> dict[str, Any]:
    # Marking the home folder would turn everything below it into one project.
    is_markable = not is_within(os.path.expanduser("~"), memory.cwd) and not is_within(
        memory.cwd, memory.home
    )
    if memory.project is None and is_markable:
        write_atomically(os.path.join(memory.cwd, MARKER), os.urandom(16).hex() + "\n")
        del memory.project
    with memory.transaction("init", memory.project.name if memory.project else "store") as tx:
        add_store_files(tx)
        if memory.project:
            add_project_files(tx)
    return {
        "status": "created" if tx.change else "unchanged",
        "home": memory.home,
        "project": memory.project and memory.project.root,
        "scope": "repo" if memory.project else "user",
        "change": tx.change,
    }
