"""What an import did, for programs and in words."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from ..store.record import Record
from .items import Skipped

PREVIEWED = 200
REMARKS_SHOWN = 25


@dataclass
class Summary:
    """`counts` has imported, updated, unchanged and files. `records` shows the first that were written."""

    dry_run: bool = False
    counts: Counter[str] = field(default_factory=Counter)
    scopes: Counter[str] = field(default_factory=Counter)
    records: list[dict[str, Any]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[dict[str, str]] = field(default_factory=list)
    change: str | None = None

    def count(self, status: str, record: Record) -> None:
        self.counts[status] += 1
        self.scopes[record.scope.name] += 1
        if len(self.records) < PREVIEWED:
            shown = {key: getattr(record, key) for key in ("id", "collection", "type", "title", "path")}
            self.records.append(
                {**shown, "scope": record.scope.name, "archived": record.put_away, "status": status}
            )

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: self.counts[name] for name in ("imported", "updated", "unchanged", "files")},
            "skipped": [{"path": entry.path, "reason": entry.reason} for entry in self.skipped],
            "warnings": self.warnings,
            "scope": next(iter(self.scopes)) if len(self.scopes) == 1 else None,
            "scopes": dict(self.scopes),
            "records": self.records,
            "dry_run": self.dry_run,
            "change": self.change,
        }

    def text(self) -> str:
        """What needs the user comes first, so that a long list of plain skips does not bury it."""
        ranked = [(2 * e.expected, f"skipped {e.path}: {e.reason}") for e in self.skipped]
        ranked += [(1, f"warning {warning['path']}: {warning['reason']}") for warning in self.warnings]
        remarks = [remark for _, remark in sorted(ranked, key=lambda pair: pair[0])]
        if len(remarks) > REMARKS_SHOWN:
            remarks[REMARKS_SHOWN:] = [
                f"and {len(remarks) - REMARKS_SHOWN} more; --format json names them all"
            ]
        figures = {**self.counts, "skipped": len(self.skipped)}
        parts = [f"{'would import' if self.dry_run else 'imported'} {figures.pop('imported', 0)}"]
        parts += [f"{name} {number}" for name, number in figures.items() if number]
        scopes = ", ".join(f"{name} {number}" for name, number in self.scopes.items())
        return "\n".join([*remarks, ", ".join(parts) + (f" (into {scopes})" if scopes else "")])
