"""Who is answered, and what --read-only refuses."""

import os
import signal
import time
from urllib.parse import urlsplit

from moorings.lib.web.app import WRITES


def test_a_request_without_the_token_or_from_elsewhere_is_refused(repo, site):
    repo.capture("Invoices are rounded per line.")
    token = {"Authorization": f"Bearer {site.token}"}
    strangers = [
        {},
        {"Accept": "text/html"},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer é"},
        {**token, "Host": f"example.com:{site.port}"},
        {**token, "Host": "127.0.0.1:1"},
        {**token, "Origin": "https://example.com"},
        {**token, "Origin": f"http://127.0.0.1:{site.port + 1}"},
        {**token, "Origin": "null"},
    ]
    for headers in strangers:
        for path, body in (
            ("/", None),
            ("/static/keys.js", None),
            ("/x", None),
            ("/api/save", '{"body": "x"}'),
        ):
            response = site.request(path, body, headers)
            assert response.status == 403, (path, headers)
            assert site.token not in response.text and "Invoices" not in response.text
    assert repo.bodies("--all") == ["Invoices are rounded per line."]

    response = site.request(f"/?token={site.token}", headers={"Origin": f"http://127.0.0.1:{site.port}"})
    assert site.url == f"http://127.0.0.1:{site.port}/?token={site.token}"
    assert "Invoices" in response.text
    assert response.getheader("Set-Cookie") is None  # a cookie would reach every other port
    assert response.getheader("Referrer-Policy") == "no-referrer"
    assert "default-src 'none'" in response.getheader("Content-Security-Policy")
    assert "unsafe" not in response.getheader("Content-Security-Policy")


def test_the_browser_is_started_with_a_ticket_that_works_once(repo, serve, tmp_path):
    opened = tmp_path / "opened"
    browser = repo.write("../browser", f'#!/bin/sh\necho "$1" > {opened}.tmp && mv {opened}.tmp {opened}\n')
    browser.chmod(0o755)
    site = serve(repo, env={**os.environ, "BROWSER": str(browser)})
    deadline = time.monotonic() + 30
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert site.token not in opened.read_text()
    path = f"/?{urlsplit(opened.read_text().strip()).query}"
    assert site.request(path, headers={}).getheader("Location") == f"/?token={site.token}"
    assert site.request(path, headers={}).status == 403

    assert repo.json("ui", "--port", site.port, status=2)["error"]["code"] == "port"
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(30) == 130


def test_read_only_changes_no_file_of_the_store(repo, serve, store, stale):
    def files():
        paths = [path for vault in ("repos", "user") for path in (store / vault).rglob("*")]
        return {path: path.read_bytes() for path in paths if path.is_file()}

    before, site = files(), serve(repo, "--read-only")
    for path in WRITES:
        assert site.post(path, {"body": "A note."}, 403)["error"]["code"] == "read_only"
    for path in ("/", "/note", "/review", "/review/item", "/context", "/plans/made", "/history/commits"):
        html = site.get(path, id=stale)
        assert "data-post" not in html and "data-editor" not in html and 'id="apply"' not in html
    assert files() == before


def test_bad_requests_get_a_message_and_change_nothing(repo, site):
    note = repo.capture("Invoices are rounded per line.")
    named = {"id": note["id"], "hash": repo.json("show", note["id"])["hash"]}
    for path, body, code in (
        ("/api/capture", [], "invalid"),
        ("/api/capture", {"body": " "}, "empty"),
        ("/api/capture", {"body": "Text", "importance": 9}, "invalid"),
        ("/api/capture", {"body": "Text", "type": "rumour"}, "bad_type"),
        ("/api/capture", {"body": "Text", "anchors": ["../outside.py"]}, "bad_anchor"),
        ("/api/step", {"op": "edit", "id": note["id"], "body": "No hash"}, "invalid"),
        ("/api/step", {"op": "edit", **named, "tags": "one"}, "invalid"),
        ("/api/step", {"op": "purge", **named}, "invalid"),
        ("/api/settle", {**named, "as": "resolved"}, "not_an_insight"),
        ("/api/undo", {"change": ""}, "invalid"),
    ):
        assert site.post(path, body, 400)["error"]["code"] == code, body
    assert site.post("/api/save", {"body": "x" * (1 << 20) + "x"}, 413)["error"]["code"] == "too_large"
    assert site.request("/api/apply", "{").status == 400
    assert site.request("/?offset=-1").status == 400
    for path in ("/?project=../user", "/note?id=../../etc/passwd", "/history/change?change=../x"):
        assert site.request(path).status == 404
    missing = site.request(f"/note?id=<b>&token={site.token}", headers={"Accept": "text/html"})
    assert missing.status == 404 and "&lt;b&gt;" in missing.text
    assert repo.bodies("--all") == ["Invoices are rounded per line."]
