"""Timing whole processes, calls to an MCP server, and pages."""

import json
import os
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A small parent, since a child's peak starts from its parent's size. prctl 36 makes it adopt orphans.
WATCHER = """
import ctypes, os, resource, sys
ctypes.CDLL(None).prctl(36, 1)
os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
try:
    while True:
        os.wait()
except ChildProcessError:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print("\\n", usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
"""


@dataclass
class Timing:
    milliseconds: float
    output: str = ""
    cpu_milliseconds: float = 0


@dataclass
class Machine:
    """A folder and an environment to run things in."""

    folder: Path
    environment: dict[str, str]

    def run(self, *command: object, stdin: str = "", statuses: tuple[int, ...] = (0, 1)) -> Timing:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(stdin.encode())
            given.seek(0)
            streams = {"stdin": given, "stdout": printed, "stderr": printed}
            ended, running = os.pipe()
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), cwd=self.folder, env=self.environment, pass_fds=[running], **streams
            )
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            # Whatever it left running must not slow the next one down.
            os.close(running)
            os.read(ended, 1)
            os.close(ended)
            process.returncode = os.waitstatus_to_exitcode(status)
            printed.seek(0)
            output = printed.read().decode(errors="replace")
        if process.returncode not in statuses or output.startswith("Traceback"):
            raise RuntimeError(f"{command} exited {process.returncode}: {output[-2000:]}")
        return Timing(elapsed * 1000, output, (usage.ru_utime + usage.ru_stime) * 1000)

    def footprint(self, python: Path, *command: object, stdin: str = "") -> tuple[float, float]:
        """Peak megabytes and CPU milliseconds, with the processes that it leaves running. Linux only."""
        megabytes, seconds = self.run(python, "-Sc", WATCHER, *command, stdin=stdin).output.split()[-2:]
        return float(megabytes), float(seconds) * 1000


class McpServer:
    """A server that has been started and asked for its tools; `start` is how long that took."""

    def __init__(self, machine: Machine, *command: object) -> None:
        began = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            list(map(str, command)), cwd=machine.folder, env=machine.environment, **pipes
        )
        client = {"name": "bench", "version": "1"}
        self._ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})
        tools = self._ask("tools/list", {})
        self.start = Timing((time.perf_counter() - began) * 1000, json.dumps(tools))

    def call(self, tool: str, **arguments: Any) -> Timing:
        began = time.perf_counter()
        result = self._ask("tools/call", {"name": tool, "arguments": arguments})
        elapsed = (time.perf_counter() - began) * 1000
        if result.get("isError"):
            raise RuntimeError(f"{tool} failed: {result}")
        return Timing(elapsed, json.dumps(result))

    def close(self) -> Timing:
        self.process.kill()
        self.process.communicate()
        return self.start

    def _send(self, message: dict[str, Any]) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def _ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._send({"id": 1, "method": method, "params": params})
        while "id" not in (answer := json.loads(self.process.stdout.readline())):
            pass
        return answer["result"]


class WebServer:
    def __init__(self, machine: Machine, program: Path) -> None:
        command = [program, "ui", "--no-open", "--format", "json"]
        self.process = subprocess.Popen(
            command, cwd=machine.folder, env=machine.environment, stdout=subprocess.PIPE
        )
        self.address = json.loads(self.process.stdout.readline())

    def get(self, path: str, **query: str) -> Timing:
        encoded = urllib.parse.urlencode({**query, "token": self.address["token"]})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        began = time.perf_counter()
        with direct.open(f"http://127.0.0.1:{self.address['port']}{path}?{encoded}") as response:
            page = response.read().decode()
        return Timing((time.perf_counter() - began) * 1000, page)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
