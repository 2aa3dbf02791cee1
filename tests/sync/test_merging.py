import json
import shutil
from pathlib import Path

import pytest
from moorings.lib.changes.undo import find_change, undo
from moorings.lib.notes import capture
from moorings.lib.sync.generated import merge_generated
from support import Repo


def settle(first, second):
    for machine in (first, second, first):
        machine.sync()
    assert first.files() == second.files()
    assert not any(b"<<<<<<<" in text for text in first.files().values())


def listing(machine, topic="decision"):
    lines = (machine.vault / f"repo/notes/{topic}/NOTES.md").read_text().splitlines()
    return sorted(line for line in lines if line.startswith("- ["))


def test_notes_with_one_file_name_on_two_machines_both_survive(pair):
    a, b, _ = pair
    first, second = (
        a.note("Tag, then build.", title="Release steps"),
        b.note("先备份。", title="Release steps"),
    )
    assert first.relpath == second.relpath
    settle(a, b)
    assert a.texts() == ["Tag, then build.", "Uploads retry 4 times.", "先备份。"]
    assert [line.partition("](")[2] for line in listing(a)[:2]] == [
        "release-steps-2.md) — 先备份。",
        "release-steps.md) — Tag, then build.",
    ]
    log = b"".join(text for path, text in a.files().items() if path.startswith(".reports/")).decode()
    assert log.count(first.id) == log.count(second.id) == 1
    assert not a.conflicts()
    assert [a.sync()["status"], b.sync()["status"]] == ["unchanged", "unchanged"]
    vault = Repo(b.vault)
    assert vault.git("log", "--merges", "--format=%s") and not vault.git("status", "--porcelain")
    assert b.json("doctor")["problems"] == []


def test_two_edits_of_one_note_are_kept_until_one_machine_decides(pair):
    a, b, first = pair
    notes = {"current": first, "other": a.note("Second."), "both": a.note("Third.")}
    a.sync(), b.sync()
    for keep, note in notes.items():
        a.edit(note, f"Early {keep}."), b.edit(note, f"Late {keep}.")
    settle(a, b)
    assert a.texts() == ["Late both.", "Late current.", "Late other."]
    assert sorted(c["body"] for c in a.conflicts()) == ["Early both.", "Early current.", "Early other."]
    for keep, note in notes.items():
        a.sync("--resolve", note.id, "--keep", keep)
    a.sync(), b.sync()
    assert (b.texts(), b.conflicts()) == (["Early other.", "Late both.\n\nEarly both.", "Late current."], [])
    assert [b.get(note).title for note in notes.values()] == ["Late current", "Early other", "Late both"]
    assert all(f"{when} {keep}." in str(b.files()) for when in ("Early", "Late") for keep in notes)


def test_edits_of_different_parts_merge_without_a_question(pair):
    a, b, note = pair
    a.edit(note, "Uploads retry 5 times.", tags=["net"])
    b.edit(note, tags=["storage"], importance=5, title="Retries")
    settle(a, b)
    merged = a.get(note)
    assert (merged.body, merged.title, merged.importance) == ("Uploads retry 5 times.", "Retries", 5)
    assert sorted(merged.tags) == ["net", "storage"]
    assert not a.conflicts()


def test_confirmations_add_up_but_do_not_vouch_for_a_new_text(pair):
    a, b, note = pair

    def prints(*values):
        return [{"target": "app.py", "prints": list(values)}]

    a.edit(note, anchors=prints("p0"))
    settle(a, b)
    a.edit(note, anchors=prints("p0", "pa")), b.edit(note, anchors=prints("p0", "pb"))
    settle(a, b)
    assert sorted(a.get(note).anchors[0]["prints"]) == ["p0", "pa", "pb"]
    a.edit(note, "Uploads retry 9 times.", anchors=prints("new"))
    b.edit(note, anchors=prints("p0", "pa", "pb", "old"))
    settle(a, b)
    assert a.get(note).anchors == prints("new")


def test_an_edit_follows_a_move(pair):
    a, b, note = pair
    a.move(note, "storage")
    b.edit(note, "Uploads retry 5 times.")
    settle(a, b)
    assert (a.get(note).topic, a.texts()) == ("storage", ["Uploads retry 5 times."])
    assert (len(listing(a, "storage")), listing(a)) == (1, [])


