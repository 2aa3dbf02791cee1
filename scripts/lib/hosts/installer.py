"""Wire hosts to Moorings, and take that away again."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..errors import MooringsError
from ..memory import Memory
from ..store.files import is_within
from . import launcher
from .edits import Edits
from .layouts import TITLES, Level, Wiring, user_folder
from .pieces import Block, JsonServer, Piece, WholeFile, digest, is_ours

_APPROVALS = {
    "claude": "Accept the folder's trust dialog if it asks, and allow the moorings tools at their first use.",
    "codex": "Open /hooks and approve the Moorings hooks. Until then Codex skips them without a word.",
    "gemini": "Trust the folder if it asks, and allow the moorings tools at their first use. "
    'Headless runs hide them unless the server\'s entry has "trust": true.',
    "cursor": "Enable the moorings server under Settings > MCP, and allow its tools at their first use.",
}


def project_root(memory: Memory) -> Path | None:
    """The project that a host started here would read settings from.

    None in a folder of repositories, and in a repository of dotfiles, whose host folders are the user's own.
    """
    project = memory.project
    if project is None or not is_within(memory.cwd, project.root):
        return None
    return None if Path(project.root) == Path.home().resolve() else Path(project.root)


def wirings_at(project: Path | None) -> Iterator[Wiring]:
    """Every wiring that could apply to a session in `project`."""
    for host in TITLES:
        yield Wiring(host, "global", None)
        if project:
            yield Wiring(host, "shared", project)
            if host == "claude":
                yield Wiring(host, "personal", project)


def is_wired(wiring: Wiring) -> bool:
    path = wiring.hooks().path
    return path.is_file() and is_ours(path.read_text(encoding="utf-8", errors="replace"))


class Installer:
    """Collects the edits of one `install` or `uninstall`; nothing is written before `write`."""

    def __init__(self, memory: Memory) -> None:
        self.project = root = project_root(memory)
        listed = memory.require_project().git("ls-files", "-z", "--", ".claude") if root else None
        self._tracked = {root / name for name in listed.split("\0")} if root and listed else set()
        self.edits = Edits()
        self.notices: list[str] = []
        self._ledger = launcher.Ledger()

    def wiring(self, host: str, level: Level) -> Wiring:
        """Only Claude Code has personal settings per project; for the others, personal means global."""
        if level == "shared" and not self.project:
            raise MooringsError("no_project", "--shared needs a project.", "Run it inside a git repository.")
        wiring = Wiring(host, level, self.project)
        if level == "shared":
            return wiring
        if level == "personal" and host == "claude" and self.project:
            needed = (wiring.hooks().path, wiring.folder / ".gitignore")
            if is_wired(wiring) or not any(path in self._tracked for path in needed):
                return wiring
        return Wiring(host, "global", None)

    def install(self, wirings: list[Wiring]) -> None:
        # The personal wiring's ignore rules would hide the shared files from git.
        replaced = [
            Wiring("claude", "personal", w.project)
            for w in wirings
            if (w.host, w.level) == ("claude", "shared")
        ]
        self._remove(replaced := list(filter(is_wired, replaced)))
        self.notices += [
            f"{path} is your own, and Moorings no longer hides it from git: keep it out of the commit."
            for path in [wiring.hooks().path for wiring in replaced]
            if self.edits.read(path, lambda text: text.strip("{} \r\n"))
        ]
        for wiring in wirings:
            for piece in self.pieces(wiring):
                self.edits.change(piece.path, piece.what, piece.add)
                if isinstance(piece, WholeFile):
                    self._ledger.written.add(digest(piece.content))
                    self._notice_if_users(piece)
                elif wiring.host == "codex" and isinstance(piece, Block):
                    self._notice_if_overridden(piece.path)
        if not shutil.which("moorings"):
            self.notices.append(
                "`moorings` is not on your PATH. Hooks and MCP tools work without that; the skills, and the "
                f"commands that an agent is told to run, need it. It is in {Path(sys.executable).parent}."
            )
        self._ledger.wirings += wirings
        self._set_launcher(launcher.files() | {self._ledger.path: self._ledger.text()})

    def uninstall(self, wirings: list[Wiring]) -> None:
        self._remove(wirings)
        for other in wirings_at(self.project):
            if other not in wirings and other.host in {w.host for w in wirings} and is_wired(other):
                self.notices.append(
                    f"{TITLES[other.host]} is still wired in {other.hooks().path}; "
                    f"`{other.command('uninstall')}` removes that."
                )
        if not self._others(wirings):
            self._set_launcher(dict.fromkeys([*launcher.files(), self._ledger.path], ""))
        elif self._ledger.path.exists():
            self._set_launcher({self._ledger.path: self._ledger.text()})

    def write(self) -> None:
        self.edits.write(keep={Path.home(), self.project or Path.home(), *map(user_folder, TITLES)})

    def pieces(self, wiring: Wiring) -> list[Piece]:
        pieces = wiring.pieces(self._ledger.written)
        if (project := wiring.project) is None:
            return pieces
        for piece in pieces:
            inside = piece.path.is_relative_to(project)
            if inside and not piece.path.resolve().is_relative_to(project):
                message = f"{piece.path} leads out of the project through a link."
                raise MooringsError("outside_project", message, "Use --global instead.")
        return [piece for piece in pieces if wiring.level == "shared" or piece.path not in self._tracked]

    def _remove(self, wirings: list[Wiring]) -> None:
        # Codex, Gemini CLI and Cursor read one skills folder, and CLAUDE.md may be a link to AGENTS.md.
        needed = {_place(piece) for other in self._others(wirings) for piece in other.pieces(())}
        for wiring in wirings:
            for piece in self.pieces(wiring):
                if _place(piece) not in needed and _mentions_us(piece):
                    self.edits.change(piece.path, piece.what, piece.remove)
                    if isinstance(piece, WholeFile):
                        self._notice_if_users(piece)
        self._ledger.wirings = [wiring for wiring in self._ledger.wirings if wiring not in wirings]

    def _others(self, wirings: list[Wiring]) -> list[Wiring]:
        known = {*self._ledger.wirings, *wirings_at(self.project)}
        return [wiring for wiring in known if wiring not in wirings and is_wired(wiring)]

    def _set_launcher(self, files: dict[Path, str]) -> None:
        for path, text in files.items():
            self.edits.replace(path, "launcher", text)

    def _notice_if_users(self, piece: WholeFile) -> None:
        if self.edits.read(piece.path, piece.is_users):
            self.notices.append(f"{piece.path} differs from what Moorings wrote, so it was left as it is.")

    def _notice_if_overridden(self, instructions: Path) -> None:
        if (override := instructions.with_name("AGENTS.override.md")).is_file():
            self.notices.append(
                f"Codex reads {override} in place of {instructions.name}: copy the Moorings block into it."
            )


def _place(piece: Piece) -> tuple[object, ...]:
    return piece.path.resolve(), piece.what, piece.parent if isinstance(piece, JsonServer) else ()


def _mentions_us(piece: Piece) -> bool:
    """A file that holds nothing of ours is not even parsed, so its faults cannot stop an uninstall."""
    return piece.path.is_file() and b"moorings" in piece.path.read_bytes().lower()


def approvals(wirings: list[Wiring]) -> list[str]:
    """What each host will still want from the user."""
    return [
        f"{TITLES[wiring.host]}: {_APPROVALS[wiring.host]}"
        + (" Project files load only in a trusted project." if wiring.level == "shared" else "")
        for wiring in wirings
    ]
