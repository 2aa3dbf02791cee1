"""Check the store and the installation. Exits 1 for warnings and 2 for errors.

Examples:
  moorings doctor
  moorings doctor --fix
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.health.checks import examine, exit_status, repair
from .lib.memory import Memory

SHOWN = 100


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="make the safe repairs; `undo` takes them back")
    parser.add_argument("--reindex", action="store_true", help="rebuild the index from the files first")


def run(args: Namespace, memory: Memory) -> Result:
    if args.reindex:
        memory.index.discard()
    problems, fixed = examine(memory), []
    if args.fix:
        fixed = repair(memory, problems)
        problems = examine(memory) if fixed else problems
    lines = [f"{p.path}:{p.line}: {p.severity}: {p.message}" for p in problems[:SHOWN]]
    if problems[SHOWN:]:
        lines.append(f"and {len(problems) - SHOWN} more; --format json lists them all")
    if fixed:
        lines.append(f"Repaired {len(fixed)}.")
    if fixable := sum(problem.repair is not None for problem in problems):
        lines.append(f"`moorings doctor --fix` can repair {fixable}.")
    data = {"problems": [p.to_json() for p in problems], "fixed": [p.to_json() for p in fixed]}
    return Result(data, "\n".join(lines if problems else [*lines, "No problems."]), exit_status(problems))


main = Command("doctor", __doc__, arguments, run)

if __name__ == "__main__":
    main()