def test_an_edit_wins_over_a_removal_whichever_is_sent_first(pair):
    a, b, first = pair
    notes = [first, *(a.note(f"Note {number}.") for number in range(3))]
    a.sync(), b.sync()
    cases = [(a, b.archive), (a, b.purge), (b, a.archive), (b, a.purge)]
    for number, (note, (editor, remove)) in enumerate(zip(notes, cases, strict=True)):
        editor.edit(note, f"Edit {number}."), remove(note)
    settle(a, b)
    records = a.select(everything=True)
    assert sorted(record.body for record in records) == [f"Edit {number}." for number in range(4)]
    assert not any(record.archived or "archived" in record.meta for record in records)
    assert len(listing(a)) == 4


def test_an_edit_of_a_note_superseded_elsewhere_asks_for_a_decision(pair):
    a, b, note = pair
    a.change(lambda tx: capture.capture(tx, "Uploads never retry.", supersedes=[note.id], auto_anchor=False))
    b.edit(note, "Uploads retry 5 times.")
    settle(a, b)
    assert a.texts() == ["Uploads never retry."]
    assert [conflict["body"] for conflict in a.conflicts()] == ["Uploads retry 5 times."]


def test_archive_purge_and_undo_travel(pair):
    a, b, archived = pair
    purged, undone = a.note("The vendor is Zanzibar Ltd."), a.note("Builds run on Fridays.")
    a.sync(), b.sync()
    a.change(lambda tx: undo(tx, find_change(tx.memory, None)))
    a.archive(archived), a.purge(purged)
    a.commit_hand_edits()
    settle(a, b)
    assert [(r.id, r.archived) for r in b.select(everything=True)] == [(archived.id, True)]
    assert undone.relpath.rpartition("/")[2] not in str(listing(b))
    kept = [path for path in b.store.rglob("*") if path.is_file() and ".git" not in path.parts]
    assert [path for path in kept if b"Zanzibar" in path.read_bytes()] == []


def test_undo_never_takes_back_what_a_sync_brought(pair):
    a, b, _ = pair
    a.note("From a."), b.note("From b.")
    settle(a, b)
    b.change(lambda tx: undo(tx, find_change(tx.memory, None)))
    assert b.texts() == ["From a.", "Uploads retry 4 times."]


@pytest.mark.parametrize("lost", ["file", "content", "repo/notes", "."])
def test_a_missing_file_comes_back_and_is_deleted_nowhere(pair, lost):
    a, b, note = pair
    before = b.files()
    path = Path(a.get(note).path)
    losses = {"file": path.unlink, "content": lambda: path.write_text("")}
    losses.get(lost, lambda: shutil.rmtree(a.vault / lost))()
    a.commit_hand_edits()
    assert f"repo/{note.relpath}" in a.sync()["scopes"][0]["pulled"]
    b.sync()
    assert a.files() == b.files() == before


@pytest.mark.parametrize(("part", "editor"), [("notes", 0), ("notes", 1), ("all", 0)])
def test_a_restored_backup_takes_nothing_back(pair, tmp_path, part, editor):
    a, b, note = pair
    archived = a.note("Archived since.")
    settle(a, b)
    shutil.copytree(
        a.vault, tmp_path / "backup", ignore=None if part == "all" else lambda *_: [".git", ".synced"]
    )
    pair[editor].edit(note, "Uploads retry 5 times."), pair[editor].note("Added since.")
    pair[editor].archive(archived)
    settle(b, a)
    before, vault = a.files(), a.vault
    shutil.rmtree(vault if part == "all" else vault / "repo")
    shutil.copytree(tmp_path / "backup", vault, dirs_exist_ok=True)
    settle(a, b)
    assert (a.texts(), a.conflicts()) == (["Added since.", "Uploads retry 5 times."], [])
    assert a.files() == before


