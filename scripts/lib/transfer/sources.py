"""Telling what kind of memory a path holds, and choosing its reader."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ..errors import MooringsError
from .items import Source
from .lines import Lines

if TYPE_CHECKING:
    from ..memory import Memory


def open_source(memory: Memory, path: str, stack: ExitStack) -> Source:
    """`stack` closes what is opened."""
    if path == "-":
        spool = stack.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(sys.stdin.buffer, spool)
        return Source("jsonl", None, Lines(memory.index, spool, "stdin"))
    if not os.path.isfile(path):
        raise MooringsError("not_found", f"There is no file {path}.", "Check the path.")
    return Source("jsonl", path, Lines(memory.index, stack.enter_context(open(path, "rb")), path))
