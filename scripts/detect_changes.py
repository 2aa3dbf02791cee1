"""Show the code that changed and the notes that it made stale, with the diff of each anchored symbol.

Exits 1 when a note is stale, so it serves as a pull-request check. Changes nothing.

Examples:
  moorings detect-changes
  moorings detect-changes --since origin/main --github
"""

from __future__ import annotations

import os

from .lib.branches.workspace import other_repositories
from .lib.cli.command import Command
from .lib.cli.result import ATTENTION, Result
from .lib.drift.changes import detect
from .lib.drift.report import as_annotations, as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="REF", help="only the work done since this branch, tag or commit")
    parser.add_argument(
        "--github",
        "--annotations",
        action="store_true",
        default=os.environ.get("GITHUB_ACTIONS") == "true",
        help="print GitHub annotations; the default in GitHub Actions",
    )


def run(args: Namespace, memory: Memory) -> Result:
    report = detect(memory, args.since)
    text = as_annotations(report) if args.github else as_text(report)
    if others := other_repositories(memory):
        text = f"In {memory.require_project().name}:\n{text}"
    for name, path in others.items() if args.since is None else ():
        if stale := detect(memory.at(path), None)["stale"]:
            report["stale"] += [{**item, "repo": name} for item in stale]
            text += f"\n{name} has stale notes: see `moorings detect-changes --repo {name}`"
    return Result(report, text, ATTENTION if report["stale"] else 0)


main = Command("detect-changes", __doc__, arguments, run)

if __name__ == "__main__":
    main()
