import json

import pytest
from moorings.lib.mcp.review import review


def by_plan(repo, note):
    step = {"op": "confirm", "id": note, "hash": repo.json("show", note)["hash"]}
    plan = {"proposals": [{"id": "one", "title": "Confirm", "operations": [step]}]}
    assert "\nchange " in repo.run("apply", json.dumps(plan)).stdout


WAYS = {
    "command": lambda repo, note: repo.json("confirm", note),
    "edit": lambda repo, note: repo.json("edit", note, "--confirm"),
    "mcp": lambda repo, note: repo.memory().attempt(lambda memory: review(memory, {"confirm": [note]})),
    "plan": by_plan,
}


def suggested(repo, key="suggestions"):
    return [entry["target"] for entry in repo.json("suggest", status=None)[key]]


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_confirming_clears_a_flag_and_undo_brings_it_back(repo, anchored, way):
    repo.json("mark-dirty", anchored)
    WAYS[way](repo, anchored)
    assert suggested(repo, "dirty_flags") == []
    repo.json("undo")
    assert suggested(repo, "dirty_flags") == [anchored]


def test_a_note_that_declined_anchors_is_offered_none(repo, anchored):
    repo.commit({"src/queue.py": "def drain_queue():\n    return 1\n"})
    repo.capture("Call `drain_queue` at shutdown", "--no-anchor")
    repo.json("capture", "drain_queue, hmm", "--no-anchor")
    repo.json("groom", "--apply")
    note = repo.capture("Workers never wait for `drain_queue`")
    repo.json("edit", note["id"], "--unanchor", *note["anchors"])
    assert len(repo.bodies("--freshness", "unanchored")) == 3 and suggested(repo) == []


def test_a_stale_shared_note_says_where_it_comes_from(repo, anchored, change_the_code):
    repo.json("init", "--shared")
    repo.json("edit", anchored, "--scope", "team")
    change_the_code()
    for command in (["detect-changes"], ["detect-changes", "--format", "json"], ["run", "verify"]):
        assert "from the repository" in repo.run(*command).stdout
