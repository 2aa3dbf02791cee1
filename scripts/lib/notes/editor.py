"""Changing a record in the user's own editor, through the same write path as any other change."""

from __future__ import annotations

import os
import shlex
import subprocess
from typing import TYPE_CHECKING

from ..errors import MooringsError
from ..store import files
from ..store.state import state_path

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record


def edit_in_editor(memory: Memory, record: Record) -> Record:
    original = files.read_exact(record.path) or ""
    draft = state_path(memory.home, "drafts", f"{os.urandom(3).hex()}-{os.path.basename(record.path)}")
    files.write_atomically(draft, original)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    kept = f"Your text is in {draft}."
    if subprocess.run([*shlex.split(editor), draft], check=False).returncode:
        raise MooringsError("editor", f"{editor} ended with an error.", kept)
    with memory.transaction("edit") as tx:
        if tx.read(record.path) != original:
            raise MooringsError("conflict", f"{record.path} changed while you were editing it.", kept)
        edited = tx.put(record.scope, record.relpath, files.read_exact(draft) or "") or record
        for line, severity, message in edited.problems:
            if severity == "error":
                raise MooringsError("invalid", f"Line {line}: {message}.", kept)
    files.remove(draft)
    return edited
