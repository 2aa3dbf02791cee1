"""A throwaway project and store for the benchmarks of search, filled by `moorings import`."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from moorings.lib.memory import Memory

DATA = Path(__file__).resolve().parent / "data"
PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


@contextmanager
def store_of(records: list[dict[str, Any]], *, semantic: bool = False) -> Iterator[Memory]:
    with tempfile.TemporaryDirectory() as folder:
        home, project, lines = Path(folder, "store"), Path(folder, "project"), Path(folder, "records.jsonl")
        home.mkdir()
        (home / "config.yaml").write_text(f"semantic: {json.dumps(semantic)}\n")
        os.environ.update(MOORINGS_HOME=str(home), MOORINGS_COMMIT_DELAY="-1")
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main", project], check=True)
        if records:
            lines.write_text("".join(json.dumps(record) + "\n" for record in records))
            command = [sys.executable, "-m", "moorings", "import", str(lines)]
            subprocess.run(command, cwd=project, check=True, stdout=subprocess.DEVNULL)
        memory = Memory(str(project))
        with closing(memory.index):
            yield memory
