"""The options and the report that `install` and `uninstall` share."""

from __future__ import annotations

from argparse import ArgumentParser

from ..hosts import launcher
from ..hosts.installer import Installer
from ..hosts.layouts import TITLES, Wiring
from .result import Result

REACH = {
    "personal": "this project, for you",
    "global": "all your projects",
    "shared": "this project, for the team",
}


def add_options(parser: ArgumentParser) -> None:
    level = parser.add_mutually_exclusive_group()
    level.add_argument(
        "--global", dest="level", action="store_const", const="global", help="for all your projects"
    )
    level.add_argument(
        "--shared",
        dest="level",
        action="store_const",
        const="shared",
        help="in the project files that a team tracks",
    )
    parser.set_defaults(level="personal")
    parser.add_argument("--all", action="store_true", help="all four hosts, found or not")
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def carry_out(installer: Installer, wirings: list[Wiring], done: str, *, dry_run: bool) -> Result:
    changed = installer.edits.changed()
    if not dry_run:
        installer.write()
    notices = list(dict.fromkeys(installer.notices))
    data = {
        "status": done if changed else "unchanged",
        "dry_run": dry_run,
        "hosts": [{"host": wiring.host, "level": wiring.level} for wiring in wirings],
        "files": [
            {"path": str(file.path), "action": file.action, "contents": file.contents} for file in changed
        ],
        "notices": notices,
    }
    # The launcher's ten files take one row.
    rows = dict.fromkeys(
        (
            file.action,
            ", ".join(file.contents),
            launcher.folder() if "launcher" in file.contents else file.path,
        )
        for file in changed
    )
    hosts = ", ".join(f"{TITLES[wiring.host]} ({REACH[wiring.level]})" for wiring in wirings)
    summary = f"Nothing to change for {hosts}." if not changed else f"{done.capitalize()}: {hosts}."
    if changed and dry_run:
        summary = f"Dry run, nothing written. Would be {done}: {hosts}."
    return Result(data, "\n".join([summary, *notices]), columns=("action", "what", "file"), rows=list(rows))
