"""Moving, archiving and removing a branch's folder within a transaction, so that `undo` brings it back."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ..errors import MooringsError
from ..store.layout import FINISHED, LISTING, MANIFEST, Scope, branch_key, manifest_text, read_manifest
from ..store.listing import TEXT_ESCAPES, link_target, target_of
from ..text.dates import today
from ..text.titles import one_line
from ..text.tokens import clip
from .manifest import manifest_of

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from .survey import Survey
    from .tracks import Track

INDEX = "INDEX.md"
SUMMARY = "SUMMARY.md"
INDEX_LINE_TOKENS = 40


def files_of(tx: Transaction, scope: Scope) -> dict[str, str]:
    """The scope's files but its manifest, as the transaction has left them so far."""
    paths = {os.path.join(tx.memory.home, key) for key in tx.entries if key.startswith(f"{scope.key}/")}
    for folder, subfolders, names in os.walk(scope.folder):
        for name in (*subfolders, *names):
            if os.path.islink(path := os.path.join(folder, name)):
                raise MooringsError("outside_store", f"{path} is a symbolic link.", "Remove it first.")
        paths.update(os.path.join(folder, name) for name in names)
    texts = {path[len(scope.folder) + 1 :]: tx.read(path) for path in sorted(paths)}
    return {relpath: text for relpath, text in texts.items() if text is not None and relpath != MANIFEST}


def is_used(tx: Transaction, scope: Scope) -> bool:
    return any(os.path.basename(relpath) != LISTING for relpath in files_of(tx, scope))


def remove(tx: Transaction, scope: Scope) -> None:
    for relpath in files_of(tx, scope):
        tx.put(scope, relpath, None)
    tx.put_file(scope.path(MANIFEST), None)


def move(tx: Transaction, source: Scope, target: Scope, manifest: dict[str, Any]) -> None:
    texts = files_of(tx, source)
    linked = {"/".join(map(link_target, relpath.split("/"))) for relpath in texts}
    for relpath, text in texts.items():
        folder, _, name = relpath.rpartition("/")
        if name == LISTING:  # without the lines of notes that this transaction has taken out
            here = "/".join(map(link_target, folder.split("/")))
            lines = [(line, target_of(line)) for line in text.split("\n")]
            text = "\n".join(line for line, to in lines if to is None or f"{here}/{to}" in linked)
        tx.put(target, relpath, text)
    remove(tx, source)
    tx.put_file(target.path(MANIFEST), manifest_text(manifest))


def archive(tx: Transaction, survey: Survey, track: Track, summary: str) -> Scope:
    """Move a branch to `_archived/`, with a summary beside its records and a line in the index there."""
    source = survey.scope(track)
    parent = f"{source.key.rpartition('/')[0]}/{FINISHED}"
    first = name = f"{branch_key(track.name)}__{today().replace('-', '')}"
    number = 1
    while (target := Scope(source.home, f"{parent}/{name}", source.name)) and _is_taken(tx, target):
        number += 1
        name = f"{first}-{number}"
    move(tx, source, target, {**read_manifest(source.folder), **manifest_of(track), "finished": today()})
    tx.put(target, SUMMARY, f"# {track.name}\n\n{summary.strip()}\n")
    add_to_index(tx, target, track.name, today(), summary)
    return target


def add_to_index(tx: Transaction, scope: Scope, name: str, day: str, summary: str) -> None:
    """Give a finished branch its one line, which leads to its summary, or to its folder if it has none."""
    parent, folder = os.path.split(scope.folder)
    index, target = os.path.join(parent, INDEX), f"{link_target(folder)}/"
    label, gist = (text.translate(TEXT_ESCAPES) for text in (name, one_line(summary)))
    link = f"[{label}]({target}{SUMMARY if tx.exists(scope.path(SUMMARY)) else ''})"
    lines = (tx.read(index) or "# Finished branches\n\n").removesuffix("\n").split("\n")
    others = [line for line in lines if f"]({target}" not in line]
    tx.put_file(index, "\n".join([*others, f"- {day} {link} — {clip(gist, INDEX_LINE_TOKENS)}\n"]))


def _is_taken(tx: Transaction, scope: Scope) -> bool:
    return os.path.lexists(scope.folder) or tx.exists(scope.path(MANIFEST))
