"""Development tasks. The pipelines of `moorings run` are here too, under the same names."""

import shlex
import sys

from invoke import Collection, Context, task
from moorings.lib.pipelines import tasks as pipelines

PYTHON = shlex.quote(sys.executable)
CLIENTS = ".venv/hosts"
WITH_EXTRA = ".venv/semantic"


@task
def test(context: Context) -> None:
    """Run the tests."""
    context.run(f"{PYTHON} -m pytest --numprocesses auto --quiet")


@task
def test_semantic(context: Context) -> None:
    """Test search by meaning with the real model, in its own environment: the extra changes every search."""
    context.run(f"{PYTHON} -m venv {WITH_EXTRA}")
    context.run(f"{WITH_EXTRA}/bin/python -m pip install --quiet --editable '.[semantic]' pytest")
    context.run(f"{WITH_EXTRA}/bin/python -m pytest --quiet tests/search/test_meaning.py")


@task
def test_hosts(context: Context) -> None:
    """Install Claude Code, Codex and Gemini CLI from npm, and run them against a mock model, offline."""
    context.run(f"mkdir -p {CLIENTS} && cp tests/hosts/clients/package.json {CLIENTS}")
    context.run(f"npm install --prefix {CLIENTS} --no-audit --no-fund")
    context.run(f"{PYTHON} tests/hosts/clients/run.py {CLIENTS}")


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


@task
def fuzz(context: Context) -> None:
    """Feed awkward input to every reader, for a few minutes. CI does not run this."""
    context.run(f"{PYTHON} fuzz/run.py")


namespace = Collection(
    test, test_semantic, test_hosts, lint, demo, docs, bench, fuzz, *pipelines.collection.tasks.values()
)
