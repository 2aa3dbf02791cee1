"""Reviewing a plan: one that is made here, or one that an agent wrote."""

from __future__ import annotations

from flask import request
from werkzeug import Response

from ..curate import plans
from ..errors import MooringsError
from ..memory import Memory
from . import worker
from .places import Absent
from .responses import posted, render

KINDS = {
    "tidy": "Stale, repeated, contradictory, expired and empty notes",
    "groom": "What to do with each inbox entry",
    "distill": "Traces of past sessions, folded into notes",
    "graduate": "Which notes of a finished branch to keep",
}


def page(memory: Memory) -> Response:
    return render("absent.html" if isinstance(memory, Absent) else "plans.html", kinds=KINDS, kind=_kind())


def made(memory: Memory) -> Response:
    return render("plan.html", **worker.run(memory, _kind(), request.args.get("name", "")))


def given(memory: Memory) -> Response:
    plan = plans.check(memory, posted())
    return render("plan.html", plan=plan, previews=plans.previews(memory, plan))


def _kind() -> str:
    kind = request.args.get("kind", "tidy")
    if kind not in KINDS:
        raise MooringsError("not_found", f"There is no plan {kind!r}.", f"Use one of {', '.join(KINDS)}.")
    return kind
