import pytest

CODE = "def retry():\n    return 4\n\n\ndef other():\n    return 1\n"
ANCHOR = "upload.py::retry"


@pytest.fixture
def stale(agent, repo):
    """The id of a note whose code has just changed."""
    repo.commit({"upload.py": CODE})
    written = agent.write("Uploads retry 4 times", anchors=[ANCHOR])
    assert (written["memory"]["freshness"], written["memory"]["anchors"]) == ("fresh", [ANCHOR])
    repo.write("upload.py", CODE.replace("4", "9"))
    return written["id"]


def test_a_stale_note_says_so_in_every_result_however_often_it_is_read(agent, stale):
    for _ in range(2):
        shown = [
            agent.call("load")["items"][0],
            agent.call("load", id=stale)["items"][0],
            agent.call("list")["memories"][0],
            agent.call("search", query="retry")["results"][0]["memory"],
        ]
        assert {memory["freshness"] for memory in shown} == {"stale"}
        assert shown[0]["drift"] == [{"anchor": ANCHOR, "state": "changed"}]


def test_review_shows_the_change_and_confirming_clears_it(agent, stale):
    agent.write("The other one gives a constant", anchors=["upload.py::other"])
    [item] = agent.call("review")["items"]
    diff = item["drift"][0]["diff"]
    assert item["id"] == stale and "-    return 4" in diff and "+    return 9" in diff
    done = agent.call("review", confirm=[stale])
    assert (done["confirmed"], done["items"]) == ([stale], []) and done["change"]
    assert agent.call("read", id=stale)["memory"]["freshness"] == "fresh"


def test_only_an_explicit_confirm_makes_a_reworded_note_fresh(agent, stale):
    for anchors in ([], [ANCHOR]):
        reworded = agent.call("update", id=stale, content="Uploads retry 9 times", anchors=anchors)
        assert reworded["memory"]["freshness"] == "stale" and "confirm" in reworded["note"]
    assert agent.call("update", id=stale, confirm=True)["memory"]["freshness"] == "fresh"


def test_a_review_is_all_or_nothing(agent, stale):
    assert agent.refused("review", confirm=[stale], archive=["missing"])["code"] == "not_found"
    assert agent.refused("review", confirm=[stale], archive=[stale[:6]])["code"] == "invalid"
    assert agent.call("review")["total"] == 1
    assert agent.call("review", archive=[stale, stale])["archived"] == [stale]
    assert agent.loaded(scope="all") == []


def test_a_note_whose_code_is_gone_is_anchored_anew_not_confirmed(agent, repo, stale):
    repo.write("upload.py", "ATTEMPTS = 4\n")
    assert agent.call("review")["items"][0]["drift"][0]["state"] == "gone"
    agent.refused("review", confirm=[stale])
    moved = agent.call("update", id=stale, anchors=["upload.py::ATTEMPTS"])["memory"]
    assert (moved["freshness"], moved["anchors"]) == ("fresh", ["upload.py::ATTEMPTS"])


def test_an_anchor_that_does_not_resolve_is_refused_with_the_nearest_name(agent, repo):
    repo.commit({"upload.py": CODE})
    error = agent.refused("update", content="Uploads try again", anchors=["upload.py::retyr"])
    assert "retry" in error["message"] + error["hint"] and repo.bodies() == []
