"""Everything that the speed benchmark asks of Moorings."""

import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from clock import Machine, McpServer, Timing, WebServer
from workload import Workload, git

# A command line and its standard input
Call = tuple[list[object], str]


class Moorings:
    def __init__(self, venv: Path, machine: Machine, work: Workload) -> None:
        self.program = venv / "bin/moorings"
        self.hooks = next(venv.glob("lib/*/site-packages/moorings/hooks"))
        self.machine = machine
        self.work = work
        self.ids: list[str] = []
        self.session = ""

    def run(self, *arguments: object, stdin: str = "") -> Timing:
        return self.machine.run(self.program, *arguments, stdin=stdin)

    def json(self, *arguments: object) -> dict:
        return json.loads(self.run(*arguments, "--format", "json").output)

    def fill(self, branches: int) -> Timing:
        """Import the notes, and make feature branches with a note each; one in ten is merged."""
        lines = Path(self.machine.environment["HOME"], "notes.jsonl")
        lines.write_text(self.work.lines())
        os.sync()  # an import flushes the disk, and must not pay for the project's files
        imported = self.run("import", lines)
        folder = self.machine.folder
        for number in range(branches):
            git(folder, "switch", "--create", f"feature/{number}")
            (folder / f"feature{number}.txt").write_text(str(number))
            git(folder, "add", f"feature{number}.txt")
            git(folder, "commit", "--message", f"Feature {number}")
            self.run("capture", self.work.text(), "--type", "decision", "--force")
            git(folder, "switch", "main")
            if number % 10 == 0:
                git(folder, "merge", "--no-ff", "--no-edit", f"feature/{number}")
        self.run("install", "claude", "--global")
        self.ids = [
            item["id"] for item in self.json("list", "--limit", 2000)["items"] if item["scope"] == "repo"
        ]
        return imported

    def payload(self, event: str, **fields: object) -> str:
        """Each is from a new session, so that nothing is spared by having been injected before."""
        self.session = str(uuid.uuid4())
        common = {"session_id": self.session, "cwd": str(self.machine.folder), "hook_event_name": event}
        return json.dumps({**common, **fields})

    def file_payload(self, tool: str = "Read") -> str:
        path = self.machine.folder / self.work.random.choice(self.work.anchored_files)
        if tool == "Edit":
            self.edit_code(path)
        return self.payload(
            "PostToolUse", tool_name=tool, tool_input={"file_path": str(path)}, tool_response={}
        )

    def edit_code(self, path: Path | None = None) -> None:
        """Change what one function in an anchored file returns."""
        path = path or self.machine.folder / self.work.random.choice(self.work.anchored_files)
        path.write_text(path.read_text().replace("    return ", "    return 0 or ", 1) + "\n")

    def opt_in_to_sync(self) -> None:
        remote = Path(self.machine.environment["HOME"], "remote.git")
        if not remote.exists():
            git(remote.parent, "init", "--bare", remote.name)
            self.run("sync", "--remote", remote, "--yes")

    def some_id(self) -> str:
        return self.work.random.choice(self.ids)

    def calls(self) -> dict[str, Callable[[], Call]]:
        """Each gives the next call of its kind, after any set-up, which is not timed."""
        work = self.work

        def hook(event: str, payload: Callable[[], str]) -> Callable[[], Call]:
            return lambda: (["/bin/sh", self.hooks / f"{event}.sh", "--host", "claude"], payload())

        def command(*parts: object, first: Callable[[], object] = lambda: None) -> Callable[[], Call]:
            return lambda: (first(), ([self.program, *[p() if callable(p) else p for p in parts]], ""))[1]

        def new_note() -> str:
            return self.json("capture", work.text(), "--type", "fact", "--force")["id"]

        def archived_note() -> str:
            return self.json("archive", new_note())["id"]

        def after_an_edit(event: str) -> str:
            self.machine.run("/bin/sh", self.hooks / "post-tool.sh", stdin=self.file_payload("Edit"))
            return self.payload(event, session_id=self.session, last_assistant_message=work.text())

        def anchor() -> str:
            return work.random.choice(work.anchors)

        def anchored_note() -> str:
            return self.json("capture", work.text(), "--anchor", anchor(), "--force")["id"]

        def plan() -> Path:
            self.run("save", work.text())
            path = Path(self.machine.environment["HOME"], "plan.json")
            path.write_text(json.dumps(self.json("groom")))
            return path

        no_file = {"tool_name": "Bash", "tool_input": {"command": "git status"}, "tool_response": {}}
        return {
            "hook: session-start": hook(
                "session-start", lambda: self.payload("SessionStart", source="startup")
            ),
            "hook: subagent-start": hook(
                "subagent-start", lambda: self.payload("SubagentStart", agent_id="a")
            ),
            "hook: prompt": hook(
                "prompt", lambda: self.payload("UserPromptSubmit", prompt=f"Why {work.query()}?")
            ),
            "hook: file read": hook("post-tool", self.file_payload),
            "hook: file edit": hook("post-tool", lambda: self.file_payload("Edit")),
            "hook: no file": hook("post-tool", lambda: self.payload("PostToolUse", **no_file)),
            "hook: stop": hook("stop", lambda: after_an_edit("Stop")),
            "hook: pre-compact": hook("pre-compact", lambda: self.payload("PreCompact", trigger="auto")),
            "hook: session-end": hook("session-end", lambda: self.payload("SessionEnd", reason="other")),
            "context": command("context"),
            "search": command("search", work.query),
            "save": command("save", work.text),
            "capture": command("capture", lambda: f"We decided on this. {work.prose()}"),
            "capture, naming code": command("capture", work.naming_code, "--type", "fact"),
            "capture --anchor": command("capture", work.text, "--type", "fact", "--anchor", anchor),
            "trace": command("trace", work.prose),
            "list": command("list"),
            "show": command("show", self.some_id),
            "edit": command("edit", self.some_id, "--append", work.text),
            "confirm": command("confirm", anchored_note),
            "archive": command("archive", new_note),
            "restore": command("restore", archived_note),
            "undo": command("undo", first=new_note),
            "detect-changes": command("detect-changes", first=self.edit_code),
            "mark-dirty": command("mark-dirty", "--auto"),
            "suggest": command("suggest"),
            "insight add": command("insight", "add", work.query),
            "session start": command("session", "start", "timed"),
            "session end": command("session", "end", "timed", "--next", work.query),
            "branch list": command("branch", "list"),
            "graduate": command("graduate", "feature/0"),
            "groom": command("groom"),
            "distill": command("distill"),
            "tidy": command("tidy"),
            "apply": command("apply", plan),
            "doctor": command("doctor"),
            "history": command("history"),
            "export": command("export"),
            "init": command("init"),
            "install": command("install", "codex", "--global"),
            "uninstall": command("uninstall", "codex", "--global"),
            "run checkpoint": command("run", "checkpoint"),
            "sync": command("sync", first=self.opt_in_to_sync),
        }

    def served(self, stack: ExitStack) -> Iterator[tuple[str, Callable[[], Timing]]]:
        """The operations of the servers."""
        work = self.work
        server = McpServer(self.machine, self.program, "mcp", "--tools", "all")
        stack.callback(server.close)
        yield "mcp: start", lambda: McpServer(self.machine, self.program, "mcp").close()
        yield "mcp: memory_load", lambda: server.call("memory_load")
        yield "mcp: memory_search", lambda: server.call("memory_search", query=work.query(), limit=10)
        update = partial(server.call, "memory_update", entryType="decision")
        yield "mcp: memory_update", lambda: update(content=work.prose())
        yield "mcp: memory_update, naming code", lambda: update(content=work.naming_code())
        yield "mcp: memory_read", lambda: server.call("memory_read", id=self.some_id())

        def create() -> Timing:
            return server.call("memory_create", title=work.query(), content=work.prose(), force=True)

        def new_id() -> str:
            return str(json.loads(create().output)["structuredContent"]["id"])

        yield "mcp: memory_create", create
        yield "mcp: memory_delete", lambda: server.call("memory_delete", id=new_id())
        for tool in ("memory_review", "memory_list", "memory_get_categories", "memory_get_tags"):
            yield f"mcp: {tool}", partial(server.call, tool)
        web = WebServer(self.machine, self.program)
        stack.callback(web.close)
        yield "page: search", lambda: web.get("/", q=work.query())
        yield "page: note", lambda: web.get("/note", id=self.some_id())
        yield "page: editor", lambda: web.get("/editor", id=self.some_id())
        for name in ("", "review", "context", "plans", "branches", "history"):
            yield f"page: {name or 'notes'}", partial(web.get, f"/{name}")
