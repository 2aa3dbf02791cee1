"""Text, JSON and options as commands receive them."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentTypeError

from ..errors import MooringsError
from ..index.query import Filter
from ..store import limits
from ..store.layout import COLLECTIONS
from ..text.dates import normalise_date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

FENCE = "```"


def read_text(path: str, limit: int, what: str) -> str:
    """A UTF-8 file, or standard input for `-`."""
    if path == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise MooringsError("empty", f"{what} is missing.", "Give it as an argument, or pipe it in.")
        data = sys.stdin.buffer.read(limit + 1)
    else:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    limits.refuse_over(len(data), limit, what)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise MooringsError(
            "not_utf8", f"{what} is not UTF-8 (at byte {error.start}).", "Save it as UTF-8 and try again."
        ) from None


def text_or_stdin(words: list[str]) -> str:
    return " ".join(words) if words and words != ["-"] else read_text("-", limits.RECORD_BYTES, "The text")


def read_json(argument: str, what: str) -> Any:
    """JSON given in the argument itself, in the file that it names, or on standard input for `-`."""
    is_inline = argument.lstrip().startswith(("{", "[", FENCE))
    text = argument if is_inline else read_text(argument, limits.MESSAGE_BYTES, what)
    if text.lstrip().startswith(FENCE):  # as a model hands it over
        text = text.strip().removeprefix(FENCE).removeprefix("json").removesuffix(FENCE)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MooringsError(
            "bad_json", f"{what} is not valid JSON: {error}.", "Correct it and try again."
        ) from None


def count(text: str) -> int:
    """An argparse type: a whole number, zero or more."""
    if not text.isdecimal() or len(text) > 12:
        raise ArgumentTypeError(f"{text!r} is not a whole number of zero or more")
    return int(text)


def date(text: str) -> str:
    """An argparse type: a date in any common spelling."""
    try:
        return normalise_date(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def split_commas(values: list[str] | None) -> list[str]:
    parts = [part.strip() for value in values or () for part in value.replace("，", ",").split(",")]
    return [part for part in parts if part]


def add_filter_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="include archives and every branch of this project")
    add("--archived", action="store_true", help="only archived records")
    add("--collection", action="append", choices=COLLECTIONS, help="only this collection; repeatable")
    add("--type", "--kind", action="append", help="only this type; repeatable")
    add("--tag", action="append", help="only records with this tag; repeatable")
    add("--topic", help="only this topic and those below it")
    add("--scope", help="only user, repo, team, branch or branch:NAME")
    add("--session", help="only what this session wrote")
    add("--since", type=date, metavar="DATE", help="updated on or after this date")
    add("--until", type=date, metavar="DATE", help="updated on or before this date")
    add("--pinned", action="store_true", help="only pinned notes")


def filter_from(args: Namespace, collections: tuple[str, ...] = COLLECTIONS) -> Filter:
    """`collections` apply unless the arguments name others, or ask for --all or a session."""
    if args.scope and args.scope.partition(":")[0] not in ("user", "repo", "team", "branch"):
        raise MooringsError(
            "bad_scope", f"There is no scope {args.scope!r}.", "Use user, repo, team or branch[:NAME]."
        )
    return Filter(
        collections=args.collection or (COLLECTIONS if args.all or args.session else collections),
        types=[name.lower() for name in split_commas(args.type)],
        tags=split_commas(args.tag),
        topic=args.topic,
        scope=args.scope,
        session=args.session,
        since=args.since,
        until=args.until,
        pinned=args.pinned,
        archived=args.archived or None,
        everything=args.all,
    )
