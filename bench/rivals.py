"""The two nearest rivals, installed from PyPI and given the same notes by writing their files."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from clock import Machine, McpServer, Timing
from workload import Workload

RELEASES = {"legendary": "legendary-mcp==0.2.1", "bettermemory": "bettermemory==8.0.0"}
CREATED = "2026-06-01T00:00:00+00:00"
Operations = Iterator[tuple[str, Callable[[], Timing]]]


def install(folder: Path, python: str) -> dict[str, Path]:
    for name, release in RELEASES.items():
        if not (folder / name / "bin" / name).exists():
            subprocess.run([python, "-m", "venv", folder / name], check=True)
            subprocess.run([folder / name / "bin/pip", "install", "--quiet", release], check=True)
    return {name: folder / name / "bin" / name for name in RELEASES}


def legendary(
    program: Path, machine: Machine, work: Workload, read: Callable[[], str], stack: ExitStack
) -> Operations:
    for number, note in enumerate(work.notes):
        anchors = [
            {"file": anchor.partition("::")[0], "content_hash": "0" * 16} for anchor in note["anchors"]
        ]
        header = {
            "id": f"mem-{number:08x}",
            "type": "decision",
            "title": note["body"][:60],
            "created": CREATED,
        }
        _write(
            machine.folder / f".legendary/memories/{header['id']}.md", {**header, "anchors": anchors}, note
        )
    with open(machine.folder / ".git/info/exclude", "a") as excluded:
        excluded.write(".legendary/\n")
    machine.run(program, "reindex", statuses=(0,))
    server = McpServer(machine, program, "mcp")
    stack.callback(server.close)
    yield "hook: file read", lambda: machine.run(program, "surface", stdin=read())
    yield "search", lambda: machine.run(program, "search", work.query(), "-k", 10)
    yield "mcp: start", lambda: McpServer(machine, program, "mcp").close()
    yield "mcp: memory_search", lambda: server.call("recall", query=work.query(), limit=10)

    def remember() -> Timing:
        text = work.prose()
        return server.call("remember", type="decision", title=text[:60], body=text, anchors=[])

    yield "mcp: memory_update", remember


def bettermemory(
    program: Path, machine: Machine, work: Workload, read: Callable[[], str], stack: ExitStack
) -> Operations:
    folder = Path(machine.environment["HOME"], "bettermemory")
    machine = Machine(machine.folder, {**machine.environment, "BETTERMEMORY_DIR": str(folder)})
    for number, note in enumerate(work.notes):
        ulid = f"01JX{number:022d}"
        header = {"id": ulid, "schema_version": 1, "scopes": ["tools"], "confidence": "medium"}
        header |= {"source": "explicit-statement", "created": CREATED, "updated": CREATED}
        _write(folder / f"2026-06-01-note-{ulid.lower()}.md", header, note)
    machine.run(program, "reindex", statuses=(0,))
    server = McpServer(machine, program)
    stack.callback(server.close)
    yield "hook: session-start", lambda: machine.run(program, "session-start", stdin="{}")
    yield "mcp: start", lambda: McpServer(machine, program).close()
    yield "mcp: memory_search", lambda: server.call("memory_search", query=work.query(), max_results=10)
    yield "mcp: memory_update", lambda: server.call("memory_write", content=work.prose(), scopes=["tools"])


def _write(path: Path, header: dict[str, object], note: dict[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in header.items())
    path.write_text(f"---\n{lines}---\n{note['body']}\n")


OPERATIONS = {"legendary": legendary, "bettermemory": bettermemory}
