"""What the server answers, without a browser."""

import html
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from moorings.lib.sync.conflicts import conflict_file
from moorings.lib.web.app import PAGES
from moorings.lib.web.markup import markdown
from support import Folder, Repo

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", page)).split())


def button(page, label):
    """The address and the body that a button posts."""
    found = re.search(rf"""data-post="([^"]+)" data-body='([^']+)'[^>]*>{label}""", page)
    return html.unescape(found[1]), json.loads(found[2])


def test_every_view_has_an_empty_state_outside_any_project(serve, tmp_path, store):
    site = serve(Folder(tmp_path / "plain"))
    pages = {path: site.get(path) for path in PAGES.keys() - {"/note", "/review/item", "/history/change"}}
    assert "No notes yet" in pages["/"]
    assert "Nothing to tidy" in pages["/plans/made"]
    assert "The agent is told nothing" in pages["/context"]
    assert "No changes yet" in pages["/history/commits"]
    assert not store.exists()


def test_a_hand_edit_and_a_branch_switch_show_at_once(repo, site):
    path = Path(repo.capture("The queue holds 40 jobs.")["path"])
    assert "holds 40 jobs" in site.get("/")
    path.write_text(path.read_text().replace("40 jobs", "75 jobs"))
    assert "holds 75 jobs" in text_of(site.get("/", q="queue"))
    repo.git("switch", "--create", "try/grpc")
    repo.capture("Streams need HTTP/2.")
    assert "Streams need" in site.get("/")
    repo.git("switch", "main")
    assert "Streams need" not in site.get("/")
    assert "Streams need" in site.get("/", branch="try/grpc")
    assert "Streams need" in site.get("/context", branch="try/grpc")
    assert "It belongs to branch:try/grpc" in site.get("/context", q="streams")


def test_filters_apply_before_the_page_is_cut(repo, site, stale):
    lines = [json.dumps({"body": f"Uploads fact number {n}.", "type": "fact"}) for n in range(45)]
    repo.json("import", repo.write("../notes.jsonl", "\n".join(lines)))
    assert "46 records" in site.get("/")
    assert site.get("/", offset=40).count('class="row"') == 6
    for query in ({"state": "stale"}, {"type": "decision"}, {"state": "stale", "q": "uploads"}):
        assert re.findall(r'class="row" data-item="(\w+)', site.get("/", **query)) == [stale]


def test_a_project_with_no_checkout_can_be_read_but_not_judged_or_changed(site, tmp_path, store):
    other = Repo.create(tmp_path / "blog")
    other.commit({"build.py": "def build():\n    return 1\n"})
    note = other.capture("Posts are static files.", "--anchor", "build.py::build")
    other.git("switch", "--create", "drafts")
    other.capture("Drafts live in a folder.")
    key = next((store / "repos").glob("blog-*")).name
    assert "fresh" in site.get("/note", project=key, id=note["id"])

    shutil.rmtree(other.path)
    for path in PAGES.keys() - {"/history/change", "/plans/made", "/review/pairs"}:
        site.get(path, project=key, id=note["id"])
    shown = site.get("/note", project=key, id=note["id"])
    assert "Posts are static" in shown and "not checked<" in shown and "stale" not in shown
    assert "Drafts live" not in site.get("/", project=key)
    assert "Drafts live" in site.get("/", project=key, branch="drafts")
    site.post(f"/api/save?project={key}", {"body": "Text"}, 403)


def test_only_the_code_that_was_shown_is_confirmed(repo, site, stale):
    repo.git("branch", "other")
    address, step = button(site.get("/review/item", id=stale), "Still true")
    assert site.post(f"{address}&branch=other", step, 400)["error"]["code"] == "wrong_branch"
    repo.write("upload.py", "def upload(blob):\n    return send(blob, retries=0)\n")
    site.post(address, step, 409)
    assert repo.json("show", stale)["freshness"] == "stale"


def test_pairs_follow_the_notes_and_stay_settled(repo, site):
    repo.capture("Staging deploys run from the release branch.")
    assert "Contradictions" not in site.get("/review/pairs")
    repo.capture("Staging deploys do not run from the release branch.", "--force")
    pairs = site.get("/review/pairs")
    change = site.post(*button(pairs, "Keep both"))["change"]
    assert "Contradictions" not in site.get("/review/pairs")
    assert repo.json("tidy")["proposals"] == []
    site.post("/api/undo", {"change": change})
    site.post(*button(pairs, "The older is right"))
    assert repo.bodies() == ["Staging deploys run from the release branch."]


