import json
import subprocess
import sys
from pathlib import Path

from support import MOORINGS, ROOT, Repo


def test_start_checkpoint_and_finish_carry_a_session_through(repo, anchored, change_the_code):
    started = json.loads(repo.run("run", "start", "--agent", "claude").stdout)
    assert "Uploads retry 4 times" in started["context"]["text"]
    assert repo.json("run", "checkpoint")["status"] == "ok"
    change_the_code()
    checked = repo.json("run", "checkpoint", status=1)
    assert [flag["target"] for flag in checked["dirty_flags"]] == [anchored]
    assert repo.json("run", "verify", status=1)["stale"][0]["id"] == anchored
    repo.json("confirm", anchored)
    finished = repo.json("run", "finish", "--summary", "Raised the limit", "--next", "Add jitter")
    assert (finished["session"]["id"], finished["dirty_flags"]) == (started["session"]["id"], [])
    assert repo.bodies("--type", "next") == ["Add jitter"]
    assert repo.json("run", "verify")["status"] == "ok"


def test_finish_needs_no_session(repo):
    repo.json("run", "finish", "--summary", "Read the code")
    assert "Read the code" in repo.json("context")["text"]


def test_verify_exits_2_for_a_broken_file(repo, anchored):
    Path(repo.json("show", anchored)["path"]).with_name("bad.md").write_bytes(b"\xff\xfe\x00")
    assert repo.json("run", "verify", status=2)["status"] == "error"


def test_nightly_covers_every_repository_under_cron_and_is_otherwise_silent(
    repo, anchored, change_the_code, home, tmp_path
):
    def cron():
        bare = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
        done = subprocess.run(
            [*MOORINGS, "run", "nightly"], cwd="/", env=bare, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    other = Repo.create(tmp_path / "other")
    other.capture("Logs are JSON")
    other.write("unfinished.py", "")
    assert cron() == (0, "")
    change_the_code()
    other.capture("Renew the certificate", "--due", "2020-01-01", type="reminder")
    other.capture("Call the bank", "--due", "2020-01-01", "--scope", "user", type="reminder")
    status, mail = cron()
    assert status == 1
    assert [mail.count(text) for text in ("Uploads retry 4", "Renew the certificate", "Call the bank")] == [
        1,
        1,
        1,
    ]


def test_invoke_gives_the_same_object_and_status(repo, anchored, change_the_code):
    change_the_code()
    command = [sys.executable, "-m", "invoke", "--search-root", ROOT, "verify"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout)) == (1, repo.json("run", "verify", status=1))
