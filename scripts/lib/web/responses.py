"""Reading a request, and answering it with a template."""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import quote

from flask import g, request
from werkzeug import Response

from ..curate.staleness import diff_hash
from ..errors import MooringsError
from ..index.lookup import resolve_link
from ..index.query import Filter
from ..memory import Memory
from ..store.record import Record
from . import places
from .markup import markdown
from .templating import environment

LIST_KEYS = ("q", "collection", "state", "scope", "type", "tag", "topic")


def url(path: str, /, **given: Any) -> str:
    """An address of this page, for the same project and branch. Empty values are left out."""
    query = {**g.kept_in_links, **given}
    return f"{path}?" + "&".join(
        f"{name}={quote(str(value), safe='', errors='replace')}" for name, value in query.items() if value
    )


def list_url(path: str = "/", **changes: Any) -> str:
    """With the search and the filters that were asked for, some of them changed."""
    return url(path, **{**{name: request.args.get(name) for name in LIST_KEYS}, **changes})


def url_of(record: Record, path: str = "/note", **given: Any) -> str:
    """Branches can hold copies of one note, so those say where they are."""
    return url(path, **{"id": record.id, "in": record.scope.kind == "branch" and record.scope.name}, **given)


def prose(record: Record, text: str | None = None) -> str:
    """A record's body, or another text in its place, with its links leading to their notes."""

    def locate(target: str) -> str | None:
        linked = resolve_link(g.memory, record, target)
        return url_of(linked) if linked else None

    return markdown(record.body if text is None else text, locate)


TEMPLATES = environment()
TEMPLATES.globals.update(g=g, request=request, places=places, prose=prose, diff_hash=diff_hash)
TEMPLATES.globals.update(url=url, list_url=list_url, url_of=url_of)


def render(template: str, **values: Any) -> Response:
    html = TEMPLATES.get_template(template).render(values)
    return Response(html.encode(errors="replace"), mimetype="text/html")


def number(name: str, default: int = 0) -> int:
    text = request.args.get(name) or str(default)
    if not text.isdecimal() or len(text) > 9:
        raise MooringsError("invalid", f"{name} is not a whole number.", "Correct it and try again.")
    return int(text)


def posted(*required: str) -> dict[str, Any]:
    """The JSON object that was sent. Each of the `required` keys holds a text."""
    try:
        given = json.loads(request.get_data(), parse_constant=int)  # NaN is refused: a browser cannot read it
    except (ValueError, RecursionError) as error:
        raise MooringsError("bad_json", f"That is not valid JSON: {error}.", "Correct it.") from None
    if not isinstance(given, dict):
        raise MooringsError("invalid", "That is not a JSON object.", "Correct it.")
    if missing := [key for key in required if not isinstance(given.get(key), str)]:
        raise MooringsError("invalid", f"The request lacks the text `{missing[0]}`.", "Add it.")
    return given


def named(memory: Memory, reference: Any) -> Record:
    """The record that `id`, and for a branch's copy `in`, name. It is found after a move too."""
    record_id, scope = str(reference.get("id", "")), str(reference.get("in", ""))
    there = Filter(everything=True, scope=scope, sql="r.id = ?", parameters=[record_id])
    copies = memory.select(there) if scope and record_id.isprintable() else []
    return min(copies, key=lambda copy: copy.put_away) if copies else memory.get(record_id)
