"""Set up the store, and mark a folder without git as a project. Optional, and safe to repeat.

Examples:
  moorings init
  moorings init --shared
  moorings init --from shop-7a27103ffe6e
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.notes.setup import initialise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--shared", action="store_true", help="add a team scope in the project's .moorings/, to be committed")
    add(
        "--from",
        dest="former",
        metavar="KEY",
        help="copy the memory in the store's repos/KEY to this project",
    )


def run(args: Namespace, memory: Memory) -> Result:
    if args.former is not None:
        from .lib.transfer.carrying import carry_over

        summary = carry_over(memory, args.former)
        return Result(summary.to_json(), summary.text())
    data = initialise(memory, shared=args.shared)
    lines = [f"{data['status']}: the store is {data['home']}; the project is {data['project'] or 'none'}"]
    if args.shared:
        lines.append(f"Commit {data['shared']} to share it. A note goes there only with --scope team.")
    if data.get("ignored"):
        lines.append("warning: git ignores that folder, so nothing in it will reach the team.")
    return Result(data, "\n".join(lines))


main = Command("init", __doc__, arguments, run)

if __name__ == "__main__":
    main()
