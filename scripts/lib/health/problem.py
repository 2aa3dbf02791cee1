"""Something that doctor found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..changes.transaction import Transaction


@dataclass
class Problem:
    """`severity` is warning or error. `repair` is given only where it cannot lose or misstate anything."""

    path: str
    line: int
    severity: str
    message: str
    repair: Callable[[Transaction], object] | None = None

    def to_json(self) -> dict[str, Any]:
        place = {"path": self.path, "line": self.line}
        return {**place, "severity": self.severity, "message": self.message, "fixable": bool(self.repair)}
