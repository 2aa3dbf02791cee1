"""The notes that are moored to one file."""

from __future__ import annotations

import os

from ..index.query import Filter, marks
from . import targets
from .freshness import Inspector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.record import Record

WORD_BYTES = bytes([byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256)])


def covers(target: str, path: str) -> bool:
    anchored = targets.split(target)[0]
    return anchored == path or (targets.is_set(anchored) and bool(targets.members(anchored, [path])))


def notes_at(memory: Memory, file: str) -> list[Record]:
    """The visible notes anchored in a file, assessed; those anchored to its folder or a glob come last.

    `file` is absolute or relative to the project's root. Code that has moved into the file counts.
    """
    if memory.project is None:
        return []
    root = memory.project.root
    path = os.path.relpath(os.path.realpath(os.path.join(root, file)), root).replace(os.sep, "/")
    if path.startswith("../"):
        return []
    inspector = Inspector(memory)
    memory.where(Filter(collections=["notes"]))
    data = inspector.tree.read(path) or b""
    words = set(data.translate(WORD_BYTES).split())

    def may_be_here(target: str) -> bool:
        origin, symbol = targets.split(target)
        if symbol and origin != path:
            name = symbol.rpartition(".")[2]
            return name.encode() in (words if name.isascii() and name.isidentifier() else data)
        if covers(target, path):
            return True
        return not targets.is_glob(origin) and not os.path.exists(f"{root}/{origin}")

    known = memory.index.db.execute("SELECT DISTINCT target FROM links WHERE kind = 'anchor'")
    likely = [target for (target,) in known if may_be_here(target)]
    if not likely:
        return []
    naming = f"r.rowid IN (SELECT record FROM links WHERE kind = 'anchor' AND target IN ({marks(likely)}))"
    direct, wider = [], []
    for record in memory.select(Filter(collections=["notes"], sql=naming, parameters=likely)):
        places = [verdict.target for _, verdict in inspector.judge(record)]
        if any(targets.split(place)[0] == path for place in places):
            direct.append(record)
        elif any(covers(place, path) for place in places):
            wider.append(record)
    return direct + wider
