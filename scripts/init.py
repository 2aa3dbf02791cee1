"""Set up the store, and mark a folder without git as a project. Optional, and safe to repeat.

Examples:
  moorings init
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
    """It takes only the common options."""


def run(args: Namespace, memory: Memory) -> Result:
    data = initialise(memory)
    return Result(
        data, f"{data['status']}: the store is {data['home']}; the project is {data['project'] or 'none'}"
    )


main = Command("init", __doc__, arguments, run)

if __name__ == "__main__":
    main()
