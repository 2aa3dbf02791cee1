"""The dispatcher: `moorings COMMAND` imports that one script and runs it."""

from __future__ import annotations

import gc
import os
import sys

from . import __version__
from .lib.cli.catalog import COMMANDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SERVERS = ("mcp", "ui")
# These compare every note with the index, so they get a head start on it.
READERS = {"context", "search", "capture", "list", "show", "edit", "confirm", "archive", "restore"}
READERS |= {"detect-changes", "mark-dirty", "hook session-start", "hook subagent-start", "hook prompt"}


def load(name: str) -> Any:
    return __import__(f"{__package__}.{name.replace('-', '_')}", fromlist=["main"]).main


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # the store's file names are UTF-8 under any locale
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", __package__, *sys.argv[1:]])
    words = sys.argv[1:]
    common: list[str] = []
    while words and words[0].partition("=")[0] in ("--format", "--repo"):  # given before the command
        taken = 1 if "=" in words[0] else 2
        common, words = [*common, *words[:taken]], words[taken:]
    if words and words[0] in COMMANDS:
        if words[0] not in SERVERS:
            gc.set_threshold(100_000)  # a short process gains nothing from collecting during imports
        if READERS & {words[0], " ".join(words[:2])}:
            from .lib.index.headstart import begin

            begin(".")
        load(words[0])([*common, *words[1:]])
        return
    from .lib.cli.command import finish
    from .lib.cli.overview import answer

    finish(sys.argv[1:], lambda: answer(words, __version__, load))


if __name__ == "__main__":
    main()
