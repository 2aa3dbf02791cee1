import os
from datetime import date, timedelta
from pathlib import Path

import pytest
from moorings.lib.text.deadlines import named_day
from moorings.lib.text.titles import derive_title


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Remind me on 2991-03-04 to renew the certificate", "2991-03-04"),
        ("提醒我2991年3月4日续费证书", "2991-03-04"),
        ("Remember the outage of 2001-03-04", None),
        ("Between 2991-03-04 and 2991-04-04", None),
        ("Not a day: 2991-13-45", None),
    ],
)
def test_only_one_coming_day_is_a_due_date(text, day):
    assert named_day(text) == day


def test_a_reminder_falls_due_on_the_day_that_it_names(repo):
    note = repo.capture("Remind me tomorrow to bump the version", type="reminder")
    assert repo.json("show", note["id"])["due"] == (date.today() + timedelta(days=1)).isoformat()


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("```python\nx = 1\n```\nKeep x at one.", "Keep x at one"),
        ("```sh\nmake test\n```", "make test"),
        ("Run pytest -x ; it is quicker", "Run pytest -x"),
    ],
)
def test_a_title_comes_from_the_prose(body, title):
    assert derive_title(body) == title


def test_the_context_does_not_repeat_a_label(repo):
    repo.capture("Next: add jitter", type="next")
    assert "- Next: add jitter" in repo.json("context")["text"]


def test_the_context_gives_a_heading_as_a_title(repo):
    repo.capture("# Power cap\n\nRunning above 80 W trips the fuse.", type="fact")
    assert "- Power cap: Running above" in repo.json("context")["text"]


def test_a_preference_outlives_a_branch_that_holds_the_same_words(repo):
    repo.git("switch", "--quiet", "--create", "feat")
    repo.capture("Tabs are used in Makefiles", type="fact")
    assert repo.capture("Tabs are used in Makefiles", type="preference")["scope"] == "repo"


def test_a_repeat_keeps_the_links_and_aliases_given_with_it(repo):
    other, note = repo.capture("Orders ship daily"), repo.capture("Invoices are rounded")
    repo.capture("Invoices are rounded", "--depends-on", other["id"], "--alias", "rounding")
    shown = repo.json("show", note["id"])
    assert (shown["depends_on"], shown["aliases"]) == ([other["id"]], ["rounding"])


def test_a_changed_number_comes_with_the_way_to_replace_the_old_note(repo):
    old, new = repo.capture("Uploads retry 4 times")["id"], "Uploads retry 9 times"
    assert f"--supersedes {old}" in repo.run("capture", new, "--type", "decision").stdout
    repo.capture(new, "--supersedes", old)
    assert repo.bodies() == [new]


def test_an_anchor_written_by_hand_is_not_called_unchanged(repo):
    path = Path(repo.capture("Orders ship daily")["path"])
    path.write_text(path.read_text().replace("type:", "anchors: [README.md]\ntype:"))
    assert "README.md (not confirmed yet)" in repo.run("show", path).stdout


def test_doctor_tells_of_a_checkout_that_git_refuses(repo):
    foreign = {**os.environ, "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    [problem] = repo.json("doctor", status=1, env=foreign)["problems"]
    assert "git cannot read" in problem["message"]
