"""The type of an imported note: from its header, else its folder or name, else its text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePath

from ..store.fields import ACCUMULATING_TYPES
from ..text.classify import classify
from .items import Item
from .markdown import replace

OTHER_NAMES = {
    "decision": ("adr", "decisionlog", "decision-record", "决策", "决定"),
    "preference": ("user", "feedback", "偏好"),
    "fact": ("project", "knowledge", "事实"),
    "source": ("reference", "link", "资料"),
    "constraint": ("rule", "convention", "约束", "规范"),
    "lesson": ("learning", "postmortem", "gotcha", "教训", "经验"),
    "risk": ("风险",),
    "todo": ("待办",),
    "glossary": ("术语",),
}
# These say what a header means, but as a folder's name they hold anything.
VAGUE_FOLDERS = ("user", "project", "knowledge", "reference", "source", "note", "link")
DECISION_RECORD = re.compile(r"(?im)^#+ *(?:ADR[- ]?\d|(?:Decision(?: Outcome)?|决策|决定) *$)")
# A long document has a cue for every type somewhere in it.
LONGEST_CLASSIFIED = 600


def settle_type(item: Item, custom: Sequence[str]) -> None:
    """Never a snapshot type: the next capture of that type would replace the note."""
    known = (*ACCUMULATING_TYPES, *custom)
    path = PurePath(item.where)
    folders = [name for folder in path.parents[:2] if (name := folder.name.lower())]
    places = [name for name in (*folders, path.stem.lower()) if name.removesuffix("s") not in VAGUE_FOLDERS]
    names = [item.meta.get("type", ""), *places, "rule" if path.suffix.lower() == ".mdc" else ""]
    named = next(filter(None, [_named(name, known) for name in names]), None)
    replace(item.meta, "type", named or type_in_text(item.body))


def type_in_text(body: str) -> str:
    if DECISION_RECORD.search(body):
        return "decision"
    guess = classify(body) if len(body) <= LONGEST_CLASSIFIED else None
    return guess if guess in ACCUMULATING_TYPES else "note"


def _named(name: str, known: Sequence[str]) -> str | None:
    for form in (name, name.removesuffix("s")):
        for note_type in known:
            if form == note_type or form in OTHER_NAMES.get(note_type, ()):
                return note_type
    return None
