"""Files that ship in the package."""

from __future__ import annotations

import os


def shipped_path(folder: str, *parts: str) -> str:
    """A path under `schemas`, `hooks` or `conventions`, from a wheel or an editable install alike."""
    package = __import__(f"moorings.{folder}", fromlist=["__file__"])
    return os.path.join(os.path.dirname(str(package.__file__)), *parts)
