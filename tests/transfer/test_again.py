"""Importing the same source a second time."""

import shutil
from pathlib import Path

import pytest
from moorings.lib.sync.paths import travels


@pytest.fixture
def imported(shop, source):
    for name in ("tax", "stock", "mail"):
        source.write(f"{name}.md", f"About {name}")
    shop.bring(source.path)
    return shop.by_body()


def rewrite(record, old, new):
    Path(record["path"]).write_text(Path(record["path"]).read_text().replace(old, new))


def test_nothing_returns_after_an_edit_an_archive_or_a_purge(shop, source, imported):
    rewrite(imported["About tax"], "About tax", "My own words")
    shop.call("archive", imported["About stock"]["id"])
    shop.call("archive", imported["About mail"]["id"], "--purge")
    done = shop.bring(source.path)
    assert (done["change"], done["unchanged"]) == (None, 2)
    assert "deleted since" in done["skipped"][0]["reason"]
    assert sorted(shop.by_body()) == ["About stock", "My own words"]


def test_a_groomed_entry_does_not_return_to_the_inbox(shop, source):
    path = source.lines({"body": "We decided to use Postgres for orders.", "collection": "inbox"})
    shop.bring(path)
    shop.json("groom", "--apply", status=None)
    assert shop.bring(path)["imported"] == 0
    assert [record["collection"] for record in shop.records() if not record["archived"]] == ["notes"]


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_source_brings_only_what_is_new_or_changed(shop, source, imported, tmp_path, carry):
    carry(source.path, moved := tmp_path / "elsewhere")
    (moved / "tax.md").write_text("Tax, revised")
    (moved / "mail.md").rename(moved / "post.md")
    (moved / "new.md").write_text("Something new")
    done = shop.bring(moved)
    assert (done["imported"], done["updated"], done["unchanged"]) == (1, 1, 2)
    assert shop.by_body()["Tax, revised"]["id"] == imported["About tax"]["id"]
    assert shop.bring(moved)["change"] is None


def test_a_change_on_both_sides_keeps_yours_and_says_so(shop, source, imported):
    rewrite(imported["About tax"], "About tax", "My own words")
    source.write("tax.md", "Their words")
    done = shop.bring(source.path)
    assert done["change"] is None and done["skipped"][0]["path"].endswith("tax.md")
    assert shop.bring(source.path, "--force")["updated"] == 1
    assert sorted(shop.by_body()) == ["About mail", "About stock", "Their words"]
    shop.call("undo")
    assert "My own words" in shop.by_body()


def test_a_file_that_changes_back_and_forth_stays_one_record(shop, source, imported):
    for text in ("Second", "About tax", "Third"):
        source.write("tax.md", text)
        assert shop.bring(source.path / "tax.md")["updated"] == 1
    assert len(shop.records()) == 3


def test_another_folder_with_the_same_names_overwrites_nothing(shop, imported, tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "tax.md").write_text("Another team's tax")
    (other / "mail.md").write_text("About mail")
    assert shop.bring(other)["imported"] == 1
    assert {"About tax", "Another team's tax"} <= shop.by_body().keys()


def test_a_source_saved_again_on_windows_is_unchanged(shop, source):
    text = "---\ntitle: Tax\n---\nTwo\nlines\n"
    shop.bring(source.write("tax.md", text))
    assert shop.bring(source.write("tax.md", "\ufeff" + text.replace("\n", "\r\n")))["change"] is None


def test_what_was_imported_is_known_on_other_machines(imported, store, source):
    (ledger,) = store.glob("repos/*/imports/*")
    assert travels(f"imports/{ledger.name}")
    assert str(source.path) not in ledger.read_text()


def test_lines_added_to_a_file_are_picked_up(shop, source):
    shop.bring(source.lines({"body": "Same"}, {"id": "a", "body": "One"}))
    done = shop.bring(
        source.lines({"body": "New"}, {"body": "Same"}, {"body": "Same"}, {"id": "a", "body": "Two"})
    )
    assert (done["imported"], done["updated"]) == (2, 1)


def test_a_store_restored_from_an_export_takes_no_second_copy(shop, source, imported, tmp_path, monkeypatch):
    shop.call("export", backup := tmp_path / "backup.jsonl")
    monkeypatch.setenv("MOORINGS_HOME", str(tmp_path / "second"))
    shop.bring(backup)
    assert shop.bring(source.path)["imported"] == 0
