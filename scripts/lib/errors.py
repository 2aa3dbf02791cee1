"""The one exception that stands for an expected failure."""

from __future__ import annotations


class MooringsError(Exception):
    """Something the caller can put right: a stable code, the cause, and the next step."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint

    def to_json(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message, "hint": self.hint}}
