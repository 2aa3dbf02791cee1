"""Running every check, and the repairs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..errors import MooringsError
from .folders import check_checkout, check_folders, check_settings
from .hosts import check_hook_failures, check_wiring
from .listings import check_listings, refresh_listings
from .problem import Problem
from .records import check_records

if TYPE_CHECKING:
    from ..memory import Memory

CHECKS: list[Callable[[Memory], Iterable[Problem]]] = [
    check_settings,
    check_records,
    check_listings,
    check_folders,
    check_checkout,
    check_wiring,
    check_hook_failures,
]


def examine(memory: Memory) -> list[Problem]:
    """The problems of the user scope, this project and the installation; errors first."""
    try:
        memory.config  # noqa: B018 - without settings, nothing else can be read
    except MooringsError as error:
        return [
            Problem(os.path.join(memory.home, "config.yaml"), 1, "error", f"{error.message} {error.hint}")
        ]
    problems = [problem for check in CHECKS for problem in check(memory)]
    return sorted(
        problems, key=lambda problem: (problem.severity, problem.path, problem.line, problem.message)
    )


def repair(memory: Memory, problems: list[Problem]) -> list[Problem]:
    """Make every safe repair as one change that `undo` takes back. Returns the problems repaired."""
    repairable = [problem for problem in problems if problem.repair]
    if not os.path.isdir(memory.home) and not repairable:
        return []
    with memory.transaction("doctor", "repairs") as tx:
        for action in dict.fromkeys([refresh_listings, *[p.repair for p in repairable if p.repair]]):
            action(tx)
    return repairable


def exit_status(problems: list[Problem]) -> int:
    return 2 if any(problem.severity == "error" for problem in problems) else int(bool(problems))
