"""Look at the memory of branches, or move, copy and reset it. git's own branches are never changed.

Alone on a terminal it opens a picker. Memory that is in the way stops an action, unless --backup or --force.

Examples:
  moorings branch list
  moorings branch inspect feature/upload
  moorings branch fork feature/upload feature/upload-v2
  moorings branch rename --source old --target new --backup
  moorings branch delete experiment --backup
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from .lib.branches import landed
from .lib.cli.command import Command
from .lib.cli.result import RECORD_COLUMNS, Result, record_row
from .lib.curate.branching import Manager
from .lib.errors import MooringsError
from .lib.index.query import Filter
from .lib.memory import Memory
from .lib.notes.browse import page

SHOWN = 50
ACTIONS = {
    "list": "every branch, with the state of its memory",
    "inspect": "one branch and its records",
    "rename": "move one branch's memory to another",
    "fork": "copy one branch's notes to another",
    "delete": "remove a branch's memory",
    "init": "start a branch with empty memory",
    "inherit-worktree-base": "see the notes of the branch that this one was cut from",
}
DONE = {"rename": "renamed", "fork": "forked", "delete": "deleted", "init": "created"}


def arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(names=[], name=None, target=None, clash=None, all=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    for action, summary in ACTIONS.items():
        sub = actions.add_parser(action, help=summary, description=summary)
        if action == "list":
            sub.add_argument("--all", action="store_true", help="include finished branches")
            continue
        is_pair = action in ("rename", "fork")
        sub.add_argument("names", nargs="*", metavar="[SOURCE] TARGET" if is_pair else "BRANCH")
        option = "--source" if is_pair or action.startswith("inherit") else "--branch"
        unnamed = "what git recorded" if action.startswith("inherit") else "the one checked out"
        sub.add_argument(option, dest="name", metavar="BRANCH", help=f"default: {unnamed}")
        if is_pair:
            sub.add_argument("--target", metavar="BRANCH")
        if action != "inspect":
            clash = sub.add_mutually_exclusive_group().add_argument
            for choice, effect in (("backup", "archive memory in the way"), ("force", "drop it, undoably")):
                clash(f"--{choice}", action="store_const", const=choice, dest="clash", help=effect)


def run(args: Namespace, memory: Memory) -> Result:
    if args.action is None and args.format != "json" and sys.stdin.isatty() and sys.stdout.isatty():
        from .lib.cli.picker import choose

        if (chosen := choose(memory)) is None:
            return Result({"status": "unchanged"}, "Nothing was changed.")
        vars(args).update(chosen)
    _take_names(args)
    if args.action in (None, "list"):
        return _list(memory, args.all)
    return _inspect(memory, args.name) if args.action == "inspect" else _change(memory, args)


def _take_names(args: Namespace) -> None:
    names, is_pair = list(args.names), args.action in ("rename", "fork")
    if is_pair and args.target is None and names:
        args.target = names.pop()
    if args.name is None and names:
        args.name = names.pop()
    if names or (is_pair and args.target is None):
        cause = "There are too many branch names." if names else "The target branch is missing."
        raise MooringsError("usage", cause, f"See `moorings branch {args.action} --help`.")


def _list(memory: Memory, finished: bool) -> Result:
    found = landed.branches(memory, finished=finished)
    items = [{**branch.to_json(), "current": branch.scope == memory.branch} for branch in found]
    rows = [
        [branch.reference, branch.standing, branch.base or "", branch.counts["notes"], branch.updated[:10]]
        for branch in found
    ]
    data = {"items": items, "total": len(items), "current": memory.require_project().branch}
    return Result(data, columns=("branch", "state", "base", "notes", "updated"), rows=rows)


def _inspect(memory: Memory, name: str | None) -> Result:
    branch = landed.inspect(memory, name)
    held = Filter(scopes=[branch.scope], everything=branch.status == "finished")
    records, total = page(memory, held, SHOWN)
    lines = [f"{branch.name}: {branch.standing}" + (f", cut from {branch.base}" if branch.base else "")]
    lines += [f"{step['op']} from {step['from']}, {step['at']}" for step in branch.provenance]
    lines.append(f"{len(records)} of {total} records, in {branch.scope.folder}")
    data = {**branch.to_json(), "items": [record.to_json() for record in records], "total": total}
    return Result(data, "\n".join(lines), columns=RECORD_COLUMNS, rows=[record_row(r) for r in records])


def _change(memory: Memory, args: Namespace) -> Result:
    with memory.transaction(f"branch {args.action}") as tx:
        manager = Manager(tx, args.clash)
        if args.action in ("rename", "fork"):
            scope = (manager.rename if args.action == "rename" else manager.fork)(args.name, args.target)
        else:
            scope = {"delete": manager.delete, "init": manager.init}.get(args.action, manager.inherit)(
                args.name
            )
        tx.subject = scope.branch
    status = DONE.get(args.action, "inherited") if tx.change else "unchanged"
    backup = manager.backup and manager.backup.folder
    data = {"status": status, "scope": scope.name, "path": scope.folder, "backup": backup, "change": None}
    lines = [f"{status}: {scope.name}", *([f"what was there is in {backup}"] if backup else [])]
    if args.target and not memory.require_project().tip(args.target):
        lines.append(f"git has no branch {args.target}: these notes are out of sight until it does")
    return Result(data, "\n".join(lines))


main = Command("branch", __doc__, arguments, run)

if __name__ == "__main__":
    main()
