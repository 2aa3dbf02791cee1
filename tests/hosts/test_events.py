import json
import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from moorings.lib.hooks.remember import things_to_remember
from support import MOORINGS, Folder, Repo

HOSTS = ("claude", "codex", "gemini", "cursor")
SUMMARY_KEYS = {"gemini": "prompt_response", "cursor": "text"}
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def records(folder, collection):
    return [item for item in folder.json("list", "--all")["items"] if item["collection"] == collection]


@pytest.mark.parametrize("host", HOSTS)
def test_a_session_from_start_to_the_next(repo, agent, tax_note, host):
    session = agent(host)
    start = session("start")
    assert "Lisbon contract" in start and "fresh" in start and "moorings capture" in start
    assert session("read") == ""
    repo.write("src/cart.py", "TAX = 2\nFEE = 5\n")
    warning = session("edit")
    assert "stale" in warning and f"moorings confirm {tax_note}" in warning
    assert session("edit") == ""
    assert session("stop", **{SUMMARY_KEYS.get(host, "last_assistant_message"): "Raised the tax."}) == ""
    assert session("end") == ""
    later = agent(host, "two")("start")
    assert re.search(r"Last session\n- Changed src/cart.py: Raised the tax", later)
    assert repo.json("doctor")["problems"] == []


@pytest.mark.parametrize("host", HOSTS)
def test_reading_a_file_brings_its_notes(agent, tax_note, host):
    assert "Lisbon contract" in agent(host)("read")
    assert "Lisbon contract" in agent(host, "two")("cat")


def test_editing_a_neighbour_raises_no_alarm_and_a_stale_read_shows_the_change(repo, agent, tax_note):
    repo.write("src/cart.py", "TAX = 1\nFEE = 6\n")
    assert "stale" not in agent()("edit")
    repo.write("src/cart.py", "TAX = 9\nFEE = 6\n")
    assert "+TAX = 9" in agent()("read")


def test_each_agent_gets_a_note_once_until_it_changes_or_the_context_is_compacted(repo, agent, tax_note):
    session = agent()
    assert "Lisbon" in session("start")
    assert session("resume") == ""
    assert "Lisbon" in session("subagent")
    assert session("read", agent_id=session.payload("subagent")["agent_id"]) == ""
    assert "Lisbon" in session("read", agent_id="another")
    repo.json("edit", tax_note, "--title", "Porto")
    assert "Porto" in session("read")
    assert "# Moorings memory" in session("restart")
    repo.capture("Refunds wait three days")
    resumed = session("resume")
    assert "Refunds" in resumed and "Lisbon" not in resumed


def test_hooks_at_two_levels_inject_once(agent, tax_note):
    session = agent()
    with ThreadPoolExecutor(2) as pool:
        for step in ("read", "start", "restart"):
            assert sorted(map(bool, pool.map(session, [step, step]))) == [False, True]


def test_cursor_running_claude_codes_hooks_too_gets_its_own_dialect_once(agent, tax_note):
    assert "Lisbon" in agent("cursor")(
        "start", command=[*MOORINGS, "hook", "session-start", "--host", "claude"]
    )
    assert agent("cursor")("start") == ""


def test_five_similar_prompts_and_an_unrelated_one(agent, tax_note):
    session = agent()
    assert session("prompt", prompt="Rename the login button") == ""
    asks = ["why is", "explain why", "who says", "check that", "tell me if"]
    replies = [session("prompt", prompt=f"{ask} the tax rate fixed by the Lisbon contract") for ask in asks]
    assert "Lisbon" in replies[0] and replies[1:] == [""] * 4


def test_a_host_with_no_start_after_compaction_gets_the_context_with_its_next_call(agent, tax_note):
    cursor, gemini = agent("cursor"), agent("gemini", "two")
    for session in (cursor, gemini):
        session("start")
        session("compact")
    assert "# Moorings memory" in cursor("read")
    assert gemini("read") == ""  # its automatic announcement comes before every request
    gemini("compact", trigger="manual")
    assert "# Moorings memory" in gemini("prompt")


def test_gemini_itself_gets_the_context_with_the_first_prompt(agent, tax_note):
    session = agent("gemini")
    assert session("start", env={"GEMINI_SESSION_ID": "one"}) == ""
    assert session("prompt").count("Lisbon") == 1
    assert session("prompt") == ""


