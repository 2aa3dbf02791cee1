"""Many writers at once, with the trailing commit on. Nothing that was acknowledged is lost."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import Repo

WRITERS = 16
# Each write is the whole command, with its own view of the store; only the interpreter's start is shared.
REPEATER = """
import json, sys
from moorings.capture import main
print(flush=True)
for text in json.load(sys.stdin):
    print(json.dumps(main._execute([text, "--type", "fact", "--title", "Same", "--force"]).data))
"""


@pytest.fixture(autouse=True)
def trailing_commit(home, store, monkeypatch):
    monkeypatch.setenv("MOORINGS_COMMIT_DELAY", "0.3")
    yield
    wait_for_commits(store)


def wait_for_commits(store):
    deadline = time.monotonic() + 120
    while list(store.glob(".state/journal/owed/*")) or (store / ".state/commit-scheduled").exists():
        assert time.monotonic() < deadline, "commits are still owed"
        time.sleep(0.05)


def at_once(work, count=WRITERS):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count)))


def texts(writer, count):
    return [f"Writer {writer} made change {number}" for number in range(count)]


def assert_whole(repo, store, changes):
    """Each change has exactly one commit, git has what the disk has, and every note is listed once."""
    wait_for_commits(store)
    (folder,) = (store / "repos").iterdir()
    log = Repo(folder).git("log", "--format=%b")
    assert sorted(line.removeprefix("Change: ") for line in log.splitlines() if line) == sorted(changes)
    assert Repo(folder).git("--no-optional-locks", "status", "--porcelain") == ""
    audit = "".join(path.read_text() for path in folder.glob(".reports/*.md"))
    assert all(audit.count(change) == 1 for change in changes)
    for item in repo.json("list", "--limit", "0", "--collection", "notes")["items"]:
        path = Path(item["path"])
        assert path.with_name("NOTES.md").read_text().count(f"]({path.name})") == 1
    assert repo.json("doctor")["problems"] == []


def test_sixteen_writers_make_a_store_together(repo, store):
    options = {"cwd": repo.path, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    children = [subprocess.Popen([sys.executable, "-c", REPEATER], **options) for _ in range(WRITERS)]
    for child in children:
        child.stdout.readline()
    assert not store.exists()
    outputs = at_once(lambda n: children[n].communicate(json.dumps(texts(n, 10)).encode())[0])
    assert repo.bodies() == sorted(text for writer in range(WRITERS) for text in texts(writer, 10))
    assert_whole(repo, store, [json.loads(line)["change"] for out in outputs for line in out.splitlines()])


def test_sixteen_writers_over_the_command_line_mcp_and_the_web_page(repo, store, mcp_server, web_server):
    post = web_server()

    def by_command(text):
        return repo.capture(text, "--force", type="fact")

    def by_page(text):
        return post("capture", json.dumps({"body": text, "type": "fact", "force": True}))

    def by_agent(call):
        return lambda text: call(
            "update", json.dumps({"content": text, "entryType": "decision", "force": True})
        )

    fronts = [*[by_command] * 5, *[by_page] * 6, *[by_agent(mcp_server()) for _ in range(5)]]
    answers = at_once(lambda n: [fronts[n](text) for text in texts(n, 3)])
    assert repo.bodies() == sorted(text for writer in range(WRITERS) for text in texts(writer, 3))
    assert_whole(repo, store, [answer["change"] for each in answers for answer in each])


def test_edits_of_one_note_all_land(repo, store):
    note = repo.capture("Orders ship daily")
    edits = at_once(lambda n: repo.json("edit", note["id"], "--append", f"Line {n}.", "--tag", f"t{n}"), 8)
    edited = repo.json("show", note["id"])
    assert sorted(edited["body"].split("\n\n")[1:]) == [f"Line {n}." for n in range(8)]
    assert sorted(edited["tags"]) == [f"t{n}" for n in range(8)]
    assert_whole(repo, store, [answer["change"] for answer in (note, *edits)])


def test_of_edits_that_all_saw_one_version_one_lands_and_the_rest_are_told(repo, store, web_server):
    note, post = repo.capture("Orders ship daily"), web_server()
    seen = {"op": "edit", "id": note["id"], "hash": repo.json("show", note["id"])["hash"]}
    answers = at_once(lambda n: post("step", json.dumps({**seen, "body": f"Version {n}"})), 8)
    (winner,) = [n for n, answer in enumerate(answers) if "error" not in answer]
    assert [answer["error"]["code"] for answer in answers if "error" in answer] == ["conflict"] * 7
    assert repo.bodies() == [f"Version {winner}"]
    assert_whole(repo, store, [note["change"], answers[winner]["change"]])


def test_snapshots_written_at_once_leave_the_last_one(repo, store):
    repo.git("switch", "--create", "work")
    answers = at_once(lambda n: repo.capture(f"Step {n} is done", type="progress"), 8)
    last = max(range(8), key=lambda n: answers[n]["change"])
    assert repo.bodies("--all") == [f"Step {last} is done"]
    assert_whole(repo, store, [answer["change"] for answer in answers])
