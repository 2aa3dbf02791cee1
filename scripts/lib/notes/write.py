"""The operations on records that every writer shares. Each works inside a transaction."""

from __future__ import annotations

from ..errors import MooringsError
from ..index.query import Filter, marks
from ..store import limits
from ..store.fields import REQUIRED, normalise
from ..store.files import digest, encode
from ..store.frontmatter import Document, reads_back, render, trim_body, unix_lines
from ..store.layout import is_archive_path
from ..store.parsing import build_record
from ..store.record import new_id
from ..store.validation import SCHEMA_OF_COLLECTION, validate
from ..text.dates import timestamp, today
from ..text.titles import derive_description, derive_title
from . import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record

LEADING_KEYS = ("id", "type", "title", "description", "tags", "created", "updated")
# Problems that leave part of a file unread, so that rewriting it could lose that part.
UNEDITABLE = ("not UTF-8", "the limit of", "no closing", "cannot be read")


def clean_text(tx: Transaction, text: str) -> str:
    """A body as it is stored: within the limit, real text, with plain line ends and no secrets."""
    limits.refuse_over(len(text), limits.RECORD_BYTES, "The text")
    _require_text(text)
    return tx.mask(trim_body(unix_lines(text.removeprefix("\ufeff"))))


def compose(
    tx: Transaction, scope: Scope, collection: str, meta: dict[str, Any], body: str, topic: str | None = None
) -> Record:
    """A valid record that is not written yet. A missing id, date, title or description is supplied."""
    if (workspace := tx.memory.workspace) and workspace.is_guess and scope.kind != "user":
        raise workspace.refusal()
    if scope.kind == "team":
        from .sharing import check_shareable, portable

        check_shareable(collection)
        meta, body = portable(tx.memory, meta), portable(tx.memory, body)
    now = timestamp()
    given = _checked(tx, {key: value for key, value in meta.items() if value is not None})
    header = {"id": new_id(), "created": given.get("updated", now), **given}
    record = build_record(scope, f"{collection}/new.md", header, clean_text(tx, body))
    record.meta = {**{key: record.meta[key] for key in LEADING_KEYS}, **record.meta}
    validate(tx.memory.index, SCHEMA_OF_COLLECTION[collection], record.meta, "The record")
    record.relpath = places.preferred_relpath(collection, record, topic and tx.mask(topic))
    return record


def add(tx: Transaction, record: Record) -> Record:
    """Write a composed record at its `relpath`, or beside it if that is taken."""
    record.relpath = places.free_relpath(tx, record.scope, record.relpath, record.id)
    text = render(record.meta, record.body)
    _refuse_large_header(text[: len(text) - len(record.body)])
    is_known = "<<<<<<<" not in text and reads_back(record.meta)
    return tx.put(record.scope, record.relpath, text, record if is_known else None) or record


def create(
    tx: Transaction, scope: Scope, collection: str, meta: dict[str, Any], body: str, topic: str | None = None
) -> Record:
    return add(tx, compose(tx, scope, collection, meta, body, topic))


def update(
    tx: Transaction,
    record: Record,
    changes: dict[str, Any],
    body: str | None = None,
    *,
    touch: bool = True,
    to: tuple[Scope, str] | None = None,
) -> Record:
    """Change header keys (None removes one) and the body in place; `to` also moves the file.

    A title or description that was derived from the old body follows the new one. `touch` sets `updated`.
    Refused if the file is no longer what `record` was read from.
    """
    from ..store.header import edit_header, read_header

    document = Document(_unchanged_text(tx, record))
    if (to[0] if to else record.scope).kind == "team":
        from .sharing import portable, shared_form

        if to and record.scope.kind != "team":
            shed, relpath = shared_form(tx.memory, record, to[1])
            changes, body, to = {**shed, **changes}, body or trim_body(document.body), (to[0], relpath)
        changes, body = portable(tx.memory, changes), portable(tx.memory, body)
    changes = {**dict.fromkeys(changes), **_checked(tx, changes)}
    if body is not None and (body := clean_text(tx, body)) != trim_body(document.body):
        for key, derive in (("title", derive_title), ("description", derive_description)):
            if record.meta[key] == derive(record.body):
                changes.setdefault(key, derive(body))
        document.body = f"{body}\n"
    else:
        body = None
    typed = read_header(document.header or "")[0]
    present = normalise(typed)[0]
    changes = {key: value for key, value in changes.items() if value != present.get(key)}
    if not changes and body is None and to is None:
        return record
    if touch:
        changes.setdefault("updated", timestamp())
    for key in ("id", *REQUIRED[record.collection]):
        if key not in map(str.lower, typed) and key in record.meta:
            changes.setdefault(key, record.meta[key])
    _validate_changes(tx, record, changes)
    document.header = edit_header(document.header or "", changes)
    _refuse_large_header(document.header)
    scope, relpath = record.scope, record.relpath
    if to is not None and to != (scope, relpath):
        scope, relpath = to[0], places.free_relpath(tx, *to, record.id)
        delete(tx, record)
    return tx.put(scope, relpath, document.text()) or record


def delete(tx: Transaction, record: Record) -> None:
    tx.put(record.scope, record.relpath, None, record)


def relocate(tx: Transaction, record: Record, scope: Scope | None = None, topic: str | None = None) -> Record:
    """Move a record to another scope or topic. Its id and file name stay, so links to it hold."""
    relpath = record.relpath
    if topic is not None and record.collection == "notes" and not is_archive_path(relpath):
        relpath = f"notes/{places.topic_folder(tx.mask(topic))}/{relpath.rpartition('/')[2]}"
    target = (scope or record.scope, relpath)
    if target == (record.scope, record.relpath):
        return record
    moved = update(tx, record, {}, touch=False, to=target)
    if moved.scope.kind == "team" and record.scope.kind != "team":
        _yield_to_team(tx, only_hidden(tx.memory, record, _private_scopes(tx)), moved)
    return _archive_replaced(tx, moved)


