"""A kill, or a disk that fills, at each step of each kind of transaction."""

import errno
import itertools
import json
import os
import shutil
import signal
import sys
import time

import pytest
from moorings.__main__ import load
from moorings.lib.drift.freshness import assess
from moorings.lib.errors import MooringsError
from moorings.lib.health.checks import examine
from moorings.lib.hooks.dialects import Event
from moorings.lib.hooks.events import handle
from moorings.lib.index.query import Filter

KINDS = {
    "save": ["save", "Raw text"],
    "capture": ["capture", "Logs rotate weekly", "--type", "fact", "--topic", "ops/logs"],
    "summary": ["capture", "--summary-json", json.dumps({"risks": ["Slow gateway"], "next_steps": "Ship"})],
    "supersede": ["capture", "Uploads retry 9 times", "--supersedes", "retry"],
    "edit": ["edit", "retry", "--body", "New words", "--scope", "repo", "--confirm"],
    "archive": ["archive", "retry"],
    "purge": ["archive", "retry", "--purge"],
    "undo": ["undo"],
    "import": ["import", "lines.jsonl"],
    "apply": ["apply", "plan.json"],
    "branch": ["branch", "rename", "--source", "work", "--target", "renamed"],
    "confirm": ["confirm", "retry"],
    "repair": ["doctor", "--fix"],
    "graduate": ["graduate", "work", "--apply"],
    "session": ["session", "end", "s1", "--summary", "Raised the limit", "--next", "Add jitter"],
    "handoff": ["hook", "stop"],
}
NEEDS_ROOM = ("open", "os.mkdir", "os.rename", "os.link")
CHANGES = (*NEEDS_ROOM, "os.remove", "os.rmdir", "os.utime")


def perform(name, *arguments):
    """In this process. A hook is entered past the fork that bounds its time, where its work is done."""
    if name != "hook":
        return load(name)._execute(arguments).status
    payload = {"session_id": "s1", "last_assistant_message": "Raised the limit"}
    handle(Event(arguments[0], "claude", payload), time.monotonic() + 60, print)
    return 0


def changes_the_disk(event, details):
    path = details[0] if details else None
    if event not in CHANGES or (event == "open" and (isinstance(path, int) or not details[2] & os.O_CREAT)):
        return False
    if event == "os.remove":
        return os.path.lexists(path)
    is_idle = event == "os.mkdir" or str(path).endswith(".lock")
    return "__pycache__" not in str(path) and not (is_idle and os.path.exists(path))


def run_until(step, arguments, fault):
    """The exit code of a child that meets `fault` just before its nth change to the disk, and if it did."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        with open(reading, "rb") as told:
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), bool(told.read())
    counter, status = itertools.count(), 99

    def watch(event, details):
        if (
            (fault is kill or event in NEEDS_ROOM)
            and changes_the_disk(event, details)
            and next(counter) == step
        ):
            os.write(writing, b".")
            fault()

    sys.addaudithook(watch)
    try:
        status = perform(*arguments)
    except MooringsError:
        status = 2
    except OSError:
        status = 2 if arguments[0] == "hook" else status  # a hook's own front catches everything
    finally:
        os._exit(status)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def state(repo):
    def read(memory):
        records = memory.select(Filter(everything=True))
        assess(memory, records)
        problems = [problem.message for problem in examine(memory)]
        with memory.transaction("save"):  # no lock is left stuck
            return sorted(
                (r.scope.name, r.collection, r.archived, r.body, r.freshness) for r in records
            ), problems

    memory = repo.memory()
    memory.patience = 1
    return memory.attempt(read)


def prepare(repo, store, kind):
    """A branch with an inbox entry, and a flagged note whose code has changed."""
    repo.git("switch", "--create", "work")
    note = {"id": "retry", "body": "Uploads retry 4 times", "anchors": ["limit.txt"], "promote": True}
    repo.write("limit.txt", "4\n")
    repo.write("lines.jsonl", json.dumps({**note, "scope": "branch"}))
    perform("save", "Ask the courier about their rate limit")
    perform("import", "lines.jsonl")
    repo.write("lines.jsonl", '{"body": "One"}\n{"body": "Two", "collection": "inbox"}\n')
    repo.write("plan.json", json.dumps(load("groom")._execute([]).data))
    if kind == "handoff":
        perform("hook", "session-start")
    if kind == "session":
        perform("session", "start", "s1")
    if kind == "repair":
        next(store.glob("repos/*/repo")).joinpath("inbox/bare.md").write_text("No header\n")
        next(store.rglob("NOTES.md")).unlink()
    repo.write("limit.txt", "9\n")
    perform("mark-dirty", "retry")


@pytest.mark.parametrize("kind", KINDS)
def test_a_fault_at_any_step_leaves_all_or_nothing(repo, store, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(os, "fsync", lambda _: None)  # only a power cut tells the difference
    prepare(repo, store, kind)
    nothing = state(repo)
    shutil.copytree(store, tmp_path / "before")
    assert perform(*KINDS[kind]) == 0  # here, so that no child has anything left to import
    everything = state(repo)
    assert everything != nothing and everything[1] == []
    # A hook has no exit code to give, so it may fail after its change too.
    refused = [nothing, everything] if kind == "handoff" else [nothing]
    expected = {0: [everything], 2: refused, -signal.SIGKILL: [nothing, everything]}
    if kind == "repair":  # doctor rightly asks for attention while its repair waits for room
        expected[1] = [everything]
    for fault in (kill, fill_disk):
        seen = []
        for step in itertools.count():
            shutil.rmtree(store)
            shutil.copytree(tmp_path / "before", store)
            status, was_met = run_until(step, KINDS[kind], fault)
            seen.append(state(repo))
            assert seen[-1] in expected.get(status, ()), f"{fault.__name__} at step {step}, status {status}"
            if not was_met:
                break
        assert nothing in seen and seen[-1] == everything
