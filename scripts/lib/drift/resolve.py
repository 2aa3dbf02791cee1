"""From an anchor as someone typed it to the one spelling that is stored."""

from __future__ import annotations

import os

from ..errors import MooringsError
from . import targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .views import View

MAX_SET_FILES = 2000
MAX_WILDCARDS = 6
FORMS = "An anchor is PATH, PATH::Symbol, a folder or a glob."


def _refusal(message: str, hint: str = FORMS) -> MooringsError:
    return MooringsError("bad_anchor", message, hint)


def _readings(view: View, path: str, bases: list[str]) -> list[str]:
    """The root-relative paths that a typed one may mean; those outside the project are left out."""
    root = view.project.root
    typed = os.path.expanduser(path.replace("\\", "/"))
    inside = [os.path.relpath(os.path.realpath(os.path.join(base, typed)), root) for base in bases]
    inside = [each.replace(os.sep, "/") for each in dict.fromkeys(inside)]
    return [each for each in inside if each.partition("/")[0] not in ("..", ".git")]


def resolve(view: View, spec: str, bases: list[str], *, explain: bool = True) -> str:
    """The stored spelling of `spec`, read from the first of the folders `bases` where it fits."""
    path, symbol = (part.strip() for part in targets.split(spec))
    if not path or not spec.isprintable() or len(spec) > 1000 or path.count("*") > 2 * MAX_WILDCARDS:
        raise _refusal(f"{spec[:200]!r} is not an anchor.")
    readings = _readings(view, path, bases)
    if not readings:
        raise _refusal(f"{path} is outside the project.", f"Anchor to something in {view.project.root}.")
    refusals = []
    for reading in readings:
        if source := view.source(reading):
            fitting = source.candidates(symbol) if symbol else [""]
            if len(fitting) == 1:
                return targets.join(reading, fitting[0])
            refusals.append(_no_symbol(reading, symbol, fitting, source.names(), source.problem))
        elif not symbol:
            pattern = reading if targets.is_glob(reading) and not path.endswith("/") else f"{reading}/"
            count = len(view.members(pattern))
            if count > MAX_SET_FILES:
                message = f"{path} covers {count:,} files, over the limit of {MAX_SET_FILES:,}."
                raise _refusal(message, "Anchor to the part that the note is about.")
            if count:
                return pattern
    raise refusals[0] if refusals else _no_file(path, readings[-1], view.paths if explain else [])


def find_target(view: View, spec: str) -> str | None:
    try:
        return resolve(view, spec, [view.project.root], explain=False)
    except MooringsError:
        return None


def _nearest(typed: str, names: list[str], separator: str) -> list[str]:
    """By the whole name or by its last part, whatever the letter case."""
    from difflib import get_close_matches

    by_spelling: dict[str, list[str]] = {}
    for name in names:
        for spelling in {name.lower(), name.rpartition(separator)[2].lower()}:
            by_spelling.setdefault(spelling, []).append(name)
    wanted = typed.lower()
    close = get_close_matches(wanted, by_spelling, n=5)
    close += get_close_matches(wanted.rpartition(separator)[2], by_spelling, n=5)
    return list(dict.fromkeys([name for spelling in close for name in by_spelling[spelling]]))[:5]


def _no_symbol(path: str, symbol: str, fitting: list[str], names: list[str], problem: str) -> MooringsError:
    if fitting:
        return _refusal(
            f"{symbol} fits several symbols in {path}: {', '.join(fitting[:8])}.", "Give one in full."
        )
    if not names:
        return _refusal(
            f"{path} has no symbols{problem and f': {problem}'}.", f"Anchor to the whole file, {path}."
        )
    nearest = ", ".join(_nearest(symbol, names, ".") or names[:8])
    return _refusal(
        f"{path} has no symbol {symbol}. Nearest: {nearest}.", "Use one of those, or the whole file."
    )


def _no_file(typed: str, path: str, paths: list[str]) -> MooringsError:
    nearest = ", ".join(_nearest(path, [other for other in paths if other != path], "/"))
    return _refusal(f"No file of the project matches {typed}.{nearest and f' Nearest: {nearest}.'}")
