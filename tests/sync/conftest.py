import os
import shutil

import moorings.sync
import pytest
from moorings.lib.changes.commits import commit_all
from moorings.lib.index.query import Filter
from moorings.lib.memory import Memory
from moorings.lib.notes import capture, write
from moorings.lib.notes.purge import purge
from support import Repo

PROJECT_URL = "https://example.com/acme/shop.git"


class Machine(Repo):
    """A checkout with a store of its own. Commands run in this process, except through `run` and `json`."""

    def __init__(self, path, store):
        super().__init__(path)
        self.store = store

    def enter(self):
        os.environ["MOORINGS_HOME"] = str(self.store)

    def run(self, *arguments, **options):
        self.enter()
        return super().run(*arguments, **options)

    def do(self, action):
        self.enter()
        return Memory(str(self.path)).attempt(action)

    def change(self, action):
        def inside(memory):
            with memory.transaction("edit") as tx:
                return action(tx)

        return self.do(inside)

    def sync(self, *arguments):
        args = moorings.sync.main.parser().parse_args(list(map(str, arguments)))
        return self.do(lambda memory: moorings.sync.run(args, memory)).data

    def note(self, text, type="decision", scope=None, **meta):
        options = {"scope": scope, "force": True, "auto_anchor": False}
        return self.change(lambda tx: capture.capture(tx, text, {"type": type, **meta}, **options)).record

    def get(self, note):
        return self.do(lambda memory: memory.get(note.id))

    def edit(self, note, body=None, **changes):
        return self.change(lambda tx: write.update(tx, tx.memory.get(note.id), changes, body))

    def move(self, note, topic):
        return self.change(lambda tx: write.relocate(tx, tx.memory.get(note.id), topic=topic))

    def archive(self, note):
        return self.change(lambda tx: write.archive(tx, tx.memory.get(note.id)))

    def purge(self, note):
        return self.do(lambda memory: purge(memory, memory.get(note.id)))

    def commit_hand_edits(self):
        self.do(lambda memory: commit_all(memory.home, memory.vaults))

    def select(self, **chosen):
        return self.do(lambda memory: memory.select(Filter(**chosen)))

    def texts(self):
        return sorted(record.body for record in self.select(collections=["notes"]))

    def conflicts(self):
        return self.sync("--status")["conflicts"]

    @property
    def vault(self):
        return self.store / "repos" / self.do(lambda memory: memory.project.key)

    def files(self):
        """What is synced of the project's memory."""
        vault = self.vault
        paths = [path for path in vault.rglob("*") if path.is_file() and ".git" not in path.parts]
        return {str(p.relative_to(vault)): p.read_bytes() for p in paths if p.name != ".synced"}


class Remote(Repo):
    def __init__(self, path):
        super().__init__(path)
        self.git("init", "--quiet", "--bare", "--template=")

    def __str__(self):
        return str(self.path)

    def everything(self):
        """Every name, text and message in its history."""
        return self.git("log", "--all", "--patch", "--text", "--format=%B")

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:short)").split()

    def edit_by_hand(self, action):
        clone = Repo(self.path.with_name("by-hand"))
        clone.git("clone", "--quiet", "--branch", self.branches()[0], self, ".")
        action(clone)
        clone.commit()
        clone.git("push", "--quiet")
        shutil.rmtree(clone.path)


@pytest.fixture
def remote(tmp_path):
    return Remote(tmp_path / "memory.git")


@pytest.fixture
def other_remote(tmp_path):
    return Remote(tmp_path / "other.git")


def new_machine(path, project, url=PROJECT_URL, folder="shop"):
    made = Machine(path / folder, path / "store")
    made.git("clone", "--quiet", "--template=", project.path, ".")
    made.git("remote", *(("set-url", "origin", url) if url else ("remove", "origin")))
    return made


@pytest.fixture
def machine(tmp_path, repo, monkeypatch):
    """Makes a machine with a clone of the project."""
    monkeypatch.setenv("MOORINGS_HOME", "")
    return lambda name, **options: new_machine(tmp_path / name, repo, **options)


@pytest.fixture(scope="session")
def built_pairs():
    return []


@pytest.fixture
def pair(built_pairs, remote, tmp_path, tmp_path_factory, monkeypatch):
    """Two machines in step, and the one note that they hold. They are set up once, and then copied."""
    monkeypatch.setenv("MOORINGS_HOME", "")
    if not built_pairs:
        folder = tmp_path_factory.mktemp("pair")
        project = Repo.create(folder / "shop")
        a, b = new_machine(folder / "a", project), new_machine(folder / "b", project)
        note = a.note("Uploads retry 4 times.")
        a.sync("--remote", Remote(folder / remote.path.name), "--yes")
        b.sync("--from", folder / remote.path.name)
        built_pairs.append((folder, note))
    folder, note = built_pairs[0]
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    for link in tmp_path.glob("*/store/.state/remotes/*"):
        link.write_text(link.read_text().replace(str(folder), str(tmp_path)))
    return *[Machine(tmp_path / name / "shop", tmp_path / name / "store") for name in "ab"], note
