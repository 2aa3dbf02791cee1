"""Stores that cannot be written, on real mounts in a namespace of the test's own."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import MOORINGS

UNSHARE = ["unshare", "--map-root-user", "--mount"]
can_mount = (
    shutil.which("unshare") and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
)
pytestmark = pytest.mark.skipif(not can_mount, reason="needs a mount namespace (Linux `unshare`)")


def answers(repo, store, script):
    """The JSON of each `m ...` line in a script."""
    prelude = f'S={shlex.quote(str(store))}; m() {{ {shlex.join(MOORINGS)} --format json "$@"; }}\n'
    done = subprocess.run(
        [*UNSHARE, "sh", "-c", prelude + script], cwd=repo.path, capture_output=True, text=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("has_index", [True, False])
def test_a_read_only_store_is_read_with_its_hand_edits_and_refuses_writes(repo, store, has_index):
    path = Path(repo.capture("Retry 4 times")["path"])
    repo.json("list")
    path.write_text(path.read_text().replace("Retry 4", "Retry 9"))
    if not has_index:
        shutil.rmtree(store / ".cache")
    script = (
        'mount --bind "$S" "$S"; mount -o remount,ro,bind "$S"; m search retry; m context; m doctor; m save x'
    )
    found, context, doctor, refusal = answers(repo, store, script)
    assert found["results"][0]["body"] == "Retry 9 times" and "Retry 9 times" in context["text"]
    assert ["read-only" in problem["message"] for problem in doctor["problems"]] == [True]
    assert refusal["error"]["code"] == "read_only" and "memory_update" in refusal["error"]["hint"]


def test_a_full_disk_refuses_the_write_and_loses_nothing(repo, store):
    store.mkdir()
    script = """mount -t tmpfs -o size=2m none "$S"; m capture "Retry 4 times" --type fact
    cat /dev/zero > "$S/ballast"; m capture "Logs rotate" --type fact; m search retry
    rm "$S/ballast"; m capture "Orders ship daily" --type fact; m list; m doctor"""
    _, refusal, found, _, listed, doctor = answers(repo, store, script)
    assert refusal["error"]["code"] == "disk_full" and len(found["results"]) == 1
    assert sorted(item["body"] for item in listed["items"]) == ["Orders ship daily", "Retry 4 times"]
    assert doctor["problems"] == []
