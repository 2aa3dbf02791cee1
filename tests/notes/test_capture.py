import json
import os
from pathlib import Path

import pytest
from support import Folder


def test_a_note_gets_a_title_a_description_and_its_text_unchanged(repo):
    text = "Invoices are rounded per line. Totals drifted by a cent.\n\n    indented code"
    shown = repo.json("show", repo.capture(text)["id"][:5])
    assert (shown["title"], shown["body"]) == ("Invoices are rounded per line", text)
    assert shown["description"].startswith("Invoices are rounded per line. Totals")
    assert (shown["collection"], shown["scope"], shown["freshness"]) == ("notes", "repo", "unanchored")


def test_notes_with_one_title_or_chinese_titles_get_names_a_person_can_tell_apart(repo):
    texts = ["Tag, then push", "Freeze the queue first"]
    notes = [repo.capture(text, "--title", "Release steps") for text in texts]
    notes += [repo.capture(text) for text in ("发布前先清理缓存", "数据库迁移必须可回滚")]
    names = [Path(note["path"]).name for note in notes]
    assert names == [
        "release-steps.md",
        "release-steps-2.md",
        "发布前先清理缓存.md",
        "数据库迁移必须可回滚.md",
    ]


def test_an_exact_repeat_adds_nothing_but_keeps_a_new_tag(repo):
    note = repo.capture("Orders ship daily")
    again = repo.capture("Orders  ship daily\n")
    assert (again["status"], again["id"], again["change"]) == ("unchanged", note["id"], None)
    assert repo.capture("Orders ship daily", "--tag", "ops")["status"] == "updated"
    assert [item["tags"] for item in repo.json("list")["items"]] == [["ops"]]


def test_constraints_accumulate_and_snapshots_replace(repo):
    for text in ("Must run offline", "No GPL dependencies"):
        repo.capture(text, type="constraint")
    first, second = (repo.capture(text, type="progress") for text in ("Parser half done", "Parser finished"))
    assert (second["status"], second["id"], second["scope"]) == ("updated", first["id"], "branch:main")
    assert repo.capture("Parser finished", type="progress")["status"] == "unchanged"
    assert repo.bodies() == ["Must run offline", "No GPL dependencies", "Parser finished"]
    assert repo.json("show", first["id"])["title"] == "Parser finished"


def test_writes_go_to_the_scope_that_fits(repo, tmp_path):
    repo.git("switch", "--create", "feature/x")
    assert repo.capture("Use gRPC for the new service")["scope"] == "branch:feature/x"
    assert repo.capture("Renew the certificate", type="reminder")["scope"] == "repo"
    assert repo.capture("The team likes squash merges", type="preference")["scope"] == "repo"
    assert repo.capture("I prefer tabs", type="preference")["scope"] == "user"
    assert repo.json("save", "Raw")["scope"] == "repo"
    assert repo.capture("Half done", "--scope", "repo", type="progress")["scope"] == "branch:feature/x"
    repo.git("switch", "--detach")
    assert repo.capture("Logs rotate weekly")["scope"] == "repo"
    assert Folder(tmp_path / "elsewhere").capture("Backups are on Sundays")["scope"] == "user"


def test_text_is_classified_in_both_languages_or_left_in_the_inbox(repo):
    assert repo.json("capture", "We decided to use SQLite because it needs no server")["type"] == "decision"
    assert repo.json("capture", "决定采用 Redis 做缓存，因为延迟更低")["type"] == "decision"
    assert repo.json("capture", "banana")["collection"] == "inbox"
    assert repo.json("capture", "banana")["status"] == "unchanged"


def test_a_superseded_note_is_never_current_until_restored(repo):
    old = repo.capture("Uploads retry 4 times")
    repo.capture("Uploads retry 9 times", "--supersedes", old["id"])
    assert repo.bodies() == ["Uploads retry 9 times"]
    assert "4 times" not in repo.json("context")["text"] + str(repo.json("search", "uploads"))
    assert repo.json("show", old["id"])["archived"] is True
    repo.json("restore", old["id"])
    assert len(repo.bodies()) == 2


