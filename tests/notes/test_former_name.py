import pytest
from support import Repo


@pytest.fixture
def renamed(repo, tmp_path):
    """A clone under a new remote of a repository that has memory."""
    repo.git("remote", "add", "origin", "git@git.example.com:acme/api.git")
    repo.commit({"upload.py": "def retry():\n    return 4\n"})
    repo.capture("Uploads retry 4 times", "--anchor", "upload.py::retry")
    repo.capture("Half of the queue is done", type="progress")
    repo.json("archive", repo.capture("Orders ship daily")["id"])
    repo.git("clone", "--quiet", ".", tmp_path / "backend")
    clone = Repo(tmp_path / "backend")
    clone.git("remote", "set-url", "origin", "git@git.example.com:acme/backend.git")
    return clone


def offered_key(repo):
    return repo.json("context")["text"].partition("moorings init --from ")[2].partition("`")[0]


def test_a_clone_under_a_new_remote_is_told_of_the_memory_but_not_given_it(renamed):
    renamed.json("save", "Ask the courier")
    assert offered_key(renamed).startswith("api-") and "init --from api-" in renamed.run("list").stdout
    assert renamed.bodies() == []


def test_one_command_copies_the_memory_and_the_projects_stay_apart(repo, renamed):
    key = offered_key(renamed)
    renamed.json("init", "--from", key)
    assert renamed.bodies("--all") == repo.bodies("--all") and renamed.bodies() == repo.bodies()
    assert not offered_key(renamed) and renamed.json("init", "--from", key)["imported"] == 0
    renamed.write("upload.py", "def retry():\n    return 9\n")
    assert renamed.bodies("--stale") == ["Uploads retry 4 times"]
    renamed.capture("Invoices are rounded per line")
    assert "Invoices are rounded per line" not in repo.bodies("--all")
    assert renamed.json("doctor")["problems"] == []


def test_an_unrelated_project_is_offered_nothing(renamed, tmp_path):
    other = Repo.create(tmp_path / "other")
    assert other.json("context")["text"] == ""
    assert other.json("init", "--from", "../user", status=2)["error"]["code"] == "not_found"
