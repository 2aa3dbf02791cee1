import pytest
from moorings.lib.text.classify import classify, is_general, is_personal


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("We decided to use Postgres", "decision"),
        ("我们决定采用 Postgres", "decision"),
        ("I prefer tabs", "preference"),
        ("Tokens must never be logged", "constraint"),
        ("Turns out the cache was cold", "lesson"),
        ("缓存穿透有风险", "risk"),
        ("Remind me to renew the domain", "reminder"),
        ("The server listens on port 8080", "fact"),
        ("SLA stands for service level agreement", "glossary"),
        ("**Risk:** we decided too fast", "risk"),
        ("## Lesson\nKeep it small", "lesson"),
        ("【待办】补测试", "todo"),
        ("The asterisk was undecided", None),
        ("Should we use Postgres?", None),
        ("hmm, that thing with Redis is odd", None),
        ("", None),
    ],
)
def test_classify(text, kind):
    assert classify(text) == kind


def test_only_a_first_person_preference_is_personal():
    assert all(map(is_personal, ["I prefer tabs", "我习惯先写测试", "The user prefers tabs"]))
    assert not any(map(is_personal, ["We prefer tabs", "我们习惯先写测试", "In this repo I prefer tabs"]))


def test_a_lesson_is_general_unless_it_is_about_the_work_in_hand():
    assert is_general("Turns out the driver needs a timezone") and is_general("通用经验：先备份")
    assert not is_general("Turns out this branch needs a rebase") and not is_general("Added the form")


def test_a_guess_never_overwrites_a_snapshot(repo):
    repo.capture("The parser is half written", type="progress")
    assert repo.json("capture", "Finished the exporter")["collection"] == "inbox"
    assert repo.bodies("--type", "progress") == ["The parser is half written"]