def archive(tx: Transaction, record: Record, extra: dict[str, Any] | None = None) -> Record:
    """Move a record to its collection's archive, adding `extra` keys such as the outcome."""
    if is_archive_path(record.relpath):
        return record
    changes = {"archived": today(), "archived_from": record.relpath, **(extra or {})}
    return update(tx, record, changes, touch=False, to=(record.scope, places.archive_relpath(record)))


def restore(tx: Transaction, record: Record) -> Record:
    if not is_archive_path(record.relpath):
        return (
            update(tx, record, {"superseded_by": None}, touch=False)
            if "superseded_by" in record.meta
            else record
        )
    changes = dict.fromkeys(("archived", "archived_from", "superseded_by", "processed"))
    return update(tx, record, changes, touch=False, to=(record.scope, places.restored_relpath(record)))


def supersede(tx: Transaction, old: Record, successor: Record) -> Record:
    """Make `successor`, written or only composed, replace `old`. Returns the successor as it now is.

    In its own scope the old note is archived. In any other it is hidden only where the successor is visible.
    """
    replaced = [*successor.meta.get("supersedes", ()), old.id, *old.meta.get("supersedes", ())]
    replaced = [target for target in dict.fromkeys(replaced) if target != successor.id]
    if old.scope == successor.scope or old.collection != "notes":
        archive(tx, old, {"superseded_by": successor.id})
    elif successor.scope.kind == "team":
        _yield_to_team(tx, [old, *only_hidden(tx.memory, old, _private_scopes(tx))], successor)
    if successor.hash:
        successor = update(tx, successor, {"supersedes": replaced}, touch=False)
    else:
        successor.meta["supersedes"] = replaced
    return _archive_replaced(tx, successor)


def _yield_to_team(tx: Transaction, notes: list[Record], successor: Record) -> None:
    """A shared note has no say over private ones, so each gives its own consent."""
    for note in notes:
        if current := tx.records.get((note.scope, note.relpath), note):
            update(tx, current, {"superseded_by": successor.id}, touch=False)


def _private_scopes(tx: Transaction) -> list[Scope]:
    return [scope for scope in tx.memory.visible if scope.kind != "team"]


def _archive_replaced(tx: Transaction, successor: Record) -> Record:
    """Notes that it only hid from another scope are archived once it, or its heir, stands beside them."""
    for old in [] if successor.put_away else only_hidden(tx.memory, successor, [successor.scope]):
        if (old.scope, old.relpath) not in tx.records:
            archive(tx, old, {"superseded_by": successor.id})
    return successor


def only_hidden(memory: Memory, successor: Record, scopes: list[Scope]) -> list[Record]:
    """The notes in `scopes` that `successor` supersedes, and that are not archived."""
    ids = [name for name in successor.meta.get("supersedes", ()) if name != successor.id]
    named = f"r.id IN ({marks(ids)}) AND NOT r.archived"
    return memory.select(Filter(scopes=scopes, everything=True, sql=named, parameters=ids)) if ids else []


def _checked(tx: Transaction, meta: dict[str, Any]) -> dict[str, Any]:
    limits.refuse_deep(meta, "The frontmatter")
    clean, rejected = normalise(_masked(tx, meta))
    if rejected:
        raise MooringsError("invalid", f"{'; '.join(rejected.values())}.", "Correct that value.")
    return clean


def _masked(tx: Transaction, value: Any) -> Any:
    if isinstance(value, str):
        limits.refuse_over(len(value), limits.HEADER_BYTES, "The frontmatter")
        _require_text(value)
        return tx.mask(value)
    if isinstance(value, dict):
        return {_masked(tx, key): _masked(tx, item) for key, item in value.items()}
    return [_masked(tx, item) for item in value] if isinstance(value, list | tuple) else value


def _require_text(text: str) -> None:
    if "\0" in text or (not text.isascii() and text.encode(errors="replace").decode() != text):
        raise MooringsError(
            "not_utf8", "The text is not UTF-8, or holds a NUL.", "Convert it to UTF-8 and try again."
        )


def _refuse_large_header(header: str) -> None:
    limits.refuse_over(len(encode(header)), limits.HEADER_BYTES, "The frontmatter")


def _validate_changes(tx: Transaction, record: Record, changes: dict[str, Any]) -> None:
    """Only what is being set is judged: a flaw elsewhere in a hand-written header must not block an edit."""
    sound = {
        "id": "id",
        "type": "note",
        "title": "-",
        "description": "-",
        "tags": [],
        "kind": "-",
        "status": "open",
    }
    header = {**sound, "created": today(), "updated": today(), **changes}
    header = {key: value for key, value in header.items() if value is not None}
    validate(tx.memory.index, SCHEMA_OF_COLLECTION[record.collection], header, "The change")


def _unchanged_text(tx: Transaction, record: Record) -> str:
    text = tx.read(record.path)
    blocking = [message for _, _, message in record.problems if any(s in message for s in UNEDITABLE)]
    if blocking:
        raise MooringsError(
            "unsafe_edit", f"{record.path}: {blocking[0]}.", "Correct the file by hand first."
        )
    if text is None or digest(text) != record.hash:
        raise MooringsError(
            "conflict", f"{record.path} changed after it was read.", "Read it again, then retry."
        )
    return text
