"""A hook never fails or holds up its host, and leaves nothing behind that was not asked for."""

import json
import os
import subprocess
import sys
import time

import pytest
from moorings.lib.store.lock import Lock
from support import MOORINGS, ROOT, Folder, Repo

HURRIED = {"MOORINGS_HOOK_SECONDS": ""}
STEPS = ("start", "prompt", "read", "edit", "compact", "stop", "end")


def reasons(repo):
    return "\n".join(problem["message"] for problem in repo.json("doctor", status=1)["problems"])


def snapshot(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".cache" not in path.parts
    }


def installed_command(home, event):
    return [
        "sh",
        "-c",
        json.loads((home / ".codex/hooks.json").read_text())["hooks"][event][0]["hooks"][0]["command"],
    ]


def test_with_no_store_hooks_are_silent_and_make_none(repo, agent, home):
    repo.write("src/cart.py", "")
    assert [agent()(step) for step in STEPS] == [""] * len(STEPS)
    assert list(home.iterdir()) == []


def test_a_project_with_no_memory_gets_none(repo, agent, store, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.capture("Requests are signed")
    other.json("history")
    repo.write("src/cart.py", "")
    before = snapshot(store)
    assert [agent()(step) for step in STEPS] == [""] * len(STEPS)
    assert snapshot(store) == before


@pytest.mark.parametrize(
    ("arguments", "stdin", "reason"),
    [
        (["prompt"], '{"session_id": "one", "pro', "not whole JSON"),
        (["prompt"], "[1]", "not a JSON object"),
        (["promt", "--host", "claude"], "{}", "hook promt"),
    ],
)
def test_a_bad_call_exits_0_and_doctor_says_why(repo, tax_note, arguments, stdin, reason):
    done = repo.run("hook", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, "")
    assert reason in reasons(repo)
    assert repo.json("doctor", "--fix")["problems"] == []


def test_stdin_left_open(repo, agent, tax_note, monkeypatch):
    def reply_to(text):
        with subprocess.Popen(
            [*MOORINGS, "hook", "session-start"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as hook:
            hook.stdin.write(text.encode())
            hook.stdin.flush()
            assert hook.wait(20) == 0
            return hook.stdout.read()

    assert b"Lisbon" in reply_to(json.dumps(agent().payload("start")))
    monkeypatch.delenv("MOORINGS_HOOK_SECONDS")
    assert reply_to('{"session_id": ') == b""
    assert "stdin was left open" in reasons(repo)


def test_a_locked_store_does_not_hold_the_host_and_loses_nothing(repo, agent, store, tax_note):
    with Lock(str(store), "write", 5):
        assert agent()("prompt", prompt="Remember that staging is reset nightly", env=HURRIED) == ""
    assert "locked" in reasons(repo)
    for _ in range(50):
        if "staging is reset nightly" in repo.bodies("--all"):
            return
        time.sleep(0.1)
    pytest.fail("the request was lost")


def test_when_git_hangs_the_context_comes_with_the_next_prompt(repo, agent, tmp_path, tax_note):
    gate = tmp_path / "gate"
    git = Folder(tmp_path).write(
        "bin/git", f'#!/bin/sh\nwhile [ ! -e "{gate}" ]; do sleep 0.05; done\nexit 1\n'
    )
    git.chmod(0o755)
    repo.git("branch", "unseen")
    assert agent()("start", env={**HURRIED, "PATH": f"{git.parent}:{os.environ['PATH']}"}) == ""
    assert "git was slow" in reasons(repo)
    gate.touch()
    assert any("Lisbon" in agent()("prompt", prompt="Hello") for _ in range(30))


def test_a_read_only_store_still_serves(repo, agent, store, tax_note):
    # Root ignores permissions until it gives up the capability.
    plain = (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    )
    subprocess.run(["chmod", "-R", "a-w", store], check=True)
    try:
        assert "Lisbon" in agent()("start", command=[*plain, *MOORINGS, "hook", "session-start"])
        assert agent()("stop", command=[*plain, *MOORINGS, "hook", "stop"]) == ""
        assert b"read-only" in subprocess.run([*plain, *MOORINGS, "doctor"], capture_output=True).stdout
    finally:
        subprocess.run(["chmod", "-R", "u+w", store], check=True)


def test_with_the_program_or_the_wrappers_removed(repo, agent, home, tax_note):
    repo.json("install", "codex")
    launcher, bare = home / ".local/share/moorings", {"PATH": "/usr/bin:/bin"}
    (launcher / "location.sh").write_text("moorings_python=/gone/python\n")
    command = installed_command(home, "UserPromptSubmit")
    assert agent("codex")("prompt", command=command, env=bare) == ""
    assert "executable is missing" in repo.run("doctor").stdout
    repo.json("uninstall")
    assert not launcher.exists()
    assert agent("codex")("prompt", command=command, env=bare) == ""


def test_an_odd_home_a_subfolder_git_dir_and_a_bare_environment(repo, agent, tmp_path, monkeypatch):
    home = Folder(tmp_path / "Test User (x)").path
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("MOORINGS_HOME", str(home / "it's 记忆"))
    repo.commit({"src/cart.py": "TAX = 1\n", "src/json.py": "raise SystemExit(3)\n"})
    repo.capture("Ángel → 缓存 ✅")
    repo.json("install", "codex")
    repo.write("src/cart.py", "TAX = 2\n")
    other = Repo.create(tmp_path / "other")
    before = snapshot(repo.path), snapshot(other.path)
    monkeypatch.chdir(repo.path / "src")
    monkeypatch.delenv("MOORINGS_HOME")
    env = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "GIT_DIR": str(other.path / ".git"), "PYTHONPATH": "."}
    session = agent("codex", folder=Folder(repo.path / "src"))
    assert "Ángel → 缓存 ✅" in session("start", command=installed_command(home, "SessionStart"), env=env)
    session("edit", command=installed_command(home, "PostToolUse"), env=env, cwd=str(repo.path))
    session("stop", command=installed_command(home, "Stop"), env=env)
    assert list((home / "it's 记忆").rglob("*changed-src-cart*"))
    assert (snapshot(repo.path), snapshot(other.path)) == before


def test_the_shipped_wrapper_finds_moorings_on_the_path(agent, tax_note):
    path = f"{os.path.dirname(sys.executable)}:/usr/bin:/bin"
    assert "Lisbon" in agent()("start", command=[ROOT / "hooks/session-start.sh"], env={"PATH": path})


@pytest.mark.parametrize(
    ("step", "changes"), [("mcp", {}), ("cat", {"tool_input": {"command": "pytest -q"}})]
)
def test_a_tool_call_that_names_no_file_loads_next_to_nothing(agent, tax_note, step, changes):
    command = [sys.executable, "-X", "importtime", *MOORINGS[1:], "hook", "post-tool"]
    done = subprocess.run(
        command, input=json.dumps(agent().payload(step, **changes)), capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "moorings.lib.hooks.dialects" in loaded
    assert not loaded & {"argparse", "sqlite3", "shlex", "subprocess", "moorings.lib.memory"}
