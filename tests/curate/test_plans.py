import json
from pathlib import Path

import pytest
from moorings.lib.curate import plans

TEXTS = [
    "Invoices round per line",
    "Deploys happen on Tuesday",
    "Staging has no mail",
    "Logs are JSON",
    "日志保留七天",
]


def named(repo, record):
    return {key: repo.json("show", record["id"])[key] for key in ("id", "hash")}


def plan_of(*operations, **keys):
    return {"proposals": [{"id": "p1", "operations": list(operations), **keys}]}


def apply(repo, plan, *arguments, status=0):
    return repo.json("apply", "-", *arguments, stdin=json.dumps(plan), status=status)


def files(store):
    return {path: path.read_bytes() for path in (store / "repos").rglob("*.md")}


def test_a_plan_removes_entries_1_and_3_and_leaves_the_one_it_omits(repo):
    notes = [named(repo, repo.capture(text)) for text in TEXTS]
    kept = {"id": "p2", "decision": "reject", "operations": [{"op": "archive", **notes[i]} for i in (1, 3)]}
    plan = plan_of({"op": "archive", **notes[0]}, {"op": "archive", **notes[2]})
    apply(repo, {"proposals": [*plan["proposals"], kept]})
    assert repo.bodies() == sorted([TEXTS[1], TEXTS[3], TEXTS[4]])
    repo.json("undo")
    assert repo.bodies() == sorted(TEXTS)


def test_one_changed_record_stops_the_whole_plan(repo, store):
    first, second = (repo.capture(text) for text in TEXTS[:2])
    plan = plan_of({"op": "archive", **named(repo, first)}, {"op": "archive", **named(repo, second)})
    Path(second["path"]).write_text(Path(second["path"]).read_text() + "And on Friday.\n")
    before = files(store)
    assert apply(repo, plan, status=2)["error"]["code"] == "conflict"
    assert files(store) == before


@pytest.mark.parametrize(
    "review", [{"decision": "reject"}, {"decision": "pending"}, {"feedback": "Keep it, but reword it"}]
)
def test_a_proposal_that_is_not_accepted_is_skipped(repo, review):
    plan = plan_of({"op": "archive", **named(repo, repo.capture(TEXTS[0]))}, **review)
    outcome = apply(repo, plan)
    assert (outcome["status"], outcome["skipped"][0]["feedback"]) == ("unchanged", review.get("feedback", ""))
    apply(repo, plan, "--only", "p1")
    assert repo.bodies() == []


def test_misspelt_keys_and_a_missing_hash_are_refused(repo):
    note = named(repo, repo.capture(TEXTS[0]))
    for plan in (
        plan_of({"op": "archive", **note}, decison="reject"),
        plan_of({"op": "edit", **note, "bdoy": "New"}),
        plan_of({"op": "archive", "id": note["id"]}),
        plan_of({"op": "delete", **note}),
        [],
    ):
        assert apply(repo, plan, status=2)["error"]["code"] == "invalid"
    assert repo.bodies() == [TEXTS[0]]


def test_several_operations_can_name_one_record(repo):
    note = named(repo, repo.capture(TEXTS[0]))
    other = named(repo, repo.capture(TEXTS[1], "--tag", "ops", "--pin"))
    entry = named(repo, repo.json("save", "Credit notes round the same way"))
    steps = [
        {"op": "edit", **note, "title": "Rounding"},
        {"op": "merge", **note, "from": [other, entry]},
        {"op": "move", **note, "topic": "billing"},
        {"op": "archive", **other},
    ]
    apply(repo, plan_of(*steps))
    [merged] = repo.json("list")["items"]
    assert (merged["id"], merged["title"], merged["topic"]) == (note["id"], "Rounding", "billing")
    assert merged["body"] == f"{TEXTS[0]}\n\n{TEXTS[1]}\n\nCredit notes round the same way"
    assert (merged["tags"], merged["pinned"], merged["supersedes"]) == (["ops"], True, [other["id"]])
    assert "status: merged" in Path(repo.json("show", entry["id"])["path"]).read_text()


def test_two_notes_cannot_supersede_each_other(repo):
    first, second = (named(repo, repo.capture(text)) for text in TEXTS[:2])
    plan = plan_of({"op": "supersede", **first, "by": second}, {"op": "supersede", **second, "by": first})
    assert apply(repo, plan, status=2)["error"]["code"] == "archived"


def test_a_preview_and_a_dry_run_show_the_change_and_write_nothing(repo, store):
    note = repo.capture(TEXTS[0])
    plan = plan_of({"op": "edit", **named(repo, note), "body": "Totals are rounded", "topic": "billing"})
    before = files(store)
    [file] = repo.memory().attempt(lambda memory: plans.previews(memory, plan))[0]["files"]
    assert (file["from"], Path(file["path"]).parent.name) == (note["path"], "billing")
    assert TEXTS[0] in file["before"]
    assert "Totals are rounded" in file["after"]
    assert "+Totals are rounded" in repo.run("apply", json.dumps(plan), "--dry-run").stdout
    assert files(store) == before


def test_a_plan_is_refused_in_another_project_or_on_another_branch(repo):
    plan = plan_of({"op": "create", "body": TEXTS[0], "scope": "branch"})
    assert apply(repo, {**plan, "project": "other-1"}, status=2)["error"]["code"] == "wrong_project"
    assert apply(repo, {**plan, "branch": "topic"}, status=2)["error"]["code"] == "wrong_branch"


def test_a_created_note_is_masked_and_not_created_twice(repo):
    plan = plan_of({"op": "create", "type": "fact", "body": "CI uses ghp_" + "a1B2" * 9})
    assert apply(repo, plan)["masked"]
    assert apply(repo, plan)["status"] == "unchanged"
    assert "a1B2a1B2" not in repo.bodies()[0]
