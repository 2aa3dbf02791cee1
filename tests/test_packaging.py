"""The product as users get it: installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from support import ROOT, Repo

SHIPPED = {"scripts": "", "schemas": "schemas/", "hooks": "hooks/", "conventions": "conventions/"}


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


@pytest.fixture
def source(tmp_path):
    copy = Repo.create(tmp_path / "source")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy.path)
    copy.commit()
    return copy


def test_a_wheel_built_from_a_git_url_holds_every_file_and_runs_the_loop(source, repo, tmp_path):
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, f"git+{source.path.as_uri()}")
    [wheel] = tmp_path.glob("*.whl")
    tracked = [name.partition("/") for name in source.git("ls-files", *SHIPPED).splitlines()]
    expected = {f"moorings/{SHIPPED[folder]}{rest}" for folder, _, rest in tracked}
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()

    pip("install", "--no-deps", "--target", tmp_path / "site", wheel)
    # Without `site`, the editable install is out of sight while its dependencies are not.
    paths = [str(tmp_path / "site"), sysconfig.get_path("purelib")]
    start = f"import sys; sys.path += {paths!r}; from moorings.__main__ import main; main()"

    def moorings(*arguments):
        command = [sys.executable, "-ISc", start, *arguments, "--format", "json"]
        return json.loads(subprocess.run(command, cwd=repo.path, capture_output=True).stdout)

    repo.commit({"upload.py": "def retry():\n    return 4\n"})
    note = moorings("capture", "Uploads retry 4 times", "--anchor", "upload.py::retry")
    assert "Uploads retry 4 times" in moorings("context")["text"]
    repo.commit({"upload.py": "def retry():\n    return 9\n"})
    assert [stale["id"] for stale in moorings("detect-changes")["stale"]] == [note["id"]]
    moorings("confirm", note["id"])
    assert moorings("doctor")["problems"] == []
