"""What the dispatcher says by itself: help, shell completion and an unknown command."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from ..errors import MooringsError
from .catalog import COMMANDS, GROUPS
from .result import Result

SHELLS = ("bash", "zsh", "tcsh")
CLOSING = """
Examples:
  moorings capture "Uploads retry 4 times" --type decision --anchor src/upload.py::retry
  moorings search retry
  moorings detect-changes

Every command takes --format compact|json and --repo PATH; `moorings COMMAND --help` shows the rest.
Shell completion: eval "$(moorings completion bash)" (or zsh, tcsh)."""


def answer(words: list[str], version: str, load: Callable[[str], Any]) -> Result:
    """`load` gives a command's `main`."""
    name = words[0] if words else "help"
    if name in ("--version", "-V", "version"):
        return Result({"version": version}, f"moorings {version}")
    if name == "help" and words[1:2] and words[1] in COMMANDS:
        return Result({}, load(words[1]).parser().format_help())
    if name in ("help", "--help", "-h"):
        return Result({"commands": COMMANDS}, _help())
    if name == "completion":
        script = _completion(words[1] if words[1:] else "", load)
        return Result({"script": script}, script)
    nearest = get_close_matches(name, COMMANDS, n=1)
    hint = f"Did you mean `moorings {nearest[0]}`?" if nearest else "`moorings --help` lists the commands."
    raise MooringsError("usage", f"There is no command {name!r}.", hint)


def _help() -> str:
    lines = [
        "usage: moorings COMMAND [options]",
        "",
        "Memory for coding agents that knows when the code has moved on.",
    ]
    for group, commands in GROUPS.items():
        lines += ["", f"{group}:", *[f"  {name:<16}{summary}" for name, summary in commands.items()]]
    return "\n".join([*lines, CLOSING])


def _completion(shell: str, load: Callable[[str], Any]) -> str:
    import shtab

    if shell not in SHELLS:
        raise MooringsError("usage", "Name the shell to complete for.", f"Use one of {', '.join(SHELLS)}.")
    parser = argparse.ArgumentParser(prog="moorings")
    subcommands = parser.add_subparsers()
    for name, summary in COMMANDS.items():
        subcommands.add_parser(name, help=summary)
        subcommands.choices[name] = load(name).parser()
    return str(shtab.complete(parser, shell))
