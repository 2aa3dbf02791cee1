"""A note's freshness through the life of the code, by way of the commands."""

import os
import shutil
import time
from pathlib import Path

import pytest
from moorings.lib.drift.anchors import stamp
from moorings.lib.drift.freshness import assess
from moorings.lib.drift.moored import notes_at
from moorings.lib.errors import MooringsError
from support import Folder

SEND = "def send(file):\n    return retry(file, times=4, label='upload')\n"
OTHER = "def other():\n    return 1\n"
NINE = SEND.replace("4", "9")


@pytest.fixture
def note(repo):
    repo.commit({"src/upload.py": SEND + OTHER})
    return anchored(repo, "src/upload.py::send")


def anchored(folder, anchor):
    return folder.capture(f"Uploads retry 4 times, see {len(anchor)}", "--anchor", anchor, "--force")["id"]


def look(folder, note):
    def read(memory):
        record = memory.get(note)
        assess(memory, [record])
        return record

    time.sleep(0.025)  # let the files settle, so that the answer is cached and the cache is put to the test
    return folder.memory().attempt(read)


def state(folder, note):
    record = look(folder, note)
    return record.drift[0]["state"] if record.drift else record.freshness


def test_a_changed_value_is_stale_everywhere_however_often_it_is_read(repo, note):
    repo.write("src/upload.py", NINE + OTHER)
    for _ in range(2):
        assert repo.json("list")["items"][0]["freshness"] == "stale"
        assert repo.json("search", "uploads")["results"][0]["freshness"] == "stale"
        assert "stale" in repo.json("context")["text"]
        assert "+    return retry(file, times=9" in repo.run("show", note).stdout
        repo.commit()


def test_confirmed_on_uncommitted_code_it_stays_fresh_through_the_usual_upheavals(repo, note):
    repo.git("switch", "-c", "work")
    repo.write("src/upload.py", NINE + OTHER)
    assert repo.json("confirm", note)["status"] == "confirmed"
    assert state(repo, note) == "fresh"
    repo.commit()
    repo.git("switch", "main")
    assert state(repo, note) == "fresh"
    repo.commit({"notes.txt": "x"})
    repo.git("switch", "work")
    repo.git("rebase", "main")
    formatted = (
        'def send(\n    file,\n):\n    """Send."""\n    return (retry(file, times=9, label="upload"))\n'
    )
    for text in (NINE + OTHER, formatted + OTHER, (formatted + OTHER).replace("\n", "\r\n"), formatted):
        repo.write("src/upload.py", text)
        assert state(repo, note) == "fresh"
    repo.git("mv", "src/upload.py", "transfer.py")
    assert state(repo, note) == "fresh"
    repo.commit()
    assert state(repo, note) == "fresh"
    repo.write("transfer.py", SEND.replace("4", "5"))
    assert look(repo, note).drift[0]["moved_to"] == "transfer.py::send"


