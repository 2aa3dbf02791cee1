import os


def changes(ended, key="changes"):
    return [(change["status"], change["title"]) for change in ended[key]]


def test_a_session_sums_up_its_changes_and_hands_over(repo):
    old = repo.capture("Logs are plain text")["id"]
    session = repo.json("session", "start", "-a", "claude")["id"]
    repo.capture("Invoices round per line")
    repo.json("archive", old)
    assert repo.json("trace", "Looked into rounding")["session"] == session
    repo.write("pay.py", "x = 1\n")
    ended = repo.json("session", "end", "-s", "Fixed the rounding", "-n", "Backfill old invoices")
    assert changes(ended)[:2] == [("created", "Invoices round per line"), ("archived", "Logs are plain text")]
    assert ended["changed_files"] == ["pay.py"]
    context = repo.json("context")["text"]
    assert "## Last session\n- Fixed the rounding" in context
    assert "Next: Backfill old invoices" in context
    assert repo.json("session", "end", status=2)["error"]["code"] == "no_session"
    assert "session" not in repo.json("show", repo.capture("Deploys happen on Tuesday")["id"])


def test_with_two_sessions_open_a_write_is_never_guessed_to_be_ones(repo):
    first, second = (repo.json("session", "start", "-a", agent)["id"] for agent in ("claude", "codex"))
    repo.json("capture", "Logs are JSON", "--type", "fact", env={**os.environ, "MOORINGS_SESSION": first})
    repo.capture("Invoices round per line")
    assert repo.json("session", "end", status=2)["error"]["code"] == "ambiguous"
    ended = repo.json("session", "end", second)
    assert (changes(ended), ended["trace"]) == ([], None)
    assert changes(ended, "unattributed") == [("created", "Invoices round per line")]
    assert changes(repo.json("session", "end")) == [("created", "Logs are JSON")]


def test_a_session_does_not_claim_the_work_of_another_worktree(repo, tmp_path):
    repo.git("worktree", "add", tmp_path / "other", "-b", "other")
    repo.json("session", "start")
    repo.capture("Logs are JSON", "--repo", tmp_path / "other")
    assert changes(repo.json("session", "end")) == []


def test_a_session_id_is_never_a_path(repo, store, tmp_path):
    name = "../../../escaped"
    assert repo.json("session", "start", name)["status"] == "started"
    assert repo.json("session", "start", name)["status"] == "unchanged"
    repo.json("session", "end", "-s", "Done")
    assert [path for path in tmp_path.rglob("*escaped*") if "traces" not in path.parts] == []


def test_a_session_can_be_ended_by_the_name_of_its_agent(repo):
    started = [repo.json("session", "start", "--agent", agent)["id"] for agent in ("claude", "codex")]
    assert repo.json("session", "end", "codex")["id"] == started[1]
