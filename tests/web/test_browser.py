"""The page as a person uses it, in Chromium."""

import json
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

MARKUP = '<script>window.ran = 1</script><img src="/a.png" onerror="window.ran = 1"> ](x)'


def press(page, *keys):
    """Each once the page has settled from the last."""
    page.wait_for_load_state()
    for key in keys:
        expect(page.locator("[aria-busy], [inert]")).to_have_count(0)
        page.keyboard.press(key)


def told(page, text):
    expect(page.locator("#toast")).to_contain_text(text)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def edit(page, text, key="e"):
    press(page, key)
    page.get_by_label("Text", exact=True).fill(text)


def test_search_as_you_type_then_filter_and_follow_a_link(site, page):
    site.post("/api/capture", {"title": "Rounding", "body": "```python\nreturn 1\n```", "type": "fact"})
    site.post("/api/capture", {"body": "发布前先清理redis缓存, see [[rounding]].", "type": "lesson"})
    page.goto(site.url)
    expect(page.locator(".row")).to_have_count(2)
    press(page, "/")
    page.keyboard.type("缓存")
    expect(page.locator(".row mark")).to_have_text("缓存")
    page.locator("#filters").get_by_text("fact").click()
    expect(page.locator("#list")).to_contain_text("Nothing found")
    page.get_by_title("Remove this filter").click()
    page.locator("#pane .prose a").click()
    expect(page.locator(".prose .t-k")).to_have_text("return")
    expect(page.locator(".links")).to_contain_text("发布前先清理")
    press(page, "h")
    page.locator(".commit summary").click()
    expect(page.locator(".comparison")).to_contain_text("title: Rounding")


def test_markup_in_a_note_stays_text_in_every_view(repo, site, page):
    body = f"{MARKUP}\n\n![chart](http://127.0.0.1:{site.port}/b.png) </textarea></template>"
    note = {"title": MARKUP, "body": body, "tags": ["<i>'\""], "type": "fact", "due": "2020-01-01"}
    site.post("/api/capture", note)
    views = [site.address(path) for path in ("/context", "/plans", "/")]
    for address in [f"file://{repo.json('tidy', '--html', '../review.html')['html']}", *views]:
        page.goto(address)
        expect(page.locator(".said, .proposal, #pane").filter(has_text=MARKUP)).to_have_count(1)
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    press(page, "e")
    expect(page.get_by_label("Text", exact=True)).to_have_value(body)


def test_a_stale_note_is_settled_with_one_key_and_that_is_undone(repo, site, page, stale):
    page.goto(site.address("/review"))
    expect(page.locator("#pane .removed")).to_contain_text("retries=4")
    expect(page.locator("#pane .cause")).to_contain_text("Retry more often")
    press(page, "c")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert repo.json("show", stale)["freshness"] == "fresh"

    repo.json("save", "What an agent wrote meanwhile.")
    press(page, "u")
    told(page, "Undone. Confirmed")
    page.locator(f".row[data-item={stale}]").click()
    press(page, "a")
    told(page, "Archived")
    press(page, "u")
    told(page, "Undone. Archived")
    page.locator(f".row[data-item={stale}]").click()
    edit(page, "Uploads retry 9 times.", "s")
    press(page, "Control+s")
    told(page, "Saved")
    assert [(n["body"], n["freshness"]) for n in repo.json("list")["items"]] == [
        ("Uploads retry 9 times.", "fresh")
    ]
    assert repo.bodies("--collection", "inbox") == ["What an agent wrote meanwhile."]


def test_a_duplicate_is_merged_from_the_queue_and_comes_back_on_undo(repo, site, page):
    twins = [
        "Always run the database migrations before deploying.",
        "Run database migrations before deploying.",
    ]
    for text in twins:
        site.post("/api/capture", {"body": text, "type": "constraint", "force": True})
    page.goto(site.address("/review"))
    expect(page.locator("#pane .card")).to_have_count(2)
    press(page, "s")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert len(repo.bodies()) == 1
    press(page, "u")
    expect(page.locator("#pane .card")).to_have_count(2)
    assert repo.bodies() == twins


def test_editing_previews_validates_and_confirms_only_when_asked(repo, site, page, stale):
    path = Path(repo.json("show", stale)["path"])
    path.write_text(path.read_text().replace("tags:", "# a comment\nowner: ops\ntags:"))
    page.goto(site.address("/note", id=stale))
    edit(page, "Uploads retry **nine** times.")
    expect(page.locator(".preview strong")).to_have_text("nine")
    press(page, "Escape")
    expect(page.locator("#editor")).to_contain_text("not saved")
    page.get_by_label("Anchors").fill("missing.py")
    press(page, "Control+s")
    expect(page.locator("[data-part=message]")).to_contain_text("missing.py")
    page.get_by_label("Anchors").fill("upload.py::upload")
    press(page, "Meta+s")
    expect(page.locator("#note .prose strong")).to_have_text("nine")
    expect(page.locator("#note > header .state")).to_have_text("stale")
    assert "# a comment\nowner: ops\n" in path.read_text()

    edit(page, "Uploads retry 9 times.")
    press(page, "Control+Enter")
    expect(page.locator("#note > header .state")).to_have_text("fresh")
    press(page, "e")
    expect(page.locator("#editor")).to_be_visible()
    press(page, "Escape")
    expect(page.locator("#editor")).to_be_hidden()


