"""What differs between hosts: how a payload reads, and how a reply is written."""

from __future__ import annotations

import json
import os

from .payload import storable
from .touched import files_touched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOSTS = ("claude", "codex", "gemini", "cursor")
EVENTS = ("session-start", "subagent-start", "prompt", "post-tool", "pre-compact", "stop", "session-end")

# For a payload that does not name its event: a reply without the host's name for it is discarded.
_NATIVE_NAMES = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "post-tool": "PostToolUse",
}
_GEMINI_NAMES = {**_NATIVE_NAMES, "prompt": "BeforeAgent", "post-tool": "AfterTool"}


class Event:
    """One hook call, in the same terms for every host."""

    def __init__(self, name: str, host: str, payload: dict[str, Any], folder: str | None = None) -> None:
        def text(*keys: str) -> str:
            return _first_text([payload.get(key) for key in keys])

        self.name = name
        # Cursor also runs the hooks in Claude Code's settings, with payloads of its own.
        self.host = "cursor" if "cursor_version" in payload else host
        self.native_name = text("hook_event_name")
        self.session = text("conversation_id", "session_id")
        self.agent = text("agent_id")
        self.source = text("source", "trigger")
        self.prompt = _without_hook_context(text("prompt"))
        self.summary = text("last_assistant_message", "prompt_response", "text")
        # Cursor runs a user's hooks in ~/.cursor, and only some of its events have a cwd.
        root = _first_text(payload.get("workspace_roots"))
        self.cwd = os.path.abspath(folder or text("cwd") or root or os.getcwd())
        self.read, self.edited = files_touched(text("tool_name"), payload.get("tool_input"), self.cwd)

    @property
    def is_idle(self) -> bool:
        """Whether the payload alone shows that there is nothing to look up or record."""
        if self.name == "post-tool":
            # Cursor takes no reply after a failed tool call.
            return not (self.read or self.edited) or self.native_name == "postToolUseFailure"
        # Gemini CLI announces an automatic compression before every request, whether or not one follows.
        return self.name == "pre-compact" and self.host == "gemini" and self.source != "manual"

    def reply(self, text: str) -> bytes:
        """The output that puts `text` before the model. Codex discards a reply with any other key."""
        reply: dict[str, object]
        if self.host == "cursor":
            reply = {"additional_context": text, **({"continue": True} if self.name == "prompt" else {})}
        else:
            name = self.native_name or (_GEMINI_NAMES if self.host == "gemini" else _NATIVE_NAMES)[self.name]
            reply = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
        return json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n"


def _first_text(values: object) -> str:
    texts = (
        [value for value in values if value and isinstance(value, str)] if isinstance(values, list) else []
    )
    return storable(texts[0]) if texts else ""


def _without_hook_context(prompt: str) -> str:
    """Headless Gemini CLI glues what start hooks injected to the front of the user's words."""
    while prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    return prompt
