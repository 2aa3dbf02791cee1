import pytest
from moorings.lib.notes import write
from moorings.lib.search.ranking import search


class Shelf:
    """Records in a real store, written and searched without starting a process for each."""

    def __init__(self, repo):
        self.repo = repo

    def add(self, *bodies, collection="notes", scope="repo", **meta):
        def action(memory):
            with memory.transaction("capture") as tx:
                return [write.create(tx, getattr(memory, scope), collection, meta, body) for body in bodies]

        return self.ask(action)[-1]

    def session(self, name, *bodies, day="2026-03-02"):
        for minute, body in enumerate(bodies):
            self.add(body, collection="traces", session=name, created=f"{day}T10:{minute:02}:00Z")

    def ask(self, function, *arguments, **options):
        return self.repo.memory().attempt(lambda memory: function(memory, *arguments, **options))

    def hits(self, query, **options):
        return self.ask(search, query, **options)

    def found(self, query, **options):
        return [hit.record.body for hit in self.hits(query, **options)]


@pytest.fixture
def shelf(repo, store):
    """Searches by words alone, whether or not the extra is installed."""
    store.mkdir()
    (store / "config.yaml").write_text("semantic: false\n")
    return Shelf(repo)
