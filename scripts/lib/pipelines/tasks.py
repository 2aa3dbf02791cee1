"""The pipelines as an Invoke collection. Each task prints one JSON object and exits 0, 1 or 2."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable

from invoke.collection import Collection
from invoke.context import Context
from invoke.exceptions import Exit
from invoke.tasks import Task

from ..cli.command import emit
from ..cli.result import ERROR, Result
from ..errors import MooringsError
from ..memory import Memory
from . import stages


def _task(name: str) -> Task[Callable[..., None]]:
    def body(
        context: Context,
        repo: str = "",
        agent: str = "",
        session: str = "",
        summary: str = "",
        next: str = "",
    ) -> None:
        memory = Memory(repo, session=os.environ.get("MOORINGS_SESSION") or None)
        options = stages.Options(agent or None, session or None, summary or None, next or None)
        try:
            result = memory.attempt(lambda memory: stages.run(memory, name, options))
        except MooringsError as error:
            result = Result(error.to_json(), error.message, ERROR)
        if result.text:  # nightly has none when there is nothing to do
            emit(sys.stdout, json.dumps(result.data, ensure_ascii=False))
        if result.status:
            raise Exit(code=result.status)

    body.__name__, body.__doc__ = name, stages.PIPELINES[name].__doc__
    return Task(body, name=name, auto_shortflags=False)


collection = Collection(*map(_task, stages.PIPELINES))
