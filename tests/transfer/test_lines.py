import json
import shutil

import pytest
from moorings.lib.transfer import importer
from support import Folder


def test_a_body_alone_makes_a_note(shop):
    done = shop.json("import", "-", stdin='{"body": "Ángel → 缓存 ✅"}\n')
    assert (done["imported"], done["skipped"], done["scope"]) == (1, [], "repo")
    (record,) = shop.records()
    assert (record["body"], record["collection"], record["type"]) == ("Ángel → 缓存 ✅", "notes", "note")


def test_a_line_may_give_any_record_key(shop, source):
    given = {"id": "t-1", "type": "risk", "title": "Tax", "tags": ["no", "3.10"], "importance": 5}
    given |= {"scope": "branch:feat/tax", "archived": True, "created": "2025-03-01", "topic": "billing/tax"}
    shop.bring(source.lines({"body": "Rates change in April", "reviewer": "ops", **given}))
    (record,) = shop.records()
    assert {key: record[key] for key in given} == given
    assert "reviewer: ops" in record["stored"]["header"]


@pytest.mark.parametrize("dated", [{}, {"created": "2025-03-01"}])
def test_lines_keep_their_order_after_the_index_is_rebuilt(shop, source, store, dated):
    bodies = [f"{word} turn" for word in ["zebra", "apple", "mango", "kiwi", "apple", "banana"]]
    shop.bring(source.lines(*[{"body": b, "collection": "traces", "session": "s", **dated} for b in bodies]))
    shutil.rmtree(store / ".cache")
    assert [record["body"] for record in shop.records()] == bodies


def test_one_body_under_other_ids_or_sessions_is_several_records(shop, source):
    lines = [{"id": "a"}, {"id": "b"}, {"collection": "traces", "session": "1"}]
    path = source.lines(*[{"body": "Thanks", **line} for line in [*lines, {**lines[2], "session": "2"}]])
    assert shop.bring(path)["imported"] == 4
    assert shop.bring(path)["imported"] == 0


def test_a_taken_id_never_replaces_another_record(shop, source):
    shop.bring(source.lines({"id": "1", "body": "First"}, {"id": "1", "body": "Second"}))
    done = shop.bring(source.lines({"id": "1", "body": "Third"}, name="other.jsonl"))
    assert "new id" in done["warnings"][0]["reason"]
    records = shop.by_body()
    assert records["First"]["id"] == "1" and len({record["id"] for record in records.values()}) == 3


def test_a_bad_line_costs_one_line_and_is_named(shop, source):
    lines = ['{"body": "Kept"}', "", "{half", '{"title": "x"}', '{"body": "x", "due": "01/02/2024"}']
    lines += [
        '{"body": "x", "scope": "world"}',
        json.dumps({"body": "字" * 2**19}),
        '{"body": "\\ud800"}',
    ]
    done = shop.bring(source.write("mixed.jsonl", "\ufeff" + "\r\n".join(lines)))
    assert list(shop.by_body()) == ["Kept"]
    reasons = {entry["path"].rpartition(":")[2]: entry["reason"] for entry in done["skipped"]}
    assert sorted(reasons) == ["3", "4", "5", "6", "7", "8"]
    assert "body" in reasons["4"] and "day-first" in reasons["5"] and "1 MiB" in reasons["7"]


@pytest.mark.parametrize("name, code", [("table.csv", "unreadable"), ("absent", "not_found")])
def test_a_source_with_nothing_readable_is_an_error(shop, source, name, code):
    source.write("table.csv", "a,b\n1,2\n")
    assert shop.json("import", source.path / name, status=2)["error"]["code"] == code
    assert shop.records() == []


@pytest.mark.parametrize(
    "line",
    [
        {"stored": {"path": "notes/../../../../escaped.md"}},
        {"stored": {"path": ".git/escaped.md"}},
        {"collection": "files", "stored": {"file": "notes/skills/../../../escaped.md"}},
        {"collection": "files", "stored": {"file": "escaped.md"}},
        {"scope": "branch:x", "stored": {"folder": "../escaped", "finished": True}},
    ],
)
def test_a_line_cannot_choose_a_place_outside_its_scope(shop, source, tmp_path, line):
    done = shop.bring(source.lines({"body": "Kept"}, {"body": "Out", **line}))
    assert (done["imported"], done["files"], len(done["skipped"])) == (1, 0, 1)
    assert not list(tmp_path.rglob("escaped*"))


def test_a_secret_is_masked_before_it_is_stored(shop, source, store):
    token = "ghp_" + "a1B2" * 9
    done = shop.json("import", source.lines({"body": f"Deploy with {token}", "id": "k", "extra": [token]}))
    assert done["masked"] == ["GitHub token"]
    assert not [path for path in store.rglob("*") if path.is_file() and token.encode() in path.read_bytes()]


def test_anchors_are_stamped_on_arrival_and_kept_when_they_match_nothing(shop, source):
    shop.commit({"pay.py": "RETRIES = 4\n"})
    lines = [{"body": "Retries", "anchors": ["pay.py"]}, {"body": "Lost", "anchors": ["gone.py"]}]
    assert "gone.py" in shop.bring(source.lines(*lines))["warnings"][0]["reason"]
    assert shop.by_body()["Retries"]["freshness"] == "fresh"
    assert shop.by_body()["Lost"]["anchors"] == ["gone.py"]
    shop.write("pay.py", "RETRIES = 9\n")
    assert shop.by_body()["Retries"]["freshness"] == "stale"


def test_a_projects_notes_do_not_become_the_users_unasked(tmp_path, source):
    outside, path = Folder(tmp_path / "outside"), source.lines({"body": "Ours", "scope": "repo"})
    assert outside.json("import", path, status=2)["error"]["code"] == "no_project"
    assert outside.json("import", path, "--scope", "user")["scope"] == "user"


def test_an_indented_json_array_is_read_too(shop, source):
    path = source.write("all.json", json.dumps([{"body": "One"}, {}, {"body": "Two"}], indent=2))
    assert shop.bring(path)["skipped"][0]["path"].endswith("all.json item 2")
    assert list(shop.by_body()) == ["One", "Two"]


def test_a_dry_run_shows_the_records_and_writes_none(shop, source):
    done = shop.bring(source.lines({"body": "Preview"}), "--dry-run")
    assert (done["imported"], done["records"][0]["title"], done["change"]) == (1, "Preview", None)
    assert shop.records() == []


def test_an_import_in_parts_is_one_change_to_undo(shop, source, monkeypatch):
    monkeypatch.setattr(importer, "PART_ITEMS", 2)
    shop.bring(source.lines({"body": "Before"}, name="before.jsonl"))
    path = source.lines(*[{"body": f"Line {number}"} for number in range(5)])
    assert shop.bring(path)["imported"] == 5
    shop.call("undo")
    assert list(shop.by_body()) == ["Before"]
    shop.call("undo")
    assert shop.records() == []
    assert shop.bring(path)["imported"] == 5
