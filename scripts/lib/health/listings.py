"""Checking each NOTES.md against its folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ..index.query import Filter
from ..store.files import read_exact
from ..store.frontmatter import unix_lines
from ..store.layout import LISTING, Scope
from ..store.listing import listing_entries, target_of, updated_listing
from .problem import Problem

if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory

Entries = dict[str, str | None]


def check_listings(memory: Memory) -> Iterator[Problem]:
    for (scope, folder), wanted in _wanted(memory).items():
        path = scope.path(f"{folder}/{LISTING}")
        listed = _listed(path)
        for target in wanted.keys() - listed.keys():
            yield Problem(path, 1, "warning", f"{unquote(target)} has no entry", refresh_listings)
        for target in _dead(scope, folder, listed.keys() - wanted.keys()):
            message = f"the entry for {unquote(target)} points to no file"
            yield Problem(path, listed[target], "warning", message, refresh_listings)


def refresh_listings(tx: Transaction) -> None:
    """Bring every entry up to date. The prose around the entries stays."""
    for (scope, folder), wanted in _wanted(tx.memory).items():
        relpath = f"{folder}/{LISTING}"
        dead = _dead(scope, folder, _listed(scope.path(relpath)).keys() - wanted.keys())
        if wanted or dead:
            text = updated_listing(tx.read(scope.path(relpath)), folder, {**wanted, **dict.fromkeys(dead)})
            tx.put(scope, relpath, text)


def _wanted(memory: Memory) -> dict[tuple[Scope, str], Entries]:
    scopes = [scope for scope in memory.all_scopes if scope.kind != "team" and not scope.finished]
    notes = memory.select(Filter(collections=["notes"], scopes=scopes, everything=True), order="r.file")
    wanted = listing_entries({(record.scope, record.relpath): record for record in notes})
    folders = [(scope, "notes") for scope in scopes]
    for scope, folder in folders:  # a folder may have lost its last note
        wanted.setdefault((scope, folder), {})
        below = [
            t.rpartition("/")[0] for t in _listed(scope.path(f"{folder}/{LISTING}")) if t.count("/") == 1
        ]
        folders += [(scope, f"{folder}/{unquote(name)}") for name in below if unquote(name)[0] != "."]
    return wanted


def _listed(path: str) -> dict[str, int]:
    lines = unix_lines(read_exact(path) or "").split("\n")
    return {target: number for number, line in enumerate(lines, 1) if (target := target_of(line))}


def _dead(scope: Scope, folder: str, targets: set[str]) -> list[str]:
    return sorted(t for t in targets if not os.path.exists(scope.path(f"{folder}/{unquote(t)}")))
