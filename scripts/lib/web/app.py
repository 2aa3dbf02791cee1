"""The routes, and the one place where a request gets its Memory and a failure becomes an answer."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from flask import Flask, g, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from ..errors import MooringsError
from ..index.watch import Watcher
from ..memory import Memory
from ..store import limits
from ..store.crash import unexpected
from ..store.secrets import masked
from . import actions, briefing, browsing, editing, past, planning, queue
from .guard import Guard, protect
from .places import Absent, choose
from .responses import render

Handler = Callable[[Memory], Response | dict[str, Any]]

PAGES: dict[str, Handler] = {
    "/": browsing.notes,
    "/filters": browsing.filters,
    "/note": browsing.note,
    "/branches": browsing.projects,
    "/branches/table": browsing.branch_table,
    "/history": past.page,
    "/history/commits": past.commits,
    "/history/change": past.change,
    "/review": queue.page,
    "/review/count": queue.count,
    "/review/item": queue.item,
    "/review/pairs": queue.pairs,
    "/plans": planning.page,
    "/plans/made": planning.made,
    "/context": briefing.page,
    "/editor": editing.form,
}
# Posted because they carry a text, though they change nothing.
PREVIEWS: dict[str, Handler] = {"/editor/preview": editing.preview, "/plans/given": planning.given}
WRITES: dict[str, Handler] = {
    "/api/capture": actions.capture_note,
    "/api/save": actions.save_entry,
    "/api/step": actions.step,
    "/api/apply": actions.apply,
    "/api/restore": actions.restore,
    "/api/settle": actions.settle,
    "/api/keep-both": actions.keep_both,
    "/api/undo": actions.undo_change,
}
STATUS = {"forbidden": 403, "read_only": 403, "not_found": 404, "conflict": 409, "too_large": 413}
STATUS |= {"internal": 500, "locked": 503}
PATIENCE_SECONDS = 20


def create_app(folder: str, guard: Guard, *, read_only: bool) -> Flask:
    app = Flask(__name__)
    app.before_request(guard.admit)
    app.after_request(protect)
    app.register_error_handler(Exception, _failure)
    watcher = Watcher()

    def run(handler: Handler, start: Memory) -> Response | dict[str, Any]:
        project, branch = request.args.get("project"), request.args.get("branch")
        g.start, g.token = start, guard.token
        g.kept_in_links = {"project": project, "branch": branch, "token": guard.token}
        g.memory = choose(start, project, branch)
        g.read_only = read_only or isinstance(g.memory, Absent)
        if g.read_only and request.path in WRITES:
            cause = (
                "The page was started with --read-only." if read_only else "The project is not checked out."
            )
            raise MooringsError("read_only", cause, "Nothing was changed.")
        return handler(g.memory)

    def view(handler: Handler) -> Callable[[], Response | dict[str, Any]]:
        def answer() -> Response | dict[str, Any]:
            limits.refuse_over(request.content_length or 0, limits.MESSAGE_BYTES, "The request")
            memory = Memory(folder, origin="web", patience=PATIENCE_SECONDS)
            result = watcher.attempt(memory, lambda start: run(handler, start))
            return {**result, **_changes(memory)} if isinstance(result, dict) else result

        return answer

    for method, routes in (("GET", PAGES), ("POST", PREVIEWS | WRITES)):
        for path, handler in routes.items():
            app.add_url_rule(path, path, view(handler), methods=[method])
    return app


def _changes(memory: Memory) -> dict[str, Any]:
    changes = [tx.change for tx in memory.changes if tx.change]
    kinds = sorted({kind for tx in memory.changes for kind in tx.masked})
    return {"change": changes[-1] if changes else None, "masked": kinds}


def _failure(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        failure, status = MooringsError("bad_request", f"{error.name}.", error.description or ""), error.code
    else:
        failure = error if isinstance(error, MooringsError) else unexpected(error)
        status = STATUS.get(failure.code, 400)
    failure.message, failure.hint = masked(failure.message), masked(failure.hint)
    if "text/html" not in request.headers.get("Accept", ""):
        return Response(json.dumps(failure.to_json()), status, mimetype="application/json")
    # A stranger's answer must hold no link, since every link holds the token.
    if "token" not in g:
        return Response(f"{failure.message}\n{failure.hint}\n", status, mimetype="text/plain")
    g.memory = None  # its index is closed by now
    response = render("error.html", failure=failure)
    response.status_code = status or 500
    return response
