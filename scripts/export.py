"""Write the user scope and this project's memory as JSON Lines, archives and every branch included.

`moorings import` reads them back with nothing lost.

Examples:
  moorings export > backup.jsonl
  moorings export --output decisions.jsonl --type decision --scope repo
"""

from __future__ import annotations

import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import chain
from typing import Any

from .lib.cli.command import Command, emit
from .lib.cli.inputs import add_filter_arguments, filter_from
from .lib.cli.result import Result
from .lib.errors import MooringsError
from .lib.memory import Memory
from .lib.store.display import plain
from .lib.transfer.exporter import as_line, file_lines, is_export, record_lines

NARROWING = ("archived", "collection", "type", "tag", "topic", "session", "since", "until", "pinned")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help="the same as --output")
    parser.add_argument("--output", "-o", metavar="FILE", help="write here instead of standard output")
    add_filter_arguments(parser)
    parser.set_defaults(all=True)


def run(args: Namespace, memory: Memory) -> Result:
    warnings: list[dict[str, str]] = []

    def warn(path: str, reason: str) -> None:
        warnings.append({"path": path, "reason": reason})
        if args.format != "json":
            emit(sys.stderr, plain(f"warning: {path}: {reason}"))

    lines: Iterable[dict[str, Any]] = record_lines(memory, filter_from(args), warn)
    if not any(getattr(args, name) for name in NARROWING):
        scopes = [scope for scope in memory.all_scopes if args.scope in (None, scope.name, scope.kind)]
        lines = chain(lines, file_lines(scopes, warn))
    if (output := args.output or args.file) and output != "-":
        total = _write_file(output := os.path.abspath(output), lines)
        data = {"total": total, "path": output, "warnings": warnings}
        return Result(data, f"exported {total} to {output}")
    if args.format == "json":
        items = list(lines)
        return Result({"items": items, "total": len(items), "warnings": warnings})
    try:
        sys.stdout.buffer.writelines(map(as_line, lines))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return Result({})


def _write_file(path: str, lines: Iterable[dict[str, Any]]) -> int:
    """An earlier export at this path stands until the new one is whole. Only its owner can read it."""
    if not (os.path.isfile(path) if os.path.exists(path) else os.path.isdir(os.path.dirname(path))):
        hint = "Name a plain file in a folder that exists, or leave the name out."
        raise MooringsError("bad_path", f"{path} cannot be written.", hint)
    path = os.path.realpath(path)
    if os.path.exists(path) and not is_export(path):
        hint = "Name another file, or remove that one first."
        raise MooringsError(
            "bad_path", f"{path} exists and is no earlier export, so it is left as it is.", hint
        )
    with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as folder:
        with open(os.open(partial := f"{folder}/export", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            total = sum(bool(file.write(as_line(line))) for line in lines)
        os.replace(partial, path)
    return total


main = Command("export", __doc__, arguments, run)

if __name__ == "__main__":
    main()
