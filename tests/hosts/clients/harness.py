"""Real agent clients against the mock model: an empty environment, a scratch HOME, loopback only."""

import ctypes
import fcntl
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from mock_model import Mock

SIOCGIFFLAGS, SIOCSIFFLAGS, IFF_UP = 0x8913, 0x8914, 1
PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL = 47, 4


def _interfaces_up():
    with socket.socket() as s:
        return [
            name
            for _, name in socket.if_nameindex()
            if struct.unpack_from("16sH", fcntl.ioctl(s, SIOCGIFFLAGS, struct.pack("16s24x", name.encode())))[
                1
            ]
            & IFF_UP
        ]


def isolate():
    """Restart this script in a new network namespace, then bring loopback up."""
    if not os.environ.get("HOSTS_ISOLATED"):
        # Keep the real uid: Codex checks who owns a per-uid directory in /tmp.
        flags = ["-n"] if os.geteuid() == 0 else ["-n", "--map-current-user", "--keep-caps"]
        os.execvpe(
            "unshare",
            ["unshare", *flags, sys.executable, "-B", *sys.argv],
            {**os.environ, "HOSTS_ISOLATED": "1"},
        )
    with socket.socket() as s:
        fcntl.ioctl(s, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    ctypes.CDLL(None).prctl(
        PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0
    )  # clients do not inherit the kept caps


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")


class Run:
    """What one invocation of a client did."""

    def __init__(self, code, output, requests):
        self.code, self.output = code, output
        # Side requests, such as for a title, carry no tools.
        bodies = [request["body"] or {} for request in requests]
        offering = [body for body in bodies if body.get("tools") or body.get("tool_choice")]
        self.requests = [json.dumps(body, ensure_ascii=False) for body in offering]

    def first_with(self, text):
        """The number of the first model request that holds `text`."""
        return next((n for n, request in enumerate(self.requests) if text in request), None)


class Client:
    """A scratch HOME holding the git project ~/shop. PATH does not lead to Moorings."""

    guide_marks = ("## Memory (Moorings)", "moorings-capture")

    def __init__(self, prefix):
        if _interfaces_up() != ["lo"]:
            raise RuntimeError("not in a loopback-only network namespace: call isolate() first")
        self.executable = str(prefix / "node_modules/.bin" / self.name)
        self.root = Path(tempfile.mkdtemp(prefix="hosts")).resolve()
        self.home = self.root / "Test User (x)"
        self.project = self.home / "shop"
        self.file = self.project / "src/cart.py"
        write(self.file, "TAX = 1\n")
        (self.root / "tmp").mkdir()
        self.mock = Mock()
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.root / "tmp"),
            "LANG": "C.UTF-8",
            "TERM": "dumb",
            "SHELL": "/bin/bash",
            "PATH": f"{Path(shutil.which('node')).parent}:/usr/bin:/bin",
        }
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
        self.configure()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.mock.shutdown()
        self.mock.server_close()
        shutil.rmtree(self.root, ignore_errors=True)

    def run(self, *command, check=True):
        return subprocess.run(
            command, cwd=self.project, env=self.env, check=check, capture_output=True, text=True
        ).stdout

    def moorings(self, *arguments):
        return json.loads(
            self.run(sys.executable, "-m", "moorings", *arguments, "--format", "json", check=False)
        )

    def cli(self, *arguments, steps=()):
        self.mock.steps, self.mock.requests = list(steps), []
        process = subprocess.Popen(
            [self.executable, *arguments],
            cwd=self.project,
            env=self.env,
            text=True,
            start_new_session=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            output, _ = process.communicate(timeout=180)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output, _ = process.communicate()
        return Run(process.returncode, output, self.mock.requests)


class Claude(Client):
    name = "claude"
    resume = ("--continue",)
    server = "mcp__moorings"

    @property
    def server_mark(self):
        return f'"name": "{self.server}__memory_search"'

    def configure(self):
        self.env.update(
            ANTHROPIC_BASE_URL=self.mock.url,
            ANTHROPIC_API_KEY="dummy",
            DISABLE_AUTOUPDATER="1",
            DISABLE_TELEMETRY="1",
            DISABLE_ERROR_REPORTING="1",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        )

    def ask(self, prompt, *flags, **options):
        return self.cli(
            "-p",
            prompt,
            "--permission-mode",
            "acceptEdits",
            "--allowedTools",
            self.server,
            *flags,
            **options,
        )

    def read_step(self):
        return {"tool": "Read", "args": {"file_path": str(self.file)}}

    def edit_step(self):
        return {
            "tool": "Edit",
            "args": {"file_path": str(self.file), "old_string": "TAX = 1", "new_string": "TAX = 2"},
        }

    def tool_steps(self, tool, **arguments):
        return [{"tool": f"{self.server}__{tool}", "args": arguments}]


class Codex(Client):
    name = "codex"
    resume = ("resume", "--last")
    server_mark = "- mcp__moorings: "  # Codex lists the server with its instructions, and defers the tools.

    def configure(self):
        self.env.update(MOCK_API_KEY="dummy")
        write(
            self.home / ".codex/config.toml",
            f"""model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "{self.mock.url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects."{self.project}"]
trust_level = "trusted"
""",
        )

    def ask(self, prompt, *flags, **options):
        # The flag stands in for the user's approval in /hooks, which needs a terminal.
        return self.cli(
            "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", *flags, prompt, **options
        )

    def read_step(self):
        return {"tool": "exec_command", "args": {"cmd": "sed -n '1,40p' src/cart.py"}}

    def edit_step(self):
        patch = "*** Begin Patch\n*** Update File: src/cart.py\n@@\n-TAX = 1\n+TAX = 2\n*** End Patch\n"
        return {"tool": "apply_patch", "raw": patch}

    def tool_steps(self, tool, **arguments):
        search = {
            "type": "tool_search_call",
            "call_id": "search_1",
            "execution": "client",
            "arguments": {"query": tool},
        }
        return [{"item": search}, {"tool": tool, "namespace": "mcp__moorings", "args": arguments}]


class Gemini(Client):
    name = "gemini"
    resume = ("--resume", "latest")
    server_mark = '"name": "mcp_moorings_memory_search"'

    def configure(self):
        self.env.update(GOOGLE_GEMINI_BASE_URL=self.mock.url, GEMINI_API_KEY="dummy")
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        write(self.home / ".gemini/settings.json", settings)
        write(self.home / ".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def ask(self, prompt, *flags, **options):
        return self.cli("-m", "gemini-2.5-pro", "--approval-mode", "yolo", *flags, "-p", prompt, **options)

    def read_step(self):
        return {"tool": "read_file", "args": {"file_path": "src/cart.py"}}

    def edit_step(self):
        change = {"instruction": "Raise it.", "old_string": "TAX = 1", "new_string": "TAX = 2"}
        return {"tool": "replace", "args": {"file_path": "src/cart.py", **change}}

    def tool_steps(self, tool, **arguments):
        return [{"tool": f"mcp_moorings_{tool}", "args": arguments}]