def test_a_read_loads_no_parser_while_the_code_is_as_last_seen(repo, note):
    def modules():
        return repo.run("list", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr

    repo.write("src/upload.py", NINE)
    time.sleep(0.025)
    assert "ast_grep_py" in modules()
    assert "ast_grep_py" not in modules()


def test_an_edit_of_the_same_size_and_time_is_seen_and_so_is_changing_back(repo, note):
    file = repo.path / "src/upload.py"
    assert state(repo, note) == "fresh"
    before = file.stat()
    file.write_text(NINE + OTHER)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert state(repo, note) == "changed"
    file.write_text(SEND)
    assert state(repo, note) == "fresh"


def test_fixing_a_typo_does_not_clear_stale_and_a_new_claim_forgets_the_old_code(repo, note):
    repo.write("src/upload.py", NINE)
    assert repo.json("edit", note, "--body", "Uploads retry 4 times.")["freshness"] == "stale"
    assert repo.json("edit", note, "--body", "Uploads retry 9 times", "--confirm")["freshness"] == "fresh"
    repo.write("src/upload.py", SEND)
    assert state(repo, note) == "changed"


def test_confirming_twice_changes_nothing_and_undo_makes_it_stale_again(repo, note):
    repo.write("src/upload.py", NINE)
    repo.json("confirm", note)
    assert repo.json("confirm", note)["status"] == "unchanged"
    repo.json("undo")
    assert state(repo, note) == "changed"


def test_confirming_answers_a_flag_on_a_note_that_was_never_stale(repo, note):
    repo.json("mark-dirty", note)
    assert repo.json("confirm", note)["status"] == "confirmed"
    assert repo.json("suggest", status=None)["dirty_flags"] == []


def test_a_symbol_that_is_gone_cannot_be_confirmed(repo, note):
    repo.write("src/upload.py", SEND.replace("send", "sends"))
    error = repo.json("confirm", note, status=2)["error"]
    assert "Nearest: sends" in error["message"]
    assert "--unanchor" in error["hint"]


def test_a_symbol_cut_and_later_pasted_is_followed_and_confirming_repoints_it(repo, note):
    repo.write("src/upload.py", OTHER)
    assert state(repo, note) == "gone"
    repo.write("lib/net.py", SEND)
    assert state(repo, note) == "fresh"
    assert [record.id for record in notes_at(repo.memory(), str(repo.path / "lib/net.py"))] == [note]
    assert notes_at(repo.memory(), "README.md") == []
    (repo.path / "lib/net.py").rename(repo.path / "lib/web.py")
    assert repo.json("confirm", note)["anchors"] == ["lib/web.py::send"]
    (repo.path / "lib/web.py").unlink()
    repo.git("restore", ".")
    assert state(repo, note) == "fresh"


@pytest.mark.parametrize("anchor", ["a.py::send", "a.py"])
def test_deleting_one_of_two_twins_is_not_a_move(repo, anchor):
    repo.commit({"a.py": SEND, "b.py": SEND})
    note = anchored(repo, anchor)
    repo.git("rm", "a.py")
    repo.commit({"b.py": SEND + "# touched\n"})
    assert state(repo, note) == "gone"


def test_a_whole_file_is_followed_through_a_rename_and_a_reformat(repo):
    repo.commit({"src/a.py": SEND})
    note = anchored(repo, "src/a.py")
    repo.git("rm", "src/a.py")
    repo.commit({"lib/b.py": SEND.replace("'", '"')})
    assert state(repo, note) == "fresh"
    repo.write("lib/b.py", NINE)
    assert look(repo, note).drift[0]["moved_to"] == "lib/b.py"


@pytest.mark.parametrize("anchor", ["src", "src/**/*.py"])
def test_a_folder_or_glob_notices_real_changes_to_what_it_covers(repo, anchor):
    repo.commit({"src/a.py": SEND, "src/deep/b.py": OTHER, ".gitignore": "*.log\n"})
    note = anchored(repo, anchor)
    repo.git("mv", "src/a.py", "src/c.py")
    repo.commit({"src/deep/b.py": "# why\n" + OTHER, "src/run.log": "x", "else.py": "x = 1"})
    assert state(repo, note) == "fresh"
    culprit = repo.commit({"src/new.py": "x = 1"})
    (entry,) = repo.json("detect-changes", status=1)["stale"]
    assert "new.py" in entry["diff"]
    assert entry["commit"]["hash"] == culprit


def test_a_renamed_folder_is_followed(repo):
    repo.commit({"src/a.py": SEND, "src/deep/b.py": OTHER})
    note = anchored(repo, "src/")
    repo.git("mv", "src", "lib")
    assert state(repo, note) == "fresh"


def test_a_project_without_git_has_freshness_moves_and_diffs(tmp_path):
    folder = Folder(tmp_path / "plain")
    folder.write("a.py", SEND)
    folder.write("twin.py", SEND)
    folder.json("init")
    note = anchored(folder, "a.py::send")
    (folder.path / "a.py").rename(folder.path / "b.py")
    assert folder.json("detect-changes")["moved"][0]["to"] == "b.py::send"
    folder.write("b.py", NINE)
    report = folder.json("detect-changes", status=1)
    assert report["source"] == "mtime"
    assert report["changes"] == [{"path": "b.py", "status": "modified", "related_notes": [note]}]
    assert "times=9" in report["stale"][0]["diff"]


def test_an_anchor_written_by_hand_counts_once_it_is_confirmed(repo):
    repo.commit({"src/upload.py": "class Up:\n    def send(self): pass\n"})
    made = repo.capture("Uploads retry")
    file = Path(made["path"])
    file.write_text(file.read_text().replace("---\n", "---\nanchors: [./src/upload.py::send]\n", 1))
    assert state(repo, made["id"]) == "unanchored"
    assert repo.json("detect-changes")["unconfirmed"][0]["id"] == made["id"]
    assert repo.json("confirm", made["id"])["anchors"] == ["src/upload.py::Up.send"]
    assert state(repo, made["id"]) == "fresh"


def as_if_upgraded(repo, note):
    """What the note would hold had another version of the parser fingerprinted the same code."""
    record = look(repo, note)
    (fingerprint,) = record.anchors[0]["prints"]
    file = Path(record.path)
    file.write_text(file.read_text().replace(fingerprint, f"v0.0000.{'0' * 12}.{fingerprint[-12:]}"))


@pytest.mark.parametrize("lost", ["baselines", "history"])
def test_an_upgrade_turns_nothing_stale_and_hides_no_change(repo, store, lost):
    (repo.commit if lost == "baselines" else lambda files: repo.write(*files.popitem()))({"a.py": SEND})
    note = anchored(repo, "a.py::send")
    as_if_upgraded(repo, note)
    if lost == "baselines":
        shutil.rmtree(store / ".state/baselines")
    assert state(repo, note) == "fresh"
    repo.write("a.py", SEND.replace("'", '"'))
    assert state(repo, note) == "fresh"
    repo.write("a.py", NINE)
    assert state(repo, note) == "changed"


def test_an_anchor_can_be_stamped_as_the_code_was(repo, monkeypatch):
    for date, text in (("2020-01-01T12:00:00", SEND), ("2021-01-01T12:00:00", NINE)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", date)
        repo.commit({"a.py": text})
    old, same_day, early, now = (
        stamp(repo.memory(), "a.py::send", as_of=date)["prints"]
        for date in ("2020-06-01", "2021-01-01", "2019-01-01", None)
    )
    assert old != now == same_day == early


def test_an_anchor_is_stored_from_the_root_however_it_is_typed(repo):
    repo.commit({"src/[id]/上传.py": SEND})
    memory = Folder(repo.path / "src").memory()
    for typed in ("[id]/上传.py", "src/[id]/上传.py", ".\\[id]\\上传.py", f"{repo.path}/src/[id]/上传.py"):
        assert stamp(memory, f"{typed} :: send()")["target"] == "src/[id]/上传.py::send"


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("src/upload.py::sned", "Nearest: send"),
        ("src/Uplaod.py", "Nearest: src/upload.py"),
        ("upload.py::send", "Nearest: src/upload.py"),
        ("two.py::run", "A.run, B.run"),
        ("notes.txt::x", "no grammar"),
        ("broken.toml::x", "cannot be parsed"),
        ("*.rs", "No file"),
        ("../outside.py", "outside the project"),
        ("link.py", "outside the project"),
        (".git/config", "outside the project"),
        ("::send", "not an anchor"),
    ],
)
def test_an_anchor_that_does_not_resolve_is_refused_with_the_cause(repo, tmp_path, spec, said):
    (tmp_path / "outside.py").write_text(SEND)
    (repo.path / "link.py").symlink_to(tmp_path / "outside.py")
    two = "class A:\n def run(s): pass\nclass B:\n def run(s): pass\n"
    repo.commit({"src/upload.py": SEND, "two.py": two, "notes.txt": "x", "broken.toml": "x ="})
    with pytest.raises(MooringsError, match=said):
        stamp(repo.memory(), spec)
    assert stamp(repo.memory(), spec, lenient=True) == {"target": spec}


def test_a_file_replaced_by_a_link_out_of_the_project_is_not_read(repo, note, tmp_path):
    (tmp_path / "outside.py").write_text(NINE)
    (repo.path / "src/upload.py").unlink()
    (repo.path / "src/upload.py").symlink_to(tmp_path / "outside.py")
    (entry,) = repo.json("detect-changes", status=1)["stale"]
    assert entry["state"] == "gone"
    assert "times=9" not in entry["diff"]


def test_a_successor_takes_over_the_anchors(repo):
    repo.commit({"upload.py": SEND})
    old = repo.capture("Uploads retry 4 times", "--anchor", "upload.py::send")
    repo.write("upload.py", NINE)
    new = repo.capture("Uploads retry 9 times", "--supersedes", old["id"])
    assert repo.json("show", new["id"])["freshness"] == "fresh"
    repo.write("upload.py", SEND)
    assert [item["id"] for item in repo.json("detect-changes", status=1)["stale"]] == [new["id"]]
    assert repo.capture("Uploads retry", "--supersedes", new["id"], "--no-anchor")["anchors"] == []
