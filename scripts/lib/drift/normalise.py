"""A syntax tree as one string that formatting, comments and docstrings do not change.

The string holds tokens and the shape of the tree, never the names of node kinds.
"""

from __future__ import annotations

import re
from itertools import groupby

from .literals import HOLE, READERS, STRING, verbatim
from .rewrites import CLOSE, NEXT, OPEN, RULES, SEE_COMMAS, group, join_strings, no_trailing_comma, statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from .languages import Language


def normal_form(root: SgNode, language: Language) -> str:
    source, position = root.text(), 0
    # Where macros defeat the parser its guess at the shape depends on layout, so only the tokens count.
    flat = language.macros and root.find(kind="ERROR") is not None
    # An explicit stack: generated code nests deeper than Python recurses.
    done: list[tuple[str, str]] = []
    stack = [(root, "", iter([root]), done)]
    while stack:
        parent, parent_kind, children, items = stack[-1]
        for node in children:
            kind = node.kind()
            if not (kind in language.ignored or kind in language.literals or node.is_leaf()):
                stack.append((node, kind, iter(node.children()), []))
                break
            text = node.text()
            start = source.find(text, position)
            # Some grammars keep tokens out of the tree, such as the ? of a Kotlin type.
            if start > position and (hidden := _significant(source[position:start])):
                items.append(("", hidden))
            position = start + len(text)
            if kind in language.literals and node.is_named():
                items.append((kind, _literal(node, text, language)))
            elif kind in language.ignored:
                items += [(kind, " ".join(text.split()))] if text.startswith(language.directives) else []
            elif text not in language.optional:
                items.append((kind, "".join(text.split()) if text[:1] == "#" else text.strip()))
        else:
            stack.pop()
            if stack:
                stack[-1][3].append((parent_kind, _reduce(parent, parent_kind, items, language, flat)))
    return "".join(form for _, form in done) + _significant(source[position:])


def _significant(gap: str) -> str:
    if "/" in gap:  # Kotlin's hidden semicolon can swallow a comment
        gap = re.sub(r"//.*|/\*(?s:.*?)\*/", "", gap)
    return "".join(gap.split()).strip(";\\")


def _reduce(node: SgNode, kind: str, children: list[tuple[str, str]], language: Language, flat: bool) -> str:
    if language.unordered and any(child in language.unordered for child, _ in children):
        children = _sort_runs(children, language)
    items = [form for _, form in children if form]
    rule = RULES[language.rewrites[kind]] if kind in language.rewrites else None
    if flat and rule is not join_strings:
        return NEXT.join(items)
    if len(items) > 1 and rule not in SEE_COMMAS:
        items = no_trailing_comma(items)
    if rule and (items or rule is statements):
        items = rule(node, items)
    return group(items)


def _sort_runs(children: list[tuple[str, str]], language: Language) -> list[tuple[str, str]]:
    runs = groupby((child for child in children if child[1] != ","), lambda c: c[0] in language.unordered)
    return [child for unordered, run in runs for child in (sorted(run) if unordered else run)]


def _literal(node: SgNode, text: str, language: Language) -> str:
    read = READERS[language.literals[node.kind()]]
    holes = [child for child in node.children() if child.kind() in language.holes]
    if not holes:
        return read(text)
    offset, end, parts, forms = node.range().start.index, 0, [], []
    for hole in holes:
        span = hole.range()
        parts.append(text[end : span.start.index - offset])
        end = span.end.index - offset
        forms.append(_hole(hole, language))
    pieces = read(HOLE.join([*parts, text[end:]])).split(HOLE)
    return "".join(piece + form for piece, form in zip(pieces, [*forms, ""], strict=False))


def _hole(node: SgNode, language: Language) -> str:
    if node.kind() == "interpolation" and any(child.kind() == "=" for child in node.children()):
        return OPEN + verbatim(node.text()) + CLOSE  # f"{a = }" prints its own spacing
    form = normal_form(node, language)
    if node.kind() == "jsx_expression":
        # Formatters write a space at the end of a line as {" "}; {/* this */} is a comment.
        blanks = {group(["{", f"{STRING}{STRING} ", "}"]): " ", group(["{", "}"]): ""}
        if form in blanks:
            return blanks[form]
    return OPEN + form + CLOSE
