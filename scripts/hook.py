"""Answer one event of an agent host: its payload on standard input, its own kind of reply on standard output.

Always exits 0, and prints nothing when there is nothing to say. `moorings doctor` shows why a hook failed.

Examples:
  moorings hook session-start --host claude < payload.json
  echo '{"prompt": "how do we round invoices?"}' | moorings hook prompt
"""

from __future__ import annotations

import os
import sys

from .lib.hooks.dialects import EVENTS, HOSTS
from .lib.hooks.runner import answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Sequence
    from typing import NoReturn


class _Hook:
    """Stands in for `Command`: argparse is slow to load, and its exit code 2 would block a prompt."""

    def parser(self) -> ArgumentParser:
        from .lib.cli.command import Parser

        summary, found, examples = (__doc__ or "").partition("Examples:")
        parser = Parser(prog="moorings hook", description=summary, epilog=found + examples)
        parser.add_argument("event", choices=EVENTS)
        parser.add_argument("--host", choices=HOSTS, help="default: claude")
        return parser

    def __call__(self, argv: Sequence[str] | None = None) -> NoReturn:
        given = sys.argv[1:] if argv is None else argv
        if "--help" in given or "-h" in given:
            self.parser().parse_args(["--help"])
        options, words = {}, iter(given)
        for word in words:
            name, _, value = word.partition("=")
            if name.startswith("--"):
                options[name] = value or next(words, "")
            else:
                options["event"] = word
        try:
            os.write(
                1, answer(options.get("event", ""), options.get("--host", "claude"), options.get("--repo"))
            )
        finally:
            os._exit(0)


main = _Hook()

if __name__ == "__main__":
    main()
