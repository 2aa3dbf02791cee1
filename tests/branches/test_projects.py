import json
import shutil

import pytest
from moorings.lib.branches.manifest import publish, record_head
from moorings.lib.branches.workspace import memory_for
from support import Folder

NOTE = "Uploads go through the queue"


def test_two_repositories_in_folders_of_one_name_have_two_memories(make_repo):
    make_repo("a/api").note(NOTE)
    assert make_repo("b/api").sees() == []


@pytest.mark.parametrize(
    "remote",
    [
        "https://ada:pw@Git.Example.com/acme/api",
        "ssh://git@git.example.com:2222/acme/api.git/",
        "git.example.com:/acme/api",
    ],
)
def test_every_spelling_of_a_remote_is_one_memory(make_repo, remote):
    make_repo("first", "git@git.example.com:acme/api.git").note(NOTE)
    assert make_repo("second", remote).sees() == [NOTE]


def test_memory_stays_through_a_first_commit_a_move_a_remote_and_a_worktree(repo, tmp_path):
    young = type(repo)(tmp_path / "young")
    young.git("init", "--quiet", "--initial-branch=main")
    young.note(NOTE)
    young.commit({"a.py": "a = 1\n"})
    assert young.sees() == [NOTE]
    moved = type(repo)(young.path.rename(tmp_path / "moved"))
    assert moved.sees() == [NOTE]
    moved.git("remote", "add", "origin", "git@git.example.com:acme/api.git")
    assert moved.worktree("feat").sees() == [NOTE]


def test_memory_stays_when_the_remote_is_renamed_but_a_fork_has_its_own(repo):
    repo.git("remote", "add", "origin", "git@git.example.com:acme/api.git")
    repo.note(NOTE)
    fork = repo.clone("fork")
    fork.git("remote", "set-url", "origin", "git@git.example.com:other/shop.git")
    assert fork.sees() == []
    repo.git("remote", "set-url", "origin", "git@git.example.com:acme/backend.git")
    assert repo.sees() == [NOTE]


def test_a_clone_from_this_disk_shares_the_memory_of_its_source(repo):
    repo.note(NOTE)
    assert repo.clone("copy").sees() == [NOTE]


@pytest.mark.parametrize("how", ["squash", "rebase"])
def test_a_machine_with_the_manifest_but_not_the_commits_sees_the_merge(
    repo, store, tmp_path, monkeypatch, how
):
    mine, theirs = repo.clone("mine"), repo.clone("theirs")
    mine.cut("feat")
    mine.note(NOTE)
    mine.commit({"a.py": "a = 1\n"})
    mine.commit({"a.py": "a = 2\n", "b.py": "b = 1\n"})
    mine.memory().attempt(publish)
    shutil.copytree(store / "repos", tmp_path / "other/repos")
    monkeypatch.setenv("MOORINGS_HOME", str(tmp_path / "other"))
    assert theirs.sees() == []
    repo.git("fetch", "--quiet", mine.path, "feat:incoming")
    repo.commit({"c.py": "c = 1\n"})
    repo.squash("incoming") if how == "squash" else repo.git("cherry-pick", "HEAD..incoming")
    repo.git("branch", "-D", "incoming")
    theirs.git("fetch", "--quiet")
    assert theirs.sees() == [NOTE]


def test_commits_and_reads_leave_the_manifest_alone_until_the_merge(repo, store):
    repo.cut("feat")
    manifest = store / repo.note(NOTE).scope.key / "manifest.json"
    before = manifest.read_text()
    repo.commit({"a.py": "a = 1\n"})
    repo.memory().attempt(record_head)
    assert manifest.read_text() == before
    repo.switch("main")
    repo.squash("feat")
    repo.git("branch", "-D", "feat")
    repo.forget()
    repo.memory().attempt(record_head)
    assert repo.git("rev-parse", "HEAD") in manifest.read_text()
    assert not repo.memory().attempt(lambda memory: memory.lineage.is_unsettled)


@pytest.fixture
def workspace(make_repo, tmp_path):
    for name in ("web", "api"):
        checkout = make_repo(f"work/{name}")
        for number in range(4):
            checkout.note(f"Rule {number} of the {name}")
    return Folder(tmp_path / "work")


def test_a_workspace_gives_the_primary_in_full_and_the_others_in_brief(workspace, monkeypatch):
    monkeypatch.setenv("MOORINGS_PRIMARY_REPO", "web")
    text = workspace.json("context")["text"]
    assert (text.count("of the web"), text.count("of the api")) == (4, 2)
    assert "- api (on main): 4 notes" in text


def test_a_write_in_a_workspace_needs_a_name_or_the_setting(workspace, store):
    assert workspace.json("capture", NOTE, "--type", "fact", status=2)["error"]["code"] == "which_repo"
    assert workspace.capture("Use tabs", "--scope", "user")["scope"] == "user"
    workspace.capture(NOTE, "--repo", "web")
    (store / "config.yaml").write_text("primary_repo: [elsewhere, api]\n")
    workspace.capture("Tokens expire hourly")
    inside = Folder(workspace.path / "api/src")
    assert {"Tokens expire hourly", NOTE} & set(inside.bodies()) == {"Tokens expire hourly"}
    assert NOTE in inside.bodies("--repo", "web")


def test_a_touched_file_leads_to_its_repository(workspace):
    def name(memory):
        return memory_for(memory, "web/not/there/yet.py").require_project().name

    assert workspace.memory().attempt(name) == "web"


def test_a_home_folder_with_a_repository_in_it_is_no_workspace(make_repo, home):
    make_repo("home/dotfiles")
    assert Folder(home).capture(NOTE)["scope"] == "user"


def test_hooks_in_a_workspace_brief_every_repository_and_route_by_the_touched_file(workspace):
    web = Folder(workspace.path / "web")
    file = web.write("cart.py", "LIMIT = 3\n")
    web.capture("A cart holds three items", "--anchor", "cart.py")

    def hook(event, session, **payload):
        payload = {"cwd": str(workspace.path), "session_id": session, **payload}
        return workspace.run("hook", event, "--host", "claude", stdin=json.dumps(payload)).stdout

    started = hook("session-start", "one", source="startup")
    assert "of the web" in started
    assert "of the api" in started
    assert "three items" in hook("post-tool", "two", tool_name="Read", tool_input={"file_path": str(file)})
