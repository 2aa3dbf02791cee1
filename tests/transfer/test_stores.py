"""mem-note, pmem, MemHub and Claude Code's auto-memory, and finding them."""

import os
import pty
import re
import subprocess

from support import MOORINGS, Folder

CARD = "---\nid: module.pay\ntype: module\npriority: high\nsource_files: [pay.py]\nupdated: {}\n---\n# Pay\n"
MEMORY = "---\nid: u1\ncreated_at: 2025-01-01\nupdated_at: {}\ncategory: ops\n"
MEMORY += "entry_type: knowledge\n---\n# Port\n\n{}"
FACT = "---\nname: tax-rule\nmetadata:\n  type: feedback\n  modified: 2025-05-05T10:00:00Z\n---\n{}"


def claude_folder(home, root):
    return Folder(home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory")


def test_mem_note_keeps_its_shape_in_the_user_scope(shop, source, store):
    source.write("notes/NOTES.md", "# notes\n\nKeep these short.\n\n- [Old](old.md) — x\n")
    source.write(
        "notes/_archived/2025-04-02_old.md", "---\ntype: fact\n---\narchived: 2025-04-02\n---\n\nFTP\n"
    )
    source.write("inbox/.processed/2025-04-01-101010_lunch.md", "Noodles")
    source.write("insights/i-1.md", "---\nid: i-1\nkind: pattern\nstatus: open\ntitle: Fridays\n---\nOutages")
    source.write("notes/skills/ship/SKILL.md", "Ship it")
    source.write(".snapshots/a/notes/x.md", "Snapshot")
    shop.bring(source.path)
    assert {body: (r["collection"], r["archived"], r["scope"]) for body, r in shop.by_body().items()} == {
        "Keep these short.": ("notes", False, "user"),
        "FTP": ("notes", True, "user"),
        "Noodles": ("inbox", True, "user"),
        "Outages": ("insights", False, "user"),
    }
    assert shop.by_body()["Noodles"]["created"] == "2025-04-01T10:10:10.000Z"
    assert (store / "user/notes/_archived/2025-04-02_old.md").is_file()
    assert (store / "user/notes/skills/ship/SKILL.md").read_text() == "Ship it"


def test_your_own_preface_is_kept(shop, source, store):
    source.write("notes/NOTES.md", "")
    source.write(".context/index.md", "Theirs")
    preface = Folder(store).write("user/.context/index.md", "Mine")
    assert "has its own" in shop.bring(source.path)["skipped"][-1]["reason"]
    assert preface.read_text() == "Mine"


def test_a_card_older_than_its_code_arrives_stale(shop, monkeypatch):
    for day, text in (("2025-01-10", "RETRIES = 4\n"), ("2025-03-10", "RETRIES = 9\n")):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        shop.commit({"pay.py": text})
    shop.write(".pmem/modules/old.md", CARD.format("2025-02-01") + "Four retries")
    shop.write(".pmem/modules/new.md", CARD.format("2025-04-01").replace(".pay", ".new") + "Nine retries")
    shop.bring(shop.path / ".pmem")
    cards = {record["id"]: (record["freshness"], record["importance"]) for record in shop.records()}
    assert cards == {"module.pay": ("stale", 4), "module.new": ("fresh", 4)}


def test_a_trace_with_glued_fences_is_read(shop):
    shop.write(
        ".pmem/traces/1.md", "---id: trace.1\ncreated: 2025-05-20\ndistilled: true--- \r\n\nRaised the gap"
    )
    shop.bring(shop.path / ".pmem")
    (trace,) = shop.records()
    assert (trace["id"], trace["collection"], trace["body"]) == ("trace.1", "traces", "Raised the gap")
    assert trace["tags"] == ["distilled"]
    assert shop.json("distill")["proposals"] == []


def test_the_newest_file_of_a_memhub_id_is_live(shop, source):
    source.write("2025-01-01/s/a.md", MEMORY.format("2025-01-01", "It is 80"))
    shop.bring(source.path)
    source.write("2025-01-01/s/b.md", MEMORY.format("2025-02-01", "It is 443"))
    shop.bring(source.path)
    new, old = shop.by_body()["It is 443"], shop.by_body()["It is 80"]
    assert (new["id"], new["title"], new["type"], new["topic"]) == ("u1", "Port", "fact", "ops")
    assert (new["archived"], old["archived"], len(shop.records())) == (False, True, 2)


def test_claudes_folder_gives_only_this_projects_memory(shop, home):
    for root, text in ((shop.path, "Round per line"), ("/work/rival", "The rival's plan")):
        claude_folder(home, root).write("MEMORY.md", "- [Tax](tax.md) — a remark")
        claude_folder(home, root).write("tax.md", FACT.format(text))
    shop.bring(home / ".claude")
    fact = shop.by_body()["Round per line"]
    assert (fact["type"], fact["title"], fact["updated"][:10]) == ("preference", "tax-rule", "2025-05-05")
    assert len(shop.records()) == 2


def test_with_no_path_what_is_found_is_offered_and_not_taken(shop, home):
    assert shop.bring()["found"] == []
    claude_folder(home, shop.path).write("tax.md", FACT.format("Round per line"))
    Folder(home).write(".aibox-mem-note/inbox/2025-04-01-101010_a.md", "Raw")
    shop.write(".pmem/modules/pay.md", CARD.format("2025-01-01"))
    shop.write("memories/holiday.md", "Not MemHub's")
    done = shop.json("import")
    assert [(found["kind"], found["new"]) for found in done["found"]] == [
        ("mem-note", 1),
        ("pmem", 1),
        ("claude", 1),
    ]
    assert shop.records() == []
    assert shop.bring("--yes")["imported"] == 3
    shop.call("undo")
    assert shop.records() == []


def test_a_terminal_is_asked_about_each_store(shop, home):
    Folder(home).write(".aibox-mem-note/inbox/2025-04-01-101010_a.md", "Declined")
    claude_folder(home, shop.path).write("tax.md", FACT.format("Accepted"))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\ny\n")
    subprocess.run(
        [*MOORINGS, "import"], cwd=shop.path, stdin=terminal, stdout=terminal, check=True, timeout=60
    )
    os.close(terminal)
    os.close(keyboard)
    assert list(shop.by_body()) == ["Accepted"]
