"""Random commands, hand edits and undos, checked against a dictionary."""

import os
import random
from pathlib import Path

import pytest
from moorings.lib.changes.undo import find_change, undo
from moorings.lib.errors import MooringsError
from moorings.lib.health.checks import examine, repair
from moorings.lib.index.query import Filter
from moorings.lib.notes import change, write
from moorings.lib.notes.capture import capture
from moorings.lib.search.ranking import search


class Model:
    """`notes` maps an id to (body, archived); `past` holds the id and earlier value of each change."""

    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)
        self.notes, self.past = {}, []

    def words(self):
        return (
            "w"
            + "".join(self.random.choices("bcdfghjklm", k=12))
            + self.random.choice([": no", " 缓存", " #1"])
        )

    def commit(self, action, value):
        def attempt(memory):
            with memory.transaction("edit") as tx:
                record = action(tx)
            if tx.change:
                self.past.append((record.id, self.notes.get(record.id), Path(record.path).read_text()))
            self.notes[record.id] = value

        self.repo.memory().attempt(attempt)

    def capture(self, _):
        body, options = self.words(), {"force": True, "topic": self.random.choice(["a", "a/b", "c"])}
        self.commit(
            lambda tx: capture(tx, body, {"type": "fact", "title": "Same"}, **options).record, (body, False)
        )

    def edit(self, id):
        body, scope = self.words(), self.random.choice([None, "user", "repo"])
        value = (body, self.notes[id][1])
        self.commit(lambda tx: change.edit(tx, tx.memory.get(id), {}, body=body, scope=scope), value)

    def archive(self, id):
        self.commit(lambda tx: write.archive(tx, tx.memory.get(id)), (self.notes[id][0], True))

    def restore(self, id):
        self.commit(lambda tx: change.restore(tx, tx.memory.get(id)), (self.notes[id][0], False))

    def edit_by_hand(self, id):
        path, (old, archived), new = self.path(id), self.notes[id], self.words()
        path.write_text(path.read_text().removesuffix(f"{old}\n") + f"{new}\n")
        self.notes[id] = (new, archived)

    def delete_by_hand(self, id):
        os.remove(self.path(id))
        del self.notes[id]

    def undo(self, _):
        if not self.past:
            return
        id, before, after = self.past[-1]
        is_untouched = id in self.notes and self.path(id).read_text() == after
        memory = self.repo.memory()
        try:
            with memory.transaction("undo") as tx:
                undo(tx, find_change(memory, None))
        except MooringsError:
            assert not is_untouched
            return
        assert is_untouched
        self.past.pop()
        self.notes[id] = before
        if before is None:
            del self.notes[id]

    def path(self, id):
        return Path(self.repo.memory().attempt(lambda memory: memory.get(id).path))

    def check(self, memory):
        records = memory.select(Filter(everything=True))
        assert sorted((r.id, (r.body, r.archived)) for r in records) == sorted(self.notes.items())
        for id, (body, archived) in self.random.sample(sorted(self.notes.items()), min(2, len(self.notes))):
            assert (id in [hit.record.id for hit in search(memory, body[:13])]) != archived


@pytest.mark.parametrize("seed", range(4))
def test_the_store_agrees_with_the_model(repo, seed):
    model = Model(repo, seed)
    operations = [model.capture, model.edit, model.archive, model.restore, model.undo] * 3
    operations += [model.edit_by_hand, model.edit_by_hand, model.delete_by_hand]
    for _ in range(80):
        if model.notes:
            model.random.choice(operations)(model.random.choice(list(model.notes)))
        else:
            model.capture(None)
        repo.memory().attempt(model.check)
    memory = repo.memory()
    repair(memory, examine(memory))
    assert examine(memory) == []
    model.check(memory)
