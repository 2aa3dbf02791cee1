from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

TOKEN = "ghp_" + "a1B2" * 9
MEMHUB_KEYS = {"id", "createdAt", "updatedAt", "sessionId", "entryType", "tags", "category", "importance"}


def test_a_write_has_memhubs_shape_and_is_a_note_that_can_be_undone(agent, repo):
    given = {
        "title": "Storage",
        "tags": ["db"],
        "category": "engineering",
        "importance": 4,
        "sessionId": "s1",
    }
    result = agent.write("We use SQLite, to work offline", **given)
    assert (result["created"], result["updated"], result["sessionId"]) == (True, False, "s1")
    assert result["memory"].keys() >= MEMHUB_KEYS and result["memory"].items() >= given.items()
    assert result["filePath"].endswith("/repo/notes/engineering/storage.md")
    assert repo.bodies() == ["We use SQLite, to work offline"]
    repo.json("undo", result["change"])
    assert agent.loaded(scope="all") == []


def test_each_entry_type_goes_to_its_collection_and_reads_back_as_given(agent):
    texts = {
        "decision": ("notes", "Invoices are rounded per line"),
        "preference": ("notes", "Tabs in makefiles only"),
        "knowledge": ("notes", "The queue holds jobs for a week"),
        "constraint": ("notes", "No network in unit tests"),
        "todo": ("traces", "Write the migration"),
        "state_change": ("traces", "Moved on to verifying"),
    }
    for kind, (collection, text) in texts.items():
        written = agent.write(text, kind, category="Back End")
        memory = agent.call("read", id=written["id"])["memory"]
        assert (memory["entryType"], memory["collection"], memory["category"]) == (
            kind,
            collection,
            "back-end",
        )
    assert agent.call("list", category="Back End")["total"] == len(texts)


def test_blanks_and_snake_case_are_read_as_meant(agent):
    blanks = {"id": "", "title": None, "category": "", "anchors": [], "wait_for_previous": True}
    result = agent.call(
        "update", content="Ship it", entry_type="todo", session_id="s", importance=4.0, **blanks
    )
    assert (result["sessionId"], result["memory"]["entryType"], result["memory"]["importance"]) == (
        "s",
        "todo",
        4,
    )


@pytest.mark.parametrize("kind", ["decision", "todo"])
def test_an_id_patches_only_what_is_given(agent, kind):
    first = agent.write("Deploy on Tuesdays", kind, title="Deploys", tags=["ops"], importance=5)
    patched = agent.call("update", id=first["id"], title="Release day", category="ops")
    assert (patched["id"], patched["created"], patched["updated"]) == (first["id"], False, True)
    [item] = agent.call("load", scope="all")["items"]
    kept = {"content": "Deploy on Tuesdays", "tags": ["ops"], "importance": 5, "entryType": kind}
    assert item.items() >= {**kept, "title": "Release day", "category": "ops"}.items()
    again = agent.call("update", id=first["id"], title="Release day", sessionId="other")
    assert again["status"] == "unchanged" and "change" not in again
    assert agent.refused("update", id="nothing", content="x")["code"] == "not_found"


def test_a_trace_changes_type_in_place_but_becomes_a_note_by_being_superseded(agent):
    todo = agent.write("Choose a queue", "todo")["id"]
    assert agent.write("Chose one", "state_change", id=todo)["memory"]["entryType"] == "state_change"
    assert "supersedes" in agent.refused("update", id=todo, entryType="decision")["hint"]
    note = agent.write("Jobs go through Redis", supersedes=[todo])["id"]
    assert agent.loaded(scope="all") == ["Jobs go through Redis"]
    assert agent.refused("update", content="x", entryType="todo", supersedes=[note])["code"] == "invalid"


def test_upsert_replaces_a_note_by_title_in_any_session(agent):
    first = agent.write("Uploads retry 4 times", title="Retry policy", mode="upsert", sessionId="a")
    second = agent.write("Uploads retry 9 times", title="retry policy", mode="upsert", sessionId="b")
    assert first["created"] and second["updated"] and second["id"] == first["id"]
    agent.write("Logs are kept a month", title="Retention", mode="upsert")
    assert agent.loaded(scope="all") == ["Logs are kept a month", "Uploads retry 9 times"]


def test_upsert_replaces_only_this_sessions_trace_and_append_never_does(agent):
    for session, text, mode in [("a", "one", "upsert"), ("b", "two", "upsert"), ("a", "three", "upsert")]:
        agent.write(text, "state_change", title="Status", mode=mode, sessionId=session)
    agent.write("four", "state_change", title="Status", sessionId="b")
    assert (agent.loaded(sessionId="a"), agent.loaded(sessionId="b")) == (["three"], ["four", "two"])


def test_upsert_does_not_guess_between_two_notes_with_one_title(agent):
    ids = [agent.write(text, title="Release steps")["id"] for text in ("Tag the commit", "Notify support")]
    error = agent.refused("update", content="Ship", title="Release steps", mode="upsert")
    assert error["code"] == "ambiguous" and all(one in error["message"] for one in ids)


