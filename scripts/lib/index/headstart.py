"""Looking at a large store's files on other cores, while this process is still importing.

At 10,000 notes that is half of a command's work. Forked helpers share the `survey` that the command would
make. Which scopes a folder sees is a guess from earlier runs; a wrong guess costs time and no more.
"""

from __future__ import annotations

import marshal
import os
import time

from ..store import files
from ..store.layout import Scope, is_archive_path, store_home
from . import scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import BinaryIO

    Survey = tuple[int, list[str]]

# An index of about 1,500 notes; below that, the fork costs what it saves.
WORTH_BYTES = 4 << 20
# About 4,000 notes: what one helper gets through while the command imports.
BYTES_PER_HELPER = 8 << 20
MOST_HELPERS = 4
# A command that first waited, for its input or for a lock, looks again itself.
VALID_SECONDS = 2
# In the order that commands ask for them; many never ask for traces.
COLLECTIONS = ("notes", "inbox", "insights", "traces")


class _HeadStart:
    def __init__(self, home: str, folder: str, helpers: int) -> None:
        self.path = os.path.join(home, ".cache", "scopes-seen")
        self.folder = folder
        self.began = time.monotonic()
        lines = [line.split("\0") for line in (files.read_exact(self.path) or "").split("\n") if line]
        self.guesses = {root: keys for root, *keys in lines}
        roots = [root for root in self.guesses if f"{folder}/".startswith(f"{root}/")]
        self.keys = self.guesses[max(roots, key=len)] if roots else []
        self.awaited = list(COLLECTIONS) if self.keys else []
        scopes = [Scope(home, key, "") for key in self.keys]
        self.pipes = [_fork_helper(scopes, slice(n, None, helpers)) for n in range(helpers) if scopes]
        self.surveys: list[dict[tuple[str, str], Survey]] = [{} for _ in self.pipes]

    def take(self, scope: Scope, folder: str) -> Survey | None:
        if scope.key not in self.keys or time.monotonic() - self.began > VALID_SECONDS:
            return None
        while folder.partition("/")[0] in self.awaited:
            try:
                for surveys, pipe in zip(self.surveys, self.pipes, strict=True):
                    surveys.update(marshal.load(pipe))
                del self.awaited[0]
            except (EOFError, ValueError):  # a helper died
                self.awaited.clear()
        place = (scope.key, folder)
        if not all(place in surveys for surveys in self.surveys):
            return None
        parts = [surveys.pop(place) for surveys in self.surveys]
        subfolders = sorted({path for _, paths in parts for path in paths})
        return sum([stamp for stamp, _ in parts]) % scan.MODULUS, subfolders

    def learn(self, root: str, keys: list[str]) -> None:
        if self.guesses.get(root) != keys:
            self.guesses[root] = keys
            lines = ["\0".join([at, *seen]) for at, seen in self.guesses.items() if os.path.isdir(f"{at}/")]
            files.write_atomically(self.path, "\n".join(lines))


_started: list[_HeadStart] = []


def begin(folder: str) -> None:
    """Call first thing in a short process that will read the store from `folder`."""
    home = store_home()
    try:
        size, folder = os.path.getsize(os.path.join(home, ".cache", "index.db")), os.path.realpath(folder)
        is_begun = any(head_start.folder == folder for head_start in _started)
        if size > WORTH_BYTES and not is_begun and (cores := os.cpu_count() or 1) > 1:
            _started[:] = [_HeadStart(home, folder, min(size // BYTES_PER_HELPER + 1, cores, MOST_HELPERS))]
    except OSError:
        return


def survey(scope: Scope, folder: str) -> Survey:
    return (_started and _started[0].take(scope, folder)) or scan.survey(scope, folder)


def learn(root: str, scopes: Sequence[Scope]) -> None:
    """Note, for the next process, the scopes seen from a project's root, or from "" for outside any."""
    try:
        for head_start in _started:
            head_start.learn(root, [scope.key for scope in scopes])
    except OSError:
        return


def _fork_helper(scopes: list[Scope], share: slice) -> BinaryIO:
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            os.closerange(0, 3)  # whoever reads the command's output must not wait for this
            os.close(reading)
            _survey_all(scopes, share, os.fdopen(writing, "wb"))
        finally:
            os._exit(0)
    os.close(writing)
    return os.fdopen(reading, "rb")


def _survey_all(scopes: list[Scope], share: slice, pipe: BinaryIO) -> None:
    for collection in COLLECTIONS:
        surveys = {}
        places = [(scope, collection) for scope in scopes]
        for scope, folder in places:
            surveys[scope.key, folder] = _, subfolders = scan.survey(scope, folder, share)
            places += [(scope, below) for below in subfolders if not is_archive_path(below)]
        marshal.dump(surveys, pipe)
        pipe.flush()
