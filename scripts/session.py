"""Start or end an agent's session. Several can be open in one repository.

While one session is open in a checkout, every write there counts as its own. With several, say whose a
command is by setting MOORINGS_SESSION.

Examples:
  moorings session start --agent claude
  moorings session end --summary "Uploads now retry with backoff" --next "Add jitter"
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.curate import sessions, wording
from .lib.memory import Memory
from .lib.project import open_sessions


def arguments(parser: ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest="verb", required=True)
    start = verbs.add_parser("start", help="open a session")
    start.add_argument("-a", "--agent", help="who is working")
    end = verbs.add_parser("end", help="close it, and list what it changed in memory")
    end.add_argument("-s", "--summary", help="what was done; the next session's context shows it")
    end.add_argument("-n", "--next", help="the next step, kept as the branch's `next` note")
    start.add_argument("id", nargs="?", help="default: MOORINGS_SESSION, else a new one")
    end.add_argument(
        "id", nargs="?", help="or its agent; default: MOORINGS_SESSION, else the one that is open"
    )
    for verb in (start, end):
        verb.add_argument("--session", "--id", metavar="ID", help="the same, as an option")
    verbs.add_parser("list", help="the sessions that are open in this checkout")


def run(args: Namespace, memory: Memory) -> Result:
    if args.verb == "list":
        items = [sessions.described(session) for session in open_sessions.listed(memory)]
        rows = [[item["id"], item["agent"] or "", item["started"]] for item in items]
        text = "" if items else "No session is open."
        return Result(
            {"items": items, "total": len(items)}, text, columns=("id", "agent", "started"), rows=rows
        )
    if args.verb == "start":
        session = sessions.start(memory, args.id or args.session, args.agent)
        return Result(session, wording.starting_text(session))
    ended = sessions.end(memory, args.id or args.session, args.summary, args.next)
    return Result(ended, wording.ending_text(ended))


main = Command("session", __doc__, arguments, run)

if __name__ == "__main__":
    main()
