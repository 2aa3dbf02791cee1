"""A kill, or a disk that fills, at each step of each kind of transaction."""

import errno
import itertools
import json
import os
import shutil
import signal
import sys

import pytest
from moorings.__main__ import load
from moorings.lib.health.checks import examine
from moorings.lib.index.query import Filter

STEPS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.utime", "os.link", "open")
KINDS = {
    "save": ["save", "Raw text"],
    "capture": ["capture", "Logs rotate weekly", "--type", "fact", "--topic", "ops/logs"],
    "summary": ["capture", "--summary-json", json.dumps({"risks": ["Slow gateway"], "next_steps": "Ship"})],
    "supersede": ["capture", "Uploads retry 9 times", "--supersedes", "{id}"],
    "edit": ["edit", "{id}", "--body", "New words", "--scope", "user"],
    "archive": ["archive", "{id}"],
    "purge": ["archive", "{id}", "--purge"],
    "undo": ["undo"],
    "import": ["import", "lines.jsonl"],
    "apply": ["apply", "plan.json"],
    "branch": ["branch", "rename", "--source", "work", "--target", "renamed"],
}


def run_until(step, arguments, repo, fault):
    """Run a command in a child that meets `fault` just before its nth change to the disk."""
    main = load(arguments[0])
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    counter = itertools.count()

    def watch(event, details):
        is_read = event == "open" and (isinstance(details[0], int) or not details[2] & os.O_CREAT)
        if event in STEPS and not is_read and "__pycache__" not in str(details[0]) and next(counter) == step:
            fault(event)

    os.chdir(repo.path)
    sys.addaudithook(watch)
    try:
        main(arguments[1:])
    finally:
        os._exit(99)


def kill(_):
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk(event):
    if event in ("open", "os.mkdir", "os.rename"):
        raise OSError(errno.ENOSPC, "No space left on device")


def state(repo):
    def read(memory):
        records = memory.select(Filter(everything=True))
        assert examine(memory) == []
        with memory.transaction("save"):  # no lock is left stuck
            return sorted((r.scope.name, r.collection, r.archived, r.body) for r in records)

    memory = repo.memory()
    memory.patience = 1
    return memory.attempt(read)


@pytest.fixture
def prepared(repo, store, tmp_path):
    repo.git("switch", "--create", "work")
    repo.json("save", "Ask the courier about their rate limit")
    note = repo.capture("Uploads retry 4 times")
    repo.write("lines.jsonl", '{"body": "One"}\n{"body": "Two", "collection": "inbox"}\n')
    repo.write("plan.json", json.dumps(repo.json("groom", status=None)))
    shutil.copytree(store, tmp_path / "before")

    def reset(kind):
        shutil.rmtree(store)
        shutil.copytree(tmp_path / "before", store)
        return [argument.replace("{id}", note["id"]) for argument in KINDS[kind]]

    return reset


@pytest.mark.parametrize("fault", [kill, fill_disk])
@pytest.mark.parametrize("kind", KINDS)
def test_a_fault_at_any_step_leaves_all_or_nothing(repo, prepared, kind, fault):
    nothing = state(repo)
    steps = os.pipe()
    assert run_until(-1, prepared(kind), repo, fault) == 0
    everything = state(repo)
    assert everything != nothing
    seen = []

    def noted_fault(event):
        os.write(steps[1], b".")
        fault(event)

    for step in itertools.count():
        status = run_until(step, prepared(kind), repo, noted_fault)
        seen.append(state(repo))
        expected = {0: [everything], 2: [nothing], -signal.SIGKILL: [nothing, everything]}[status]
        assert seen[-1] in expected, f"step {step}, status {status}"
        os.write(steps[1], b"!")
        if os.read(steps[0], 2) == b"!":
            break
    assert nothing in seen and seen[-1] == everything