def test_six_hundred_notes_stay_under_the_cap_with_the_pinned_and_the_correction(repo, agent, store):
    lines = [
        {"body": f"规则 {n}：" + "缓存必须先清理再发布，" * 12, "updated": "2026-01-01"} for n in range(598)
    ]
    lines += [{"body": "Never deploy on Friday", "pinned": True, "updated": "2020-01-01"}]
    repo.json("import", repo.write("notes.jsonl", "\n".join(map(json.dumps, lines))))
    repo.capture("Correction: the cache is cleared after a release", type="fact")
    (store / "config.yaml").write_text("format: 1\ncontext_budget: 100000\n")
    repo.json("context")
    text = agent()("start")
    assert text.index("Never deploy") < min(text.index("Correction"), text.index("规则"))
    assert f"{600 - text.count(chr(10) + '- ')} more left out" in text


def test_many_notes_on_one_file_come_a_few_at_a_time(repo, agent, tax_note):
    lines = [{"body": f"第{n}条" + "税率很重要，" * 200, "anchors": ["src/cart.py"]} for n in range(11)]
    repo.json("import", repo.write("notes.jsonl", "\n".join(map(json.dumps, lines))))
    assert "4 more left out" in agent()("read")
    assert agent()("read").count("\n- ") == 4


@pytest.mark.parametrize(
    ("prompt", "facts"),
    [
        ("Remember that staging is reset nightly.", ["staging is reset nightly."]),
        ("Fix it. Also, please remember: use pnpm\nThen push.", ["use pnpm"]),
        ("remember this:\r\n- tabs in Go\r\n- spaces in YAML\r\nthanks", ["- tabs in Go\n- spaces in YAML"]),
        ("修一下。请记住：发布前先清理缓存", ["发布前先清理缓存"]),
        ("记住以后都用 pnpm", ["以后都用 pnpm"]),
        ("Fix the test, and remember that we use pnpm", ["we use pnpm"]),
        ("Could you please remember that I prefer tabs?", ["I prefer tabs."]),
        ("Remember, we never force-push", ["we never force-push"]),
        ("Remember to always lint first", ["always lint first"]),
        ("Fix it. We use pnpm. Remember that for next time.", ["We use pnpm."]),
        ("修一下测试，记住我们用 pnpm", ["我们用 pnpm"]),
        ("你要记住这个：发布用 uv", ["发布用 uv"]),
        ("我们只用 pnpm，记住这一点。", ["我们只用 pnpm"]),
        ("Remember that the API is v2, ok?", ["the API is v2"]),
        ("记住，以后都用pnpm，好吗？", ["以后都用pnpm"]),
        ("记住我 按钮点了没反应", []),
        ("记住用户上次选择的语言并在启动时恢复", []),
        ("加个复选框，记住展开状态", []),
        ("记住登录状态的复选框坏了", []),
        ("Can you remember that bug?", []),
        ("Do you remember that we use pnpm?", []),
        ("Remember that bug in the parser? Fix it.", []),
        ("Remember to run the tests", []),
        ("你记住了吗？", []),
        ("记住密码功能坏了", []),
        ("Explain:\n```\nRemember that x is y\n```", []),
    ],
)
def test_what_counts_as_a_request_to_remember(prompt, facts):
    assert things_to_remember(prompt) == facts


def test_remember_that_goes_to_the_inbox_once_with_its_secret_masked(repo, agent, store):
    prompt = f"<hook_context>Remember that this is ours</hook_context>\n\nRemember that CI uses {TOKEN}"
    assert "masked" in agent("gemini")("prompt", prompt=prompt)
    agent("gemini")("prompt", prompt=prompt)
    (entry,) = records(repo, "inbox")
    assert entry["body"].startswith("CI uses") and entry["scope"] == "repo"
    repo.write("a.py", "")
    agent("gemini")("edit", tool_input={"file_path": "a.py"})
    agent("gemini")("stop", prompt_response=f"Set {TOKEN}")
    assert len(records(repo, "traces")) == 1
    assert not any(TOKEN[:20].encode() in path.read_bytes() for path in store.rglob("*") if path.is_file())


def test_one_trace_follows_a_session_through_turns_scripts_and_commits(repo, agent, tax_note):
    session = agent()
    session("start")
    repo.write("generated.py", "")
    session("stop", last_assistant_message="Generated it.")
    repo.git("switch", "--create", "tax")
    head = repo.commit({"src/cart.py": "TAX = 3\n"})
    session("stop", last_assistant_message="Committed the new rate. " + "More. " * 5000)
    session("stop", last_assistant_message="You're welcome.")
    session("compact")
    (trace,) = records(repo, "traces")
    for expected in ("Committed the new rate.", "You're welcome.", "generated.py, src/cart.py", head[:12]):
        assert expected in trace["body"]
    assert len(trace["body"]) < 2000


