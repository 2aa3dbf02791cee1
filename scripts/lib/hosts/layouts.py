"""Where each host keeps its hooks, MCP servers, skills and instructions."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..project.checkout import git_dir_of
from ..shipped import shipped_path
from .pieces import LAUNCHER_FOLDER, Block, Hooks, JsonServer, Piece, TomlServer, WholeFile

# personal: this project, for this user. global: every project of this user. shared: files that a team tracks.
Level = Literal["personal", "global", "shared"]

TITLES = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "cursor": "Cursor"}
# Spelled from ~ and free of versions, so that it is the same on every machine and after every upgrade.
_SERVE = f"exec sh ~/{LAUNCHER_FOLDER}/hooks/moorings.sh mcp"


def user_folder(host: str) -> Path:
    if host == "gemini":
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    moved = {"claude": os.environ.get("CLAUDE_CONFIG_DIR"), "codex": os.environ.get("CODEX_HOME")}.get(host)
    return Path(moved) if moved else Path.home() / f".{host}"


def detected_hosts() -> list[str]:
    return [host for host in TITLES if user_folder(host).is_dir() or shutil.which(host)]


def shipped(folder: str) -> Path:
    return Path(shipped_path(folder))


@dataclass(frozen=True)
class Wiring:
    """One host at one level. `project` is None at the global level."""

    host: str
    level: Level
    project: Path | None

    @property
    def folder(self) -> Path:
        return self.project / f".{self.host}" if self.project else user_folder(self.host)

    def command(self, verb: str) -> str:
        return f"moorings {verb} {self.host}" + ("" if self.level == "personal" else f" --{self.level}")

    def hooks(self) -> Hooks:
        name = "hooks.json" if self.host in ("codex", "cursor") else "settings.json"
        template = (shipped("hooks") / f"{self.host}.json").read_text(encoding="utf-8")
        # Claude Code's template is also the plugin's.
        template = template.replace(r"\"${CLAUDE_PLUGIN_ROOT}\"", f"~/{LAUNCHER_FOLDER}")
        path = self.folder / ("settings.local.json" if self.level == "personal" else name)
        return Hooks(path, json.loads(template))

    def server(self) -> JsonServer | TomlServer:
        entry: dict[str, object] = {"command": "sh", "args": ["-c", _SERVE]}
        if self.host == "codex":
            return TomlServer(self.folder / "config.toml", {**entry, "env_vars": ["MOORINGS_HOME"]})
        if self.host == "gemini":
            return JsonServer(self.folder / "settings.json", entry)
        if self.host == "cursor":
            arguments = ["-c", f'{_SERVE} --repo "$0"', "${workspaceFolder}"]
            return JsonServer(self.folder / "mcp.json", {"type": "stdio", **entry, "args": arguments})
        entry["alwaysLoad"] = True
        if self.project and self.level == "shared":
            return JsonServer(self.project / ".mcp.json", entry)
        state = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
        return JsonServer(
            state,
            entry,
            (*(("projects", _main_checkout(self.project)) if self.project else ()), "mcpServers"),
        )

    def pieces(self, written: Collection[str]) -> list[Piece]:
        """Everything to install. `written` has the digests of whole files that earlier versions wrote."""
        skills = self.folder if self.host == "claude" else (self.project or Path.home()) / ".agents"
        guides = list(_skills(skills / "skills", written))
        rules = self._rules(written)
        if self.level == "personal":
            # Host files in the project stay out of `git status` without a change to .git or a tracked file.
            names = [
                ".gitignore",
                *(piece.path.relative_to(self.folder) for piece in (self.hooks(), *rules, *guides)),
            ]
            ignored = "".join(f"/{name}\n" for name in names)
            rules.append(Block(self.folder / ".gitignore", ignored, "ignore rules", "# {}"))
        return [self.hooks(), self.server(), *rules, *guides]

    def _rules(self, written: Collection[str]) -> list[Piece]:
        templates = shipped("conventions") / "rules"
        text = (templates / "instructions.md").read_text(encoding="utf-8")
        if self.host == "cursor":  # It has no file for a user's own rules.
            rule = (templates / "cursor.mdc").read_text(encoding="utf-8") + text
            return (
                [WholeFile(self.folder / "rules/moorings.mdc", rule, written, "instructions")]
                if self.project
                else []
            )
        path = (self.project or self.folder) / {
            "claude": "CLAUDE.md",
            "codex": "AGENTS.md",
            "gemini": "GEMINI.md",
        }[self.host]
        # A new CLAUDE.md in a project would stop Claude Code from reading the AGENTS.md there.
        if self.host == "claude" and self.project:
            rule_file = self.folder / "rules/moorings.md"
            if self.level == "personal" or rule_file.exists() or not path.exists():
                return [WholeFile(rule_file, text, written, "instructions")]
        return [Block(path, text)]


def _main_checkout(project: Path) -> str:
    """Claude Code files every worktree's servers under the repository's first checkout."""
    git_dir = Path(git_dir_of(str(project)) or project)
    return str(git_dir.parents[2] if git_dir.match(".git/worktrees/*") else project)


def _skills(target: Path, written: Collection[str]) -> Iterator[Piece]:
    source = shipped("conventions") / "skills"
    for path in sorted(source.glob("*/**/*.md")):
        yield WholeFile(target / path.relative_to(source), path.read_text(encoding="utf-8"), written, "skill")
