"""Bring memory in: JSON Lines, Markdown, Claude Code's auto-memory, or a store of mem-note, pmem, MemHub or
dev-memory. With no path, look for what this machine has.

The source is never changed. Importing again adds only what is new, and one `moorings undo` takes it back.

Examples:
  moorings import
  moorings import ~/.dev-memory --dry-run
  moorings import docs/adr
  moorings import backup.jsonl
"""

from __future__ import annotations

import os
import shlex
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.errors import MooringsError
from .lib.memory import Memory
from .lib.notes.places import SCOPE_NAMES
from .lib.transfer.discovery import discover
from .lib.transfer.importer import Importer
from .lib.transfer.items import Source
from .lib.transfer.sources import KINDS, open_source
from .lib.transfer.summary import Summary

COLUMNS = ("status", "type", "scope", "title")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders; - for JSON Lines on standard input")
    add("--scope", choices=SCOPE_NAMES, help="put everything in this scope")
    add("--from", dest="kind", choices=KINDS, help="what the path holds; default: tell from its contents")
    add("--dry-run", action="store_true", help="show what would come in, and change nothing")
    add("--force", action="store_true", help="where both changed, take the source's; undelete too")
    add("--adopt", action="store_true", help="take a dev-memory repository's folder as this project's")
    add("--yes", "-y", action="store_true", help="with no path, import all that is found")


def run(args: Namespace, memory: Memory) -> Result:
    with ExitStack() as stack:
        if args.paths:
            return _import(
                args, memory, [open_source(memory, p, stack, args.kind, adopt=args.adopt) for p in args.paths]
            )
        return _offer(args, memory, [s for s in discover(memory, stack) if args.kind in (None, s.kind)])


def _import(args: Namespace, memory: Memory, sources: list[Source]) -> Result:
    summary = Importer(memory, scope=args.scope, force=args.force, dry_run=args.dry_run).run(sources)
    data = {**summary.to_json(), "sources": [{"kind": s.kind, "path": s.root} for s in sources]}
    rows = [[record[column] for column in COLUMNS] for record in summary.records if args.dry_run]
    return Result(data, summary.text(), columns=COLUMNS, rows=rows)


def _offer(args: Namespace, memory: Memory, sources: list[Source]) -> Result:
    found, chosen, lines = [], [], []
    asks = os.isatty(0) and os.isatty(1) and args.format != "json"
    for source in sources:
        try:
            counts = Importer(memory, scope=args.scope, force=args.force, dry_run=True).run([source]).counts
        except MooringsError as error:  # one unreadable store must not hide the others
            lines.append(f"{source.kind} in {source.root}: {error.message}")
            continue
        new = counts.total() - counts["unchanged"]
        command = shlex.join(["moorings", "import", str(source.root), "--from", source.kind])
        found.append({"kind": source.kind, "path": source.root, "new": new, "command": command})
        offer = f"{source.kind} in {source.root}: {new or 'nothing'} new"
        if new and (args.yes or args.dry_run or (asks and _agrees(offer))):
            chosen.append(source)
        else:
            lines.append(f"{offer}; `{command}` brings it in" if new else offer)
    result = _import(args, memory, chosen) if chosen else Result(Summary(args.dry_run).to_json())
    if not sources:
        lines.append("Found no other tool's memory for here. Name a file or a folder to import it.")
    result.data["found"] = found
    result.text = "\n".join([*lines, result.text]).strip()
    return result


def _agrees(offer: str) -> bool:
    from rich.prompt import Confirm
    from rich.text import Text

    try:
        return Confirm.ask(Text(f"{offer}. Import?"), default=False)
    except EOFError:
        return False


main = Command("import", __doc__, arguments, run, words="paths")

if __name__ == "__main__":
    main()
