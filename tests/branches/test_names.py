import json
import os
import subprocess

import pytest

NOTE = "Uploads go through the queue"


def test_similar_names_each_see_their_own(repo):
    names = [
        "try/grpc",
        "try-grpc",
        "try__grpc",
        "_archived",
        "Try-grpc",
        "功能/缓存",
        "/".join(["x" * 90] * 3),
    ]
    for name in names:
        repo.cut(name, "main")
        repo.note(f"On {name}")
    for name in names:
        repo.switch(name)
        assert repo.sees() == [f"On {name}"]


@pytest.mark.parametrize("commit_first", [False, True])
def test_memory_follows_a_rename_without_a_file_changing(repo, store, commit_first):
    repo.cut("old")
    if commit_first:
        repo.commit({"a.py": "a = 1\n"})
    repo.note(NOTE)
    before = {path: path.read_bytes() for path in (store / "repos").rglob("*") if path.is_file()}
    repo.git("branch", "-m", "middle")
    repo.git("branch", "-m", "new")
    assert [item["scope"] for item in repo.json("list")["items"]] == ["branch:new"]
    assert {path: path.read_bytes() for path in before} == before
    folder = repo.note("Second").scope.folder
    assert repo.sees() == ["Second", NOTE]
    assert json.loads((store / folder / "manifest.json").read_text())["name"] == "new"


def test_a_rename_is_followed_on_a_read_only_store(repo, store):
    repo.cut("old")
    repo.note(NOTE)
    subprocess.run(["chmod", "-R", "a-w", store], check=True)
    try:
        repo.git("branch", "-m", "new")
        assert repo.bodies() == [NOTE]
    finally:
        subprocess.run(["chmod", "-R", "u+w", store], check=True)


def test_a_rename_is_followed_without_this_machines_state(repo, store):
    repo.cut("old")
    repo.note(NOTE)
    repo.git("branch", "-m", "new")
    for file in (store / ".state/branches").iterdir():
        file.write_text("{")
    assert repo.sees() == [NOTE]


def test_the_old_name_of_a_renamed_branch_starts_empty(repo):
    repo.cut("feat")
    repo.note(NOTE)
    repo.git("branch", "-m", "kept")
    repo.cut("feat", "main")
    assert repo.sees() == []
    repo.note("Fresh start")
    assert repo.sees() == ["Fresh start"]
    repo.switch("kept")
    assert repo.sees() == [NOTE]


def test_two_branches_swap_names(repo):
    for name in ("a", "b"):
        repo.cut(name, "main")
        repo.note(f"Was {name}")
    for old, new in (("a", "spare"), ("b", "a"), ("spare", "b")):
        repo.git("branch", "-m", old, new)
    assert repo.sees() == ["Was b"]
    repo.switch("b")
    assert repo.sees() == ["Was a"]


def test_a_rename_over_another_branch_takes_only_its_name(repo):
    for name in ("a", "b"):
        repo.cut(name, "main")
        repo.note(f"Was {name}")
    repo.git("branch", "-M", "a")
    assert repo.sees() == ["Was b"]
    assert repo.statuses() == [("a", "gone"), ("a", "active"), ("main", "default")]


def test_a_rename_there_and_back_changes_nothing(repo):
    repo.cut("feat")
    repo.note(NOTE)
    repo.git("branch", "-m", "other")
    repo.git("branch", "-m", "feat")
    assert repo.sees() == [NOTE]


def test_the_default_branch_keeps_its_state_through_a_rename(repo):
    repo.note("Half done", "progress")
    repo.git("branch", "-m", "master")
    assert repo.sees() == ["Half done"]


@pytest.mark.parametrize("with_commit", [False, True])
@pytest.mark.parametrize("read_between", [False, True])
def test_a_reused_name_starts_empty(repo, with_commit, read_between):
    repo.cut("fix")
    repo.note(NOTE)
    if with_commit:
        repo.commit({"a.py": "a = 1\n"})
    repo.switch("main")
    repo.git("branch", "-D", "fix")
    if read_between:
        repo.sees()
    repo.cut("fix")
    assert repo.sees() == []
    repo.note("Second fix")
    repo.commit({"b.py": "b = 1\n"})
    repo.switch("main")
    repo.git("merge", "--no-ff", "--no-edit", "fix")
    assert repo.sees() == ["Second fix"]
    assert repo.sees(everything=True) == ["Second fix", NOTE]


@pytest.mark.parametrize("how", ["fast-forward", "squash"])
def test_a_name_reused_after_a_merge_keeps_the_two_apart(repo, how):
    repo.cut("fix")
    repo.note(NOTE)
    repo.note("First state", "progress")
    repo.commit({"a.py": "a = 1\n"})
    repo.switch("main")
    repo.squash("fix") if how == "squash" else repo.git("merge", "fix")
    repo.git("branch", "-D", "fix")
    repo.cut("fix")
    repo.note("Second fix")
    assert repo.sees() == ["Second fix", NOTE]
    repo.switch("main")
    assert repo.sees() == [NOTE]


