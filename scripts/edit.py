"""Change a record. Its id and file name stay, and so does whatever you do not name.

With no option, on a terminal, opens the file in $EDITOR. A stale note stays stale unless you add --confirm.

Examples:
  moorings edit k3x9 --title "Retry policy" --tag uploads
  moorings edit k3x9 --body "Uploads retry 9 times" --confirm
  moorings edit k3x9 --anchor src/upload.py::retry --pin
"""

from __future__ import annotations

import sys

from .lib.cli.command import Command
from .lib.cli.inputs import date, split_commas, text_or_stdin
from .lib.cli.result import Result, written
from .lib.drift.freshness import assess
from .lib.errors import MooringsError
from .lib.notes.change import edit
from .lib.notes.places import SCOPE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory

SCALAR_KEYS = ("title", "description", "type", "importance", "promote", "due")
OPTIONAL_KEYS = ("importance", "promote", "due", "aliases", "related", "depends_on", "source")
NOT_CHANGES = ("id", "format", "repo")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("id", help="an id, a unique prefix of one, or a path")
    add("words", nargs="*", metavar="TEXT", help="the same as --body")
    add("--body", "--text", "--content", metavar="TEXT", help="the new text; - for standard input")
    add("--append", metavar="TEXT", help="a paragraph to add; - for standard input")
    add("--title", help="the new title")
    add("--description", help="the new description")
    add("--type", "--kind", help="the new type")
    add("--tag", action="append", help="add a tag; repeatable")
    add("--untag", action="append", metavar="TAG", help="remove a tag; repeatable")
    add("--alias", action="append", default=[], help="add another name to find it by")
    add("--related", action="append", default=[], metavar="ID", help="add a related note")
    add("--depends-on", action="append", default=[], metavar="ID", help="add a note that this rests on")
    add("--importance", type=int, choices=range(1, 6), help="from 1 to 5")
    add("--pin", "--pinned", action="store_true", default=None, help="always put it in the context")
    add("--unpin", action="store_false", dest="pin", default=None, help="stop doing so")
    add("--promote", action="store_true", default=None, help="mark it as worth keeping after the merge")
    add("--due", type=date, metavar="DATE", help="when it falls due")
    add("--unset", action="append", default=[], choices=OPTIONAL_KEYS, help="remove a key")
    add("--anchor", action="append", default=[], help="add an anchor; repeatable")
    add("--unanchor", action="append", default=[], metavar="ANCHOR", help="remove an anchor; repeatable")
    add("--confirm", action="store_true", help="the claim now describes the code as it is")
    add("--topic", help="move it to this topic")
    add("--scope", choices=SCOPE_NAMES, help="move it to this scope")


def run(args: Namespace, memory: Memory) -> Result:
    path = memory.get(args.id).path
    body = text_or_stdin(args.words or [args.body]) if args.words or args.body is not None else None
    append = args.append and text_or_stdin([args.append])
    given = [value for key, value in vars(args).items() if key not in NOT_CHANGES]
    if not any(given) and args.pin is None and body is None:
        return edit_by_hand(memory, path)
    with memory.transaction("edit") as tx:
        record = memory.get(args.id)
        changes = {key: value for key in SCALAR_KEYS if (value := getattr(args, key)) is not None}
        changes.update(dict.fromkeys(args.unset))
        if args.pin is not None:
            changes["pinned"] = args.pin or None
        if args.tag or args.untag:
            dropped = split_commas(args.untag)
            changes["tags"] = [tag for tag in record.tags + split_commas(args.tag) if tag not in dropped]
        linked = {
            key: [memory.get(name).id for name in getattr(args, key)] for key in ("related", "depends_on")
        }
        for key, added in {**linked, "aliases": args.alias}.items():
            if added:
                changes[key] = [*record.meta.get(key, ()), *added]
        anchoring = {"add_anchors": args.anchor, "drop_anchors": args.unanchor, "confirm": args.confirm}
        edited = edit(
            tx, record, changes, body=body, append=append, scope=args.scope, topic=args.topic, **anchoring
        )
    assess(memory, [edited])
    result = written("updated" if tx.change else "unchanged", edited, freshness=edited.freshness)
    if edited.freshness == "stale":
        result.text += (
            f"\n  still stale: if it now describes the code, run `moorings edit {edited.id} --confirm`"
        )
    return result


def edit_by_hand(memory: Memory, path: str) -> Result:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MooringsError("usage", "Nothing to change was given.", "See `moorings edit --help`.")
    from .lib.notes.editor import edit_in_editor

    record = edit_in_editor(memory, memory.get(path))
    return written("updated" if any(tx.change for tx in memory.changes) else "unchanged", record)


main = Command("edit", __doc__, arguments, run, words="words")

if __name__ == "__main__":
    main()
