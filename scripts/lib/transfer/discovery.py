"""Finding the memory that other tools keep on this machine for this user and this project."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ..memory import Memory
from .items import Source
from .readers import claude
from .sources import TOOLS, open_source
from .tree import peek_json


def discover(memory: Memory, stack: ExitStack) -> list[Source]:
    """The stores that hold something for here."""
    places = {Path(place).expanduser().resolve(): kind for kind, place in _places(memory) if place}
    # A folder that Claude Code names is its memory even before it has an index.
    sources = [
        open_source(memory, str(path), stack, kind)
        for path, kind in places.items()
        if path.is_dir() and (kind == "claude" or TOOLS[kind][0](path))
    ]
    return [source for source in sources if any(source.items())]


def _places(memory: Memory) -> Iterator[tuple[str, str | Path | None]]:
    setting = os.environ.get
    yield from [("mem-note", setting("MEM_NOTE_DATA_DIR")), ("mem-note", "~/.aibox-mem-note")]
    yield from [("memhub", setting("MEMHUB_STORAGE_PATH")), ("memhub", "~/.memhub")]
    if (project := memory.project) is None:
        return
    root = Path(project.root)
    inside = [("pmem", root / ".pmem"), ("memhub", root / "memories"), ("memhub", root / ".memhub")]
    yield from [(kind, path) for kind, path in inside if not path.is_symlink()]
    for place in (setting("DEV_MEMORY_ROOT"), setting("DEV_ASSETS_ROOT"), "~/.dev-memory", "~/.dev-assets"):
        yield "dev-memory", place
    folder = Path(setting("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    yield "claude", folder / "projects" / claude.slug(project) / "memory"
    # Not the project's checked-in settings: a repository does not get to say which folder is read.
    for settings in (folder / "settings.json", root / ".claude" / "settings.local.json"):
        moved = peek_json(settings).get("autoMemoryDirectory")
        yield "claude", root / os.path.expanduser(moved) if isinstance(moved, str) and moved else None