def test_a_branch_checked_out_again_from_its_remote_keeps_its_memory(repo):
    mine = repo.clone("mine")
    mine.cut("feat")
    mine.note(NOTE)
    mine.commit({"a.py": "a = 1\n"})
    mine.git("push", "--quiet", "origin", "feat")
    mine.switch("main")
    mine.git("branch", "-D", "feat")
    assert mine.sees() == []
    mine.switch("feat")
    assert mine.sees() == [NOTE]
    second = repo.clone("second")
    second.switch("feat")
    assert second.sees() == [NOTE]


def test_packing_refs_and_expiring_reflogs_is_no_new_branch(repo):
    repo.cut("feat")
    repo.note(NOTE)
    repo.git("gc", "--quiet")
    assert repo.sees() == [NOTE]
    repo.forget()
    assert repo.sees() == [NOTE]
    repo.commit({"a.py": "a = 1\n"})
    assert repo.sees() == [NOTE]


@pytest.mark.parametrize("start", [(), ("parent",)])
def test_a_worktree_sees_the_branch_it_was_cut_from_by_reference(repo, start):
    repo.cut("parent")
    repo.note(NOTE)
    repo.note("Half done", "progress")
    tree = repo.worktree("child", *start)
    assert tree.sees() == [NOTE]
    tree.note("From the child")
    repo.note("Later on the parent")
    assert tree.sees() == ["From the child", "Later on the parent", NOTE]
    assert "From the child" not in repo.sees()


def test_a_branch_cut_from_main_does_not_see_an_idle_sibling(repo):
    repo.worktree("sibling").note(NOTE)
    assert repo.worktree("other").sees() == []
    repo.cut("third")
    assert repo.sees() == []


def test_branches_cut_within_one_second_do_not_inherit_from_later_ones(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2030-01-01T00:00:00Z")
    tree = repo.worktree("first")
    repo.cut("second")
    repo.cut("third", "main")
    repo.note(NOTE)
    assert tree.sees() == []
    repo.switch("second")
    assert repo.sees() == []


def test_inheritance_goes_through_renames_but_not_to_a_reused_name(repo):
    repo.cut("parent")
    repo.note(NOTE)
    repo.commit({"a.py": "a = 1\n"})
    repo.cut("child")
    repo.note("Child")
    repo.cut("grandchild")
    repo.git("branch", "-m", "parent", "renamed")
    repo.cut("parent", "main")
    repo.note("Unrelated")
    repo.switch("grandchild")
    assert repo.sees() == ["Child", NOTE]


def test_inheritance_can_be_switched_off(repo, store):
    repo.cut("parent")
    repo.commit({"a.py": "a = 1\n"})
    repo.note(NOTE)
    repo.cut("child")
    assert repo.sees() == [NOTE]
    (store / "config.yaml").write_text("inherit_branch_notes: false\n")
    assert repo.sees() == []


def test_a_detached_head_writes_to_the_repo_and_reaches_branch_notes(repo):
    repo.cut("feat")
    repo.note(NOTE)
    repo.git("checkout", "--quiet", "--detach")
    assert repo.note("Detached").scope.name == "repo"
    assert repo.sees(everything=True) == ["Detached", NOTE]


def test_memory_of_a_branch_that_git_lacks_waits_for_it(repo, store):
    folder = store / repo.note("On main").scope.folder / "../branches/from%2Felsewhere/notes"
    folder.mkdir(parents=True)
    (folder / "imported.md").write_text(NOTE)
    assert repo.sees() == ["On main"]
    assert repo.sees(everything=True) == ["On main", NOTE]
    repo.cut("from/elsewhere")
    assert repo.sees() == ["On main", NOTE]


@pytest.mark.parametrize(
    "text", ["<<<<<<< ours", '{"tip": "--all", "changes": [3], "landed": {}, "born": "x"}']
)
def test_a_damaged_manifest_loses_no_note(repo, text):
    repo.cut("feat")
    with open(os.path.join(repo.note(NOTE).scope.folder, "manifest.json"), "w") as manifest:
        manifest.write(text)
    assert repo.sees() == [NOTE]
    repo.note("Second")
    repo.switch("main")
    assert repo.sees() == []


def test_without_git_on_the_path_no_branch_is_taken_for_deleted(repo, store, monkeypatch):
    repo.cut("feat")
    repo.note(NOTE)
    repo.commit({"a.py": "a = 1\n"})
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert repo.sees() == [NOTE]
    assert ("feat", "active") in repo.statuses()


def test_a_process_that_listed_the_refs_before_a_branch_was_made_does_not_lose_it(repo):
    repo.note("On main")

    def look_late(memory):
        assert "refs/heads/feat" not in memory.project.refs
        repo.worktree("feat").note(NOTE)
        memory.select()

    repo.memory().attempt(look_late)
    assert type(repo)(repo.path.parent / "tree-feat").sees() == ["On main", NOTE]