def test_the_queue_settles_the_inbox_an_insight_and_a_merged_branch(repo, site):
    repo.git("switch", "--create", "coupons")
    repo.commit({"coupons.py": "RATE = 1\n"})
    repo.capture("Coupons apply before tax.")
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "coupons", "--message", "Merge")
    site.post("/api/save", {"body": "We decided to keep webhooks idempotent."})
    repo.json("insight", "add", "Are old refunds allowed?", "--kind", "question")
    panes = re.findall('data-pane="([^"]+)', site.get("/review"))
    for address, label in zip(panes, ("Resolved", "Make it a note", "Graduate"), strict=True):
        assert site.post(*button(site.request(html.unescape(address)).text, label))["change"]
    assert "data-pane" not in site.get("/review")
    assert repo.bodies("--scope", "repo") == [
        "Coupons apply before tax.",
        "We decided to keep webhooks idempotent.",
    ]


def test_a_sync_conflict_stands_beside_its_note_and_is_decided(repo, site):
    note = repo.capture("The queue holds 40 jobs.")
    scope = repo.memory().repo
    repo.write(*conflict_file(scope, note["id"], "Queue", "The queue holds 75 jobs.", {}))
    (repo.path / "insights").rename(scope.path("insights"))
    pane = site.request(html.unescape(re.search('data-pane="([^"]+)', site.get("/review"))[1])).text
    assert "40 jobs" in pane and "75 jobs" in pane
    site.post(*button(pane, "Take the other"))
    assert repo.bodies() == ["The queue holds 75 jobs."]


def test_the_editor_has_both_sides_of_a_merge_conflict_and_no_secret(repo, site):
    note = repo.capture("Deploys use a token.")
    with open(note["path"], "a") as file:
        file.write(f"{SECRET}\n<<<<<<< ours\nOn Mondays.\n=======\nOn Fridays.\n>>>>>>> theirs\n")
    form = site.get("/editor", id=note["id"])
    assert "On Mondays." in form and "On Fridays." in form
    for path in ("/editor", "/note", "/", "/context"):
        assert SECRET not in site.get(path, id=note["id"])
    assert site.post("/api/capture", {"body": f"The key is {SECRET}", "type": "fact"})["masked"]


def test_sixteen_writers_of_one_version_have_one_winner(repo, site):
    note = repo.capture("The first text.")
    step = {"op": "edit", "id": note["id"], "hash": repo.json("show", note["id"])["hash"]}

    def write(number):
        site.post("/api/save", {"body": f"Entry {number}"})
        return site.request("/api/step", json.dumps({**step, "body": f"Text {number}"})).status

    with ThreadPoolExecutor(16) as pool:
        statuses = list(pool.map(write, range(16)))
    assert sorted(statuses) == [200] + [409] * 15
    assert repo.bodies() == [f"Text {statuses.index(200)}"]
    assert len(repo.bodies("--collection", "inbox")) == 16


def test_markdown_links_lead_only_to_notes_and_the_web():
    def rendered(text):
        return markdown(text, {"rules": "/note?id=1", "a b.md": "/note?id=2"}.get)

    assert '<a href="/note?id=1">the rules</a>' in rendered("[[rules#top|the rules]]")
    assert '<a href="/note?id=2">' in rendered("[x](a%20b.md#top)")
    assert 'rel="noopener noreferrer"' in rendered("[x](https://example.com)")
    for text in (
        "[x](javascript:alert(1))",
        "[x](//example.com)",
        "[x](/api/undo)",
        "[[gone]]",
        "`[[rules]]`",
    ):
        assert "href" not in rendered(text)
    assert "<img" not in rendered("[![x](https://example.com/a.png)](https://example.com)")
    assert "style" not in rendered("| a |\n|--:|\n| 1 |")
    assert "<b>" not in rendered("```html\n<b>\n```\n```<b>\n<b>\n```") + rendered("<b>" * 30_000)


def test_the_history_names_a_record_by_its_title(repo, site):
    repo.json("insight", "add", "Is the limit 4 or 9?")
    assert "Is the limit 4 or 9?" in site.get("/history/commits")
