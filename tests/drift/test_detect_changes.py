import json
import shutil
from pathlib import Path

import pytest

CODE = "def send():\n    return retry(4)\n\n\ndef other():\n    return 'neighbour'\n"
NINE = CODE.replace("4", "9")


@pytest.fixture
def note(repo):
    repo.commit({"src/upload.py": CODE, "src/queue.py": "SIZE = 1\n"})
    return repo.capture("Uploads retry 4 times", "--anchor", "src/upload.py::send")["id"]


def test_an_edit_to_a_neighbour_is_listed_but_needs_no_attention(repo, note):
    repo.write("src/upload.py", CODE.replace("neighbour", "x"))
    repo.write("新 file.py", "")
    report = repo.json("detect-changes")
    assert report["changes"] == [
        {"path": "src/upload.py", "status": "modified", "related_notes": [note]},
        {"path": "新 file.py", "status": "untracked", "related_notes": []},
    ]
    assert report["stale"] == report["suggested_actions"] == []


def test_an_uncommitted_change_has_a_diff_of_just_the_symbol_and_no_commit(repo, note):
    repo.commit({"src/upload.py": CODE.replace("neighbour", "x")})
    repo.write("src/upload.py", NINE)
    index = (repo.path / ".git/index").read_bytes()
    report = repo.json("detect-changes", status=1)
    (entry,) = report["stale"]
    assert (entry["id"], entry["anchor"], entry["state"]) == (note, "src/upload.py::send", "changed")
    assert entry["diff"].split("\n")[3:] == [" def send():", "-    return retry(4)", "+    return retry(9)"]
    assert entry["commit"] is None
    assert report["suggested_actions"][0]["command"] == f"moorings confirm {note}"
    assert (repo.path / ".git/index").read_bytes() == index


@pytest.mark.parametrize("has_baseline", [True, False])
def test_the_commit_responsible_is_neither_the_reformat_nor_the_latest(repo, note, store, has_baseline):
    repo.commit({"src/upload.py": CODE.replace("(4)", "( 4 )")}, "Reformat")
    repo.git("mv", "src/upload.py", "src/transfer.py")
    repo.commit(message="Move")
    culprit = repo.commit({"src/transfer.py": NINE}, "Retry more")
    repo.commit({"src/transfer.py": NINE.replace("neighbour", "x")}, "Later")
    if not has_baseline:
        shutil.rmtree(store / ".state/baselines")
    report = repo.json("detect-changes", status=1)
    (entry,) = report["stale"]
    assert (entry["commit"]["hash"], entry["commit"]["subject"]) == (culprit, "Retry more")
    assert "-    return retry(4)" in entry["diff"]
    assert [change["path"] for change in report["changes"]] == ["src/transfer.py"]


def test_a_deleted_symbol_is_gone_with_the_commit_that_removed_it(repo, note):
    culprit = repo.commit({"src/upload.py": "x = 1\n"})
    (entry,) = repo.json("detect-changes", status=1)["stale"]
    assert (entry["state"], entry["commit"]["hash"]) == ("gone", culprit)
    assert "-def send():" in entry["diff"]


def test_dependents_and_folder_neighbours_are_listed_apart(repo, note):
    beside = repo.capture("The queue holds one job", "--anchor", "src/queue.py")["id"]
    child, grandchild = (
        repo.capture(text)["id"] for text in ("Timeouts allow for it", "Alerts wait a minute")
    )
    repo.json("edit", child, "--depends-on", note)
    repo.json("edit", grandchild, "--depends-on", child)
    repo.write("src/upload.py", NINE)
    report = repo.json("detect-changes", status=1)
    listed = {key: [entry["id"] for entry in report[key]] for key in ("stale", "dependents", "nearby")}
    assert listed == {"stale": [note], "dependents": [child, grandchild], "nearby": [beside]}


def test_a_pull_request_answers_only_for_its_own_changes(repo, note):
    older = repo.capture("The queue holds one job", "--anchor", "src/queue.py")["id"]
    repo.commit({"src/queue.py": "SIZE = 2\n"})
    repo.git("switch", "-c", "work")
    repo.commit({"docs.txt": "x"})
    report = repo.json("detect-changes", "--since", "main")
    assert [entry["id"] for entry in report["stale_before"]] == [older]
    repo.commit({"src/upload.py": NINE})
    report = repo.json("detect-changes", "--since", "main", status=1)
    assert [(c["path"], c["status"]) for c in report["changes"]] == [
        ("docs.txt", "added"),
        ("src/upload.py", "modified"),
    ]
    assert [entry["id"] for entry in report["stale"]] == [note]


@pytest.mark.parametrize("ref", ["nowhere", "--output=x", ""])
def test_an_unknown_ref_is_refused(repo, ref):
    assert repo.json("detect-changes", f"--since={ref}", status=2)["error"]["code"] == "bad_ref"


def test_text_cannot_break_out_of_an_annotation(repo, note):
    repo.json("edit", note, "--title", "100%, sure::yes")
    repo.write("src/upload.py", "\n" + CODE.replace("4", '"""\n::warning::x"""'))
    annotation, summary = repo.run("detect-changes", "--github").stdout.splitlines()
    assert annotation.startswith(
        "::error file=src/upload.py,line=2,title=Stale note%3A 100%25%2C sure%3A%3Ayes::"
    )
    assert summary == "1 changed file, 1 stale note"


def test_secrets_reach_neither_a_baseline_nor_a_diff(repo, store):
    def files(letter):
        return {"keys.py": f"KEY = 'ghp_{letter * 36}'\n", ".env": f"DB=opaque-{letter * 8}\n"}

    repo.commit(files("a"))
    repo.capture("The key is rotated monthly", "--anchor", "keys.py::KEY", "--anchor", ".env")
    repo.commit(files("b"))
    report = repo.json("detect-changes", status=1)
    assert len(report["stale"]) == 2
    kept = json.dumps(report).encode() + b"".join(f.read_bytes() for f in store.rglob("*") if f.is_file())
    assert b"a" * 8 not in kept
    assert b"b" * 8 not in kept


def test_what_rested_on_a_note_rests_on_its_successor(repo):
    repo.commit({"limit.py": "LIMIT = 1\n"})
    old = repo.capture("The limit is low", "--anchor", "limit.py")["id"]
    resting = repo.capture("Batches stay small", "--depends-on", old)["id"]
    new = repo.capture("One is the most", "--supersedes", old)["id"]
    repo.write("limit.py", "LIMIT = 2\n")
    dependents = repo.json("detect-changes", status=1)["dependents"]
    assert [(item["id"], item["depends_on"]) for item in dependents] == [(resting, new)]


def test_a_path_may_start_with_the_name_of_the_repository(repo):
    repo.commit({"limit.py": "LIMIT = 1\n"})
    answer = repo.capture("The limit is low", "--anchor", f"{repo.path.name}/limit.py::LIMIT")
    assert answer["anchors"] == ["limit.py::LIMIT"]


def test_two_notes_with_one_id_are_both_checked(repo):
    repo.commit({"a.py": "A = 1\n", "b.py": "B = 1\n"})
    first = repo.capture("The limit is low", "--anchor", "a.py")
    second = repo.capture("Batches stay small", "--anchor", "b.py")
    path = Path(second["path"])
    path.write_text(path.read_text().replace(second["id"], first["id"]))
    repo.commit({"a.py": "A = 2\n", "b.py": "B = 2\n"})
    assert [item["anchor"] for item in repo.json("detect-changes", status=1)["stale"]] == ["a.py", "b.py"]
