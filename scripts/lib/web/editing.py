"""The editor: its form, and the preview of what is being typed."""

from __future__ import annotations

from flask import request
from werkzeug import Response

from ..errors import MooringsError
from ..memory import Memory
from ..notes.write import UNEDITABLE
from ..store import limits
from ..store.fields import ACCUMULATING_TYPES, SNAPSHOT_TYPES
from ..store.files import digest, read_exact
from ..store.frontmatter import Document, trim_body
from ..store.parsing import build_record
from ..store.record import Record
from ..store.secrets import masked
from .browsing import causes_of
from .responses import named, posted, prose, render


def form(memory: Memory) -> Response:
    """For a new note; with `id` for that record; with `supersede` too for the note that replaces it."""
    record = named(memory, request.args) if "id" in request.args else None
    return render(
        "editor.html",
        record=record,
        body=_text_to_edit(record) if record else "",
        causes=causes_of(memory, record) if record else [],
        supersedes="supersede" in request.args,
        types=(*ACCUMULATING_TYPES, *memory.config["types"], *SNAPSHOT_TYPES),
    )


def _text_to_edit(record: Record) -> str:
    """Unlike the served body it has both sides of a merge conflict, which saving would otherwise drop."""
    for _, _, problem in record.problems:
        if any(cause in problem for cause in UNEDITABLE):
            raise MooringsError(
                "unsafe_edit", f"{record.path}: {problem}.", "Correct the file by hand first."
            )
    text = read_exact(record.path)
    if text is None or digest(text) != record.hash:
        raise MooringsError("conflict", f"{record.path} is being changed.", "Try again.")
    return trim_body(Document(masked(text)).body)


def preview(memory: Memory) -> Response:
    text = posted("body")["body"]
    limits.refuse_over(len(text), limits.RECORD_BYTES, "The text")
    is_new = "id" not in request.args
    record = build_record(memory.user, "notes/new.md", {}, "") if is_new else named(memory, request.args)
    return Response(prose(record, masked(text)).encode(errors="replace"), mimetype="text/html")
