import json
from pathlib import Path

RULE = "The billing service must retry failed payments 3 times"


def by_kind(plan):
    return {item["kind"]: item for item in plan["proposals"]}


def test_applying_the_plan_unread_decides_nothing_that_takes_judgement(repo, load, anchored, change_the_code):
    kept = [RULE, RULE.replace("3", "5"), RULE.replace("billing", "payout"), "Logs are JSON"]
    load(
        *({"body": body} for body in kept),
        {"body": "Logs are JSON", "title": "Logs are JSON", "tags": ["ops"], "type": "fact"},
        {"body": "TODO"},
        {"body": "Renew the certificate", "type": "reminder", "due": "2020-01-01"},
    )
    change_the_code()
    plan = repo.json("tidy")
    assert set(by_kind(plan)) == {"empty", "expired", "duplicate", "contradiction", "supersede", "stale"}
    assert "+    return 9" in by_kind(plan)["stale"]["evidence"]["diffs"][anchored][0]
    repo.json("apply", stdin=json.dumps(plan))
    assert repo.bodies("--collection", "notes") == sorted([*kept, "Uploads retry 4 times"])
    assert repo.bodies("--tag", "ops") == ["Logs are JSON"]
    assert repo.json("show", anchored)["freshness"] == "stale"


def test_every_proposal_can_be_accepted_at_once(repo, load, anchored, change_the_code):
    load({"body": RULE}, {"body": RULE.replace("3", "5")})
    change_the_code()
    plan = repo.json("tidy")
    for item in plan["proposals"]:
        item["decision"] = "accept"
    repo.json("apply", stdin=json.dumps(plan))
    assert repo.bodies("--collection", "notes") == [RULE.replace("3", "5"), "Uploads retry 4 times"]
    assert repo.json("tidy")["proposals"] == []


def test_code_that_changed_again_after_the_review_is_not_confirmed(repo, anchored, change_the_code):
    change_the_code()
    plan = repo.json("tidy")
    repo.write("src/upload.py", "def retry():\n    return 0\n")
    refused = repo.json("apply", "--only", plan["proposals"][0]["id"], stdin=json.dumps(plan), status=2)
    assert refused["error"]["code"] == "conflict"


def test_a_contradiction_is_raised_once_and_not_again_when_dismissed(repo, load):
    load({"body": RULE}, {"body": RULE.replace("must", "must not")})
    repo.json("tidy", "--apply")
    assert list(by_kind(repo.json("tidy"))) == ["supersede"]
    [insight] = repo.json("insight", "list")["items"]
    assert (insight["kind"], len(insight["related"])) == ("contradiction", 2)
    repo.json("insight", "dismiss", insight["id"], "--reason", "Different regions")
    assert repo.json("tidy")["proposals"] == repo.json("insight", "list")["items"] == []
    assert "Different regions" in repo.json("insight", "list", "--all")["items"][0]["body"]


def test_twins_that_were_looked_at_and_kept_are_not_proposed_again(repo, load):
    load({"id": "one", "body": "Logs are JSON"}, {"id": "two", "body": "Logs are JSON", "type": "fact"})
    assert list(by_kind(repo.json("tidy"))) == ["duplicate"]
    insight = repo.json("insight", "add", "Twins?", "--related", "one", "--related", "two")
    repo.json("insight", "dismiss", insight["id"], "--reason", "Both are wanted")
    assert repo.json("tidy")["proposals"] == []


def test_lessons_that_recur_become_a_pattern(repo, load):
    texts = (
        "The deploy failed because the database migration ran after the restart",
        "Because the database migration ran after the restart, the nightly deploy failed again",
        "Another deploy failed: its database migration only ran after the restart had finished",
    )
    load(*({"body": text, "type": "lesson"} for text in texts))
    repo.json("tidy", "--apply")
    assert [(one["kind"], len(one["related"])) for one in repo.json("insight", "list")["items"]] == [
        ("pattern", 3)
    ]


def test_a_file_that_cannot_be_read_is_not_taken_for_empty(repo):
    folder = Path(repo.capture("Logs are JSON")["path"]).parent
    (folder / "wide.md").write_bytes("缓存".encode("utf-16"))
    (folder / "short.md").write_text("---\ntitle: Tabs\ndescription: Indent with tabs\n---\n")
    assert repo.json("tidy")["proposals"] == []


def test_the_output_is_bounded_and_says_what_is_left(repo, load):
    load(*({"body": f"Call supplier {n}", "type": "reminder", "due": "2020-01-01"} for n in range(60)))
    plan = repo.json("tidy", "--limit", "2")
    assert sum(len(item["records"]) for item in plan["proposals"] if item["kind"] == "expired") == 20
    assert plan["found"]["expired"] == 60
    assert plan["omitted"] >= 4


def test_insights_are_added_once_and_only_an_insight_can_be_resolved(repo):
    note = repo.capture("Logs are JSON")["id"]
    added = [repo.json("insight", "add", "Which logs?", "--related", note) for _ in range(2)]
    assert [one["status"] for one in added] == ["created", "unchanged"]
    assert repo.json("insight", "resolve", note, status=2)["error"]["code"] == "not_an_insight"
    assert repo.json("insight", "resolve", added[0]["id"])["status"] == "resolved"
    assert repo.json("show", added[0]["id"])["archived"]
