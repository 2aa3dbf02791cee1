"""The kinds of thing that `install` puts into a file. Each turns the file's text into its next text."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from . import jsonc

SERVER = "moorings"
LAUNCHER_FOLDER = ".local/share/moorings"


def is_ours(entry: object) -> bool:
    return f"{LAUNCHER_FOLDER}/hooks/" in str(entry)


def digest(text: str) -> str:
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()


@dataclass(frozen=True)
class Hooks:
    """A host's hook template, merged with whatever other hooks the file has."""

    path: Path
    template: dict[str, Any]
    what: str = "hooks"

    def add(self, text: str) -> str:
        for key, value in self._settings():
            if key not in jsonc.load(text):
                text = jsonc.put(text, [key], value)
        wanted = self.template["hooks"]
        for event in jsonc.get(text, ["hooks"], dict).keys() - wanted.keys():
            text = self._remove_from(text, event)
        for event, (entry,) in wanted.items():
            entries = jsonc.get(text, ["hooks", event], list)
            # Ours keeps its position: Codex ties the user's approval to it.
            position = next((n for n, present in enumerate(entries) if is_ours(present)), len(entries))
            if position < len(entries) and all(map(is_ours, entries[position].get("hooks", []))):
                if entries[position] != entry:
                    text = jsonc.put(text, ["hooks", event, position], entry)
            elif position == len(entries):
                text = jsonc.put(text, ["hooks", event, position], entry)
        return text

    def remove(self, text: str) -> str:
        before = text
        for event in jsonc.get(text, ["hooks"], dict):
            text = self._remove_from(text, event)
        if text != before and jsonc.load(text) == dict(self._settings()):
            for key, _ in self._settings():
                text = jsonc.delete(text, [key])
        return text

    def _settings(self) -> Iterator[tuple[str, object]]:
        return ((key, value) for key, value in self.template.items() if key != "hooks")

    def _remove_from(self, text: str, event: str) -> str:
        entries = jsonc.get(text, ["hooks"], dict)[event]
        for position, entry in reversed(list(enumerate(entries if isinstance(entries, list) else []))):
            if not is_ours(entry):
                continue
            handlers = entry.get("hooks", [])
            if all(map(is_ours, handlers)):
                text = jsonc.delete(text, ["hooks", event, position])
            else:
                for inner in reversed([n for n, handler in enumerate(handlers) if is_ours(handler)]):
                    text = jsonc.delete(text, ["hooks", event, position, "hooks", inner])
        return text


@dataclass(frozen=True)
class JsonServer:
    """The MCP server's entry. One that is already there may have been tuned by the user, and stays."""

    path: Path
    entry: dict[str, object]
    parent: tuple[str, ...] = ("mcpServers",)
    what: str = "MCP server"

    def add(self, text: str) -> str:
        present = SERVER in jsonc.get(text, self.parent, dict)
        return text if present else jsonc.put(text, [*self.parent, SERVER], self.entry)

    def remove(self, text: str) -> str:
        ours = is_ours(jsonc.get(text, self.parent, dict).get(SERVER))
        return jsonc.delete(text, [*self.parent, SERVER]) if ours else text


@dataclass(frozen=True)
class TomlServer:
    """The same for Codex, whose configuration is TOML."""

    path: Path
    entry: dict[str, object]
    what: str = "MCP server"

    def add(self, text: str) -> str:
        document = tomlkit.parse(text)
        if SERVER in self._servers(document):
            return text
        if isinstance(document.get("mcp_servers"), tomlkit.items.InlineTable):
            self._servers(document)[SERVER] = self.entry
            return document.as_string()
        return _append_paragraph(text, tomlkit.dumps({"mcp_servers": {SERVER: self.entry}}))

    def remove(self, text: str) -> str:
        document = tomlkit.parse(text)
        servers = self._servers(document)
        if not is_ours(servers.get(SERVER)):
            return text
        header = re.compile(rf"(?m)(^\r?\n)?^\[mcp_servers\.{SERVER}\][ \t]*\r?\n")
        if not header.search(text):
            del servers[SERVER]
            return document.as_string()
        # Deleting the table would take along the comments that introduce the next one.
        for key in list(servers[SERVER]):
            del servers[SERVER][key]
        return header.sub("", document.as_string())

    def _servers(self, document: tomlkit.TOMLDocument) -> dict[str, Any]:
        servers = document.get("mcp_servers", {})
        if not isinstance(servers, dict):
            raise ValueError("mcp_servers is not a table")
        return servers


@dataclass(frozen=True)
class Block:
    """Text between two marker lines in a file that is otherwise the user's."""

    path: Path
    body: str
    what: str = "instructions"
    comment: str = "<!-- {} -->"

    def add(self, text: str) -> str:
        begin, end = self._markers()
        block = f"{begin}\n{self.body}{end}\n"
        if (found := self._find(text)) is None:
            return _append_paragraph(text, block)
        return text[: found.start("block")] + _in_line_ends_of(text, block) + text[found.end() :]

    def remove(self, text: str) -> str:
        if (found := self._find(text)) is None:
            return text
        rest = text[found.end() :]
        return text[: found.start("block") if rest.strip() else found.start()] + rest

    def _markers(self) -> tuple[str, str]:
        return self.comment.format("moorings:begin"), self.comment.format("moorings:end")

    def _find(self, text: str) -> re.Match[str] | None:
        begin, end = (rf"^{re.escape(marker)}[ \t]*\r?$" for marker in self._markers())
        found = re.search(rf"(?ms)(^\r?\n)?(?P<block>{begin}.*?{end}\n?)", text)
        if len(re.findall(f"(?m){begin}|{end}", text)) != (2 if found else 0):
            raise ValueError("its moorings:begin and moorings:end lines do not make one pair")
        return found


@dataclass(frozen=True)
class WholeFile:
    """A file of ours, such as a skill. Once the user has changed it, it is theirs."""

    path: Path
    content: str
    written: Collection[str]
    what: str

    def is_users(self, text: str) -> bool:
        return bool(text) and digest(text) not in {*self.written, digest(self.content)}

    def add(self, text: str) -> str:
        return text if self.is_users(text) else _in_line_ends_of(text, self.content)

    def remove(self, text: str) -> str:
        return text if self.is_users(text) else ""


Piece = Hooks | JsonServer | TomlServer | Block | WholeFile


def _in_line_ends_of(text: str, addition: str) -> str:
    return addition.replace("\n", "\r\n") if "\r\n" in text else addition


def _append_paragraph(text: str, paragraph: str) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + _in_line_ends_of(text, gap + paragraph)
