import json
from pathlib import Path

from moorings.lib.text.tokens import count_tokens
from support import Repo


def test_an_empty_store_gives_empty_results_and_is_not_created(agent, store):
    assert agent.call("load") == {"items": [], "total": 0, "hasMore": False}
    assert agent.found("anything") == [] and agent.call("review")["total"] == 0
    assert not store.exists()


def test_a_first_call_gets_the_contexts_notes_and_a_later_one_the_sessions_own(agent, repo):
    repo.capture("Invoices are rounded per line")
    for first in ({}, {"sessionId": ""}, {"sessionId": "new", "scope": "stm", "limit": 20, "tags": []}):
        assert agent.loaded(**first) == ["Invoices are rounded per line"]
    agent.write("Check the tax tables", "todo", sessionId="new")
    assert agent.loaded(sessionId="new") == ["Check the tax tables"]
    assert len(agent.loaded(sessionId="new", scope="all")) == 2
    narrowed = agent.call("load", sessionId="new", query="invoices")
    assert narrowed["items"] == [] and "scope all" in narrowed["note"]
    assert agent.loaded(query="invoices") == ["Invoices are rounded per line"]


def test_a_first_call_is_not_empty_handed_when_there_are_only_traces(connect, agent, repo):
    agent.write("Finish the importer", "todo")
    assert connect(repo.path).loaded() == ["Finish the importer"]


def test_without_a_session_id_a_connection_is_one_session(connect, agent, repo):
    sessions = {agent.write(text, "todo")["sessionId"] for text in ("one", "two")}
    other = connect(repo.path)
    assert other.write("three", "todo")["sessionId"] not in sessions
    assert other.loaded(sessionId=sessions.pop()) == ["two", "one"] and not sessions


def test_a_revised_record_belongs_to_both_sessions(agent):
    note = agent.write("Uploads retry 4 times", sessionId="a")["id"]
    agent.write("Logs are kept a month", sessionId="c")
    agent.call("update", id=note, content="Uploads retry 9 times", sessionId="b")
    assert agent.loaded(sessionId="a") == agent.loaded(sessionId="b") == ["Uploads retry 9 times"]


def test_a_session_filter_applies_before_the_limit_and_pages(agent):
    mine = [f"cache step {number}" for number in range(5)]
    for text in mine:
        agent.write(text, "todo", sessionId="mine")
    for number in range(25):
        agent.write(f"cache cache {number}", "todo", sessionId=f"other-{number}")
    for tool, key, extra in [
        ("load", "items", {}),
        ("list", "memories", {}),
        ("load", "items", {"query": "cache"}),
    ]:
        pages = [agent.call(tool, sessionId="mine", limit=2, offset=at, **extra) for at in (0, 2, 4)]
        assert [(page["total"], page["hasMore"]) for page in pages] == [(5, True), (5, True), (5, False)]
        assert sorted(item["content"] for page in pages for item in page[key]) == mine
    everything = agent.call("list")
    assert (len(everything["memories"]), everything["total"]) == (20, 30)


def test_category_tags_and_dates_filter(agent, store):
    agent.write("VAT is added last", category="billing/tax", tags=["Money", "eu"])
    agent.write("Refunds take a week", category="billing", tags=["money"])
    agent.write("Look into it", "todo")
    old = store / "user/notes/Old Ideas/plan.md"
    old.parent.mkdir(parents=True)
    old.write_text(
        "---\ntype: note\ntitle: Plan\ndescription: d\ntags: []\nupdated: 2020-03-04\n---\nAn old plan\n"
    )
    assert agent.loaded(category="billing") == ["Refunds take a week", "VAT is added last"]
    assert agent.loaded(tags=["money", "EU"]) == ["VAT is added last"]
    assert agent.found("week VAT", category="billing/tax") == ["VAT is added last"]
    assert agent.loaded(date="2020-03-04") == agent.loaded(date="2020/3/4") == ["An old plan"]
    assert agent.call("list", fromDate="2020-03-04T00:00:00Z", toDate="2020-03-04")["total"] == 1
    assert agent.call("list", fromDate="2020-03-05")["total"] == 3
    categories = agent.call("get_categories")["categories"]
    assert categories == ["Old Ideas", "billing", "billing/tax", "general"]
    assert all(agent.loaded(category=category) for category in categories)


