"""A real `moorings ui` process, and one real Chromium for all the tests."""

import json
import shutil
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from support import MOORINGS

NO_BACKGROUND_NETWORKING = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
UPLOAD = "def upload(blob):\n    return send(blob, retries=4)\n"


class Site:
    def __init__(self, folder, *arguments, env=None):
        command = [*MOORINGS, "ui", "--format", "json", *arguments]
        self.process = subprocess.Popen(command, cwd=folder.path, env=env, stdout=subprocess.PIPE)
        facts = json.loads(self.process.stdout.readline())
        self.url, self.port, self.token = facts["url"], facts["port"], facts["token"]

    def address(self, path, **query):
        return f"http://127.0.0.1:{self.port}{path}?{urlencode({**query, 'token': self.token})}"

    def request(self, path, body=None, headers=None):
        """The response, with its `text`. Unless `headers` are given, they hold the token."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def get(self, path, **query):
        response = self.request(f"{path}?{urlencode(query)}")
        assert response.status == 200, response.text
        return response.text

    def post(self, path, body, status=200):
        response = self.request(path, json.dumps(body))
        assert response.status == status, response.text
        return json.loads(response.text)


@pytest.fixture
def serve():
    sites = []

    def start(folder, *arguments, env=None):
        sites.append(Site(folder, *arguments, *([] if env else ["--no-open"]), env=env))
        return sites[-1]

    yield start
    for site in sites:
        site.process.terminate()
        site.process.communicate()


@pytest.fixture
def site(serve, repo):
    return serve(repo)


@pytest.fixture
def stale(repo):
    """The id of a note whose code has changed."""
    repo.commit({"upload.py": UPLOAD})
    note = repo.capture("Uploads retry 4 times.", "--anchor", "upload.py::upload")
    repo.commit({"upload.py": UPLOAD.replace("4", "9")}, "Retry more often")
    return note["id"]


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("the web page was not tested in a browser: there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_BACKGROUND_NETWORKING)


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the policy, or a request to another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(20_000)
    tab, faults = context.new_page(), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:", "blob:")), refuse)
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield tab
    context.close()
    assert faults == []
