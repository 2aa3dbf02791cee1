"""list, show and context."""

from moorings.lib.notes import write
from moorings.lib.text.tokens import count_tokens
from support import Folder


def fill(repo, notes):
    memory = repo.memory()
    with memory.transaction("capture") as tx:
        for meta, body in notes:
            write.create(tx, memory.repo, "notes", meta, body)
    return memory


def test_filters_apply_before_the_page(repo):
    fill(repo, [({"type": "fact", "tags": ["old" if n < 3 else "new"]}, f"Fact {n}") for n in range(30)])
    page = repo.json("list", "--tag", "OLD", "--limit", "2", "--offset", "1")
    assert ([item["body"] for item in page["items"]], page["total"]) == (["Fact 1", "Fact 0"], 3)
    assert repo.json("list", "--count-by", "tag")["counts"] == {"new": 27, "old": 3}
    assert repo.json("list", "--count-by", "topic")["counts"] == {"fact": 30}
    assert repo.json("list", "--until", "2001-01-01")["total"] == 0


def test_links_outlive_a_new_title_a_move_and_the_archive(repo):
    target = repo.capture("Tag, then push", "--title", "Release steps")
    source = repo.capture("Hotfixes skip [[Release steps]]", "--depends-on", target["id"])
    repo.json("edit", target["id"], "--title", "How we ship", "--topic", "ops")
    assert {link["id"] for link in repo.json("show", target["id"])["backlinks"]} == {source["id"]}
    repo.json("archive", target["id"])
    assert [link["id"] for link in repo.json("show", source["id"])["links"]] == [target["id"]] * 2
    assert repo.json("restore", target["id"])["path"].endswith("/notes/ops/release-steps.md")


def test_a_new_body_leaves_no_old_claim_in_a_derived_title(repo):
    note = repo.capture("Uploads retry 4 times")
    repo.json("edit", note["id"], "--body", "Uploads retry 9 times")
    shown = repo.json("show", note["id"])
    assert shown["title"] == shown["description"] == "Uploads retry 9 times"


def test_terminal_escapes_stay_text(repo):
    note = repo.capture("Red \x1b[31m alert \x1b]0;title\x07")
    for command in (["list"], ["context"], ["show", note["id"]], ["search", "alert"]):
        assert "alert" in (printed := repo.run(*command).stdout) and "\x1b" not in printed


def test_the_context_keeps_its_budget_puts_pins_first_and_counts_the_rest(repo):
    old = [
        ({"type": "decision", "importance": 4, "updated": "2026-12-01"}, f"决定 {n} 的内容" * 4)
        for n in range(598)
    ]
    last = [({"type": "fact", "pinned": True, "updated": "2020-01-01"}, "Never deploy on Fridays")]
    fill(repo, [*old, *last, ({"type": "fact", "importance": 1}, "Correction: the port is 8443")])
    for budget in (0, 40, 300, 1500):
        context = repo.json("context", "--budget", budget)
        assert count_tokens(context["text"]) <= budget
        assert context["omitted"] == 600 - len(context["shown"])
    text = context["text"]
    assert text.index("Fridays") < text.index("决定") and "8443" in text
    assert f"{context['omitted']} more" in text and "/repo" in text


def test_the_context_has_the_preface_branch_state_reminders_inbox_and_skills(repo, store):
    repo.git("switch", "--create", "feature/refunds")
    repo.commit({"src/pay/refund.py": "x = 1\n"})
    repo.capture("Wire the UI", type="next")
    repo.capture("Renew the certificate", "--due", "2020-05-01", type="reminder")
    repo.json("save", "Ask the courier")
    user = Folder(store / "user")
    user.write(".context/index.md", "Answer in Chinese.")
    user.write("notes/skills/release/SKILL.md", "---\nname: release\ndescription: Cut a release\n---\n")
    text = repo.json("context")["text"]
    expected = ["Answer in Chinese.", "cut from main", "src/pay/", "Next: Wire the UI", "due 2020-05-01"]
    assert [words for words in [*expected, "Ask the courier", "Cut a release"] if words not in text] == []
    repo.git("switch", "main")
    assert "Wire the UI" not in repo.json("context")["text"]