def test_upsert_on_a_feature_branch_leaves_mains_note_alone(agent, repo):
    kept = {"anchors": ["README.md"], "tags": ["net"], "category": "design", "importance": 5}
    agent.write("Services talk REST", title="Transport", **kept)
    repo.git("switch", "--quiet", "--create", "try/grpc")
    for text in ("Services talk gRPC", "Services talk gRPC with TLS"):
        assert agent.write(text, title="Transport", mode="upsert")["memory"].items() >= kept.items()
    assert agent.loaded() == ["Services talk gRPC with TLS"]
    repo.git("switch", "--quiet", "main")
    assert agent.loaded() == ["Services talk REST"]


def test_a_repeat_adds_nothing_a_twin_is_held_and_a_changed_rule_is_kept(agent):
    rule = "Always run the database migrations before deploying the billing service"
    first = agent.write(rule)
    assert agent.write(rule)["status"] == "unchanged"
    held = agent.call("update", fails=True, content=f"{rule.lower()}.", entryType="decision")
    assert (held["status"], held["id"], held["created"]) == ("held", first["id"], False)
    assert agent.write(rule.replace("Always", "Never"))["similar"][0]["id"] == first["id"]
    assert agent.write(f"{rule.lower()}.", force=True)["created"]
    assert agent.call("list")["total"] == 3


@pytest.mark.parametrize("kind", ["knowledge", "todo"])
def test_a_secret_reaches_no_file_and_the_caller_is_told(agent, store, kind):
    result = agent.write(
        f"CI signs in with {TOKEN}", kind, title=f"Key {TOKEN}", tags=[TOKEN], sessionId=TOKEN
    )
    assert result["masked"] == ["GitHub token"] and TOKEN not in str(result)
    assert TOKEN not in str(agent.refused("read", id=TOKEN))
    files = [path for path in store.rglob("*") if path.is_file()]
    assert not [
        path for path in files if TOKEN[4:].lower().encode() in bytes(path) + path.read_bytes().lower()
    ]


def test_a_session_or_title_with_dots_stays_inside_the_store(agent, store):
    result = agent.write("Tidy up", "todo", sessionId="../../../../../out", title="../../x")
    assert Path(result["filePath"]).resolve().is_relative_to(store / "repos")
    assert agent.loaded(sessionId="../../../../../out") == ["Tidy up"]


def test_a_target_scope_is_honoured_and_team_notes_are_labelled(agent, repo):
    repo.write(".moorings/notes/.gitkeep", "")
    assert agent.write("Answer in short sentences", scope="user")["scope"] == "user"
    shared = agent.write("Money is stored in cents", scope="team")
    assert Path(shared["filePath"]).is_relative_to(repo.path / ".moorings")
    origins = {item["scope"]: item.get("origin") for item in agent.call("load")["items"]}
    assert origins["user"] is None and "from the repository" in origins["team"]
    assert "from the repository" in agent.call("search", query="cents")["results"][0]["memory"]["origin"]


def test_create_read_and_delete_which_archives(agent, repo):
    made = agent.call("create", title="Kickoff", content="Scope was agreed", tags=["plan"], category="work")
    assert agent.call("get_tags") == {"tags": ["plan"]}
    assert agent.call("get_categories") == {"categories": ["work"]}
    assert agent.call("delete", id=made["id"])["success"]
    assert agent.found("agreed") == [] and agent.call("get_tags") == {"tags": []}
    assert agent.call("read", id=made["id"])["memory"]["archived"]
    repo.json("restore", made["id"])
    assert agent.found("agreed") == ["Scope was agreed"]


def test_servers_writing_side_by_side_lose_nothing_and_see_each_other(connect, repo):
    agents = [connect(repo.path) for _ in range(3)]

    def work(number):
        return [agents[number].write(f"step {number}.{step}", "todo")["id"] for step in range(8)]

    with ThreadPoolExecutor() as pool:
        acknowledged = {one for ids in pool.map(work, range(3)) for one in ids}
    assert len(acknowledged) == 24
    for agent in agents:
        assert {item["id"] for item in agent.call("load", scope="all", limit=100)["items"]} == acknowledged


def test_a_failure_of_the_store_is_reported_and_passes_with_its_cause(agent, store):
    agent.write("Invoices are rounded per line")
    settings = (store / "config.yaml").read_text()
    (store / "config.yaml").write_text("format: [")
    assert agent.refused("load")["code"] == "bad_config"
    (store / "config.yaml").write_text(settings)
    assert agent.loaded() == ["Invoices are rounded per line"]


def test_append_with_an_id_never_drops_the_text(agent, repo):
    first = agent.write(text := "Deploy: build, migrate, restart")
    assert (
        "upsert"
        in agent.refused("update", content="Then clear the CDN", id=first["id"], mode="append")["hint"]
    )
    agent.write(f"{text}\n\nThen clear the CDN", id=first["id"], mode="append")
    agent.write("", id=first["id"], importance=4)
    assert repo.bodies() == ["Deploy: build, migrate, restart\n\nThen clear the CDN"]
