"""`config.yaml`. Its keys, their meanings and their defaults stand once, in `schemas/config.json`."""

from __future__ import annotations

import os

from ..errors import MooringsError
from ..shipped import shipped_path
from .files import signature
from .layout import FORMAT_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..index.database import Index


def load_config(home: str, index: Index) -> dict[str, Any]:
    path = os.path.join(home, "config.yaml")
    schema = shipped_path("schemas", "config.json")
    config: dict[str, Any] = index.memo("config", signature(path, schema), lambda: _read(path, index))
    if delay := os.environ.get("MOORINGS_COMMIT_DELAY"):
        config["commit_delay"] = float(delay)
    return config


def _read(path: str, index: Index) -> dict[str, Any]:
    from .validation import load_schema, validate

    properties = load_schema("config")["properties"]
    defaults = {key: rule["default"] for key, rule in properties.items() if "default" in rule}
    if not os.path.exists(path):
        return defaults
    import yaml

    from .header import plain_separators

    with open(path, "rb") as file:
        try:
            settings = yaml.safe_load(plain_separators(file.read().decode())) or {}
        except Exception as error:  # for a value such as 2027-13-01, PyYAML lets Python's own error through
            cause = " ".join(str(error).split())
            raise MooringsError(
                "bad_config", f"{path} is not valid YAML: {cause}", "Correct that line."
            ) from None
    if isinstance(settings, dict):  # a key left empty keeps its default
        settings = {str(key).lower(): value for key, value in settings.items() if value is not None}
    if (
        isinstance(settings, dict)
        and isinstance(found := settings.get("format"), int)
        and found > FORMAT_VERSION
    ):
        raise MooringsError(
            "newer_format",
            f"This store has format {found}; this Moorings reads up to {FORMAT_VERSION}.",
            "Upgrade Moorings.",
        )
    validate(index, "config", settings, path)
    # Of an unknown setting only the name is kept, for `doctor`: its value could be anything, such as a date.
    return {**defaults, **{key: value if key in properties else None for key, value in settings.items()}}
