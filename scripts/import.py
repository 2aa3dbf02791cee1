"""Bring memory in: JSON Lines, Markdown, or another tool's store. The source is never changed.

Importing again adds only what is new, and one `moorings undo` takes an import back.

Examples:
  moorings import backup.jsonl
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.memory import Memory
from .lib.transfer.importer import Importer
from .lib.transfer.sources import open_source


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", help="a file or a folder; - for JSON Lines on standard input")
    add("--scope", choices=("user", "repo", "branch", "team"), help="put everything in this scope")
    add("--dry-run", action="store_true", help="show what would come in, and change nothing")
    add("--force", action="store_true", help="take the source's text over your edits and deletions")


def run(args: Namespace, memory: Memory) -> Result:
    with ExitStack() as stack:
        importer = Importer(memory, scope=args.scope, force=args.force, dry_run=args.dry_run)
        report = importer.run([open_source(memory, args.path, stack)])
    data = {name: report.counts[name] for name in ("imported", "updated", "unchanged", "files")}
    skipped = [{"path": entry.path, "reason": entry.reason} for entry in report.skipped]
    return Result({**data, "skipped": skipped, "change": report.change}, f"imported {data['imported']}")


main = Command("import", __doc__, arguments, run)

if __name__ == "__main__":
    main()
