"""Commits, the audit log and undo."""

import os
import time
from pathlib import Path

from support import Folder, Repo


def vault(store):
    return Repo(next((store / "repos").iterdir()))


def test_the_first_write_makes_a_private_store_and_reading_makes_none(repo, store):
    assert repo.json("list")["items"] == [] and repo.json("context")["text"] == ""
    assert not store.exists()
    change = repo.json("save", "Ask about rate limits")["change"]
    assert store.stat().st_mode & 0o777 == 0o700
    assert change in next(store.glob("repos/*/.reports/*.md")).read_text()
    assert repo.git("status", "--porcelain") == ""


def test_conventions_are_never_overwritten(repo, store):
    repo.json("init")
    (store / "CONVENTIONS.md").write_text("Mine")
    assert repo.json("init")["status"] == "unchanged"
    repo.json("save", "x")
    assert (store / "CONVENTIONS.md").read_text() == "Mine"


def test_the_commit_trails_by_itself(repo, store, monkeypatch):
    monkeypatch.setenv("MOORINGS_COMMIT_DELAY", "0")
    repo.capture("Orders ship daily")
    for _ in range(600):
        if list(store.glob(".state/journal/done/*")):
            break
        time.sleep(0.05)
    assert vault(store).git("log", "--format=%s") == "capture: orders-ship-daily"
    assert vault(store).git("status", "--porcelain") == ""


def test_each_change_gets_its_own_commit_with_its_own_content(repo, store):
    note = repo.capture("Retry 4 times")
    second = repo.json("edit", note["id"], "--body", "Retry 9 times")
    repo.json("save", "Unrelated")
    items = repo.json("history", note["id"])["items"]
    assert [item["change"] for item in items] == [second["change"], note["change"]]
    assert "Retry 4 times" in vault(store).git("show", items[1]["commit"], "--", "*times.md")


def test_a_stale_git_lock_does_not_stop_commits(repo, store):
    repo.json("save", "One")
    repo.json("history")
    for name in ("index.lock", "refs/heads/main.lock"):
        os.utime(vault(store).write(f".git/{name}", ""), (0, 0))
    repo.json("save", "Two")
    assert len(repo.json("history")["items"]) == 2
    assert vault(store).git("status", "--porcelain") == ""


def test_undo_walks_back_and_can_itself_be_undone(repo):
    note = repo.capture("Retry 4 times")
    original = Path(note["path"]).read_bytes()
    repo.json("edit", note["id"], "--body", "Retry 9 times")
    repo.json("archive", note["id"])
    repo.json("undo")
    repo.json("undo")
    assert Path(note["path"]).read_bytes() == original
    last = repo.json("undo")
    assert repo.bodies("--all") == [] and repo.json("doctor")["problems"] == []
    assert repo.json("undo", status=2)["error"]["code"] == "nothing_to_undo"
    repo.json("undo", last["change"])
    assert repo.bodies() == ["Retry 4 times"]


def test_undo_is_refused_after_a_hand_edit(repo):
    path = Path(repo.capture("Retry 4 times")["path"])
    path.write_text(path.read_text() + "More\n")
    assert repo.json("undo", status=2)["error"]["code"] == "conflict"
    assert path.exists()


def test_undo_keeps_to_this_project_and_to_the_change_named(repo, tmp_path):
    first = repo.capture("Orders ship daily")
    repo.capture("Invoices are rounded per line")
    other = Repo.create(tmp_path / "other")
    other.capture("Logs rotate weekly")
    repo.json("undo", first["change"])
    assert repo.bodies() == ["Invoices are rounded per line"]
    repo.json("undo")
    assert (repo.bodies(), other.bodies()) == ([], ["Logs rotate weekly"])


def test_without_git_everything_but_history_works(repo, tmp_path):
    repo.capture("Orders ship daily")
    bare = {**os.environ, "PATH": str(Folder(tmp_path / "empty").path)}
    repo.json("doctor", "--reindex", env=bare)
    assert repo.json("capture", "Logs rotate weekly", "--type", "fact", env=bare)["scope"] == "repo"
    assert repo.json("list", env=bare)["total"] == 2
    assert repo.json("history", env=bare, status=2)["error"]["code"] == "no_git"
    assert len(repo.json("history")["items"]) == 2


def test_a_store_of_a_newer_format_is_refused(repo, store):
    repo.json("save", "x")
    (store / "config.yaml").write_text("format: 2\n")
    for command in (["list"], ["save", "y"]):
        assert repo.json(*command, status=2)["error"]["code"] == "newer_format"
