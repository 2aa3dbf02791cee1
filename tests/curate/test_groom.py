import json
from pathlib import Path


def entry(body, **keys):
    return {"collection": "inbox", "body": body, **keys}


def test_grooming_creates_merges_and_discards_and_records_each_outcome(repo, load):
    saved = load(
        {"body": "Invoices are rounded per line.", "topic": "billing", "type": "decision"},
        {"body": "Deploys happen on Tuesday", "type": "fact"},
        entry("invoices are rounded per line", tags=["tax"]),
        entry("Deploys happen on Tuesday"),
        entry("我们决定采用 Redis 做缓存", title="缓存选型", source="chat:7"),
    )
    plan = repo.json("groom")
    assert [item["operations"][0]["op"] for item in plan["proposals"]] == ["merge", "discard", "create"]
    assert plan["proposals"][0]["evidence"]["nearest"][0] == saved["Invoices are rounded per line."]["id"]
    assert repo.json("list", "--collection", "inbox")["total"] == 3
    repo.json("apply", stdin=json.dumps(plan))
    notes = {note["title"]: note for note in repo.json("list", "--collection", "notes")["items"]}
    assert len(notes) == 3
    assert notes["Invoices are rounded per line"]["tags"] == ["tax"]
    assert (notes["缓存选型"]["type"], notes["缓存选型"]["source"][0]) == ("decision", "chat:7")
    paths = [Path(item["path"]) for item in repo.json("list", "--all", "--collection", "inbox")["items"]]
    assert {path.parent.name for path in paths} == {".processed"}
    for outcome in ("merged", "discarded", "created"):
        assert sum(f"status: {outcome}" in path.read_text() for path in paths) == 1
    assert repo.json("groom")["proposals"] == repo.json("doctor")["problems"] == []


def test_an_entry_that_differs_in_a_number_is_kept_as_a_note_of_its_own(repo, load):
    load({"body": "Uploads retry 4 times"}, entry("Uploads retry 9 times"))
    repo.json("groom", "--apply")
    assert repo.bodies("--collection", "notes") == ["Uploads retry 4 times", "Uploads retry 9 times"]


def test_tomorrow_counts_from_the_day_that_it_was_said(repo, load):
    load(entry("Remind me tomorrow to renew the certificate", created="2026-12-20"))
    repo.json("groom", "--apply")
    assert [note["due"] for note in repo.json("list")["items"]] == ["2026-12-21"]


def test_grooming_on_a_branch_keeps_its_state_and_writes_where_the_entry_was(repo):
    repo.git("switch", "--create", "queue")
    repo.capture("The queue is half done", type="progress")
    repo.json("save", "Long ago, nothing was done", "--type", "progress")
    repo.json("groom", "--apply")
    assert repo.bodies("--type", "progress") == ["The queue is half done"]
    assert repo.bodies("--scope", "repo") == ["Long ago, nothing was done"]


def test_the_preface_is_replaced_only_by_a_plan_that_names_it(repo):
    def writing(body, status=0, **keys):
        plan = {"proposals": [{"id": "p", "operations": [{"op": "preface", "body": body, **keys}]}]}
        return repo.json("apply", json.dumps(plan), status=status)

    writing("A shop backend.")
    assert writing("Something else.", status=2)["error"]["code"] == "conflict"
    writing("A shop and its queue.", hash=repo.json("groom")["preface"]["hash"])
    assert "A shop and its queue." in repo.json("context")["text"]


def test_entries_that_repeat_each_other_become_one_note(repo):
    for text in ("Staging has no mail server", "staging has no mail server."):
        repo.json("save", text)
    assert len(repo.json("groom", "--apply")["applied"]) == 1
    assert repo.bodies() == ["Staging has no mail server"]