def test_search_ranks_as_the_command_line_does(agent, repo):
    for text in ("Invoices are rounded per line", "Invoice numbers never repeat", "发布前先清理redis缓存"):
        agent.write(text)
    for query in ("why do we round invoice amounts this way?", "缓存", 'NOT "'):
        assert agent.found(query) == [hit["body"] for hit in repo.json("search", query)["results"]]
    [hit] = agent.call("search", query="redis")["results"]
    assert hit["score"] > 0 and "redis" in hit["matches"][0] and hit["memory"]["freshness"] == "unanchored"


def test_a_page_of_long_records_fits_a_hosts_cap_and_an_id_gives_the_whole(agent):
    text = "word " * 20_000 + "end"
    ids = [agent.write(text, "todo")["id"] for _ in range(3)]
    agent.write("word " * 1000 + "end", "todo")
    page = agent.call("list")
    assert page["memories"].pop(0)["content"].endswith("end")
    assert count_tokens(json.dumps(page)) < 25_000 and all(item["truncated"] for item in page["memories"])
    assert agent.loaded(id=ids[0]) == [text]


def test_a_same_size_hand_edit_and_a_truncated_index_while_it_runs(agent, store):
    note = Path(agent.write("Deploy on Monday")["filePath"])
    assert agent.found("monday") == ["Deploy on Monday"]
    note.write_text(note.read_text().replace("Monday", "Friday"))
    assert (agent.found("friday"), agent.found("monday")) == (["Deploy on Friday"], [])
    index = store / ".cache/index.db"
    for size in (0, 100, index.stat().st_size // 2):
        index.write_bytes(index.read_bytes()[:size])
        assert agent.found("friday") == ["Deploy on Friday"]
    index.unlink()
    assert agent.write("Deploy on Friday")["status"] == "unchanged"


def test_each_branch_sees_its_own_after_a_switch_while_it_runs(agent, repo):
    branches = ["try/grpc", "try-grpc", "try__grpc", "_archived"]
    for branch in branches:
        repo.git("switch", "--quiet", "--create", branch, "main")
        repo.commit({"work.txt": branch})
        assert agent.write(f"Experiment on {branch}")["scope"] == f"branch:{branch}"
    for branch in [*branches, "main"]:
        repo.git("switch", "--quiet", branch)
        assert agent.loaded() == agent.found("experiment") == [f"Experiment on {branch}"] * (branch != "main")


def test_the_project_is_found_from_a_subfolder_or_an_option(connect, repo, tmp_path):
    repo.capture("Invoices are rounded per line")
    inside = repo.write("src/app/main.py", "").parent
    assert connect(inside).loaded() == connect(tmp_path, "--repo", repo.path).loaded() == repo.bodies()
    outside = connect(tmp_path / "home")
    assert outside.loaded() == [] and outside.write("Keep answers short")["scope"] == "user"


def test_in_a_folder_of_repositories_a_write_names_one_and_cannot_leave(connect, repo, tmp_path):
    for name in ("api", "web"):
        Repo.create(tmp_path / "work" / name)
    agent = connect(tmp_path / "work")
    for name in ("api", "web"):
        assert agent.write(f"Rule of {name}", title="Rule", repo=name)["change"]
    for mode in ("append", "upsert"):
        error = agent.refused("update", content="Which?", title="Rule", entryType="decision", mode=mode)
        assert "api, web" in error["message"] and "repo" in error["hint"]
    assert (agent.loaded(repo="api"), agent.found("rule", repo="web")) == (["Rule of api"], ["Rule of web"])
    first = agent.call("load")
    assert first["items"][0]["content"] == f"Rule of {first['repo']}" and len(first["otherRepos"]) == 1
    for outside in ("../shop", str(repo.path)):
        assert agent.refused("load", repo=outside)["code"] == "no_such_repo"
