import json
import os
import subprocess
from pathlib import Path

import pytest
from support import MOORINGS

PAYLOADS = Path(__file__).parent / "payloads"
# For each step: Moorings' event, then the payload's name for Claude Code, Codex, Gemini CLI and Cursor.
STEPS = {
    "start": ("session-start", "SessionStart", "SessionStart", "SessionStart", "sessionStart"),
    "resume": ("session-start", *["SessionStart.resume"] * 3),
    "restart": ("session-start", *["SessionStart.compact"] * 2),
    "subagent": ("subagent-start", "SubagentStart"),
    "prompt": ("prompt", "UserPromptSubmit", "UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt"),
    "read": ("post-tool", "PostToolUse.Read", "PostToolUse.Bash", "AfterTool.read_file", "postToolUse.Read"),
    "cat": ("post-tool", *["PostToolUse.Bash"] * 2, "AfterTool.run_shell_command", "postToolUse.Shell"),
    "edit": ("post-tool", "PostToolUse", "PostToolUse", "AfterTool", "postToolUse"),
    "mcp": ("post-tool", *["PostToolUse.mcp__probe__recall"] * 2, "AfterTool.mcp_probe_recall"),
    "compact": ("pre-compact", "PreCompact", "PreCompact", "PreCompress", "preCompact"),
    "stop": ("stop", "Stop", "Stop", "AfterAgent", "afterAgentResponse"),
    "end": ("session-end", "SessionEnd", "SessionEnd", "SessionEnd", "sessionEnd"),
}
HOSTS = ("claude", "codex", "gemini", "cursor")


class Agent:
    """Replays a host's payloads as one session. Cursor's follow its documentation; the rest are recorded."""

    def __init__(self, folder, host="claude", session="one"):
        self.folder, self.host, self.session = folder, host, session

    def payload(self, step, **changes):
        text = (PAYLOADS / self.host / f"{STEPS[step][1 + HOSTS.index(self.host)]}.json").read_text()
        payload = json.loads(text.replace("/home/dev/shop", str(self.folder.path)))
        payload["conversation_id" if self.host == "cursor" else "session_id"] = self.session
        return {**payload, **changes}

    def __call__(self, step, *, command=None, env=None, **changes):
        """The text that reaches the model, after checking the reply against what the host accepts."""
        payload = self.payload(step, **changes)
        command = command or [*MOORINGS, "hook", STEPS[step][0], "--host", self.host]
        done = subprocess.run(
            command,
            input=json.dumps(payload).encode(),
            env={**os.environ, **(env or {})},
            capture_output=True,
            timeout=40,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        if not done.stdout:
            return ""
        reply = json.loads(done.stdout)
        if self.host == "cursor":
            assert reply.keys() <= {"additional_context", "continue"}
            text = reply["additional_context"]
        else:
            text = reply["hookSpecificOutput"]["additionalContext"]
            assert reply == {
                "hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": text}
            }
        assert 0 < len(text.encode()) < 10_000
        return text


@pytest.fixture
def agent(repo):
    """`agent()` is a Claude Code session in `repo`; it takes another host, session or folder."""
    return lambda host="claude", session="one", folder=repo: Agent(folder, host, session)


@pytest.fixture
def tax_note(repo):
    repo.commit({"src/cart.py": "TAX = 1\nFEE = 5\n"})
    return repo.capture("The tax rate is fixed by the Lisbon contract", "--anchor", "src/cart.py::TAX")["id"]
