import json
import os
from pathlib import Path

import pytest
from moorings.lib.errors import MooringsError

PUBLIC = [
    "id",
    "collection",
    "type",
    "title",
    "description",
    "body",
    "tags",
    "scope",
    "path",
    "archived",
    "updated",
    "freshness",
]
BY_HAND = (
    "---\n# Why: see the audit\ntitle: Ledger\nowner: {team: books}\nupdated: 2026/1/2\n---\nClosed monthly\n"
)


@pytest.fixture
def lived_in(shop, source, store):
    """A store with something of every kind."""
    shop.commit({"pay.py": "RETRIES = 4\n", "tax.py": "RATE = 7\n"})
    shop.call("capture", "Uploads retry 4 times", "--type", "fact", "--anchor", "pay.py")
    shop.call("capture", "Tax is seven percent", "--type", "fact", "--anchor", "tax.py")
    old = shop.call("capture", "Invoices are rounded in total", "--type", "decision")["id"]
    shop.call("archive", shop.call("capture", "Deploys go over FTP", "--type", "fact")["id"])
    shop.call("capture", "I prefer tabs\u2028here", "--type", "preference", "--scope", "user")
    shop.call("save", "Ask about the courier")
    shop.git("switch", "--create", "Feat/Round")
    shop.commit({"pay.py": "RETRIES = 9\n"})
    shop.call("capture", "Round each line", "--type", "decision", "--supersedes", old)
    shop.call("capture", "Half done", "--type", "progress")
    finished = {"folder": "spike-1", "finished": True, "branch": {"base": "main"}}
    summary = {**finished, "file": "SUMMARY.md"}
    shop.bring(
        source.lines(
            {"body": "Too slow", "scope": "branch:spike", "stored": finished},
            {"body": "Dropped", "scope": "branch:spike", "collection": "files", "stored": summary},
            {"body": "Ran the tests", "collection": "traces", "session": "s1"},
            {"body": "Two cut-off times", "collection": "insights", "status": "dismissed"},
        )
    )
    for name, data in {
        "notes/books/ledger.md": BY_HAND.encode(),
        "insights/odd.md": b"---\nstatus: wontfix\ntitle: Queue: rules\n---\nNot a valid header\n",
        "notes/books/NOTES.md": b"# notes/books\n\nAsk finance first.\n",
        "notes/books/chart.svg": b"<svg/>",
        "notes/bare.md": b"No header at all\n",
        ".context/index.md": b"Read the runbook first.\n",
        "notes/skills/ship/logo.png": b"\x89PNG\xff\x00",
        "notes/skills/ship/run.sh": b"#!/bin/sh\n",
    }.items():
        (store / "user" / name).parent.mkdir(parents=True, exist_ok=True)
        (store / "user" / name).write_bytes(data)
    (store / "user/notes/skills/ship/run.sh").chmod(0o755)
    return shop


def placeless(lines):
    """A file that had no id or date gets them written down, so its header and hash differ."""
    return [
        {**line, "path": None, "hash": None, "stored": {**line["stored"], "header": None}}
        for line in lines
        if not line["path"].endswith("NOTES.md")
    ]


def test_export_then_import_into_an_empty_store_loses_nothing(lived_in, tmp_path, monkeypatch):
    lived_in.call("export", backup := tmp_path / "backup.jsonl")
    before = lived_in.call("export")["items"]
    monkeypatch.setenv("MOORINGS_HOME", str(second := tmp_path / "second"))
    done = lived_in.bring(backup)
    assert (done["skipped"], done["warnings"]) == ([], [])
    assert placeless(lived_in.call("export")["items"]) == placeless(before)
    assert "Ask finance first." in (second / "user/notes/books/NOTES.md").read_text()
    (index,) = second.glob("repos/*/branches/_archived/INDEX.md")
    assert [line[13:] for line in index.read_text().splitlines()[2:]] == [
        "[spike](spike-1/SUMMARY.md) — Dropped"
    ]
    records = lived_in.by_body()
    assert [records[body]["freshness"] for body in ("Uploads retry 4 times", "Tax is seven percent")] == [
        "stale",
        "fresh",
    ]
    assert Path(records["Closed monthly"]["path"]).read_text().startswith(BY_HAND.partition("\n---")[0])
    assert (second / "user/notes/skills/ship/logo.png").read_bytes() == b"\x89PNG\xff\x00"
    assert os.access(second / "user/notes/skills/ship/run.sh", os.X_OK)
    assert records["Invoices are rounded in total"]["archived"]
    lived_in.git("switch", "main")
    assert not lived_in.by_body()["Invoices are rounded in total"]["archived"]


def test_an_export_adds_nothing_to_its_own_store_and_keeps_later_edits(lived_in, tmp_path):
    lived_in.call("export", backup := tmp_path / "backup.jsonl")
    assert lived_in.bring(backup)["change"] is None
    Path(path := lived_in.by_body()["Tax is seven percent"]["path"]).write_text(
        Path(path).read_text().replace("Tax is seven", "Tax is eight")
    )
    done = lived_in.bring(backup)
    assert (done["imported"], done["updated"], len(done["skipped"])) == (0, 0, 1)
    assert "Tax is eight percent" in lived_in.by_body()


def test_each_line_of_a_record_has_the_public_keys(lived_in):
    lines = [json.loads(line) for line in lived_in.run("export").stdout.splitlines()]
    listed = {item["id"]: item for item in lived_in.call("list", "--all", "--limit", "0")["items"]}
    exported = {line["id"]: line for line in lines if line["collection"] != "files"}
    assert exported.keys() == listed.keys()
    assert all(line[key] == listed[name][key] for name, line in exported.items() for key in PUBLIC)


def test_what_a_line_says_wins_over_its_stored_header(shop, source, tmp_path, monkeypatch):
    shop.call("capture", "Orders close at four", "--type", "fact", "--pin")
    (line,) = shop.records()
    monkeypatch.setenv("MOORINGS_HOME", str(tmp_path / "second"))
    changes = {"title": "Cut-off", "body": "Orders close at five", "archived": True, "pinned": False}
    shop.bring(source.lines(line | changes))
    (record,) = shop.records()
    assert {key: record[key] for key in changes} == changes


def test_filters_narrow_an_export(lived_in):
    lines = lived_in.call("export", "--type", "fact", "--archived")["items"]
    assert [line["body"] for line in lines] == ["Deploys go over FTP"]


def test_a_secret_added_by_hand_and_a_link_out_of_the_store_stay_behind(shop, store, source):
    path = Path(shop.call("capture", "Deploy notes", "--type", "fact", "--scope", "user")["path"])
    path.write_text(path.read_text().replace("---\n", "---\nkey: ghp_" + "a1B2" * 9 + "\n", 1))
    (store / "user/notes/skills").mkdir()
    (store / "user/notes/skills/out.md").symlink_to(source.write("private.md", "Outside"))
    done = shop.call("export")
    assert "ghp_" not in json.dumps(done) and "Outside" not in json.dumps(done)
    assert len(done["warnings"]) == 2


def test_an_export_replaces_an_earlier_one_and_no_other_file(shop, tmp_path):
    shop.call("export", backup := tmp_path / "backup.jsonl")
    assert [warning["reason"] for warning in shop.bring(backup)["warnings"]] == ["it is empty"]
    shop.call("save", "Ask about the courier")
    assert [shop.call("export", backup)["total"] for _ in range(2)] == [1, 1]
    with pytest.raises(MooringsError, match="no earlier export"):
        shop.call("export", code := shop.write("pay.py", "RETRIES = 4\n"))
    assert code.read_text() == "RETRIES = 4\n"