def test_saving_a_note_that_an_agent_changed_loses_neither_text(repo, site, page):
    note = repo.capture("The first text.")["id"]
    page.goto(site.address("/note", id=note))

    def collide(mine, theirs):
        edit(page, mine)
        repo.json("edit", note, "--body", theirs, "--importance", "5")
        press(page, "Control+s")
        expect(page.locator(".conflict")).to_contain_text(theirs)
        press(page, "Control+s")  # a second try must not overwrite it either
        expect(page.get_by_label("Text", exact=True)).to_have_value(mine)
        assert repo.bodies() == [theirs]

    collide("Mine, 我的.", "The agent's.")
    page.get_by_text("Put both in the editor").click()
    press(page, "Control+s")
    told(page, "Saved")
    saved = repo.json("show", note)
    assert (saved["body"], saved["importance"]) == ("The agent's.\n\nMine, 我的.", 5)

    collide("My second.", "The agent's second.")
    page.get_by_text("put mine in the inbox").click()
    told(page, "inbox")
    assert repo.bodies("--all") == ["My second.", "The agent's second."]

    collide("My third.", "The agent's third.")
    page.get_by_text("Save mine over it").click()
    expect(page.locator("#note .prose")).to_have_text("My third.")
    press(page, "u")
    expect(page.locator("#note .prose")).to_have_text("The agent's third.")


def test_a_plan_is_decided_applied_in_part_and_handed_back(repo, site, page, tmp_path):
    for text in ("We decided to use Postgres.", "Never deploy on Fridays.", "Lunch is at noon."):
        site.post("/api/save", {"body": text})
    page.goto(site.address("/plans", kind="groom"))
    expect(page.locator(".proposal").first).to_contain_text("repo/notes/decision/")
    press(page, "a", "f")
    page.keyboard.type("Ask first")
    press(page, "Escape", "j", "r", "Shift+A")
    told(page, "Applied 1 of 3")
    assert repo.bodies() == ["We decided to use Postgres."]
    with page.expect_download() as download:
        press(page, "d")
    download.value.save_as(exported := tmp_path / "plan.json")
    skipped = repo.json("apply", exported)["skipped"]
    assert [(one["decision"], one["feedback"]) for one in skipped] == [
        ("feedback", "Ask first"),
        ("reject", ""),
    ]

    own = {"proposals": [{"id": "mine", "operations": [{"op": "create", "body": "缓存五分钟"}]}]}
    exported.write_text("\ufeff" + json.dumps(own, ensure_ascii=False, indent=1), newline="\r\n")
    page.locator("#plan-file").set_input_files(exported)
    expect(page.locator("#plan")).to_contain_text("缓存五分钟")
    press(page, "Shift+A")
    told(page, "Applied 1 of 1")


def test_the_static_review_exports_a_plan_that_applies(repo, page, stale, tmp_path):
    written = repo.json("tidy", "--html", tmp_path / "review.html")["html"]
    page.goto(f"file://{written}")
    expect(page.locator(".diff .added")).to_contain_text("retries=9")
    press(page, "a")
    with page.expect_download() as download:
        press(page, "d")
    assert repo.json("show", stale)["freshness"] == "stale"
    repo.json("apply", download.value.path())
    assert repo.json("show", stale)["freshness"] == "fresh"


def test_the_context_is_exact_and_a_left_out_note_is_pinned_into_it(repo, site, page):
    lines = [
        json.dumps({"body": f"Service {n} listens on port {8000 + n}.", "type": "fact"}) for n in range(30)
    ]
    repo.json("import", repo.write("../notes.jsonl", "\n".join(lines)))
    page.goto(site.address("/context", budget=200))
    assert (
        "\n".join(page.locator(".said").all_text_contents()) == repo.json("context", "--budget", 200)["text"]
    )
    omitted = page.locator(".omitted").last
    expect(omitted).to_contain_text("No room")
    title = omitted.locator("a").text_content()
    omitted.get_by_role("button", name="Pin").click()
    expect(page.locator(".line").filter(has_text=title)).to_contain_text("Unpin")


def test_a_narrow_dark_window_shows_one_column_at_a_time(site, page, stale):
    site.post("/api/save", {"body": "很长的一行" * 40 + " " + "x" * 200})
    page.set_viewport_size({"width": 380, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in ("/", "/context", "/branches", "/review"):
        page.goto(site.address(path))
        assert page.evaluate("document.documentElement.scrollWidth") == 380
    expect(page.locator("#pane .cause")).to_be_attached()
    press(page, "a", "Enter")  # no key acts on a note that is out of sight
    expect(page.locator("#pane .cause")).to_be_visible()
    expect(page.locator(".row").first).to_be_hidden()
    press(page, "Escape")
    expect(page.locator(f".row[data-item={stale}]")).to_be_visible()
    colour = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(colour) != "rgb(255, 255, 255)"
    press(page, "t")
    assert page.evaluate(colour) == "rgb(255, 255, 255)"


def test_the_editor_clears_a_due_date_and_says_when_the_note_was_archived_meanwhile(repo, site, page):
    note = repo.capture("Renew the certificate", "--due", "2031-02-03", type="reminder")
    page.goto(site.address("/note", id=note["id"]))
    page.keyboard.press("e")
    page.fill("[name=due]", "")
    repo.json("archive", note["id"])
    page.keyboard.press("Control+s")
    expect(page.get_by_text("It is now archived")).to_be_visible()
    page.click("[data-do=mine]")
    expect(page.locator("#toast")).to_contain_text("Saved.")
    assert "due:" not in Path(repo.json("show", note["id"])["path"]).read_text()
