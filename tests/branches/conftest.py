"""These tests make many reads and writes, so most go through the library rather than a process each."""

import pytest
from moorings.lib.branches.landed import branches
from moorings.lib.index.query import Filter
from moorings.lib.notes.capture import capture
from support import Repo


class Checkout(Repo):
    def note(self, text, type="decision", **options):
        def write(memory):
            with memory.transaction("capture") as tx:
                return capture(tx, text, {"type": type}, force=True, auto_anchor=False, **options).record

        return self.memory().attempt(write)

    def sees(self, **filters):
        return self.memory().attempt(lambda memory: sorted(r.body for r in memory.select(Filter(**filters))))

    def statuses(self):
        return self.memory().attempt(lambda memory: [(b.name, b.status) for b in branches(memory)])

    def cut(self, name, *start):
        self.git("checkout", "--quiet", "-b", name, *start)

    def switch(self, name):
        self.git("checkout", "--quiet", name)

    def worktree(self, name, *start):
        path = self.path.parent / f"tree-{name.replace('/', '-')}"
        self.git("worktree", "add", "--quiet", "-b", name, path, *start)
        return Checkout(path)

    def clone(self, name, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), self.path.parent / name)
        return Checkout(self.path.parent / name)

    def squash(self, name, message="Add the feature"):
        self.git("merge", "--squash", name)
        self.git("commit", "--quiet", "--message", message)

    def forget(self):
        """As weeks later: no reflog, and no commit that nothing refers to."""
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "--quiet", "--prune=now")


@pytest.fixture
def make_repo(tmp_path):
    return lambda name, remote=None: Checkout.create(tmp_path / name, remote)


@pytest.fixture
def repo(make_repo):
    return make_repo("shop")
