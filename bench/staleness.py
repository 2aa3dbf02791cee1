"""Are the stale flags right? Measured on real releases, against parsers that the product does not use.

For each pair: anchor a note to every function and class of the old release, replace the code with the new
one, and run `moorings detect-changes`. A symbol really changed if its syntax tree differs, docstrings
aside, or if it is gone; one that turns up unchanged in a file that did not have it has only moved. Python
is judged by CPython's `ast`, JavaScript and TypeScript by the TypeScript compiler.

    python bench/staleness.py [--verbose] [NAME...]

Needs git, pip, npm and node. Exits 1 if under 99% of flags are right or a change is missed.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple


class Pair(NamedTuple):
    registry: str
    name: str
    old: str
    new: str
    folder: str
    held_out: bool = False  # no rule was written or changed after looking at it


IDENTITY = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")
PAIRS = [
    Pair("pypi", "requests", "2.27.1", "2.28.2", "requests"),
    Pair("pypi", "click", "8.1.3", "8.1.7", "click"),
    Pair("pypi", "flask", "2.2.5", "3.0.3", "flask"),
    Pair("pypi", "jinja2", "2.10.3", "2.11.3", "jinja2"),
    Pair("pypi", "rich", "12.6.0", "13.7.1", "rich"),
    Pair("npm", "express", "4.17.1", "4.21.2", "package/lib"),
    Pair("npm", "rxjs", "7.0.0", "7.8.1", "package/src"),
    Pair("npm", "axios", "1.1.3", "1.7.9", "package/lib"),
    Pair("npm", "mobx", "6.3.0", "6.13.5", "package/src"),
    Pair("npm", "commander", "9.0.0", "12.1.0", "package/lib"),
    Pair("pypi", "werkzeug", "2.2.3", "3.0.6", "werkzeug", held_out=True),
    Pair("pypi", "urllib3", "1.25.3", "1.25.11", "urllib3", held_out=True),
    Pair("pypi", "httpx", "0.23.3", "0.27.2", "httpx", held_out=True),
    Pair("npm", "ws", "7.5.10", "8.18.0", "package/lib", held_out=True),
    Pair("npm", "@reduxjs/toolkit", "1.8.0", "1.9.7", "package/src", held_out=True),
]


def run(*command: str | Path, **options: Any) -> str:
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode and not (done.returncode == 1 and "detect-changes" in command):
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def release(pair: Pair, version: str, cache: Path) -> Path:
    folder = cache / f"{pair.name}-{version}"
    if not folder.exists():
        with tempfile.TemporaryDirectory() as download:
            if pair.registry == "pypi":
                wheel = ("--no-deps", "--only-binary=:all:", f"{pair.name}=={version}")
                run(sys.executable, "-m", "pip", "download", *wheel, cwd=download)
            else:
                run("npm", "pack", "--ignore-scripts", f"{pair.name}@{version}", cwd=download)
            (archive,) = Path(download).iterdir()
            shutil.unpack_archive(archive, folder, "zip" if pair.registry == "pypi" else "gztar")
    return folder / pair.folder


def python_definitions(node: ast.AST, prefix: str) -> Iterator[tuple[str, ast.AST]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield prefix + child.name, child
            yield from python_definitions(child, f"{prefix}{child.name}.")
        else:
            yield from python_definitions(child, prefix)


def judge_python(root: Path) -> dict[str, str]:
    symbols: dict[str, str] = {}
    for path in sorted(root.rglob("*.py")):
        tree = ast.parse(path.read_bytes())
        definitions = list(python_definitions(tree, ""))
        for _, node in definitions:
            if ast.get_docstring(node) is not None:
                node.body = node.body[1:] or [ast.Pass()]
        for name, node in definitions:
            key = f"{path.relative_to(root).as_posix()}::{name}"
            symbols[key] = symbols.get(key, "") + ast.dump(node)
    return symbols


def judge_script(root: Path, cache: Path) -> dict[str, str]:
    if not (cache / "node_modules/typescript").exists():
        run("npm", "install", "--ignore-scripts", "--prefix", cache, "typescript@5")
    paths = [p.relative_to(root).as_posix() for p in sorted(root.rglob("*")) if p.suffix in (".js", ".ts")]
    judge = Path(__file__).resolve().parent / "judges/typescript.cjs"
    environment = {**os.environ, "NODE_PATH": str(cache / "node_modules")}
    return json.loads(run("node", judge, input=json.dumps(paths), cwd=root, env=environment))


def real_changes(old: dict[str, str], new: dict[str, str]) -> set[str]:
    arrivals = {(key.partition("::")[2], tree) for key, tree in new.items() if key not in old}
    return {
        key
        for key, tree in old.items()
        if (new[key] != tree if key in new else (key.partition("::")[2], tree) not in arrivals)
    }


def flags(old: Path, new: Path, targets: list[str]) -> tuple[set[str], set[str]]:
    """The targets that could be anchored, and those then called stale, by way of the product's commands."""
    with tempfile.TemporaryDirectory() as scratch:
        project, notes = Path(scratch, "project"), Path(scratch, "notes.jsonl")
        environment = {**os.environ, "HOME": scratch, "MOORINGS_HOME": f"{scratch}/store"}
        environment["MOORINGS_COMMIT_DELAY"] = "-1"  # no process may outlive the scratch folder

        def here(*command: str | Path) -> str:
            return run(*command, cwd=project, env=environment)

        def commit(code: Path) -> None:
            shutil.rmtree(project / "code", ignore_errors=True)
            shutil.copytree(code, project / "code")
            here("git", "add", "-A")
            here("git", *IDENTITY, "commit", "-m", "Release")

        def moorings(*arguments: str | Path) -> dict[str, Any]:
            return json.loads(here(sys.executable, "-m", "moorings", *arguments, "--format", "json"))

        project.mkdir()
        here("git", "init", "-b", "main")
        commit(old)
        lines = ({"body": target, "anchors": [f"code/{target}"]} for target in targets)
        notes.write_text("".join(json.dumps(line) + "\n" for line in lines))
        moorings("import", notes)
        listed = moorings("list", "--limit", "0")["items"]
        anchored = {note["id"]: note["body"] for note in listed if note["freshness"] == "fresh"}
        commit(new)
        stale = {entry["id"] for entry in moorings("detect-changes")["stale"]}
        return set(anchored.values()), {anchored[note] for note in stale & anchored.keys()}


