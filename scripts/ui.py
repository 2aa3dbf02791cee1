"""Browse, review and edit memory in a web page that only this machine can reach. Ctrl+C stops it.

The address holds a token that is new for each run; without it every request is refused.

Examples:
  moorings ui
  moorings ui --port 8400 --no-open
  moorings ui --read-only
"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command, emit
from .lib.cli.inputs import count
from .lib.cli.result import Result
from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=count, default=0, metavar="N", help="default: any free port")
    add("--no-open", action="store_true", help="only print the address")
    add("--read-only", action="store_true", help="refuse every change")


def run(args: Namespace, memory: Memory) -> Result:
    from .lib.web.server import Server

    memory.config, memory.project  # noqa: B018 - a bad --repo or store is refused now, not on each page
    memory.index.close()
    server = Server(memory.cwd, args.port, read_only=args.read_only)
    facts = {"url": server.url, "port": server.port, "token": server.token, "read_only": args.read_only}
    emit(sys.stdout, json.dumps(facts) if args.format == "json" else server.url)
    if not args.no_open:
        server.open_in_browser()
    server.run()
    raise KeyboardInterrupt  # the only way in which it ends


main = Command("ui", __doc__, arguments, run)

if __name__ == "__main__":
    main()