def test_a_session_that_changed_nothing_leaves_no_trace(repo, agent, tax_note):
    repo.write("dirty-before.py", "")
    reader, writer = agent(), agent(session="two")
    reader("start")
    repo.write("src/cart.py", "TAX = 2\n")
    writer("edit")
    reader("stop")
    assert records(repo, "traces") == []


def test_stop_commits_hand_edits_and_owed_changes(repo, agent, store, tax_note):
    path = repo.json("show", tax_note)["path"]
    with open(path, "a") as note:
        note.write("Added by hand.\n")
    agent()("stop")
    vault = Repo(next((store / "repos").iterdir()))
    assert vault.git("status", "--porcelain") == ""
    assert "Added by hand" in vault.git("show", "HEAD")


def test_a_teams_notes_reach_someone_who_has_no_store_yet(repo, agent):
    repo.write(".moorings/notes/signing.md", "Requests are signed.\n")
    assert "from the repository" in agent()("start")
    assert agent()("start") == ""


def test_in_a_workspace_hooks_follow_the_file(repo, agent, tmp_path, tax_note):
    workspace = Folder(tmp_path / "work")
    repo = Repo(repo.path.rename(workspace.path / "shop"))
    api = Repo.create(workspace.path / "api")
    api.capture("Requests are signed")
    assert workspace.json("install", "claude")["hosts"] == [{"host": "claude", "level": "global"}]
    session, touch = agent(folder=workspace), {"file_path": str(repo.path / "src/cart.py")}
    assert "Requests are signed" in session("start")
    repo.write("src/cart.py", "TAX = 2\n")
    command = re.search(r"`moorings (confirm .*?)`", session("edit", tool_input=touch))[1]
    workspace.json(*shlex.split(command))
    session("stop")
    assert repo.json("show", tax_note)["freshness"] == "fresh"
    assert len(records(repo, "traces")) == 1 and records(api, "traces") == []


def test_a_hand_off_holds_no_path_of_this_machine(repo, agent):
    repo.capture("Orders ship daily")
    session = agent()
    session("start")
    cart = repo.write("src/cart.py", "TAX = 2\n")
    session("edit")
    session("stop", last_assistant_message=f"Raised the tax in {cart}")
    [trace] = repo.bodies("--collection", "traces")
    assert "src/cart.py" in trace and str(repo.path) not in trace


def test_shared_notes_cannot_crowd_a_private_one_out_of_a_file_hook(repo, agent):
    repo.commit({"src/cart.py": "TAX = 1\n"})
    repo.capture("Tax is set by finance", "--anchor", "src/cart.py")
    for number in range(9):
        header = "pinned: true\nimportance: 5\nanchors: [src/cart.py]"
        repo.write(f".moorings/notes/{number}.md", f"---\n{header}\n---\nShared {number}\n")
    assert "set by finance" in agent()("read")


@pytest.mark.parametrize("scope", ["repo", "team"])
def test_the_correction_that_a_warning_offers_leaves_a_moored_note_in_its_scope(repo, agent, scope):
    repo.commit({"src/cart.py": "TAX = 1\n"})
    repo.json("init", "--shared")
    repo.capture("The rate is one", "--anchor", "src/cart.py::TAX", "--scope", scope)
    repo.write("src/cart.py", "TAX = 2\n")
    repo.json(*shlex.split(re.search("If not: `moorings (.*)`", agent()("edit"))[1]))
    (note,) = repo.json("list")["items"]
    assert (note["body"], note["scope"], note["freshness"]) == ("WHAT IS TRUE NOW", scope, "fresh")


def test_a_failed_command_that_removed_a_folder_brings_a_warning_that_can_be_followed(repo, agent, tax_note):
    shutil.rmtree(repo.path / "src")
    failure = {"hook_event_name": "PostToolUseFailure", "tool_input": {"command": "rm -r src && make"}}
    warning = agent()("cat", **failure)
    assert f"moorings archive {tax_note}" in warning and "moorings confirm" not in warning


def test_the_end_of_a_turn_records_a_merge_for_other_machines(repo, agent, store):
    repo.git("switch", "--create", "tax")
    repo.capture("The rate is one")
    repo.commit({"tax.py": "TAX = 1\n"})
    repo.git("switch", "main")
    repo.git("merge", "tax")
    agent()("stop")
    (manifest,) = store.glob("repos/*/branches/tax/manifest.json")
    assert "landed" in json.loads(manifest.read_text())
