"""Write a note: classified, anchored to the code it mentions, and checked for duplicates.

Text of an unclear type goes to the inbox. A near-certain twin is held (exit 1) and nothing is written.

Examples:
  moorings capture "We chose SQLite because the tool must work offline"
  moorings capture "Uploads retry 4 times" --type decision --anchor src/upload.py::retry
  moorings capture "Uploads retry 9 times" --supersedes k3x9
  moorings capture --summary-json summary.json
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.inputs import date, read_json, split_commas, text_or_stdin
from .lib.cli.result import ATTENTION, Result, written
from .lib.errors import MooringsError
from .lib.notes.capture import Outcome, capture, still_shared
from .lib.notes.places import SCOPE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", help="default: standard input")
    add("--type", "--kind", help="decision, constraint, risk, lesson, fact, preference, progress, next ...")
    add("--title", help="default: its first sentence")
    add("--description", help="default: its opening words")
    add("--tag", action="append", help="repeatable")
    add("--topic", help="the folder under notes/; default: its type")
    add("--anchor", action="append", default=[], help="PATH, PATH::Symbol, a directory or a glob; repeatable")
    add("--no-anchor", action="store_true", help="neither anchor the code that it mentions, nor offer to")
    add("--supersedes", action="append", default=[], metavar="ID", help="the note that this replaces")
    add("--related", action="append", metavar="ID", help="a related note; repeatable")
    add("--depends-on", action="append", metavar="ID", help="a note that this rests on; repeatable")
    add("--alias", action="append", help="another name to find it by; repeatable")
    add("--importance", type=int, choices=range(1, 6), help="default: 3")
    add("--pin", "--pinned", action="store_true", default=None, help="always put it in the context")
    add(
        "--promote",
        action="store_true",
        default=None,
        help="mark a branch note as worth keeping after the merge",
    )
    add("--due", type=date, metavar="DATE", help="when a reminder falls due")
    add("--source", help="where it came from")
    add("--scope", choices=SCOPE_NAMES, help="default: branch on a feature branch, else repo")
    add("--summary-json", metavar="JSON", help="a session summary: JSON, a file, or - for standard input")
    add("--force", action="store_true", help="write it even beside a near-certain twin")
    add("--dry-run", action="store_true", help="say what would happen, and write nothing")


def run(args: Namespace, memory: Memory) -> Result:
    meta = {
        **{
            key: getattr(args, key)
            for key in ("type", "title", "description", "importance", "promote", "due")
        },
        **{
            key: [memory.get(name).id for name in getattr(args, key) or ()] or None
            for key in ("related", "depends_on")
        },
        "tags": split_commas(args.tag),
        "aliases": args.alias,
        "pinned": args.pin,
        "source": args.source,
        "session": memory.session,
        "auto_anchor": False if args.no_anchor else None,
    }
    options = {"scope": args.scope, "topic": args.topic, "force": args.force}
    if args.summary_json is None:
        text = text_or_stdin(args.text)
        with memory.transaction("capture", dry_run=args.dry_run) as tx:
            outcome = capture(tx, text, meta, anchors=args.anchor, supersedes=args.supersedes, **options)
        result = Result(
            {**outcome.to_json(), "change": None}, describe(outcome), ATTENTION * (outcome.status == "held")
        )
        if notice := _notice(args, memory, outcome):
            result.data["note"] = notice
            result.text += f"\n  {notice}"
    else:
        result = run_summary(args, memory, meta, options)
    if args.dry_run:
        result.data["dry_run"] = True
        result.text += "\ndry run: nothing was written"
    return result


def _notice(args: Namespace, memory: Memory, outcome: Outcome) -> str:
    record = outcome.record
    if outcome.status != "held" and args.type and (asked := args.type.strip().lower()) != record.type:
        return f"It keeps its type; `moorings edit {record.id} --type {asked}` changes that."
    return still_shared(memory, record) if args.supersedes else ""


def run_summary(
    args: Namespace, memory: Memory, meta: dict[str, object], options: dict[str, object]
) -> Result:
    from .lib.notes.summary import capture_summary

    if args.text or args.type or args.title or args.anchor or args.supersedes:
        raise MooringsError(
            "usage",
            "--summary-json takes no text, --type, --title, --anchor or --supersedes.",
            "Capture those apart.",
        )
    summary = read_json(args.summary_json, "The summary")
    with memory.transaction("capture", "session summary", dry_run=args.dry_run) as tx:
        outcomes = capture_summary(tx, summary, meta, **options)
    lead = min(outcomes, key=lambda outcome: ("created", "updated", "unchanged").index(outcome.status))
    data = {**lead.to_json(), "change": None, "items": [outcome.to_json() for outcome in outcomes]}
    return Result(data, "\n".join(map(describe, outcomes)))


def describe(outcome: Outcome) -> str:
    record = outcome.record
    if outcome.status == "held":
        return (
            f"held: nothing was written, because {record.id} already says this: {record.description}\n"
            f"  reword that note:  moorings edit {record.id} --body TEXT\n"
            f"  replace it:        moorings capture TEXT --supersedes {record.id}\n"
            "  keep both:         moorings capture TEXT --force"
        )
    lines = [written(outcome.status, record).text]
    if record.anchors:
        how = " (found in the text)" if outcome.auto_anchors else ""
        lines.append(f"  anchored to {', '.join([anchor['target'] for anchor in record.anchors])}{how}")
    lines += [
        f"  similar: {m.record.id} {m.record.title} ({m.score:.2f}, {m.recommendation})"
        for m in outcome.similar
    ]
    if rival := next((m.record for m in outcome.similar if m.recommendation == "supersede"), None):
        lines.append(f"  if it replaces that: capture the same text again with --supersedes {rival.id}")
    return "\n".join(lines)


main = Command("capture", __doc__, arguments, run, words="text")

if __name__ == "__main__":
    main()