def test_an_unmerged_branch_hides_nothing_from_main_and_a_chain_stays_hidden(repo):
    old = repo.capture("Uploads retry 4 times")
    repo.git("switch", "--create", "try")
    middle = repo.capture("Uploads retry 9 times", "--supersedes", old["id"])
    repo.capture("Uploads never retry", "--supersedes", middle["id"])
    assert repo.bodies() == ["Uploads never retry"]
    repo.git("switch", "main")
    assert repo.bodies() == ["Uploads retry 4 times"]


def test_a_summary_is_one_change(repo):
    summary = {
        "title": "Refund work",
        "changes": ["Added the endpoint", "Wrote tests"],
        "next_steps": "Wire the UI",
        "risks": ["The gateway times out at 30 s"],
        "decisions": [{"decision": "Refunds are asynchronous", "reason": "The gateway is slow"}],
    }
    answer = repo.json("capture", "--summary-json", "-", stdin=json.dumps(summary))
    assert sorted(item["type"] for item in answer["items"]) == ["decision", "next", "progress", "risk"]
    assert repo.json("capture", "--summary-json", json.dumps(summary))["status"] == "unchanged"
    repo.json("undo")
    assert repo.bodies("--all") == []


def test_save_takes_each_source_once(repo):
    first = repo.json("save", "--source", "mail:7", stdin="From the courier")
    repo.json("archive", first["id"])
    again = repo.json("save", "Other words", "--source", "mail:7")
    assert (again["status"], again["id"]) == ("unchanged", first["id"])


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["archive", "nosuchid"], "", "nosuchid"),
        (["capture", "--summary-json", '{"risks": ["a"], "next_step": "b"}'], "", "next_step"),
        (["capture", "--summary-json", "{oops"], "", "JSON"),
        (["capture", "x", "--type", "decison"], "", "decison"),
        (["capture", "x", "--supersedes", "nosuchid"], "", "nosuchid"),
        (["capture", "x", "--anchor", "missing.py"], "", "missing.py"),
        (["capture", "x", "--due", "01/02/2027"], "", "day-first"),
        (["capture", "x", "--forse"], "", "--forse"),
        (["save"], "  \n", "no text"),
        (["save"], "x" * 1_100_000, "1 MiB"),
        (["save", "x", "--title", "t" * 70_000], "", "64 KiB"),
        (["lsit"], "", "lsit"),
    ],
    ids=range(12),
)
def test_bad_input_names_the_cause_and_changes_nothing(repo, store, arguments, stdin, cause):
    error = repo.json(*arguments, stdin=stdin, status=2)["error"]
    assert cause in error["message"] and error["hint"]
    assert list(store.rglob("*.md")) == []


def test_a_dry_run_writes_nothing(repo, store):
    assert repo.capture("Orders ship daily", "--dry-run")["status"] == "created"
    assert not store.exists()


@pytest.mark.parametrize(
    "setting", [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_text_survives_any_locale(repo, setting):
    text, env = "Ángel → 缓存 ✅", {**os.environ, **setting}
    by_argument = repo.json("capture", text, "--type", "fact", env=env)
    by_pipe = repo.json("save", stdin=text, env=env)
    for note in (by_argument, by_pipe):
        assert repo.json("show", note["id"], env=env)["body"] == text
        assert text in repo.run("show", note["id"], env=env).stdout


def test_a_successor_keeps_the_pin_and_labels_that_it_is_not_given(repo):
    labels = ("--pin", "--importance", "5", "--tag", "release", "--topic", "ops")
    old = repo.capture("Never deploy on Friday", *labels)
    new = repo.capture("Never deploy on Thursday or Friday", "--supersedes", old["id"], "--importance", "4")
    [item] = repo.json("list", "--pinned", "--tag", "release", "--topic", "ops")["items"]
    assert (item["id"], item["importance"]) == (new["id"], 4)
    repo.capture("Deploy on weekdays", "--supersedes", new["id"], "--scope", "user")
    assert repo.bodies("--tag", "release") == []


def test_a_repeat_under_another_type_says_that_the_type_stays(repo):
    repo.capture("Staging is reset nightly", type="fact")
    again = repo.capture("Staging is reset nightly", type="constraint")
    assert (again["status"], again["type"]) == ("unchanged", "fact") and "--type constraint" in again["note"]
