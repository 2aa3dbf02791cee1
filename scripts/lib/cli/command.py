"""Running a script: its arguments, its output, and the one place where a failure becomes a message."""

from __future__ import annotations

import argparse
import json
import os
import sys
from itertools import pairwise

from ..errors import MooringsError
from ..memory import Memory
from ..store.display import plain
from ..store.secrets import masked
from .result import ATTENTION, ERROR, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn, TextIO

INTERRUPTED = 130
# argparse looks for translations of its own messages, of which Python ships none: a tenth of a start-up.
vars(argparse)["_"] = lambda message: message


class Parser(argparse.ArgumentParser):
    """Takes --format and --repo, in subcommands too, and refuses bad arguments like any other bad input."""

    def __init__(self, **options: Any) -> None:
        # A fixed width spares argparse from importing shutil to measure the terminal.
        options["formatter_class"] = lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100)
        super().__init__(**options, allow_abbrev=False)
        unset = argparse.SUPPRESS
        self.add_argument("--format", choices=("compact", "json"), default=unset, help="default: compact")
        self.add_argument("--repo", metavar="PATH", default=unset, help="the project; default: this folder")

    def error(self, message: str) -> NoReturn:
        raise MooringsError("usage", f"{message[:1].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


class Command:
    """A script's `main`. Its docstring is the help: a summary, then a paragraph of `Examples:`.

    `words` names a positional with `nargs="*"` that also gathers the words typed after an option. With
    `dashed`, a lone unknown `--word` is taken as those words.
    """

    def __init__(
        self,
        name: str,
        doc: str | None,
        arguments: Callable[[argparse.ArgumentParser], None],
        run: Callable[[argparse.Namespace, Memory], Result],
        *,
        words: str | None = None,
        dashed: bool = False,
    ) -> None:
        self.name = name
        self.doc = doc or ""
        self.arguments = arguments
        self.run = run
        self.words = words
        self.dashed = dashed

    def parser(self) -> Parser:
        summary, found, examples = self.doc.partition("Examples:")
        parser = Parser(prog=f"moorings {self.name}", description=summary, epilog=found + examples)
        self.arguments(parser)
        return parser

    def __call__(self, argv: Sequence[str] | None = None) -> NoReturn:
        argv = sys.argv[1:] if argv is None else argv
        finish(argv, lambda: self._execute(argv))

    def _execute(self, argv: Sequence[str]) -> Result:
        parser = self.parser()
        args, unknown = parser.parse_known_args(argv, argparse.Namespace(format="compact", repo=None))
        if unknown and self.words:
            given = getattr(args, self.words)
            literal = unknown[unknown.index("--") + 1 :] if "--" in unknown else []
            unknown = unknown[: len(unknown) - len(literal) - ("--" in unknown)]
            is_lone = self.dashed and not given and len(unknown) == 1
            words = [word for word in unknown if is_lone or word == "-" or word[:1] != "-" or " " in word]
            setattr(args, self.words, [*given, *words, *literal])
            unknown = [word for word in unknown if word not in words]
        if unknown:
            parser.error(f"unrecognized arguments: {' '.join(unknown)}")
        memory = Memory(args.repo, session=os.environ.get("MOORINGS_SESSION") or None)
        if sys.stderr.isatty():
            from .terminal import progress_bar

            memory.progress = progress_bar
        try:
            result = memory.attempt(lambda memory: self.run(args, memory))
        except MooringsError as error:
            result = Result(data := memory.incomplete(error), data["warning"], ATTENTION)
        _report_changes(result, memory)
        return result


def finish(argv: Sequence[str], produce: Callable[[], Result]) -> NoReturn:
    """Print what `produce` returns or raises, and end the process."""
    as_json = "--format=json" in argv or ("--format", "json") in pairwise(argv)
    try:
        result = produce()
        _print(result, as_json)
        status = result.status
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception as error:
        from ..store.crash import unexpected

        failure = error if isinstance(error, MooringsError) else unexpected(error)
        failure.message, failure.hint = masked(failure.message), masked(failure.hint)
        if as_json:
            emit(sys.stdout, json.dumps(failure.to_json(), ensure_ascii=False))
        else:
            emit(sys.stderr, plain(f"error: {failure.message}\n{failure.hint}".rstrip()))
        status = ERROR
    os._exit(status)  # everything is flushed; tearing the interpreter down would only cost time


def emit(stream: TextIO, text: str) -> None:
    """Always UTF-8, whatever the locale says."""
    try:
        stream.flush()
        stream.buffer.write(text.encode(errors="backslashreplace") + b"\n" if text else b"")
        stream.flush()
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        return


def _print(result: Result, as_json: bool) -> None:
    if as_json:
        emit(sys.stdout, json.dumps(result.data, ensure_ascii=False))
    elif sys.stdout.isatty():
        from .terminal import show

        show(result)
    else:
        lines = ["\t".join(map(str, row)) for row in result.rows]
        emit(sys.stdout, plain("\n".join([*lines, result.text]).rstrip("\n")))


def _report_changes(result: Result, memory: Memory) -> None:
    changes = [tx.change for tx in memory.changes if tx.change]
    kinds = list(dict.fromkeys([kind for tx in memory.changes for kind in tx.masked]))
    if kinds:
        result.data["masked"] = kinds
        result.text += f"\nmasked a secret before keeping this: {', '.join(kinds)}"
    if changes and not result.data.get("change"):
        result.data["change"] = changes[-1]
        result.text = f"{result.text}\nchange {changes[-1]}".lstrip("\n")
