import os

import pytest
from support import Repo


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch HOME for every test, and for every process that it starts."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(
            ("MOORINGS_", "GIT_", "XDG_", "CLAUDE", "CODEX_", "GEMINI_", "CURSOR_", "GITHUB_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    # No process outlives its test; the tests of the trailing commit turn it back on.
    monkeypatch.setenv("MOORINGS_COMMIT_DELAY", "-1")
    # A busy machine must not make hooks give up; the tests of the deadline set their own.
    monkeypatch.setenv("MOORINGS_HOOK_SECONDS", "30")
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def store(home):
    return home / ".moorings"


@pytest.fixture
def repo(tmp_path):
    """A git repository on `main` with one commit."""
    return Repo.create(tmp_path / "shop")