@pytest.mark.parametrize("loss", ["file", "branch", "rewind"])
def test_what_the_remote_loses_is_sent_again(pair, remote, loss):
    a, b, _ = pair
    note = a.note("Added since.")
    a.sync(), b.sync()
    ref = f"refs/heads/{remote.branches()[0]}"
    if loss == "file":
        remote.edit_by_hand(lambda clone: clone.git("rm", f"repo/{note.relpath}"))
    else:
        remote.git("update-ref", *(("-d", ref) if loss == "branch" else (ref, f"{ref}~1")))
    settle(b, a)
    assert a.texts() == ["Added since.", "Uploads retry 4 times."]
    assert "Added since." in remote.git("show", f"{ref}:repo/{note.relpath}")


def test_a_snapshot_written_on_both_machines_stays_one_note(pair):
    a, b, _ = pair
    for round_number in (1, 2):  # first made on both, then replaced on both
        (
            a.note(f"Parser, part {round_number}.", "progress"),
            b.note(f"Lexer, part {round_number}.", "progress"),
        )
        settle(a, b)
        assert [record.body for record in a.select(types=["progress"])] == [f"Lexer, part {round_number}."]
    assert sorted(conflict["body"] for conflict in b.conflicts()) == ["Parser, part 1.", "Parser, part 2."]


def test_a_preface_edited_on_both_keeps_both_files_until_decided(pair):
    a, b, _ = pair
    for machine, text in ((a, "Start with billing.\n"), (b, "Start with search.\n")):
        (machine.vault / "repo/.context").mkdir()
        (machine.vault / "repo/.context/index.md").write_text(text)
    settle(a, b)
    (conflict,) = a.conflicts()
    a.sync("--resolve", conflict["id"], "--keep", "both")
    settle(a, b)
    assert [path.read_text() for path in (b.vault / "repo/.context").iterdir()] == [
        "Start with billing.\n\nStart with search.\n"
    ]


def test_files_travel_byte_for_byte_however_they_were_saved(pair):
    a, b, note = pair
    path = Path(a.get(note).path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").replace(b"4 t", b"5 t"))
    path.with_name("手写 note.md").write_text("No header here.\n")
    path.with_name("latin.md").write_bytes(b"caf\xe9\n")
    b.edit(note, tags=["net"])
    settle(a, b)
    assert (b.get(note).body, b.get(note).tags) == ("Uploads retry 5 times.", ["net"])
    assert b.files()["repo/notes/decision/latin.md"] == b"caf\xe9\n"
    assert not b.conflicts()


def test_the_index_of_finished_branches_and_manifests_merge():
    head = "# Finished branches\n\n- old\n"
    merged = merge_generated("branches/_archived/INDEX.md", head, head + "- ours\n", head + "- theirs\n")
    assert merged == head + "- ours\n- theirs\n"
    sides = [{"identities": ["a"]}, {"identities": ["a", "c"], "name": "x"}, {"identities": ["a", "b"]}]
    merged = merge_generated("manifest.json", *map(json.dumps, sides))
    assert json.loads(merged) == {"identities": ["a", "b", "c"], "name": "x"}


def test_suggest_asks_until_the_conflict_is_decided(pair):
    a, b, note = pair

    def asked():
        return [s for s in b.json("suggest", status=None)["suggestions"] if s["action"] == "sync"]

    a.edit(note, "Retry 5 times."), b.edit(note, "Retry 9 times.")
    a.sync(), b.sync()
    (suggestion,) = asked()
    assert "Retry 5" not in b.json("context")["text"]
    b.json("sync", "--resolve", suggestion["target"], "--keep", "current")
    assert asked() == []


def test_an_edit_follows_a_branch_that_was_renamed_elsewhere(pair):
    a, b, _ = pair
    for machine in (a, b):
        machine.git("checkout", "--quiet", "-b", "try/grpc")
    a.commit({"grpc.py": "PORT = 1\n"})
    note = a.note("The port is 1.")
    settle(a, b)
    a.git("branch", "--move", "grpc")
    a.json("branch", "rename", "try/grpc", "grpc")
    b.edit(note, "The port is 2.")
    settle(a, b)
    assert "The port is 2." in a.texts() and not a.conflicts()
    assert [record.id for record in a.select(everything=True)].count(note.id) == 1
