"""Tables, colour and progress for a person at a terminal. rich is loaded only when one of them is drawn."""

from __future__ import annotations

import io
import sys

from ..store.display import plain
from .result import EMPHASIS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rich.progress import Progress
    from rich.text import Text

    from .result import Result

STYLES = {
    r"(?m)^#+ .*$": "bold cyan",
    r"(?m)^\s*\+.*$": "green",
    r"(?m)^\s*-(?! ).*$": "red",
    r"`[^`\n]+`": "cyan",
    r"\b(?:stale|held|warning)\b(?!-)": "yellow",
    r"(?m)\b(?:error|gone)\b": "red",
    r"(?m)\bfresh\b|^(?:created|updated|restored|confirmed)\b": "green",
    r"(?m)\bunanchored\b|^change \w+$": "dim",
}
_bars: list[Progress] = []


def show(result: Result) -> None:
    from rich.console import Console
    from rich.table import Table

    _stop_bars()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    console = Console()
    if result.rows:
        table = Table(box=None, header_style="bold", pad_edge=False)
        for column in result.columns:
            table.add_column(column, no_wrap=column in ("id", "change"), overflow="fold")
        for row in result.rows:
            table.add_row(*[_coloured(str(cell)) for cell in row])
        console.print(table)
    if result.text:
        console.print(_coloured(result.text), soft_wrap=True)
    sys.stdout.flush()


def progress_bar(label: str, done: int, total: int) -> None:
    """Draw how far long work has come; the bar goes away when it is done."""
    if not _bars:
        from rich.console import Console
        from rich.progress import Progress

        _bars.append(Progress(console=Console(stderr=True), transient=True))
        _bars[0].add_task(label)
        _bars[0].start()
    _bars[0].update(_bars[0].task_ids[0], description=label, completed=done, total=total)
    if done >= total:
        _stop_bars()


def _stop_bars() -> None:
    while _bars:
        _bars.pop().stop()


def _coloured(text: str) -> Text:
    from rich.text import Text

    coloured = Text()
    for number, part in enumerate(plain(text).split(EMPHASIS)):
        coloured.append(part, "bold underline" if number % 2 else None)
    for pattern, style in STYLES.items():
        coloured.highlight_regex(pattern, style)
    return coloured
