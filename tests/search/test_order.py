"""What puts one result before another."""

from datetime import date

import pytest
from moorings.lib.index.query import Filter
from moorings.lib.text.periods import find_period


def test_a_title_counts_more_than_the_body(shelf):
    titled = shelf.add("It holds twenty items", title="Queue limits")
    shelf.add("It holds the queue items", title="Other limits")
    assert shelf.hits("queue")[0].record.id == titled.id


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"importance": 5}, {}),
        ({"pinned": True}, {}),
        ({}, {"scope": "user"}),
        ({}, {"updated": "2020-01-01"}),
    ],
)
def test_standing_settles_a_tie(shelf, better, worse):
    first = shelf.add("Deploys need approval", **better)
    shelf.add("Deploys need approval", **worse)
    assert shelf.hits("deploy approval")[0].record.id == first.id


def test_standing_does_not_outweigh_a_better_match(shelf):
    shelf.add("Deploys need approval", importance=1, updated="2020-01-01")
    shelf.add("Deploys need patience", importance=5, pinned=True)
    assert shelf.found("deploy approval")[0] == "Deploys need approval"


def test_a_stale_note_says_so_and_loses_a_tie(shelf, repo):
    repo.commit({"a.py": "LIMIT = 1\n", "b.py": "LIMIT = 1\n"})
    repo.capture("Walrus limit north", "--anchor", "a.py")
    repo.capture("Walrus limit south", "--anchor", "b.py")
    repo.write("b.py", "LIMIT = 2\n")
    assert [hit.record.freshness for hit in shelf.hits("walrus")] == ["fresh", "stale"]


def test_the_answer_to_a_question_in_a_session_is_found(shelf):
    shelf.session("one", "Which queue should billing use?", "RabbitMQ, since it is there already")
    shelf.session("two", "Lunch was good")
    assert shelf.found("billing queue")[1:] == ["RabbitMQ, since it is there already"]


def test_a_linked_note_gains_from_the_note_that_matches(shelf):
    target = shelf.add("Timeouts are short here")
    shelf.add("Timeouts are short there")
    shelf.add("The ledger is append only", related=[target.id])
    assert shelf.found("ledger timeouts").index(target.body) < 2


def test_credit_never_reaches_past_the_filter(shelf):
    hidden = shelf.add("Something apart", type="risk")
    shelf.add("The ledger is append only", type="fact", related=[hidden.id])
    assert len(shelf.found("ledger")) == 2
    assert shelf.found("ledger", filters=Filter(types=["fact"])) == ["The ledger is append only"]


@pytest.mark.parametrize(
    "when", ["2026-03-04", "on 4 March 2026", "March 4th", "in March", "2026年3月4日", "3月"]
)
def test_a_date_in_the_query_favours_that_time(shelf, when):
    for day in ("2026-01-20", "2026-03-04", "2026-06-09"):
        shelf.add("Rolled back the deploy", created=day, updated=day)
    assert shelf.hits(f"deploy {when}")[0].record.created == "2026-03-04"


def test_a_query_that_is_only_a_time_finds_what_was_written_then(shelf):
    shelf.add("Ancient", created="2020-01-01", updated="2020-01-01")
    shelf.add("Rolled back", created="2026-03-04", updated="2026-03-04")
    assert shelf.found("what happened on 2026-03-04?") == ["Rolled back"]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("yesterday", ("2026-03-03", "2026-03-03")),
        ("上周的故障", ("2026-02-23", "2026-03-01")),
        ("last month", ("2026-02-01", "2026-02-28")),
        ("December 2025", ("2025-12-01", "2025-12-31")),
        ("it may fail", None),
        ("build 2026-13-40", None),
        ("the markdown decoder", None),
    ],
)
def test_periods(text, days):
    period = find_period(text, today=date(2026, 3, 4))
    assert (period and (period.first, period.last)) == days
