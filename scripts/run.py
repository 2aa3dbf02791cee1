"""Run a pipeline. Exits 0 when all is well, 1 when something needs attention, 2 on an error.

Piped, it prints one JSON object unless --format says otherwise. nightly prints text, and none when there is
nothing to do; `moorings install cron` gives its crontab line.

Examples:
  moorings run start --agent claude
  moorings run checkpoint
  moorings run finish --summary "Uploads now retry with backoff" --next "Add jitter"
  moorings run verify
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.memory import Memory
from .lib.pipelines import stages


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    about = " ".join(f"{name}: {pipeline.__doc__}" for name, pipeline in stages.PIPELINES.items())
    add("pipeline", choices=stages.PIPELINES, help=about)
    add("-a", "--agent", help="start: who is working")
    add("--session", metavar="ID", help="default: MOORINGS_SESSION, else the one session that is open")
    add("-s", "--summary", help="checkpoint, finish: what was done")
    add("-n", "--next", help="checkpoint, finish: the next step")


def run(args: Namespace, memory: Memory) -> Result:
    options = stages.Options(args.agent, args.session, args.summary, args.next)
    return stages.run(memory, args.pipeline, options)


class Pipeline(Command):
    def __call__(self, argv: Sequence[str] | None = None) -> NoReturn:
        argv = sys.argv[1:] if argv is None else argv
        # What nightly prints becomes cron's mail to a person.
        is_for_a_person = sys.stdout.isatty() or "nightly" in argv
        is_chosen = any(word.startswith("--format") for word in argv)
        super().__call__(argv if is_for_a_person or is_chosen else ["--format", "json", *argv])


main = Pipeline("run", __doc__, arguments, run)

if __name__ == "__main__":
    main()
