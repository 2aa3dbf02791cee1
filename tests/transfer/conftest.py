import json
from importlib import import_module

import pytest
from support import Folder, Repo


class Checkout(Repo):
    """Runs the scripts in this process, which is quicker than starting one for each step."""

    def call(self, command, *arguments):
        script = import_module(f"moorings.{command}").main
        args = script.parser().parse_args([*map(str, arguments), "--format", "json"])
        memory = self.memory()
        return json.loads(json.dumps(memory.attempt(lambda memory: script.run(args, memory)).data))

    def bring(self, *arguments):
        return self.call("import", *arguments)

    def records(self):
        """Every record of every scope, oldest first."""
        return [line for line in self.call("export")["items"] if line["collection"] != "files"]

    def by_body(self):
        return {record["body"]: record for record in self.records()}


class Source(Folder):
    def lines(self, *lines, name="memory.jsonl"):
        return self.write(name, "".join(json.dumps(line) + "\n" for line in lines))


@pytest.fixture
def shop(tmp_path):
    """A repository with the remote that the sample stores name."""
    return Checkout.create(tmp_path / "checkout", remote="git@example.com:acme/shop.git")


@pytest.fixture
def source(tmp_path):
    return Source(tmp_path / "source")
