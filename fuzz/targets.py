"""The readers under test. Each target may refuse with a MooringsError; any other exception is a finding."""

import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from inputs import as_argument, as_bytes
from moorings.__main__ import load
from moorings.lib.curate.plans import reference
from moorings.lib.errors import MooringsError
from moorings.lib.hooks.dialects import EVENTS, HOSTS, Event
from moorings.lib.hooks.events import handle
from moorings.lib.hooks.payload import read_payload
from moorings.lib.index.query import Filter
from moorings.lib.mcp import stdio
from moorings.lib.mcp.catalog import TOOL_SETS
from moorings.lib.mcp.server import Server
from moorings.lib.memory import Memory
from moorings.lib.store.files import read_exact
from moorings.lib.store.frontmatter import render
from moorings.lib.store.parsing import parse_record

PAYLOADS = sorted(Path(__file__).parent.parent.glob("tests/hosts/payloads/*/*.json"))
LONG = 60_000
TYPED = "notes/a/typed.md"  # an export's own header comes back as it was, with any flaw
HEADER = {
    "type": "fact",
    "title": "Uploads retry",
    "description": "Four times",
    "tags": ["net", "缓存"],
    "importance": 4,
    "pinned": True,
    "due": "2027-01-02",
    "aliases": ["backoff"],
    "related": ["seed"],
}
STORED = {
    **HEADER,
    "id": "hand",
    "created": "2026-01-02",
    "updated": "2027-01-02T10:00Z",
    "own": {"a": ["b"]},
}
ANCHORS = [{"target": "app.py::retry", "prints": ["0123456789abcdef"], "commit": "abc1234"}]
LINES = (
    {**STORED, "body": "Retry", "scope": "repo", "topic": "a/b", "anchors": ["app.py::retry"]},
    {"body": "Did it", "collection": "traces", "session": "s1", "scope": "branch:work", "anchors": ANCHORS},
    {"body": "Why?", "collection": "insights", "kind": "question", "status": "open", "archived": True},
    {"body": "Kept", "stored": {"path": TYPED, "header": "title: Kept\nown: [1]\n"}},
    {
        "body": "Old",
        "scope": "branch:old",
        "stored": {"folder": "old", "branch": {"name": "old", "base": "main"}},
    },
    {"body": "", "collection": "files", "stored": {"file": "notes/a/b.png", "base64": "AAEC"}},
)
SUMMARY = {
    "title": "Work",
    "changes": ["Retry"],
    "risks": "Slow",
    "decisions": [{"decision": "A", "reason": "B"}],
}
ARGUMENTS = {
    "query": "retry",
    "content": "Uploads retry in app.py",
    "title": "Retry",
    "id": "seed",
    "limit": 5,
    "tags": ["net"],
    "anchors": ["app.py::retry"],
    "sessionId": "s1",
    "category": "ops",
    "page": 1,
}


def command(name, *arguments):
    """A command's result as it would be printed, without a new process."""
    result = load(name)._execute([as_argument(str(argument)) for argument in arguments])
    json.dumps(result.data, allow_nan=False)
    return result.data


def saved(data, name="input.json"):
    path = Path.home() / name
    path.write_bytes(data)
    return path


