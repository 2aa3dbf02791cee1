"""What earlier imports brought in, so that importing again adds only what is new.

Each import leaves a file of its own in `.imports/`, as part of its change: `undo` takes it back, and two
machines never edit the same one. It holds ids and hashes, no text and no path of this machine.
"""

from __future__ import annotations

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..store.files import digest, names_in, read_exact
from ..store.state import load_state, save_state

if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.transaction import Transaction

FOLDER = ".imports"
ORIGINS = "import-origins.json"


class Entry(NamedTuple):
    """Hashes of the source's place, of an item's key and content, and of the file that was written."""

    origin: str
    key: str
    content: str
    written: str
    id: str


def origin_of(root: str | None) -> str:
    return digest(os.path.realpath(root)) if root else os.urandom(8).hex()


def remember_origin(home: str, root: str) -> None:
    save_state(home, ORIGINS, {**load_state(home, ORIGINS), origin_of(root): os.path.realpath(root)})


def append(tx: Transaction, vault: str, entries: Iterable[Entry]) -> None:
    path = os.path.join(tx.memory.home, vault, FOLDER, f"{time.time_ns():x}.tsv")
    tx.put_file(path, "".join("\t".join(entry) + "\n" for entry in entries))


def earlier_entries(memory: Memory, origin: str, arriving: Sequence[tuple[str, str]]) -> list[Entry | None]:
    """For each (key, content) that is arriving, the entry of the import that brought it before, if any."""
    unclaimed = _load(memory)
    found: list[Entry | None] = [None] * len(arriving)
    sizes = Counter(entry.origin for entry in unclaimed)

    def claim(candidates: list[Entry], fields: slice) -> None:
        waiting = defaultdict(list)
        for entry in sorted(reversed(candidates), key=lambda entry: entry.origin == origin):
            waiting[(entry.key, entry.content)[fields]].append(entry)
        for position, marks in enumerate(arriving):
            if found[position] is None and waiting.get(marks[fields]):
                found[position] = claimed = waiting[marks[fields]].pop()
                del unclaimed[claimed]

    claim(list(unclaimed), slice(2))
    same = _same_source(memory.home, Counter(entry.origin for entry in found if entry), sizes) | {origin}
    claim([entry for entry in unclaimed if entry.origin in same], slice(1, 2))  # renamed
    claim([entry for entry in unclaimed if entry.origin in same], slice(1))  # changed
    claim(list(unclaimed), slice(1, 2))  # reached by another path
    return found


def _same_source(home: str, matches: Counter[str], sizes: Counter[str]) -> set[str]:
    """The places that this source was moved or copied from. Two folders may merely share a template."""
    paths = load_state(home, ORIGINS)
    moved = {origin for origin in matches if origin in paths and not os.path.exists(paths[origin])}
    return moved | {origin for origin, count in matches.items() if count * 2 > sizes[origin]}


def _load(memory: Memory) -> dict[Entry, None]:
    """The latest entry for each thing imported, oldest first."""
    latest = {}
    for vault in memory.vaults:
        folder = os.path.join(memory.home, vault, FOLDER)
        for name in names_in(folder):
            for line in (read_exact(os.path.join(folder, name)) or "").splitlines():
                if len(fields := line.split("\t")) == len(Entry._fields):
                    entry = Entry(*fields)
                    latest[entry.id] = entry
    return dict.fromkeys(latest.values())
