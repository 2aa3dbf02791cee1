"""Looking at a large store's files on a second core, while this process is still importing.

At 10,000 notes the two take about equally long. The helper makes the same `survey` that the command would,
only sooner. Which scopes a folder sees is a guess from earlier runs; a wrong guess costs time and no more.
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

# An index of about 500 notes; below that, the fork costs what it saves.
WORTH_BYTES = 1 << 20
# A command that first waited, for its input or for a lock, looks again itself.
VALID_SECONDS = 2
# In the order that commands ask for them; many never ask for traces.
COLLECTIONS = ("notes", "inbox", "insights", "traces")


class _HeadStart:
    def __init__(self, home: str, folder: str) -> None:
        self.path = os.path.join(home, ".cache", "scopes-seen")
        self.began = time.monotonic()
        lines = [line.split("\0") for line in (files.read_exact(self.path) or "").split("\n") if line]
        self.guesses = {root: keys for root, *keys in lines}
        roots = [root for root in self.guesses if f"{folder}/".startswith(f"{root}/")]
        self.keys = self.guesses[max(roots, key=len)] if roots else []
        self.awaited = list(COLLECTIONS) if self.keys else []
        self.surveys: dict[tuple[str, str], tuple[int, list[str]]] = {}
        if self.keys:
            reading, writing = os.pipe()
            if os.fork() == 0:
                try:
                    for descriptor in (reading, 0, 1, 2):  # whoever reads our output must not wait for this
                        os.close(descriptor)
                    _survey_all([Scope(home, key, "") for key in self.keys], os.fdopen(writing, "wb"))
                finally:
                    os._exit(0)
            os.close(writing)
            self.pipe = os.fdopen(reading, "rb")

    def take(self, scope: Scope, folder: str) -> tuple[int, list[str]] | None:
        if scope.key not in self.keys or time.monotonic() - self.began > VALID_SECONDS:
            return None
        while folder.partition("/")[0] in self.awaited:
            try:
                self.surveys.update(marshal.load(self.pipe))
                del self.awaited[0]
            except (EOFError, ValueError):  # the helper died
                self.awaited.clear()
        return self.surveys.pop((scope.key, folder), None)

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
        if os.path.getsize(os.path.join(home, ".cache", "index.db")) > WORTH_BYTES:
            _started.append(_HeadStart(home, os.path.realpath(folder)))
    except OSError:
        return


def survey(scope: Scope, folder: str) -> tuple[int, list[str]]:
    return (_started and _started[0].take(scope, folder)) or scan.survey(scope, folder)


def learn(root: str, scopes: Sequence[Scope]) -> None:
    """Note, for the next process, the scopes seen from a project's root, or from "" for outside any."""
    try:
        for head_start in _started:
            head_start.learn(root, [scope.key for scope in scopes])
    except OSError:
        return


def _survey_all(scopes: list[Scope], pipe: BinaryIO) -> None:
    for collection in COLLECTIONS:
        surveys = {}
        places = [(scope, collection) for scope in scopes]
        for scope, folder in places:
            surveys[scope.key, folder] = _, subfolders = scan.survey(scope, folder)
            places += [(scope, below) for below in subfolders if not is_archive_path(below)]
        marshal.dump(surveys, pipe)
        pipe.flush()