def prepare(folder):
    """A project with one anchored note, `seed`, and an inbox entry, `raw`."""
    os.chdir(folder)
    Path("app.py").write_text("def retry():\n    return 4\n")
    identity = ["-c", "user.name=Fuzz", "-c", "user.email=fuzz@example.com"]
    for arguments in (["init", "--initial-branch=main"], ["add", "."], [*identity, "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    seed = {"id": "seed", "body": "Uploads retry 4 times", "anchors": ["app.py::retry"]}
    lines = [seed, {"id": "raw", "body": "Ask about the limit", "collection": "inbox"}]
    command("import", saved("\n".join(map(json.dumps, lines)).encode(), "input.jsonl"))


def check_store():
    """Whatever was written must read back from its file as the index has it, and be fit to serve."""
    for record in Memory().attempt(lambda memory: memory.select(Filter(everything=True))):
        read = parse_record(record.scope, record.relpath, read_exact(record.path))
        errors = [
            cause for _, severity, cause in read.problems if severity == "error" and "conflict" not in cause
        ]
        assert not errors or record.relpath == TYPED, f"a written file is faulty: {errors[0][:45]}"
        assert read.body == record.body, "the body does not read back"
        differing = [key for key in {*read.meta, *record.meta} if read.meta.get(key) != record.meta.get(key)]
        differing = set(differing) - {"updated"} if read.problems else differing  # it is the file's time
        assert not differing, f"the header does not read back: {min(differing)[:20]!r}"
    _read_everything()


def _read_everything():
    try:
        for arguments in (
            ["context"],
            ["search", "retry", "--all"],
            ["list", "--all"],
            ["doctor"],
            ["suggest"],
        ):
            command(*arguments)
    except MooringsError as error:
        raise AssertionError(f"the store cannot be read: {error.code}") from error


def note_file(inputs):
    meta = inputs.changed(
        {**STORED, "anchors": ANCHORS}, ["supersedes", "session", "archived_from", "source"]
    )
    try:
        text = render(meta, f"Retry [[seed]] {inputs.text()}")
    except MooringsError:  # a header that Moorings refuses to write
        return note_file(inputs)
    return as_bytes(inputs.damaged(text) if inputs.random() < 0.6 else text)


def read_note(data):
    path = Path(Memory().repo.path("notes/hand.md"))
    path.write_bytes(data)
    try:
        _read_everything()
        before = command("show", path)
        with suppress(MooringsError):
            command("edit", path, "--importance", "1")
            after = command("show", path)
            assert (after["importance"], after["body"]) == (1, before["body"]), "an edit does not read back"
        command("doctor", "--fix")
    finally:
        path.unlink(missing_ok=True)


def read_settings(data):
    path = Path(Memory().home) / "config.yaml"
    path.write_bytes(data)
    try:
        _ = command("doctor"), command("context"), command("suggest"), command("save", "Text")
    finally:
        path.write_text("format: 1\n")


def settings(inputs):
    keys = ("context_budget", "types", "distill_days", "inbox_limit", "primary_repo", "auto_anchor", "format")
    return as_bytes("".join(f"{inputs.choice((*keys, inputs.atom()))}: {inputs.text()}\n" for _ in range(2)))


def plan(inputs):
    seed, raw = Memory().attempt(lambda memory: [reference(memory.get(name)) for name in ("seed", "raw")])
    operations = (
        {"op": "create", "body": "Logs rotate", "topic": "ops", "anchors": ["app.py"], **HEADER},
        {"op": "edit", **seed, "append": "More", "add_anchors": ["app.py"], **HEADER},
        {"op": "merge", **seed, "from": [raw], "body": "Both"},
        {"op": "move", **seed, "topic": "ops"},
        {"op": "discard", **raw, "reason": "Done"},
        {"op": "insight", "kind": "question", "body": "Why?", "related": ["seed"]},
        {"op": "preface", "body": "Read this first"},
        {"op": "archive_branch", "branch": "work", "hash": "0", "summary": "Done"},
    )
    whole = {
        "kind": "groom",
        "proposals": [{"id": "a", "title": "A", "operations": [inputs.choice(operations)]}],
    }
    return inputs.json(inputs.changed(whole, ["body", "topic", "in", "branch", "project", "feedback"]))


def hook_payload(inputs):
    sample = json.loads(inputs.choice(PAYLOADS).read_text()) | {"cwd": ".", "workspace_roots": ["."]}
    sample = {key: value for key, value in sample.items() if key not in ("tool_response", "transcript_path")}
    sample["prompt"] = inputs.choice(("remember that ", "how do uploads retry ")) + inputs.text()
    if inputs.random() < 0.5:
        tool = {"file_path": "app.py", "command": f"cat app.py {inputs.text()}"}
        sample |= {"tool_name": inputs.choice(("Read", "Edit", "Bash", "apply_patch")), "tool_input": tool}
    return inputs.json(inputs.changed(sample, ["session_id", "agent_id", "cwd", "last_assistant_message"]))


def read_hook_payload(data):
    with saved(data).open() as file:
        os.dup2(file.fileno(), 0)
    payload, home = read_payload(time.monotonic() + 60), os.getcwd()
    for name in EVENTS[:4]:
        event = Event(name, HOSTS[len(data) % len(HOSTS)], payload)
        event.cwd = event.cwd if event.cwd.startswith(home) else home  # stay in the scratch project
        if not event.is_idle:
            handle(event, time.monotonic() + 60, json.loads)


def mcp_message(inputs):
    tool = inputs.choice(TOOL_SETS["all"])
    schema = tool["inputSchema"]
    given = {k: v for k, v in ARGUMENTS.items() if k in schema["properties"] and inputs.random() < 0.7}
    params = {"name": tool["name"], "arguments": inputs.changed(given, [*schema["properties"]] * 3)}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return inputs.json(inputs.changed(message) if inputs.random() < 0.15 else message)


def read_mcp_message(data, server=Server(".", TOOL_SETS["all"], "0")):  # noqa: B008 - one, as in a session
    reply = stdio._reply_to_line(data, server.answer)
    if f'"code":{stdio.INTERNAL_ERROR}' in stdio.to_text(reply):
        crash = json.loads((Path(Memory().home) / ".state/crash.json").read_text())["traceback"]
        places = [line.strip() for line in crash if line.startswith("  File")]
        raise AssertionError(f"{places[-1]}: {crash[-1][:40]}")


def capture_text(data):
    path = saved(data, "input.txt")
    with path.open() as file:
        os.dup2(file.fileno(), 0)
    command("capture")


def read_long_text(data):
    text = data.decode(errors="replace").replace("\0", "")
    prompt = {"prompt": text, "tool_name": "Bash", "tool_input": {"command": text}}
    for read in (
        lambda: parse_record(Memory().user, "notes/a.md", f"---\n{text}\n---\n"),
        lambda: parse_record(Memory().user, "notes/a.md", f"---\ntitle: {text}\ndue: {text[:999]}\n---\n"),
        lambda: command("search", "--", text[:4000]),
        lambda: read_hook_payload(json.dumps(prompt).encode()),
        lambda: command("capture", "--", text),
        lambda: command("import", saved(text.encode(), "input.md")),
    ):
        with suppress(MooringsError):
            read()


# name: (make an input, read it)
TARGETS = {
    "frontmatter": (note_file, read_note),
    "settings": (settings, read_settings),
    "query": (
        lambda inputs: as_bytes(inputs.text()),
        lambda data: command("search", "--", data.decode(errors="surrogatepass")),
    ),
    "text": (lambda inputs: as_bytes(f"We chose {inputs.text()}"), capture_text),
    "long-text": (lambda inputs: as_bytes(inputs.long_text(LONG)), read_long_text),
    "plan": (plan, lambda data: command("apply", saved(data))),
    "summary": (
        lambda inputs: inputs.json(inputs.changed(SUMMARY)),
        lambda data: command("capture", "--summary-json", saved(data)),
    ),
    "hook": (hook_payload, read_hook_payload),
    "mcp": (mcp_message, read_mcp_message),
    "import": (
        lambda inputs: inputs.json(inputs.changed(inputs.choice(LINES), [*STORED, "source", "supersedes"])),
        lambda data: command("import", saved(data, "input.jsonl")),
    ),
}
