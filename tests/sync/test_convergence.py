import itertools
import os
import random
from pathlib import Path

import pytest

STEPS = 60
SEEDS = range(int(os.environ.get("SYNC_SEEDS", "2")))
ACTIONS = {
    "add": 5,
    "edit": 6,
    "by hand": 2,
    "snapshot": 2,
    "move": 2,
    "archive": 1,
    "purge": 1,
    "lose": 1,
    "sync": 7,
}


@pytest.mark.parametrize("seed", SEEDS)
def test_three_machines_converge_with_every_acknowledged_write(machine, remote, seed):
    """Each write has a word of its own. It may go only if a machine that held it replaced or purged it."""
    chance = random.Random(seed)
    machines = [machine(name) for name in "abc"]
    machines[0].note("Start.")
    for each in machines:
        each.sync("--remote", remote, "--yes")
    words = (f"w{number}x" for number in itertools.count())
    written, replaced, purged = set(), set(), set()
    for action in chance.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS):
        one, word = chance.choice(machines), next(words)
        notes = sorted(one.select(types=["decision"]), key=lambda note: note.body)
        note = chance.choice(notes[:4]) if notes else None
        if action in ("sync", "lose"):
            one.sync()
            if action == "lose" and (synced := one.select(types=["decision"])):
                Path(synced[0].path).unlink()
                one.commit_hand_edits()
        elif action == "snapshot":
            replaced.update(old.body for old in one.select(types=["progress"]))
            written.add(one.note(word, "progress").body)
        elif action == "add" or note is None:
            written.add(one.note(word, title=chance.choice(["Release steps", "发布", None])).body)
        elif action in ("edit", "by hand"):
            path = Path(note.path)
            if action == "edit":
                one.edit(note, word)
            else:
                path.write_text(path.read_text().removesuffix(f"{note.body}\n") + f"{word}\n")
            written.add(word), replaced.add(note.body)
        elif action == "move":
            one.move(note, chance.choice(["billing", "billing/tax", "decision"]))
        elif action == "archive":
            one.archive(note)
        else:
            one.purge(note)
            replaced.add(note.body), purged.add(note.id)
    for each in machines + machines[:2]:
        each.sync()
    assert [each.sync()["status"] for each in machines] == ["unchanged"] * 3
    assert machines[0].files() == machines[1].files() == machines[2].files()
    records = machines[2].select(everything=True)
    assert written - replaced <= {record.body for record in records}
    ids = [record.id for record in records]
    assert len(ids) == len(set(ids)) and not any(record.problems for record in records)
    assert len([record for record in records if record.type == "progress"]) <= 1
    problems = {problem["message"] for problem in machines[2].json("doctor", status=None)["problems"]}
    assert problems <= {f"the link to {note_id} leads nowhere" for note_id in purged}
