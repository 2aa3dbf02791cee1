"""Checking values against the shared JSON Schemas.

Importing a validator costs more than the rest of a write, so each schema is compiled once by fastjsonschema
and kept in the index. jsonschema is loaded only to explain a refusal.
"""

from __future__ import annotations

import json
import marshal
import sys
from itertools import islice

from ..errors import MooringsError
from ..shipped import shipped_path
from . import limits
from .files import read_exact, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..index.database import Index

SCHEMA_OF_COLLECTION = {"notes": "note", "inbox": "inbox-entry", "traces": "trace", "insights": "insight"}
CAUSES_TOLD = 3
_validators: dict[str, Callable[[object], object]] = {}


class _Refused(Exception):
    def __init__(self, *_: object, **__: object) -> None:
        super().__init__()


def validate(index: Index, name: str, value: object, what: str) -> None:
    """Raise a MooringsError that says what is wrong with `what`, unless it fits `schemas/<name>.json`."""
    if name not in _validators:
        stamp = signature(_path(name), _path("common"))
        code = index.memo(f"schema:{name}", stamp and stamp + sys.version, lambda: _compile(name))
        namespace: dict[str, Any] = {f"JsonSchema{kind}Exception": _Refused for kind in ("Value", "Values")}
        exec(marshal.loads(code), namespace)
        _validators[name] = namespace["validate"]
    try:
        _validators[name](value)
    except _Refused:
        limits.refuse_deep(value, what)
        # The two differ on what `$` matches; where they do, the stricter one stands.
        causes = explain(name, value) or ["a value ends in a line break"]
        hint = f"The accepted form is in {_path(name)}."
        raise MooringsError("invalid", f"{what} is not valid: {'; '.join(causes)}.", hint) from None


def explain(name: str, value: object) -> list[str]:
    """The first few ways in which a value departs from a schema, in words."""
    from jsonschema import Draft7Validator
    from jsonschema.exceptions import best_match

    causes = []
    for error in islice(Draft7Validator(load_schema(name)).iter_errors(value), CAUSES_TOLD):
        cause = best_match([error])
        where = ".".join(map(str, cause.absolute_path))
        message = (
            cause.message if len(cause.message) < 300 else f"{cause.message[:80]}…{cause.message[-120:]}"
        )
        if cause.validator == "additionalProperties" and isinstance(cause.schema, dict):
            message += f"; the keys are {', '.join(cause.schema.get('properties', ()))}"
        causes.append(f"{where}: {message}" if where else message)
    return causes


def load_schema(name: str) -> dict[str, Any]:
    """A schema with the definitions that it takes from `common.json` folded in."""
    schema: dict[str, Any] = json.loads((read_exact(_path(name)) or "").replace('"common.json#', '"#'))
    common = json.loads(read_exact(_path("common")) or "")
    schema["definitions"] = {**common["definitions"], **schema.get("definitions", {})}
    return schema


def _path(name: str) -> str:
    return shipped_path("schemas", f"{name}.json")


def _compile(name: str) -> bytes:
    import fastjsonschema

    source = fastjsonschema.compile_to_code(load_schema(name), use_default=False, detailed_exceptions=False)
    lines = [line for line in source.split("\n") if not line.startswith(("from fastjson", "from decimal"))]
    return marshal.dumps(compile("Decimal = float\n" + "\n".join(lines), f"<schema {name}>", "exec"))
