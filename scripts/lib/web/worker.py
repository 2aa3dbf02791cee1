"""Making plans in a process of their own. In a thread, seconds of comparing would hold every page up."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any

from ..curate import plans
from ..curate.distilling import distill
from ..curate.graduation import propose
from ..curate.grooming import groom
from ..curate.tidying import tidy
from ..errors import MooringsError
from ..memory import Memory
from ..store.crash import unexpected
from .places import Absent, choose

GROUPS_OF_EACH_KIND = 10
ENTRIES = 50
PAIR_KINDS = ("supersede", "duplicate")


def run(memory: Memory, kind: str, name: str = "") -> dict[str, Any]:
    """For `pairs`, those proposals of a tidy plan; for another kind, a `plan` and its `previews`."""
    if isinstance(memory, Absent):
        raise MooringsError("no_project", "The project is not checked out.", "Clone it first.")
    project = memory.project
    task = [memory.cwd, project and project.branch, kind, name]
    # -P keeps the project's own modules from being imported in place of ours.
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=json.dumps(task).encode(), stdout=subprocess.PIPE, check=True)
    answer: dict[str, Any] = json.loads(done.stdout)
    if "error" in answer:
        raise MooringsError(**answer["error"])
    return answer


def _make(memory: Memory, kind: str, name: str) -> dict[str, Any]:
    if kind == "graduate":
        plan = propose(memory, name or None)
    elif kind == "groom":
        plan = groom(memory, ENTRIES)
    elif kind == "distill":
        plan = distill(memory, ENTRIES)
    elif kind == "tidy":
        plan = tidy(memory, GROUPS_OF_EACH_KIND)
    else:
        proposals = tidy(memory, GROUPS_OF_EACH_KIND)["proposals"]
        return {"proposals": [item for item in proposals if item["kind"] in PAIR_KINDS]}
    return {"plan": plan, "previews": plans.previews(memory, plan)}


def _main() -> None:
    folder, branch, kind, name = json.load(sys.stdin)
    try:
        answer = Memory(folder, origin="web").attempt(lambda at: _make(choose(at, None, branch), kind, name))
    except KeyboardInterrupt:
        return
    except Exception as error:
        answer = (error if isinstance(error, MooringsError) else unexpected(error)).to_json()
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    _main()
