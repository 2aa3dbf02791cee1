import time
from pathlib import Path


def messages(answer):
    return sorted(problem["message"] for problem in answer["problems"])


def test_a_store_written_by_commands_is_clean(repo):
    assert repo.json("doctor")["problems"] == []
    note = repo.capture("Odd ](x) <b> title\\", "--topic", "a/b")
    repo.json("save", "Pending")
    repo.json("archive", repo.capture("Logs rotate weekly")["id"])
    repo.json("edit", note["id"], "--topic", "c")
    assert repo.json("doctor")["problems"] == []


def test_drift_is_reported_repaired_and_the_repair_undone(repo):
    gone = Path(repo.capture("Orders ship daily")["path"])
    scope = gone.parents[2]
    gone.unlink()
    listing = gone.with_name("NOTES.md")
    listing.write_text(listing.read_text().replace("## Notes", "My own words.\n\n## Notes"))
    for name in ("notes/decision/plain.md", "notes/_archived/undated.md", "inbox/2026-04-10-142030_raw.md"):
        (scope / name).parent.mkdir(exist_ok=True)
        (scope / name).write_text(f"Text of {name}\n")
    before = messages(repo.json("doctor", status=1))
    for expected in ("has no entry", "points to no file", "YYYY-MM-DD_slug", "lacks created", "lacks type"):
        assert any(expected in message for message in before), expected
    bodies = repo.bodies("--all")
    assert repo.json("doctor", "--fix")["problems"] == []
    assert repo.bodies("--all") == bodies and "My own words." in listing.read_text()
    assert repo.json("list", "--collection", "inbox")["items"][0]["created"].startswith("2026-04-10T14:20:30")
    repo.json("undo")
    assert messages(repo.json("doctor", status=1)) == before


def test_duplicate_ids_and_dangling_links_are_named_but_not_guessed_at(repo):
    path = Path(repo.capture("See [[nowhere]] and [the readme](README.md), not `[[code]]`")["path"])
    assert messages(repo.json("doctor", "--fix", status=1)) == ["the link to nowhere leads nowhere"]
    path.with_name("copy.md").write_text(path.read_text())
    assert any("same id" in message for message in messages(repo.json("doctor", "--fix", status=2)))


def test_bad_settings_are_named(repo, store):
    repo.json("init")
    (store / "config.yaml").write_text("context_budgte: 2027-01-02\n")
    time.sleep(0.05)  # a file that has settled is cached
    assert "did you mean context_budget" in messages(repo.json("doctor", status=1))[0]
    (store / "config.yaml").write_text("context_budget: lots\n")
    assert "context_budget" in messages(repo.json("doctor", status=2))[0]


def test_a_link_or_fingerprint_that_no_file_can_be_named_after_costs_one_note(repo):
    repo.commit({"app.py": "A = 1\n"})
    path = Path(repo.capture("Logs rotate")["path"])
    odd = f'related: "a\\u0000b"\nanchors: [{{target: app.py, prints: [{"f" * 300}]}}]\ntype:'
    path.write_text(path.read_text().replace("type:", odd, 1))
    assert [item["anchor"] for item in repo.json("detect-changes", status=1)["stale"]] == ["app.py"]
    assert {problem["path"] for problem in repo.json("doctor", status=1)["problems"]} == {str(path)}
