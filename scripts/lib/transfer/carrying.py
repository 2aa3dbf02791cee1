"""Copying another project's memory into this one, as after its remote was renamed."""

from __future__ import annotations

import tempfile
from copy import copy
from itertools import chain

from ..errors import MooringsError
from ..index.query import Filter
from ..memory import Memory
from ..project.identity import known_identities
from .exporter import as_line, file_lines, record_lines
from .importer import Importer
from .items import Skipped, Source
from .lines import Lines
from .summary import Summary


def carry_over(memory: Memory, key: str) -> Summary:
    """The two stay separate projects, and the other keeps what it has."""
    project = memory.require_project()
    others = [known for known in known_identities(memory.home) if known != project.key]
    if key not in others:
        raise MooringsError(
            "not_found",
            f"The store has no other project {key!r}.",
            f"It has: {', '.join(others) or 'none'}.",
        )
    former = memory.at(memory.cwd)
    former.project = copy(project)
    former.project.key = key
    scopes = [scope for scope in former.all_scopes if scope.kind in ("repo", "branch")]
    left_out: list[Skipped] = []

    def warn(path: str, reason: str) -> None:
        left_out.append(Skipped(path, reason))

    records = record_lines(former, Filter(everything=True, scopes=scopes), warn)
    with tempfile.TemporaryFile() as file:
        file.writelines(map(as_line, chain(records, file_lines(scopes, warn))))
        source = Source("jsonl", None, Lines(memory.index, file, key))
        summary = Importer(memory, scope=None, force=False, dry_run=False).run([source])
    summary.skipped += left_out
    return summary
