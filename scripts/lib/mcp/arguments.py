"""Checking a call's arguments against the schema that the model was shown."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import fastjsonschema

from ..errors import MooringsError
from ..store import limits
from ..store.secrets import masked
from ..text.titles import one_line

if TYPE_CHECKING:
    from .stdio import Json

# MemHub's calling policy spells these two in snake case.
SPELLINGS = {"session_id": "sessionId", "entry_type": "entryType"}
# Gemini CLI adds this to every tool's schema for its own scheduler.
HOST_KEYS = ("wait_for_previous",)
LONGEST_LIST = 200
LONGEST_SESSION = 200
_validators: dict[str, Callable[[Any], Any]] = {}


def checked(tool: Json, given: Json) -> Json:
    """The arguments without the null and empty ones that models send for "not given"."""
    name, schema = tool["name"], tool["inputSchema"]
    hint = f"{name} takes {', '.join(schema['properties'])}."
    arguments = {
        SPELLINGS.get(key, key): value
        for key, value in given.items()
        if value is not None and (value != "" or key == "content") and key not in HOST_KEYS
    }
    if unknown := [key for key in arguments if key not in schema["properties"]]:
        raise MooringsError("invalid", f"There is no argument {unknown[0][:80]!r}.", hint)
    if name not in _validators:
        _validators[name] = fastjsonschema.compile(schema)
    try:
        _validators[name](arguments)
    except fastjsonschema.JsonSchemaValueException as error:
        cause = error.message.removeprefix("data.").replace("data must", "The arguments must")
        raise MooringsError("invalid", f"{cause}.", hint) from None
    for key, value in arguments.items():
        _check_text(key, value)
        if isinstance(value, float):  # to JSON Schema, 3.0 is an integer
            arguments[key] = int(value)
    # As the store keeps it, so that a session finds what it wrote.
    if session := masked(one_line(arguments.pop("sessionId", ""))):
        arguments["sessionId"] = session
    return arguments


def _check_text(key: str, value: object) -> None:
    texts = value if isinstance(value, list) else [value] if isinstance(value, str) else []
    if len(texts) > LONGEST_LIST:
        raise MooringsError("too_large", f"{key} has over {LONGEST_LIST} items.", "Give fewer.")
    text = "".join(texts)
    if key == "sessionId" and len(text) > LONGEST_SESSION:
        raise MooringsError("too_large", f"{key} is over {LONGEST_SESSION} characters.", "Shorten it.")
    limits.refuse_over(len(text), limits.RECORD_BYTES if key == "content" else limits.HEADER_BYTES, key)
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise MooringsError("not_utf8", f"{key} holds a NUL or half a surrogate pair.", "Send plain text.")
