"""What a command hands back for printing."""

from __future__ import annotations

from ..store.display import origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..store.record import Record

ATTENTION = 1
ERROR = 2
# Around words that a terminal should stress. Unicode keeps this code point out of real text.
EMPHASIS = "\ufdd0"
RECORD_COLUMNS = ("id", "type", "scope", "freshness", "title")


class Result:
    """`data` is the JSON object. In compact format `rows` come first, then `text`.

    Rows are a table under `columns` on a terminal, and tab-separated lines when piped.
    """

    def __init__(
        self,
        data: dict[str, Any],
        text: str = "",
        status: int = 0,
        *,
        columns: Sequence[str] = (),
        rows: Sequence[Sequence[object]] = (),
    ) -> None:
        self.data = data
        self.text = text
        self.status = status
        self.columns = columns
        self.rows = rows


def record_row(record: Record) -> list[str]:
    """A row under RECORD_COLUMNS."""
    kind = record.type if record.collection == "notes" else record.collection.removesuffix("s")
    state = f"{record.freshness}, archived" if record.archived else record.freshness
    return [record.id, kind, origin(record), state, record.title]


def written(status: str, record: Record, **more: Any) -> Result:
    """The answer to a write of one record. The runner adds the change id and any masked secrets."""
    data = {
        "status": status,
        "id": record.id,
        "path": record.path,
        "type": record.type,
        "scope": record.scope.name,
    }
    kind = record.type if record.collection == "notes" else f"in {record.collection}"
    return Result(
        {**data, "change": None, **more},
        f"{status} {record.id} ({kind}, {record.scope.name}): {record.title}",
    )
