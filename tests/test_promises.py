"""Promises about the code and its manual that a test can check."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
import time

import pytest
from moorings.__main__ import load
from moorings.lib.cli.catalog import COMMANDS
from support import MOORINGS, ROOT

SCRIPTS = {path.stem for path in (ROOT / "scripts").glob("[a-z]*.py")}
HEAVY = {"yaml", "jsonschema", "fastjsonschema", "git", "invoke", "markdown_it", "rich", "ast_grep_py"}
HEAVY |= {"typing", "dataclasses", "subprocess", "hashlib", "shutil", "pathlib"}


def test_every_script_is_a_command_with_examples():
    assert {name.replace("-", "_") for name in COMMANDS} == SCRIPTS
    for name in COMMANDS:
        assert re.search(rf"Examples:.*moorings {name}", load(name).parser().format_help(), re.DOTALL), name


def test_a_script_runs_alone(repo):
    done = subprocess.run(
        [sys.executable, "-m", "moorings.save", "Alone"], cwd=repo.path, capture_output=True
    )
    assert done.returncode == 0 and repo.bodies("--all") == ["Alone"]


def test_nothing_but_the_dispatcher_imports_a_script():
    for path in (ROOT / "scripts").rglob("*.py"):
        depth = len(path.relative_to(ROOT / "scripts").parts)
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                names = [node.module] if node.module else [alias.name for alias in node.names]
                assert not SCRIPTS.intersection(names), path


def test_imports_point_down_the_layers():
    """The order is the one in the architecture page. Imports for annotations alone do not count."""
    layers = re.findall(r"^\| `lib/(\w+)", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    for path in (ROOT / "scripts/lib").rglob("[a-z]*.py"):
        parts, tree = (
            path.relative_to(ROOT / "scripts/lib").with_suffix("").parts,
            ast.parse(path.read_text()),
        )
        tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                used = (node.module or node.names[0].name).partition(".")[0]
                assert layers.index(used) <= layers.index(parts[0]), f"{path} imports {used}"


def test_bash_completes_commands_and_options(repo):
    script = repo.run("completion", "bash").stdout
    function = re.search(r"complete .*-F (\S+)", script)[1]

    def complete(*words):
        state = f"COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}"
        command = f'{script}\n{state}; {function}; echo "${{COMPREPLY[@]}}"'
        return subprocess.run(["bash"], input=command, capture_output=True, text=True).stdout.split()

    assert complete("moorings", "det") == ["detect-changes"]
    assert complete("moorings", "capture", "--super") == ["--supersedes"]


def test_what_agents_call_most_loads_no_heavy_library(repo):
    repo.commit({"upload.py": "def retry():\n    return 4\n"})
    repo.capture("Uploads retry 4 times", "--anchor", "upload.py::retry")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(repo.path / "upload.py")}}
    calls = [
        (["context"], {}),
        (["search", "uploads"], {}),
        (["save", "Raw {n}"], {}),
        (["capture", "We decided on plan {n}"], {}),
        (["hook", "session-start"], {}),
        (["hook", "prompt"], {"prompt": "how do uploads retry?"}),
        (["hook", "post-tool"], read),
    ]

    def imported(command, payload=""):
        env = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
        done = subprocess.run(command, cwd=repo.path, input=payload, env=env, capture_output=True, text=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    # An editable install loads some of these before Moorings starts.
    unavoidable = imported([sys.executable, "-c", "import runpy, moorings"])
    for attempt in ("alpha", "omega 7 gamma"):  # the first fills the caches
        time.sleep(0.05)
        loaded = {
            " ".join(arguments): HEAVY
            & imported(
                [*MOORINGS, *[word.format(n=attempt) for word in arguments]],
                json.dumps({"session_id": attempt, "cwd": str(repo.path), **payload}),
            )
            - unavoidable
            for arguments, payload in calls
        }
    assert {name: modules for name, modules in loaded.items() if modules} == {}


def test_the_reference_is_what_the_parsers_say():
    written = subprocess.run(
        [sys.executable, ROOT / "docs/reference.py"], capture_output=True, text=True, check=True
    )
    assert written.stdout == (ROOT / "docs/commands.md").read_text(), "run `make docs`"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda p: p.name
)
def test_a_page_links_to_real_files_and_uses_real_options(page):
    text = page.read_text()
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", text)
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
    for name, rest in re.findall(r"(?m)(?:^ *|`)moorings ([a-z-]{2,})([^`|#\n]*)", text):
        if name not in ("completion", "help", "--help", "--version"):
            known = known_options(load(name).parser())
            assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= known, f"moorings {name}{rest}"


def known_options(parser):
    options = set(parser._option_string_actions)
    for action in parser._actions:
        for child in action.choices.values() if isinstance(action.choices, dict) else ():
            options |= known_options(child) if hasattr(child, "_actions") else set()
    return options
