import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest
from moorings.lib.branches.visiting import seen_from
from moorings.lib.errors import MooringsError
from support import MOORINGS, Folder

NOTE = "Branch one keeps uploads in a queue"


def files(store):
    found = [path for path in (store / "repos").rglob("*") if path.is_file() and ".reports" not in path.parts]
    return {path: path.read_bytes() for path in found}


@pytest.fixture
def two(repo):
    """Branches `one` and `two`, each with a note; `one` is checked out."""
    repo.cut("two")
    repo.note("Two has its own note")
    repo.cut("one", "main")
    repo.note(NOTE)
    repo.note("Half done", "progress")
    return repo


def test_list_and_inspect_show_each_branch(two):
    two.git("branch", "unused")
    two.git("branch", "-D", "two")
    listed = [(b["name"], b["status"], b["notes"], b["current"]) for b in two.json("branch")["items"]]
    assert listed == [
        ("main", "default", 0, False),
        ("one", "active", 2, True),
        ("two", "gone", 1, False),
        ("unused", "empty", 0, False),
    ]
    inspected = two.json("branch", "inspect", "two")
    assert (inspected["base"], [item["body"] for item in inspected["items"]]) == (
        "main",
        ["Two has its own note"],
    )


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["rename", "one", "two"], "branch_in_use"),
        (["fork", "--source", "one", "--target", "two"], "branch_in_use"),
        (["delete"], "branch_in_use"),
        (["init", "--branch", "two"], "branch_in_use"),
        (["rename", "absent", "new"], "no_branch"),
        (["rename", "one", "../outside"], "bad_branch"),
        (["fork", "one", "one", "--force"], "usage"),
        (["fork"], "usage"),
    ],
)
def test_a_refused_action_changes_nothing(two, store, arguments, code):
    before = files(store)
    assert two.json("branch", *arguments, status=2)["error"]["code"] == code
    assert files(store) == before


def test_rename_moves_the_files_as_they_are_and_records_where_from(two):
    text = Path(two.note("Another of one").path).read_bytes()
    two.git("branch", "three")
    moved = two.json("branch", "rename", "three")
    assert two.sees() == []
    assert Path(moved["path"], "notes/decision/another-of-one.md").read_bytes() == text
    two.switch("three")
    assert two.sees() == ["Another of one", NOTE, "Half done"]
    assert [(step["op"], step["from"]) for step in two.json("branch", "inspect")["provenance"]] == [
        ("rename", "one")
    ]


def test_rename_after_gits_own_only_renames_the_folder(two):
    two.git("branch", "-m", "three")
    assert two.json("branch", "rename", "one", "three")["path"].endswith("/branches/three")
    assert two.sees() == [NOTE, "Half done"]
    assert two.json("branch", "rename", "three", "three")["status"] == "unchanged"


@pytest.mark.parametrize(
    "action", [["rename", "one", "two"], ["fork", "one", "two"], ["delete", "two"], ["init", "two"]]
)
@pytest.mark.parametrize("clash", ["--backup", "--force"])
def test_memory_in_the_way_is_archived_or_dropped_and_undo_brings_it_back(two, store, action, clash):
    before = files(store)
    two.json("branch", *action, clash)
    two.switch("two")
    assert two.sees() == ([NOTE, "Half done"] if "one" in action else [])
    assert ("Two has its own note" in two.sees(everything=True)) == (clash == "--backup")
    two.json("undo")
    assert two.sees() == ["Two has its own note"]
    assert {path: text for path, text in files(store).items() if path in before or b"- [" in text} == before
    assert two.sees(everything=True) == [NOTE, "Half done", "Two has its own note"]


def test_a_fork_is_independent_and_never_shows_a_note_twice(two):
    two.cut("three")
    two.json("branch", "fork", "one", "three")
    assert two.sees() == [NOTE, "Half done"]
    copy = two.json("list", "--type", "decision")["items"][0]
    two.json("edit", copy["id"], "--append", "Changed")
    two.switch("one")
    assert two.sees() == [NOTE, "Half done"]


def test_a_base_can_be_named_even_with_inheritance_off(two, store):
    (store / "config.yaml").write_text("inherit_branch_notes: false\n")
    tree = two.worktree("three", "main")
    tree.note("Own note")
    assert tree.json("branch", "inherit-worktree-base", "--source", "two")["status"] == "inherited"
    assert tree.sees() == ["Own note", "Two has its own note"]
    assert tree.json("branch", "inherit-worktree-base")["status"] == "unchanged"


def test_a_folder_without_git_keeps_notes_but_has_no_branches(tmp_path):
    folder = Folder(tmp_path / "plain")
    folder.json("init")
    assert folder.capture(NOTE)["scope"] == "repo"
    for command in ("branch", "graduate"):
        assert folder.json(command, status=2)["error"]["code"] == "no_git"


def test_memory_can_be_seen_from_another_branch(two):
    def bodies(memory):
        return [record.body for record in seen_from(memory, "two").select()]

    assert two.memory().attempt(bodies) == ["Two has its own note"]
    assert two.sees() == [NOTE, "Half done"]
    with pytest.raises(MooringsError):
        two.memory().attempt(lambda memory: seen_from(memory, "absent"))


@pytest.mark.parametrize(
    ("steps", "archived"),
    [
        (
            # Enter chooses nothing while nothing matches.
            [("default", "twz\r\x7f\r"), ("remove its", "delete\r"), ("archive it", "archive\r")],
            ["Two has its own note"],
        ),
        ([("default", "缓存\r"), ("? Branch 功能", "\x1b")], []),
    ],
)
def test_the_picker_finds_a_branch_by_typing(two, steps, archived):
    two.git("branch", "功能/缓存")
    terminal, inside = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), inside)
    process = subprocess.Popen([*MOORINGS, "branch"], cwd=two.path, env=environment, **streams)
    try:
        for awaited, keys in steps:
            shown = b""
            while awaited.encode() not in re.sub(rb"\x1b\[[0-9;]*m", b"", shown):
                assert select.select([terminal], [], [], 30)[0], shown
                shown += os.read(terminal, 65536)
            os.write(terminal, keys.encode())
        while process.poll() is None and select.select([terminal], [], [], 1)[0]:
            os.read(terminal, 65536)
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(terminal)
        os.close(inside)
    assert two.sees(archived=True, everything=True) == archived


def test_a_target_that_git_lacks_is_pointed_out_and_a_finished_branch_can_be_inspected(two):
    assert "git has no branch tpyo" in two.run("branch", "rename", "one", "tpyo").stdout
    assert ("tpyo", "awaited") in two.statuses()
    two.json("branch", "delete", "two", "--backup")
    two.git("branch", "-D", "two")
    finished = two.json("branch", "inspect", "two")
    assert (finished["status"], finished["items"][0]["body"]) == ("finished", "Two has its own note")
