import os
from pathlib import Path

import pytest
from moorings.lib.errors import MooringsError


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("a.md", "---\ntype: Risk\n---\nText", "risk"),
        ("a.md", "---\ntype: feedback\n---\nText", "preference"),
        ("docs/adr/0001.md", "Text", "decision"),
        ("lessons/a.md", "---\ntype: book\n---\nText", "lesson"),
        ("style.mdc", "---\nglobs: *.ts\n---\nText", "constraint"),
        ("a.md", "# Queues\n\n## 决策\n\nText", "decision"),
        ("a.md", "We decided to use Postgres for orders.", "decision"),
        ("progress.md", "---\ntype: progress\n---\nText", "note"),
    ],
)
def test_the_type_comes_from_the_header_the_folder_or_the_text(shop, source, name, text, expected):
    source.write(name, text)
    assert shop.bring(source.path)["records"][0]["type"] == expected


def test_a_header_that_is_not_yaml_arrives_whole_and_sound(shop, source):
    header = "# from the wiki\ntitle: Queue: retry rules\ncreated: {{date}}\nglobs: *.ts\nimportance: high\n"
    header += "description: Fixed in PR #44 by hand\ntype: book\nshelf: a\nshelf: b\nstray words\n"
    shop.bring(source.write("queue.md", f"---\n{header}---\nBody"))
    (record,) = shop.records()
    assert (record["title"], record["description"]) == ("Queue: retry rules", "Fixed in PR #44 by hand")
    for kept in ("from the wiki", "{{date}}", "*.ts", "high", "book", "shelf: a", "stray words"):
        assert kept in record["stored"]["header"]
    assert not shop.memory().get(record["id"]).problems


def test_titles_dates_topics_and_links_carry_over(shop, source):
    source.write("Places/Kyoto Trip.md", "---\ndate: 2 March 2025\n---\nSee [[packing]].")
    source.write("packing.md", "# What to bring\n\nBoots")
    source.write("stub.md", "---\ntags: [empty]\n---\n")
    shop.bring(source.path)
    trip = shop.by_body()["See [[packing]]."]
    assert (trip["title"], trip["created"], trip["topic"]) == ("Kyoto Trip", "2025-03-02", "places")
    assert shop.by_body()[""]["title"] == "stub"
    assert "What to bring" in str(shop.call("show", trip["id"])["links"])


def test_a_superseded_decision_arrives_archived(shop, source):
    source.write("adr/1.md", "---\nstatus: Superseded by ADR-2\n---\nUse FTP")
    assert shop.bring(source.path)["records"][0]["archived"]


def test_whatever_stays_behind_is_named_and_no_link_is_followed(shop, source, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "private.md").write_text("Private")
    (source.path / "file.md").symlink_to(outside / "private.md")
    (source.path / "folder").symlink_to(outside)
    os.mkfifo(source.path / "pipe.md")
    for name, data in {
        "ok.MD": b"Kept",
        "gbk.md": "中文".encode("gbk"),
        "empty.md": b"\n",
        "a.png": b"x",
    }.items():
        source.write(name, data)
    source.write(".obsidian/x.md", "Hidden")
    source.write("big.md", "x" * (2**20 + 1))
    before = {path: path.lstat().st_mtime_ns for path in source.path.rglob("*")}
    skipped = {Path(entry["path"]).name: entry["reason"] for entry in shop.bring(source.path)["skipped"]}
    assert list(shop.by_body()) == ["Kept"]
    assert skipped.keys() == {path.name for path in source.path.iterdir()} - {"ok.MD"}
    assert "UTF-8" in skipped["gbk.md"] and "1 MiB" in skipped["big.md"]
    assert {path: path.lstat().st_mtime_ns for path in source.path.rglob("*")} == before


def test_the_store_is_not_imported_into_itself(shop, store):
    shop.call("capture", "Ours", "--type", "fact")
    with pytest.raises(MooringsError, match="Moorings memory already"):
        shop.bring(store / "repos")
