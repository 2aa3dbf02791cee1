"""Checks of what lies in a scope besides its records, and of the settings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from difflib import get_close_matches
from shutil import which
from typing import TYPE_CHECKING

from ..store import limits
from ..store.files import read_exact
from ..store.layout import MANIFEST, Scope, is_record_path, read_manifest
from ..store.parsing import servable_text
from ..store.validation import load_schema
from .problem import Problem

if TYPE_CHECKING:
    from ..memory import Memory


def check_folders(memory: Memory) -> Iterator[Problem]:
    for scope in memory.all_scopes:
        if os.path.isdir(scope.folder):
            yield from _walk(scope, "")
    folders = [os.path.join(memory.home, vault) for vault in memory.vaults]
    for folder in folders + [scope.folder for scope in memory.all_scopes if scope.kind == "branch"]:
        if os.path.exists(path := os.path.join(folder, MANIFEST)) and not read_manifest(folder):
            yield Problem(
                path, 1, "error", "the manifest is not a JSON object; restore it from git, or delete it"
            )


def check_settings(memory: Memory) -> Iterator[Problem]:
    known = load_schema("config")["properties"]
    for key in map(str, memory.config.keys() - known.keys()):
        nearest = "".join(f"; did you mean {name}?" for name in get_close_matches(key, known, n=1))
        yield Problem(
            os.path.join(memory.home, "config.yaml"), 1, "warning", f"{key} is not a setting{nearest}"
        )


def check_checkout(memory: Memory) -> Iterator[Problem]:
    """git refuses a checkout that another user owns, as is common in a container."""
    project = memory.project
    if project and project.is_git and which("git") and project.git("rev-parse", "--git-dir") is None:
        message = "git cannot read this checkout, so names in notes go unanchored and merges unnoticed"
        yield Problem(project.root, 1, "warning", f"{message}; `git status` there says why")


def _walk(scope: Scope, folder: str) -> Iterator[Problem]:
    try:
        entries = list(os.scandir(scope.path(folder)))
    except OSError as error:
        yield Problem(scope.path(folder), 1, "error", f"the folder cannot be read: {error.strerror}")
        return
    for entry in entries:
        relpath = folder + entry.name
        if entry.name in (".git", ".reports"):
            continue
        if entry.is_symlink():
            yield Problem(entry.path, 1, "warning", "a symbolic link is not followed; copy the file here")
        elif not entry.name.isprintable():
            yield Problem(entry.path, 1, "error", "the name is not printable UTF-8; rename it")
        elif entry.is_dir():
            yield from _walk(scope, f"{relpath}/")
        elif entry.name.endswith(".md") and not is_record_path(relpath) and entry.is_file():
            yield from _other_markdown(entry.path)


def _other_markdown(path: str) -> Iterator[Problem]:
    found: list[tuple[int, str, str]] = []
    try:
        text = read_exact(path) or ""
    except OSError as error:
        found.append((1, "error", f"the file cannot be read: {error.strerror}"))
    else:
        # An index may be longer than a record, so it is examined in parts.
        step = limits.RECORD_BYTES // 4
        for start in range(0, len(text), step):
            part: list[tuple[int, str, str]] = []
            servable_text(text[start : start + step], part)
            found += [(line + text.count("\n", 0, start), level, why) for line, level, why in part]
    yield from (Problem(path, *problem) for problem in found)
