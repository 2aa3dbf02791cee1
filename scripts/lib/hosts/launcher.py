"""The folder that hosts start Moorings from: the wrappers, where the program is, and what was installed."""

from __future__ import annotations

import json
import os
import shlex
import sys
from pathlib import Path

from ..store.layout import store_home
from .layouts import Wiring, shipped
from .pieces import LAUNCHER_FOLDER


def folder() -> Path:
    return Path.home() / LAUNCHER_FOLDER


def location_file() -> Path:
    return folder() / "location.sh"


def chosen_store() -> str | None:
    """MOORINGS_HOME, which a host started from a desktop, or cron, would not have."""
    return store_home() if os.environ.get("MOORINGS_HOME") else None


def recorded_python() -> Path | None:
    """The interpreter that the wrappers start."""
    text = location_file().read_text(encoding="utf-8") if location_file().is_file() else ""
    return Path(shlex.split(text)[0].partition("=")[2]) if text.strip() else None


def wrappers() -> dict[Path, str]:
    sources = sorted(shipped("hooks").glob("*.sh"))
    return {folder() / "hooks" / path.name: path.read_text(encoding="utf-8") for path in sources}


def files() -> dict[Path, str]:
    location = f"moorings_python={shlex.quote(sys.executable)}\n"
    if store := chosen_store():
        location += f'[ -n "$MOORINGS_HOME" ] || export MOORINGS_HOME={shlex.quote(store)}\n'
    return {location_file(): location} | wrappers()


def crontab_line() -> str:
    """Cron gives a job next to no environment, so the line names everything in full."""
    store = chosen_store()
    variables = f"MOORINGS_HOME={shlex.quote(store)} " if store else ""
    command = shlex.join([sys.executable, "-Pm", "moorings", "run", "nightly"])
    return "17 3 * * * " + (variables + command).replace("%", r"\%")


class Ledger:
    """What `install` has done for this user, so that `uninstall` takes away only what nothing else needs."""

    def __init__(self) -> None:
        self.path = folder() / "installed.json"
        try:
            saved = json.loads(self.path.read_bytes())
        except (FileNotFoundError, ValueError):  # Installing again writes it anew.
            saved = {}
        self.written: set[str] = set(saved.get("written", []))
        self.wirings = [
            Wiring(host, level, Path(project) if project else None)
            for host, level, project in saved.get("wirings", [])
        ]

    def text(self) -> str:
        wirings = sorted({(wiring.host, wiring.level, str(wiring.project or "")) for wiring in self.wirings})
        return json.dumps({"wirings": wirings, "written": sorted(self.written)}, indent=2) + "\n"
