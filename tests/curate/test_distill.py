from pathlib import Path


def trace(body, **keys):
    return {"collection": "traces", "body": body, "session": "s1", **keys}


def test_traces_join_the_note_they_concern_by_link_anchor_or_text(repo, anchored, load, change_the_code):
    rounding = repo.capture("Invoice amounts are rounded per line, in cents")["id"]
    traces = load(
        trace("Asked the vendor about it", related=[anchored]),
        trace("Waits now double", anchors=["src/upload.py::retry"]),
        trace("Found invoice amounts rounded twice in the cents export"),
        trace("Painted the bikeshed green"),
    )
    change_the_code()
    assert repo.json("distill")["due"] is False
    repo.json("distill", "--apply")
    note = repo.json("show", anchored)
    for text in ("Asked the vendor about it", "Waits now double"):
        assert f"(trace {traces[text]['id']}, session s1): {text}" in note["body"]
        assert f"trace:{traces[text]['id']}" in note["source"]
    assert (note["body"].startswith("Uploads retry 4 times"), note["freshness"]) == (True, "stale")
    assert note["description"] == "Uploads retry 4 times"
    assert "rounded twice" in repo.json("show", rounding)["body"]
    assert sum("Painted the bikeshed green" in body for body in repo.bodies("--collection", "notes")) == 1
    assert repo.bodies("--collection", "traces") == []
    archived = repo.json("show", traces["Waits now double"]["id"])
    assert f"note: {anchored}" in Path(archived["path"]).read_text()


def test_distilling_is_due_at_twenty_traces_or_as_configured(repo, load, store):
    load(*(trace(f"Step {number}") for number in range(19)))
    repo.json("distill", status=0)
    repo.json("trace", "One more")
    repo.json("distill", status=1)
    (store / "config.yaml").write_text("distill_traces: 50\n")
    repo.json("distill", status=0)


def test_a_trace_that_has_waited_a_week_is_due_but_the_last_handoff_stays(repo, load):
    repo.commit({"src/upload.py": "x = 1\n"})
    load(trace("Left off at the queue", type="handoff", created="2020-01-02"))
    assert repo.json("distill")["proposals"] == []
    load(trace("Tried gRPC in src/upload.py", created="2020-01-01"))
    [suggestion] = repo.json("suggest", status=1)["suggestions"]
    repo.json("suggest", "--apply-suggestion", suggestion["id"])
    assert repo.bodies("--collection", "traces") == ["Left off at the queue"]
    assert repo.json("suggest")["suggestions"] == []


def test_the_traces_of_an_unmerged_branch_do_not_reach_main(repo, anchored):
    repo.git("switch", "--create", "experiment")
    repo.commit()
    repo.json("trace", "Tried no retries at all", "--related", anchored)
    repo.json("distill", "--apply")
    assert "Tried no retries" in repo.bodies("--scope", "branch", "--collection", "notes")[0]
    repo.git("switch", "main")
    assert repo.bodies() == ["Uploads retry 4 times"]
