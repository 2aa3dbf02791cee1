import errno
import os
import random
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from moorings.lib.index import scan, watch
from moorings.lib.index.query import Filter
from moorings.lib.memory import Memory
from moorings.lib.notes import write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


@pytest.fixture
def notes(store):
    folder = store / "user/notes"
    for topic in ("a", "b"):
        (folder / topic).mkdir(parents=True)
        (folder / topic / "first.md").write_text(f"in {topic}")
    return folder


@pytest.fixture
def watcher(notes):
    made = watch.Watcher()
    assert served(made) == on_disk(notes)
    return made


@pytest.fixture
def listed(monkeypatch):
    """The folders whose files were each looked at."""
    folders, look_at = [], scan.look_at

    def spy(scope, folder, *share):
        folders.extend([folder] * os.path.isdir(scope.path(folder)))
        return look_at(scope, folder, *share)

    for module in ("scan", "watch", "reconcile"):
        monkeypatch.setattr(f"moorings.lib.index.{module}.look_at", spy)
    return folders


def served(watcher):
    records = watcher.attempt(Memory(), lambda memory: memory.select(Filter(everything=True)))
    return {record.path: record.body for record in records}


def on_disk(notes):
    return {
        str(path): path.read_text()
        for path in notes.rglob("*.md")
        if path.is_file() and not path.is_symlink()
    }


@on_linux
def test_only_a_folder_edited_by_hand_is_listed_again(watcher, notes, listed, monkeypatch):
    def create(memory):
        with memory.transaction("capture") as tx:
            return write.create(tx, memory.user, "notes", {"type": "fact"}, "written", "a")

    monkeypatch.setattr("moorings.lib.index.reconcile.is_unsettled", lambda status: False)
    served(watcher)
    listed.clear()
    record = watcher.attempt(Memory(), create)
    assert served(watcher)[record.path] == "written" and listed == []
    (notes / "b/first.md").write_text("edited")
    assert "edited" in served(watcher).values() and listed == ["notes/b"]


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_by_hand_are_always_seen(watcher, notes, store, tmp_path, seed):
    chance = random.Random(seed)

    def folder():
        return notes.joinpath(*chance.choices("abc", k=chance.randrange(3)))

    def file():
        return folder() / f"{chance.choice(['first', 'second'])}.md"

    def put():
        path = file()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"text {chance.randrange(1000, 9999)}")

    def swap(path):
        """The same names, but other files: no event comes from below `path`."""
        shutil.move(path, aside := tmp_path / f"aside-{chance.random()}")
        shutil.copytree(aside, path)

    changes = [
        *[put] * 6,
        lambda: file().unlink(),
        lambda: file().rename(file()),
        lambda: folder().rename(folder()),
        lambda: shutil.rmtree(folder()),
        lambda: swap(chance.choice([folder(), notes.parent, store])),
        lambda: (store / ".cache/index.db").write_bytes(b""),
        lambda: served(watch.Watcher()),
    ]
    for _ in range(60):
        for change in chance.choices(changes, k=chance.randrange(1, 4)):
            with suppress(OSError):
                change()
        assert served(watcher) == on_disk(notes)


def test_an_edit_through_a_hard_link_is_seen_and_a_symlink_is_not_followed(watcher, notes, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text("before")
    os.link(outside, notes / "a/linked.md")
    (notes / "a/pointer.md").symlink_to(outside)
    (notes / "elsewhere").symlink_to(tmp_path)
    for text in ("before", "after!", "again!"):
        outside.write_text(text)
        assert sorted(served(watcher).values()) == sorted([text, "in a", "in b"])


@on_linux
def test_a_change_lost_in_an_overflowing_queue_is_seen(watcher, notes, monkeypatch):
    monkeypatch.setattr("moorings.lib.index.reconcile.is_unsettled", lambda status: False)
    served(watcher)
    noise = [notes / "a/x.tmp", notes / "a/y.tmp"]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        noise[number % 2].touch()
    (notes / "b/first.md").write_text("edited")
    assert served(watcher) == on_disk(notes)


@on_linux
@pytest.mark.parametrize("obstacle", ["watch limit", "instance limit", "network disk"])
def test_what_cannot_be_watched_is_scanned_each_time(notes, listed, monkeypatch, obstacle):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "limit reached")

    if obstacle == "network disk":
        monkeypatch.setattr(watch, "filesystem_of", lambda path: "nfs4")
    else:
        monkeypatch.setattr("inotify_simple.INotify" + ".add_watch" * (obstacle == "watch limit"), refuse)
    watcher = watch.Watcher()
    served(watcher)
    listed.clear()
    (notes / "b/first.md").write_text("edited")
    assert served(watcher) == on_disk(notes) and {"notes", "notes/a"} <= set(listed)
