"""Development tasks. The pipelines of `moorings run` are here too, under the same names."""

import shlex
import sys

from invoke import Collection, Context, task
from moorings.lib.curate import pipelines

PYTHON = shlex.quote(sys.executable)


@task
def test(context: Context) -> None:
    """Run the tests."""
    context.run(f"{PYTHON} -m pytest --numprocesses auto --quiet")


@task
def lint(context: Context) -> None:
    """Run ruff on all code and strict mypy on the source."""
    context.run(f"{PYTHON} -m ruff check .")
    context.run(f"{PYTHON} -m ruff format --check .")
    context.run(f"{PYTHON} -m mypy --strict scripts")


@task
def demo(context: Context) -> None:
    """Show the memory loop on a copy of this repository's code, with a throwaway store."""
    context.run(f"{PYTHON} docs/demo.py")


@task
def docs(context: Context) -> None:
    """Write the command reference from the parsers."""
    context.run(f"{PYTHON} docs/reference.py > docs/commands.md")


@task
def bench(context: Context) -> None:
    """Time every interface from an installed wheel."""
    context.run(f"{PYTHON} bench/speed.py")


namespace = Collection(test, lint, demo, docs, bench, *pipelines.collection.tasks.values())
