"""The files are the truth, whatever happens to them or to the index."""

import json
import os
import shutil
from pathlib import Path

import pytest
from moorings.lib.index.headstart import BYTES_PER_HELPER
from support import Folder


def test_a_hand_edit_of_the_same_size_and_time_is_seen(repo):
    path = Path(repo.capture("Retry 4 times")["path"])
    assert repo.bodies() == ["Retry 4 times"]
    before = path.stat()
    path.write_text(path.read_text().replace("4 times", "9 times"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.bodies() == ["Retry 9 times"]


def test_files_added_moved_and_removed_by_hand_are_seen(repo):
    path = Path(repo.capture("Retry 4 times")["path"])
    added = path.parent.parent / "deep/er/plain.md"
    added.parent.mkdir(parents=True)
    added.write_text("# No header\nJust text")
    assert repo.bodies() == ["# No header\nJust text", "Retry 4 times"]
    path.parent.rename(path.parent.with_name("moved"))
    shutil.rmtree(added.parent.parent)
    assert [item["topic"] for item in repo.json("list")["items"]] == ["moved"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:5000],
        lambda data: b"junk" * 999,
        lambda d: d[:8192] + b"\xff" * len(d),
    ],
    ids=["emptied", "truncated", "replaced", "overwritten"],
)
def test_a_damaged_index_rebuilds_itself(repo, store, damage):
    repo.capture("Orders ship daily")
    repo.json("list")
    index = store / ".cache/index.db"
    index.write_bytes(damage(index.read_bytes()))
    assert len(repo.json("search", "orders")["results"]) == 1


def test_one_bad_file_costs_one_file(repo):
    folder = Path(repo.capture("Orders ship daily")["path"]).parent
    files = {
        "latin.md": "---\ntitle: Café\n---\nreadable words".encode("cp1252"),
        "huge.md": b"opening words " + b"x " * 600_000,
        "merge.md": b"agreed\n<<<<<<< ours\nleft side\n=======\nright side\n>>>>>>> theirs\n",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    served = " ".join(repo.bodies())
    assert all(words in served for words in ("Orders ship", "readable words", "opening words", "agreed"))
    assert "side" not in served
    problems = repo.json("doctor", "--fix", status=2)["problems"]
    errors = {Path(p["path"]).name: (p["line"], p["message"]) for p in problems if p["severity"] == "error"}
    assert "UTF-8" in errors["latin.md"][1] and "1 MiB" in errors["huge.md"][1]
    assert errors["merge.md"] == (2, "unresolved merge conflict markers")
    assert all((folder / name).read_bytes() == content for name, content in files.items())


def test_symbolic_links_are_neither_read_nor_written_through(repo, tmp_path):
    notes = Path(repo.capture("Orders ship daily")["path"]).parent.parent
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "private.md").write_text("Not a note")
    (notes / "linked").symlink_to(outside)
    (notes / "file.md").symlink_to(outside / "private.md")
    assert repo.bodies("--all") == ["Orders ship daily"]
    for arguments in (["--topic", "linked"], ["--topic", "../../x"]):
        repo.json("capture", "Logs rotate", "--type", "fact", *arguments, status=2)
    repo.json("show", "../../../../../outside/private.md", status=2)
    assert os.listdir(outside) == ["private.md"]
    assert len(repo.json("doctor", status=1)["problems"]) == 2


def test_hand_edits_are_seen_in_a_store_large_enough_for_helpers(repo, store):
    lines = [json.dumps({"body": f"Note {n} " + "padding " * 1500, "type": "fact"}) for n in range(400)]
    repo.json("import", "-", stdin="\n".join(lines))
    paths = [Path(item["path"]) for item in repo.json("list", "--limit", "4")["items"]]
    assert (store / ".cache/index.db").stat().st_size > BYTES_PER_HELPER
    assert str(repo.path) in (store / ".cache/scopes-seen").read_text()
    for number, path in enumerate(paths):
        path.write_text(path.read_text().replace("padding", "changed"))
        assert repo.json("search", "changed")["total"] == number + 1
    paths[0].unlink()
    Folder(paths[0].parent / "odd.md").write("inside.md", "changed too")
    assert "changed too" in [hit["body"] for hit in repo.json("search", "changed")["results"]]
    assert repo.json("list")["total"] == 400
