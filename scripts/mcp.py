"""Serve memory to an agent host over MCP, on standard input and output. `moorings install` sets this up.

Examples:
  moorings mcp
  moorings mcp --tools all --repo ~/code/shop
"""

from __future__ import annotations

import os
import sys

from . import __version__
from .lib.mcp.catalog import TOOL_SETS
from .lib.mcp.server import Server
from .lib.mcp.stdio import serve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Sequence
    from typing import NoReturn

    from .lib.cli.command import Command, Parser
    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tools",
        choices=TOOL_SETS,
        default="default",
        help="all adds create, read, delete, list, categories and tags",
    )


def run(args: Namespace, memory: Memory) -> NoReturn:
    memory.project  # noqa: B018 - a --repo that is no folder is refused now, not at each call
    memory.index.close()
    start(memory.cwd, args.tools)


def start(folder: str, tools: str) -> NoReturn:
    serve(Server(os.path.abspath(folder), TOOL_SETS[tools], __version__).answer)
    os._exit(0)


class Main:
    """Hosts wait only briefly for a server, so the usual command lines skip argparse and the store."""

    def __call__(self, argv: Sequence[str] | None = None) -> NoReturn:
        argv = sys.argv[1:] if argv is None else argv
        options = {"--repo": ".", "--tools": "default", **dict(zip(argv[::2], argv[1::2], strict=False))}
        is_usual = len(argv) % 2 == 0 and len(options) == 2
        if is_usual and options["--tools"] in TOOL_SETS and os.path.isdir(options["--repo"]):
            start(options["--repo"], options["--tools"])
        self._command()(argv)

    def parser(self) -> Parser:
        return self._command().parser()

    def _command(self) -> Command:
        from .lib.cli.command import Command

        return Command("mcp", __doc__, arguments, run)


main = Main()

if __name__ == "__main__":
    main()
