"""A dev-memory store, of any version: each bullet is a note, each snapshot section one of the branch's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from textwrap import dedent
from typing import Any

from ...memory import Memory
from ...store.fields import SNAPSHOT_TYPES
from ...store.files import digest
from ...store.layout import branch_key
from ...text.titles import one_line
from ..items import Branch, Item
from ..markdown import date_in, give_title, read_note
from ..note_types import settle_type, type_in_text
from ..tree import Tree, peek, peek_json
from .dev_memory_sections import MARKER, entries, sections, unmarked
from .dev_memory_store import FINISHED, MANIFEST, scope_folders

SECTIONS = {
    "decision": ("关键决策与原因", "跨分支通用决策"),
    "risk": ("阻塞与注意点", "后续继续前要注意"),
    "glossary": ("当前有效上下文", "当前分支专有术语", "长期有效背景", "共享注意点"),
    "source": ("分支源资料入口", "共享入口", "当前分支优先阅读"),
    "constraint": ("关键约束", "仓库级关键约束"),
    "progress": ("当前进展",),
    "next": ("下一步",),
    "overview": ("当前目标", "长期目标与边界", "当前摘要"),
    "scope": ("范围边界",),
    "stage": ("当前阶段",),
    "inbox": ("待分类",),
    "candidate": ("候选条目",),
    "whole": ("功能文件索引", "Harvest 备注"),
    "generated": ("分支", "仓库", "建议优先查看的目录", "分支起源", "归档时元数据"),
}
KINDS = {heading: kind for kind, headings in SECTIONS.items() for heading in headings}
# Each of its files, with what a section of the user's own holds there.
FILES = {
    **dict.fromkeys(("overview", "progress", "development", "context", "archive_summary")),
    "decisions": "decision",
    "risks": "risk",
    "glossary": "glossary",
    "sources": "source",
    "unsorted": "inbox",
    "pending-promotion": "candidate",
}
LOGGED = re.compile(r"(?m)^## \[([^\]]+)\] [^|\n]*\| *(.+)")
ORIGINAL = re.compile(r"(?m)^\s*- 原文[:：] *")
ARCHIVED_ON = re.compile(r"(?:__|-)(\d{4})(\d\d)(\d\d)(?:-\d{6})?$")
LOGGED_CHARACTERS = 40
NO_GIT = "_no_git"


def read(tree: Tree, memory: Memory, *, adopt: bool = False) -> Iterator[Item]:
    for folder in scope_folders(tree, memory.require_project(), adopt=adopt):
        yield from _Folder(tree, memory, folder).items()


class _Folder:
    """The repository's shared notes, or one branch."""

    def __init__(self, tree: Tree, memory: Memory, folder: PurePosixPath) -> None:
        self.tree = tree
        self.memory = memory
        self.folder = folder
        self.path = tree.root / folder
        self.manifest = peek_json(self.path / MANIFEST)
        self.scope, self.branch = self._place()
        self.dates = {_opening(text): date_in(at) for at, text in LOGGED.findall(peek(self.path / "log.md"))}
        self.found: dict[str, Item] = {}
        self.copies: list[tuple[str, str]] = []

    def items(self) -> Iterator[Item]:
        for path in self.tree.walk(self._left_out, self.folder):
            if path.parent == self.folder and path.stem in FILES:
                self._read_sections(path)
            elif item := read_note(self.tree, path):
                give_title(item)
                settle_type(item, self.memory.config["types"])
                item.key, item.topic = f"{self.scope} {path.relative_to(self.folder)}", None
                item.scope, item.branch = self.scope, self.branch
                item.archived |= "history" in path.relative_to(self.folder).parts
                yield item
        self._mark_candidates()
        for item in self.found.values():
            item.signature = f"{item.collection} {item.meta.get('promote')} {item.body}"
            yield item

    def _place(self) -> tuple[str, Branch | None]:
        name = self.manifest.get("branch")
        is_shared = self.manifest.get("scope", self.path.name) == "repo"
        if is_shared or NO_GIT in (name, self.path.name):
            return "repo", None
        is_finished = self.path.parent.name == FINISHED
        if not isinstance(name, str) or not name.strip():  # the folder's name is the best that is left
            undated = ARCHIVED_ON.sub("", self.path.name)
            name = (undated if is_finished else self.path.name).replace("__", "/")
        if not is_finished:
            return f"branch:{name}", Branch({})
        stamp = ARCHIVED_ON.search(self.path.name)
        manifest = {"finished": "-".join(stamp.groups())} if stamp else {}
        return f"branch:{name}", Branch(manifest, f"{branch_key(name)}-{digest(self.path.name, 3)}", True)

    def _left_out(self, path: PurePosixPath) -> str | None:
        is_own = path.name in (MANIFEST, "log.md", "tidy_review") or path.name.startswith("tidy_backup_")
        return "it is dev-memory's own bookkeeping" if is_own else self.tree.unless_markdown(path)

    def _read_sections(self, path: PurePosixPath) -> None:
        for heading, text in sections(self.tree.text(path) or ""):
            kind = KINDS.get(heading)
            where = f"{self.tree.where(path)}#{heading}"
            if not text or kind == "generated":
                continue
            if not heading:
                if any(MARKER.match(line) for line in text.split("\n")):
                    self.tree.skip(path, "its bullets before the first section are no entries")
            elif kind in SNAPSHOT_TYPES or kind == "whole":
                self._add_section(where, heading, kind, text)
            else:
                for subheading, entry in entries(text):
                    tags = [tag for tag in ("" if kind else heading, subheading) if tag]
                    self._add_entry(where, kind or FILES[path.stem], entry, tags)

    def _add_section(self, where: str, heading: str, kind: str, text: str) -> None:
        text = unmarked(text) if len(list(entries(text))) == 1 else text
        is_snapshot = kind in SNAPSHOT_TYPES and self.branch is not None
        key = f"{self.scope} {self.branch and self.branch.folder} {kind if is_snapshot else heading}"
        if key not in self.found:
            meta: dict[str, Any] = {"type": kind} if is_snapshot else {"type": "note", "tags": [heading]}
            self.found[key] = self._item(where, text, meta, key)
        elif text not in self.found[key].body:  # the files of two versions, side by side
            self.found[key].body += f"\n\n{text}"

    def _add_entry(self, where: str, kind: str | None, text: str, tags: list[str]) -> None:
        if kind == "candidate" and (original := ORIGINAL.search(text)):
            first, _, rest = text[original.end() :].partition("\n")
            self.copies.append((where, unmarked(f"{first}\n{dedent(rest)}".strip())))
            return
        item = self.found.setdefault(one_line(text), self._item(where, text, {"tags": tags}))
        if kind == "candidate":
            item.meta["promote"] = True
        if kind == "inbox" and "type" not in item.meta:
            item.collection = "inbox"
        else:
            item.meta.setdefault("type", type_in_text(text) if kind == "candidate" else kind or "note")

    def _mark_candidates(self) -> None:
        """A candidate is a copy of an entry. It is a note of its own only when that entry is gone."""
        tidied = [peek(path) for path in self.path.glob("tidy_backup_*/*.md") if not path.parent.is_symlink()]
        for where, text in self.copies:
            held = [item for item in self.found.values() if _letters(text) in _letters(item.body)]
            if held:
                min(held, key=lambda item: len(item.body)).meta["promote"] = True
            else:
                self._add_entry(where, "candidate", text, [])
                removed = any("原文" not in old and _letters(text) in _letters(old) for old in tidied)
                self.found[one_line(text)].archived = removed

    def _item(self, where: str, text: str, meta: dict[str, Any], key: str = "") -> Item:
        modified = self.dates.get(_opening(text)) or date_in(self.manifest.get("updated_at"))
        return Item(where, key, text, meta, scope=self.scope, branch=self.branch, modified=modified)


def _opening(text: str) -> str:
    return _letters(text.partition("\n")[0])[:LOGGED_CHARACTERS]


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
