"""`moorings branch` on a terminal: choose a branch by typing part of its name, then what to do with it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import questionary
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from questionary.prompts.common import InquirerControl

from ..branches.landed import Branch, branches
from ..store.display import plain

if TYPE_CHECKING:
    from ..memory import Memory

ACTIONS = {
    "inspect": "show its memory",
    "rename": "move its memory to another branch",
    "fork": "copy its notes to another branch",
    "init": "start it with empty memory",
    "delete": "remove its memory",
}
CLASHES = {"leave it": "", "archive it first": "backup", "drop it (undo brings it back)": "force"}


class BackedOut(Exception):
    pass


def choose(memory: Memory) -> dict[str, Any] | None:
    """The arguments of the action chosen; None if the user backs out. Ctrl-C raises KeyboardInterrupt."""
    try:
        return _ask(memory)
    except BackedOut:
        return None


def _ask(memory: Memory) -> dict[str, Any] | None:
    known = branches(memory)
    known.sort(key=lambda branch: branch.scope != memory.branch)
    branch = _pick("Branch", known)
    actions = ACTIONS if branch.is_used else ("inspect", "init")
    action = _select(plain(branch.name), {f"{name}: {ACTIONS[name]}": name for name in actions})
    chosen = {"action": action, "name": branch.reference, "target": None, "clash": None}
    affected = branch
    if action in ("rename", "fork"):
        others = [other for other in known if other is not branch and other.reference == other.name]
        if not others:
            return None
        affected = _pick("To", others)
        chosen["target"] = affected.name
    if action != "inspect" and affected.is_used:
        chosen["clash"] = _select(f"{plain(affected.name)} has memory", CLASHES)
    return None if chosen["clash"] == "" else chosen


def _pick(question: str, known: list[Branch]) -> Branch:
    labels = {plain(f"{b.reference}  ({b.status}, notes: {b.counts['notes']})"): b for b in known}
    chosen: Branch = _select(question, labels)
    return chosen


def _select(question: str, options: dict[str, Any]) -> Any:
    """questionary alone filters by ASCII only, ignores Esc, and takes the first row when nothing matches."""
    asked = questionary.select(question, list(options), use_search_filter=True, use_jk_keys=False)
    rows = next(c for c in asked.application.layout.find_all_controls() if isinstance(c, InquirerControl))
    bind = cast(KeyBindings, asked.application.key_bindings).add

    @bind(Keys.Any)
    def type_ahead(event: KeyPressEvent) -> None:
        if event.data.isprintable():
            rows.add_search_character(cast(Keys, event.data))

    @bind(Keys.Escape, eager=True)
    def back_out(event: KeyPressEvent) -> None:
        event.app.exit(exception=BackedOut)

    @Condition
    def nothing_matches() -> bool:
        return not any((rows.search_filter or "").lower() in label.lower() for label in options)

    @bind(Keys.Enter, eager=True, filter=nothing_matches)
    def wait_for_a_match(event: KeyPressEvent) -> None:
        event.app.output.bell()

    return options[asked.unsafe_ask()]
