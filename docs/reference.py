"""Print docs/commands.md from the parsers and the settings schema. `make docs` writes it."""

import argparse
import json
from collections.abc import Iterator

from moorings.__main__ import load
from moorings.lib.cli.catalog import GROUPS
from moorings.lib.store.validation import load_schema

OPENING = """\
# Commands and settings

Every command takes `--format compact|json` and `--repo PATH`. JSON is one object on standard output, and
every write reports its `scope` and its `change` id. Wherever an ID is taken, a unique prefix or the file's
path also works. Each command also runs alone, as `python -m moorings.save`. For shell completion, add
`eval "$(moorings completion bash)"` (or `zsh`) to your shell's start-up file.

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | A check needs attention, a write was held, or a step after the change failed (`status: incomplete`) |
| 2 | An error, and nothing changed; in JSON, `{"error": {"code", "message", "hint"}}` |
"""
ENVIRONMENT = """
| Variable | Meaning |
|---|---|
| `MOORINGS_HOME` | The store; default `~/.moorings` |
| `MOORINGS_SESSION` | The session that commands belong to, when several are open |
| `MOORINGS_PRIMARY_REPO` | In a folder of repositories, the one that writes go to |
| `MOORINGS_HOOK_SECONDS` | How long a hook may work before it answers; default 1.5 |"""


def cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("%%", "%")


def arguments(parser: argparse.ArgumentParser, prefix: str = "") -> Iterator[str]:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for choice in action._choices_actions:
                yield f"| `{choice.dest}` | {cell(choice.help or '')} |"
                yield from arguments(action.choices[choice.dest], f"{choice.dest} ")
        elif action.dest not in ("help", "format", "repo") and action.help != argparse.SUPPRESS:
            choices = action.choices and "|".join(map(str, action.choices))
            value = "" if action.nargs == 0 else choices or action.metavar or action.dest.upper()
            usage = f"{prefix}{', '.join(action.option_strings)} {value}"
            yield f"| `{cell(usage)}` | {cell(action.help or '')} |"


def page() -> Iterator[str]:
    yield OPENING
    for group, commands in GROUPS.items():
        yield f"## {group}\n"
        for name in commands:
            parser = load(name).parser()
            examples = [line.strip() for line in parser.epilog.strip().splitlines()[1:]]
            yield from (f"### {name}\n", f"{parser.description.strip()}\n", "```sh", *examples, "```\n")
            if rows := list(arguments(parser)):
                yield from ("| Argument | Meaning |", "|---|---|", *rows, "")
    yield "## Settings\n\nIn `config.yaml` at the top of the store. Every key is optional.\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    for key, rule in load_schema("config")["properties"].items():
        default = f"`{json.dumps(rule['default'])}`" if "default" in rule else ""
        yield f"| `{key}` | {default} | {cell(rule['description'])} |"
    yield ENVIRONMENT


if __name__ == "__main__":
    print("\n".join(page()))
