import json

import pytest
from moorings.lib.branches.landed import awaiting_graduation
from moorings.lib.curate import plans
from moorings.lib.curate.graduation import propose

LESSON = "Close the pool before forking workers"
DETAIL = "The upload queue holds 40 jobs"


@pytest.fixture
def repo(repo):
    repo.cut("feat/upload")
    repo.json("edit", repo.note(LESSON, "lesson").id, "--promote")
    repo.note(DETAIL)
    repo.note("Moving uploads to a queue", "overview")
    repo.commit({"queue.py": "size = 40\n"})
    return repo


def merge(repo):
    repo.switch("main")
    repo.squash("feat/upload")
    repo.git("branch", "-D", "feat/upload")


def waiting(repo):
    return repo.memory().attempt(lambda memory: [b.reference for b in awaiting_graduation(memory)])


def test_a_merged_branch_is_offered_and_graduates_with_a_summary_and_an_index_line(repo, store):
    assert waiting(repo) == []
    merge(repo)
    assert waiting(repo) == ["feat/upload"]
    plan = repo.json("graduate")
    assert repo.sees(scope="repo") == []
    repo.json("apply", json.dumps(plan))
    assert repo.sees() == repo.sees(scope="repo") == [LESSON, DETAIL]
    assert repo.sees(everything=True, archived=True) == ["Moving uploads to a queue"]
    assert waiting(repo) == []
    (index,) = store.glob("repos/*/branches/_archived/INDEX.md")
    assert "[feat/upload]" in index.read_text()
    assert "Moving uploads to a queue" in next(index.parent.glob("*/SUMMARY.md")).read_text()
    assert [path.name for path in index.parent.parent.iterdir()] == ["_archived"]
    assert repo.json("doctor")["problems"] == []
    repo.json("undo")
    assert repo.sees(scope="branch") == [LESSON, DETAIL]


def test_an_unmerged_branch_gives_only_its_general_lessons(repo):
    repo.json("graduate", "--apply")
    assert repo.sees() == [LESSON]
    assert DETAIL in repo.sees(everything=True)


def test_a_note_that_the_repo_has_is_not_promoted_twice_and_a_revision_is_not_dropped(repo):
    repo.switch("main")
    repo.note(LESSON, "lesson")
    old = repo.note(DETAIL.replace("40", "10"))
    merge(repo)
    plan = repo.json("graduate", "feat/upload")
    repo.json("apply", json.dumps(plan), "--dry-run")
    for item in plan["proposals"]:
        item["decision"] = "accept"
    assert [item["kind"] for item in plan["proposals"]] == ["duplicate", "promote", "revised", "finish"]
    repo.json("apply", json.dumps(plan))
    assert repo.sees() == [LESSON, DETAIL]
    assert repo.json("show", old.id)["archived"]


def test_what_a_promoted_note_superseded_stays_hidden(repo):
    old = repo.note("Uploads are direct", scope="repo")
    repo.note("Uploads wait their turn", supersedes=[old.id])
    merge(repo)
    repo.json("graduate", "--apply")
    assert repo.sees() == [LESSON, DETAIL, "Uploads wait their turn"]


def test_a_note_written_after_the_plan_stops_it(repo):
    plan = repo.json("graduate")
    repo.note("One more thing")
    assert repo.json("apply", json.dumps(plan), status=2)["error"]["code"] == "conflict"
    assert repo.sees(scope="repo") == []


def test_the_earlier_branch_of_a_reused_name_graduates_alone(repo):
    merge(repo)
    repo.cut("feat/upload")
    repo.note("Second round")
    (earlier,) = waiting(repo)
    repo.json("graduate", earlier, "--apply")
    assert repo.sees(scope="branch") == ["Second round"]
    assert repo.sees(scope="repo") == [LESSON, DETAIL]


def test_a_branch_merged_into_develop_graduates_into_develop(make_repo):
    repo = make_repo("flow")
    repo.cut("develop")
    repo.commit({"develop.py": "1"})
    repo.cut("queue")
    repo.note("Queues are bounded")
    repo.commit({"queue.py": "1"})
    repo.switch("develop")
    repo.squash("queue")
    repo.cut("sibling")
    assert repo.json("branch", "inspect", "queue")["merged_into"] == "develop"
    repo.switch("main")
    assert repo.json("graduate", "queue", "--apply")["status"] == "unchanged"

    repo.switch("develop")
    assert "moorings graduate queue" in repo.run("suggest").stdout
    repo.json("graduate", "queue", "--apply")
    assert repo.sees(scope="branch:develop") == ["Queues are bounded"]
    repo.switch("main")
    assert repo.sees() == []


def test_the_preview_of_the_archive_leaves_out_what_is_promoted(make_repo):
    repo = make_repo("flow")
    repo.cut("queue")
    kept = repo.note("Queues are bounded")
    state = repo.note("Half done", "progress")
    shown = repo.memory().attempt(lambda memory: plans.previews(memory, propose(memory)))
    assert [{file["id"] for file in one["files"]} - {None} for one in shown] == [{kept.id}, {state.id}]


def test_a_note_that_a_graduated_one_replaced_stays_archived(make_repo):
    repo = make_repo("other")
    old = repo.note("Uploads retry 4 times")
    repo.cut("feat/upload")
    new = repo.note("Uploads retry 9 times", supersedes=[old.id])
    repo.commit({"upload.py": "retries = 9\n"})
    merge(repo)
    repo.json("graduate", "--apply")
    repo.json("archive", new.id)
    assert repo.sees() == []


def test_changed_areas_of_a_branch_rebased_off_its_base_leave_out_the_work_on_main(repo):
    repo.cut("feat/stacked")
    repo.commit({"stacked.py": ""})
    repo.note("Stacked work")
    repo.switch("main")
    repo.squash("feat/upload")
    repo.commit({"docs/guide.md": ""})
    repo.git("rebase", "--onto", "main", "feat/upload", "feat/stacked")
    assert "Changed areas: stacked.py." in repo.json("context")["text"]
    repo.git("branch", "-D", "feat/upload")
    assert "Changed areas: stacked.py." in repo.json("context")["text"]
