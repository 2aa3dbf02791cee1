"""Running one tool call against the store as it is now, and wording the result for a model."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING
from uuid import uuid4

from ..errors import MooringsError
from ..index.watch import Watcher
from ..memory import Memory
from ..store.secrets import masked
from . import reading, review, writing
from .arguments import checked
from .stdio import to_text

if TYPE_CHECKING:
    from .stdio import Json

HANDLERS: dict[str, Callable[[Memory, Json], Json]] = {
    "memory_load": reading.load,
    "memory_search": reading.search,
    "memory_read": reading.read,
    "memory_list": reading.listing,
    "memory_get_categories": reading.categories,
    "memory_get_tags": reading.tags,
    "memory_update": writing.update,
    "memory_create": writing.create,
    "memory_delete": writing.delete,
    "memory_review": review.review,
}
# The library's hints name commands and flags, which a model with only these tools cannot use.
HINTS = {
    "not_found": "Find its id with memory_search. To write a new record, give no id.",
    "anchor_gone": "Give the note new anchors with memory_update, or archive it.",
    "empty": "Give the text as content.",
    "empty_query": "Give some words, or call memory_load with no arguments.",
    "read_only": "Nothing was written. Tell the user that the store's folder is not writable.",
    "which_repo": "Repeat with one of those names as repo, or with scope user.",
    "snapshot": "Write it without an id, which replaces the branch's last one.",
}
# Well within the minute that hosts give a tool.
PATIENCE_SECONDS = 20


class Caller:
    """Only the watcher and the session outlive a call, so each call sees the branch checked out then."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.session = os.environ.get("MOORINGS_SESSION") or str(uuid4())
        self.watcher = Watcher()

    def call(self, tool: Json, given: Json) -> Json:
        try:
            data = self._run(HANDLERS[tool["name"]], checked(tool, given))
        except MooringsError as error:
            hint = HINTS.get(error.code, error.hint.replace("--scope ", "scope "))
            data = MooringsError(error.code, masked(error.message), masked(hint)).to_json()
        # Some hosts show the model only the text, others only the structure.
        content = [{"type": "text", "text": to_text(data)}]
        return {"content": content, "structuredContent": data, "isError": "error" in data}

    def _run(self, handler: Callable[[Memory, Json], Json], arguments: Json) -> Json:
        session = arguments.get("sessionId", self.session)
        memory = Memory(self.folder, origin="mcp", session=session, patience=PATIENCE_SECONDS)
        try:
            data = self.watcher.attempt(memory, lambda here: handler(_in_repo(here, arguments), arguments))
        except MooringsError as error:
            data = memory.incomplete(error)
        for tx in memory.changes:
            if tx.change:
                data["change"] = tx.change
            if tx.masked:
                data["masked"] = tx.masked
                data["warning"] = "A secret was replaced by (redacted); it is not in memory."
        return data


def _in_repo(memory: Memory, arguments: Json) -> Memory:
    """`repo` chooses within the folder that the host was started in, and never leads out of it."""
    if "repo" not in arguments:
        return memory
    project, workspace = memory.project, memory.workspace
    own = {os.path.basename(project.root): memory.cwd} if project else {}
    choices = {**own, **(workspace.repositories if workspace else {})}
    name = os.path.basename(arguments["repo"].rstrip("/"))
    if name not in choices:
        hint = f"Leave repo out, or give one of: {', '.join(sorted(choices)[:20]) or '(there is none)'}."
        raise MooringsError("no_such_repo", f"There is no repository {name[:80]!r} here.", hint)
    return memory.at(choices[name])
