"""Real repositories and real processes for the tests."""

import json
import subprocess
import sys
from pathlib import Path

from moorings.lib.memory import Memory

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
MOORINGS = [sys.executable, "-m", "moorings"]
IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]


class Folder:
    """A folder to run Moorings in."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def run(self, *arguments, stdin="", env=None):
        command = [*MOORINGS, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.path, input=stdin, env=env, capture_output=True, encoding="utf-8", timeout=120
        )

    def json(self, *arguments, status=0, **options):
        """The JSON that a command prints; `status` is the exit code expected, or None for any."""
        done = self.run("--format", "json", *arguments, **options)
        crash = Path.home() / ".moorings/.state/crash.json"
        assert '"code": "internal"' not in done.stdout, "\n".join(json.loads(crash.read_text())["traceback"])
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def capture(self, text, *arguments, type="decision"):
        return self.json("capture", text, "--type", type, *arguments)

    def bodies(self, *arguments):
        return sorted(item["body"] for item in self.json("list", "--limit", "0", *arguments)["items"])

    def memory(self):
        return Memory(str(self.path))


class Repo(Folder):
    @classmethod
    def create(cls, path, remote=None):
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=main")
        if remote:
            repo.git("remote", "add", "origin", remote)
        repo.commit({"README.md": f"{path}\n"})
        return repo

    def git(self, *arguments):
        command = ["git", *IDENTITY, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.path, check=True, capture_output=True, text=True
        ).stdout.strip()

    def commit(self, files=None, message="Change"):
        for name, text in (files or {}).items():
            self.write(name, text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")
