"""Checks of the hosts that are wired, and of how their hooks have fared."""

from __future__ import annotations

import os
import re
import time
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..hosts import jsonc, launcher
from ..hosts.edits import Edits, UnusableFile
from ..hosts.failures import failure_files
from ..hosts.installer import is_wired, project_root, wirings_at
from ..hosts.layouts import TITLES, Wiring, user_folder
from ..hosts.pieces import is_ours
from ..store.state import state_path
from .problem import Problem

if TYPE_CHECKING:
    from ..memory import Memory

FAILURE_REPORTED_SECONDS = 24 * 3600


def check_hook_failures(memory: Memory) -> Iterator[Problem]:
    for path in map(Path, failure_files(memory.home)):
        if time.time() - (at := path.stat().st_mtime) < FAILURE_REPORTED_SECONDS:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
            reason = path.read_text(encoding="utf-8", errors="replace").strip()
            message = f"the {path.name} hook failed at {when}: {reason}"
            yield Problem(str(path), 1, "warning", message, partial(_dismiss, path))
    if any(os.path.isdir(p) and not os.access(p, os.W_OK) for p in (memory.home, state_path(memory.home))):
        message = "the store is read-only here, so hooks run this way can serve notes but record nothing"
        yield Problem(memory.home, 1, "warning", message)


def check_wiring(memory: Memory) -> Iterator[Problem]:
    wired = list(filter(is_wired, wirings_at(project_root(memory))))
    # A team's shared files are no problem for someone who has not installed, as in CI.
    if launcher.folder().exists() or any(wiring.level != "shared" for wiring in wired):
        yield from _launcher_problems() if wired else ()
        for wiring in wired:
            try:
                yield from _wiring_problems(wiring)
            except UnusableFile as error:
                line = re.search(r"line (\d+)", error.message)
                yield Problem(str(error.path), int(line[1]) if line else 1, "error", error.message)


def _dismiss(path: Path, _: object) -> None:
    path.unlink(missing_ok=True)


def _launcher_problems() -> Iterator[Problem]:
    python = launcher.recorded_python()
    if python is None or not os.access(python, os.X_OK):
        message = (
            f"hosts start {python or 'the program named here'}, which is missing; run `moorings install`"
        )
        yield Problem(str(launcher.location_file()), 1, "error", message)
    elif any(
        not path.is_file() or path.read_bytes() != text.encode() for path, text in launcher.wrappers().items()
    ):
        message = "the hook wrappers are missing or out of date; run `moorings install`"
        yield Problem(str(launcher.folder() / "hooks"), 1, "warning", message)


def _wiring_problems(wiring: Wiring) -> Iterator[Problem]:
    edits, title, hooks = Edits(), TITLES[wiring.host], wiring.hooks()
    for piece in (hooks, wiring.server()):
        edits.change(piece.path, piece.what, piece.add)
    for file in edits.changed():
        parts = " and ".join(file.contents)
        message = f"{title}: {parts} missing or out of date; run `{wiring.command('install')}`"
        yield Problem(str(file.path), 1, "warning", message)
    settings = edits.read(hooks.path, jsonc.load)
    switch = settings.get("hooksConfig")
    if settings.get("disableAllHooks") or (isinstance(switch, dict) and switch.get("enabled") is False):
        yield Problem(str(hooks.path), 1, "warning", f"{title} has all hooks switched off")
    if wiring.host == "codex":
        yield from _codex_problems(hooks.path, settings)


def _codex_problems(hooks_file: Path, settings: dict[str, Any]) -> Iterator[Problem]:
    config = user_folder("codex") / "config.toml"
    parsed = Edits().read(config, tomllib.loads)
    if extra := settings.keys() - {"hooks", "description"}:
        yield Problem(str(hooks_file), 1, "error", f"Codex ignores this file for its key {min(extra)!r}")
    if parsed.get("features", {}).get("hooks") is False:
        yield Problem(str(config), 1, "warning", "Codex has all hooks switched off")
    # Before its first session, Codex has had no chance to ask.
    ours = next((n for n, entry in enumerate(settings["hooks"]["SessionStart"]) if is_ours(entry)), 0)
    approved = f"{hooks_file}:session_start:{ours}:0" in parsed.get("hooks", {}).get("state", ())
    if not approved and (user_folder("codex") / "sessions").is_dir():
        yield Problem(
            str(hooks_file), 1, "warning", "Codex skips these hooks until you approve them in /hooks"
        )