def measure(pair: Pair, cache: Path, verbose: bool) -> bool:
    roots = [release(pair, version, cache) for version in (pair.old, pair.new)]
    old, new = (
        judge_python(root) if pair.registry == "pypi" else judge_script(root, cache) for root in roots
    )
    real, (anchored, flagged) = real_changes(old, new), flags(*roots, list(old))
    right = len(flagged & real) / len(flagged) if flagged else 1
    title = f"{pair.name} {pair.old} to {pair.new}{' (held out)' * pair.held_out}"
    cells = (title, len(old), len(anchored), len(real), len(flagged), f"{right:.1%}", len(real - flagged))
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    faults = {"not anchored": old.keys() - anchored, "false alarm": flagged - real, "missed": real - flagged}
    for fault, keys in faults.items() if verbose else ():
        for key in sorted(keys):
            print(f"  {fault}: {key}")
    return right >= 0.99 and real <= flagged


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="packages to run (default: all)")
    parser.add_argument("--verbose", action="store_true", help="name each disagreement")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "moorings-releases"))
    options = parser.parse_args()
    if unknown := set(options.names) - {pair.name for pair in PAIRS}:
        parser.error(f"no such pair: {', '.join(sorted(unknown))}")
    options.cache.mkdir(parents=True, exist_ok=True)
    print("| Releases | Symbols | Anchored | Real changes | Flags | Flags right | Missed |")
    print("|---" + "|--:" * 6 + "|")
    pairs = [pair for pair in PAIRS if not options.names or pair.name in options.names]
    met = [measure(pair, options.cache.resolve(), options.verbose) for pair in pairs]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
