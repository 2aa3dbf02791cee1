import shlex
from pathlib import Path

from support import Folder, Repo


def suggestions(repo):
    done = repo.json("suggest", status=None)["suggestions"]
    return {suggestion["kind"]: suggestion for suggestion in done}


def is_clean(repo):
    report = repo.json("suggest")
    return report["suggestions"] == report["dirty_flags"] == []


def follow(repo, suggestion):
    repo.json(*shlex.split(suggestion["command"])[1:])


def test_a_project_without_memory_is_not_nagged(repo, store):
    repo.write("new.py", "x = 1\n")
    assert is_clean(repo)
    assert not store.exists()


def test_a_stale_note_is_suggested_under_one_id_until_it_is_confirmed(repo, anchored, change_the_code):
    assert is_clean(repo)
    change_the_code()
    report = repo.json("suggest", status=1)
    [stale] = report["suggestions"]
    assert (stale["action"], stale["target"], stale["auto_applicable"]) == ("confirm", anchored, False)
    assert report["changed_files"][0]["related_notes"] == [anchored]
    for way in ("--apply-suggestion", "--dismiss"):
        assert repo.json("suggest", way, stale["id"], status=2)["error"]["code"] == "needs_judgement"
    repo.commit()
    assert suggestions(repo)["stale"]["id"] == stale["id"]
    follow(repo, stale)
    assert is_clean(repo)


def test_reformatting_anchored_code_asks_for_nothing(repo, anchored):
    repo.write("src/upload.py", "def retry():\n\n    return 4  # tries\n")
    assert is_clean(repo)


def test_automatic_flags_do_not_pile_up_and_clear_when_the_code_changes_back(repo, anchored, change_the_code):
    change_the_code()
    first = repo.json("mark-dirty", "--auto")["dirty_flags"]
    assert [flag["target"] for flag in first] == [anchored]
    assert repo.json("mark-dirty", "--auto")["dirty_flags"] == first
    assert list(suggestions(repo)) == ["stale"]
    repo.git("restore", "src/upload.py")
    assert is_clean(repo)


def test_a_flag_on_a_note_clears_with_confirm_an_edit_or_on_request(repo, anchored):
    for reason in ("first", "The vendor changed its limits"):
        flags = repo.json("mark-dirty", anchored, "--reason", reason)["dirty_flags"]
    assert [flag["reason"] for flag in flags] == ["The vendor changed its limits"]
    follow(repo, suggestions(repo)["flag"])
    assert is_clean(repo)
    repo.json("mark-dirty", anchored)
    repo.json("edit", anchored, "--body", "Uploads retry 4 times at most")
    assert is_clean(repo)
    repo.json("mark-dirty", anchored)
    assert repo.json("mark-dirty", anchored, "--clear")["dirty_flags"] == []


def test_a_flag_on_the_project_is_masked_and_clears_with_a_trace(repo, store):
    repo.json("mark-dirty", "-r", "Rotated ghp_" + "a1B2" * 9)
    assert "a1B2a1B2" not in next((store / ".state/marks").iterdir()).read_text()
    applied = repo.json("suggest", "--apply-suggestion", suggestions(repo)["trace"]["id"])
    assert "Rotated" in Path(applied["path"]).read_text()
    assert is_clean(repo)


def test_work_with_no_trace_is_noticed_also_once_committed(repo, anchored):
    repo.commit({"src/queue.py": "SIZE = 3\n"})
    trace = suggestions(repo)["trace"]
    assert "src/queue.py" in trace["reason"]
    repo.json("suggest", "--apply-suggestion", trace["id"])
    assert is_clean(repo)
    assert repo.json("suggest", "--apply-suggestion", trace["id"], status=2)["error"]["code"] == "not_found"


def test_other_peoples_commits_are_not_work_to_record(repo, anchored):
    repo.git("config", "user.email", "someone-else@example.com")
    repo.commit({"src/queue.py": "SIZE = 3\n"})
    assert is_clean(repo)


def test_progress_falls_behind_with_commits(repo, load):
    load({"type": "progress", "body": "Half done", "updated": "2020-01-01"})
    assert is_clean(repo)
    repo.commit(), repo.commit()
    assert suggestions(repo)["progress"]["action"] == "capture"
    repo.capture("Done", type="progress")
    assert is_clean(repo)


def test_due_reminders_and_a_full_inbox_are_ranked_and_resolved(repo, load):
    load(
        {"type": "reminder", "body": "Renew the certificate", "due": "2020-01-01"},
        {"type": "reminder", "body": "Plan the party", "due": "2999-01-01"},
        *({"collection": "inbox", "body": f"Thought number {number}"} for number in range(10)),
    )
    found = suggestions(repo)
    assert list(found) == ["due", "groom"]
    assert "certificate" in found["due"]["reason"]
    follow(repo, found["due"])
    repo.json("suggest", "--apply-suggestion", found["groom"]["id"])
    assert is_clean(repo)
    assert len(repo.bodies()) == 11


def test_older_notes_are_offered_anchors_which_can_be_taken_or_dismissed(repo, load):
    repo.commit({"pay.py": "def round_total():\n    return 2\n\n\ndef tax_rate():\n    return 7\n"})
    load({"body": "round_total keeps two places"}, {"body": "tax_rate is a guess"}, {"body": "no_such_name"})
    taken, dismissed = repo.json("suggest", status=1)["suggestions"]
    repo.json("suggest", "--apply-suggestion", taken["id"])
    repo.json("suggest", "--dismiss", dismissed["id"])
    assert [repo.json("show", one["target"])["freshness"] for one in (taken, dismissed)] == [
        "fresh",
        "unanchored",
    ]
    assert is_clean(repo)


def test_a_merged_branch_is_offered_for_graduation(repo):
    repo.git("switch", "--create", "queue")
    repo.commit({"queue.py": "SIZE = 3\n"})
    repo.capture("The queue is in memory")
    repo.git("switch", "main")
    assert is_clean(repo)
    repo.git("merge", "--no-ff", "queue", "--message", "Merge")
    assert suggestions(repo)["graduate"]["target"] == "queue"


def test_a_check_in_a_workspace_misses_no_repository(tmp_path):
    api = Repo.create(tmp_path / "work/api")
    api.commit({"limits.py": "RETRIES = 4\n"})
    api.capture("Uploads retry 4 times", "--anchor", "limits.py::RETRIES")
    api.write("limits.py", "RETRIES = 9\n")
    Repo.create(tmp_path / "work/web")
    workspace = Folder(tmp_path / "work")
    [suggestion] = workspace.json("suggest", status=1)["suggestions"]
    assert suggestion["command"] == "moorings suggest --repo api"
    for check in (["run", "verify"], ["detect-changes"]):
        assert [drift["repo"] for drift in workspace.json(*check, status=1)["stale"]] == ["api"]
