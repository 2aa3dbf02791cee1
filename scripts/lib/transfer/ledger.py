"""What earlier imports brought in, so that importing again adds only what is new.

Each import leaves a file of its own in `imports/`, as part of its change: `undo` takes it back, and two
machines never edit the same one. It holds ids and hashes, no text and no path of this machine.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..store.files import digest, names_in, read_exact
from ..store.state import load_state, save_state

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory

FOLDER = "imports"
SOURCE, EXPORT = "source", "export"
ORIGINS = "import-origins.json"


class Entry(NamedTuple):
    """Hashes of the source's place, of an item's key and content, and of the file that was written.

    A record has one entry for the source it first came from, and one more if it was restored `via` an export.
    """

    origin: str
    key: str
    content: str
    written: str
    id: str
    via: str = SOURCE


def origin_of(root: str | None) -> str:
    return digest(os.path.realpath(root)) if root else os.urandom(8).hex()


def remember_origin(home: str, root: str) -> None:
    save_state(home, ORIGINS, {**origins(home), origin_of(root): os.path.realpath(root)})


def append(tx: Transaction, vault: str, entries: Iterable[Entry]) -> None:
    path = os.path.join(tx.memory.home, vault, FOLDER, f"{time.time_ns():x}.tsv")
    tx.put_file(path, "".join("\t".join(entry) + "\n" for entry in entries))


def origins(home: str) -> dict[str, str]:
    """The path behind each origin that this machine has imported from."""
    return load_state(home, ORIGINS)


def load(memory: Memory) -> list[Entry]:
    """The latest entry for each thing imported, oldest first."""
    latest = {}
    for vault in memory.vaults:
        folder = os.path.join(memory.home, vault, FOLDER)
        for name in names_in(folder):
            text = read_exact(os.path.join(folder, name)) if name.endswith(".tsv") else None
            for line in (text or "").splitlines():
                if len(fields := line.split("\t")) == len(Entry._fields):
                    entry = Entry(*fields)
                    latest[entry.id, entry.via] = entry
    return list(latest.values())
