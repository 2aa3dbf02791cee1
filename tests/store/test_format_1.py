"""A frozen store of format 1, which every later release must open whole. Never change `format-1/`.

`records.json` is what was listed when it was written. Its git history, index and checkout paths are left out.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import Repo

FROZEN = Path(__file__).with_name("format-1")
UPLOAD = "def retry():\n    return {}\n\n\ndef chunk_size():\n    return 1024\n"


def make_project(folder, monkeypatch):
    """Its commits have the same hashes each time, which the store's anchors and manifests name."""
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2027-01-01T12:00:00Z")
    project = Repo(folder)
    project.git("init", "--initial-branch=main")
    project.git("remote", "add", "origin", "https://example.com/shop.git")
    project.commit({"src/upload.py": UPLOAD.format(4), "config.yaml": "timeout: 30\n"})
    for branch in ("fix/Merged", "try/open"):
        project.git("switch", "--create", branch, "main")
        project.commit({f"{branch}.txt": branch})
    project.git("switch", "main")
    return project


def move_on(project):
    project.git("merge", "--no-ff", "--no-edit", "fix/Merged")
    project.commit({"src/upload.py": UPLOAD.format(9)})


@pytest.fixture
def project(tmp_path, store, monkeypatch):
    shutil.copytree(FROZEN / "store", store)
    move_on(project := make_project(tmp_path / "shop", monkeypatch))
    return project


def test_every_record_reads_as_it_did(project, store):
    listed = {item["id"]: item for item in project.json("list", "--all", "--limit", "0")["items"]}
    frozen = json.loads((FROZEN / "records.json").read_text())
    assert sorted(listed) == sorted(record["id"] for record in frozen)
    for record in frozen:
        assert {key: listed[record["id"]].get(key) for key in record} == record
    assert project.json("doctor")["problems"] == []


def test_its_settings_branches_and_baselines_still_count(project):
    context = project.json("context")["text"]
    assert "Read the runbook first" in context and "The merged fix keeps uploads idempotent" in context
    assert "gRPC" not in context and "Logs rotate daily" not in context
    assert project.capture("Page the owner", type="runbook")["status"] == "created"
    [stale] = project.json("detect-changes", status=1)["stale"]
    assert "-    return 4" in stale["diff"] and "+    return 9" in stale["diff"]
    assert project.json("search", "缓存")["results"][0]["body"] == "发布前先清理缓存"


def test_its_last_change_can_be_undone(project):
    project.json("undo")
    assert "Builds use the old runner" in project.bodies()
