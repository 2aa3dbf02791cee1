"""The named definitions in a source file, found by the language's row in languages.py."""

from __future__ import annotations

import re
from functools import cache, partial

from . import macros
from .normalise import normal_form
from .piece import Piece
from .rewrites import group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from .languages import Language

MAX_NESTING = 200
_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_PATTERNS = ("pattern_list", "tuple_pattern", "object_pattern", "array_pattern", "left_assignment_list")
_CALLABLE = ("function_expression", "generator_function", "arrow_function")
_PUNCTUATION = ("(", ")", ",", ";")
_TEST_MACROS = ("TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P")
_HAVE_COMPONENTS = ("record_declaration", "class_declaration", "struct_declaration")
_ACCESSORS = ("attr_reader", "attr_writer", "attr_accessor")


def parse(text: str, language: Language) -> SgNode:
    from ast_grep_py import SgRoot

    helped = text
    if language.macros:
        text = macros.without_comments(text)
        helped = macros.tamed(text)
    elif language.needs_semicolon:
        # The semicolon takes the place of a space, so every position stays as it is.
        helped = re.sub(language.needs_semicolon, r"\1;", text)
    root = SgRoot(text, language.grammar).root()
    return root if helped == text else min(SgRoot(helped, language.grammar).root(), root, key=_unparsed)


def _unparsed(root: SgNode) -> int:
    return sum(len(error.text()) for error in root.find_all(kind="ERROR"))


@cache
def _known_kinds(language: Language) -> list[str]:
    """The row's kinds that this version of the grammar has; asking for any other is an error."""
    empty, known = parse("", language), []
    for kind in language.roles:
        try:
            empty.find(kind=kind)
        except RuntimeError:
            continue
        known.append(kind)
    return known


def definitions(root: SgNode, language: Language) -> dict[str, list[SgNode]]:
    """Qualified name -> its definitions. Overloads and redefinitions are one symbol."""
    found: dict[str, tuple[int, list[SgNode]]] = {}
    # What encloses the node at hand: where it ends, its name, how deeply it is hidden, whether in a function.
    scopes: list[tuple[int, list[str], int, bool]] = [(1 << 62, [], 0, False)]
    positions: dict[int, str] = {}  # where an array's item starts -> its index
    for node in root.find_all(any=[{"kind": kind} for kind in _known_kinds(language)]):
        span = node.range()
        while span.start.index >= scopes[-1][0]:
            scopes.pop()
        if len(scopes) > MAX_NESTING:
            raise ValueError(f"it is nested over {MAX_NESTING} levels")
        end, prefix, depth, local = scopes[-1]
        role = _role(node, language)
        # `module.exports = function f() {}` is known as f; `a.b = function f() {}` is known as a.b.
        if role == "nameless" and node.field("name") is not None and not (prefix and end == span.end.index):
            role, depth = "type" if node.kind() == "class" else "function", depth + 1
        if role == "value" and local:
            continue
        names = [] if role == "nameless" else _names(node, role, language)
        if node.kind() in language.indexed:
            items = [item for item in _named_children(node) if item.kind() not in language.ignored]
            positions.update({item.range().start.index: str(n) for n, item in enumerate(items)})
        if role == "nameless" and span.start.index in positions:
            prefix = [*prefix, positions[span.start.index]]
        if not names:
            scopes.append((span.end.index, prefix, depth + (role == "nameless"), local))
            continue
        rank = depth + (role == "extension" or _only_exports(node, names[0]))
        for name in names:
            qualified = ".".join(prefix + name)
            if qualified not in found or rank < found[qualified][0]:
                found[qualified] = (rank, [])
            if rank == found[qualified][0]:
                found[qualified][1].append(node)
        if node.kind() != "assignment":  # in `a = b = 1`, b is no member of a
            scopes.append((span.end.index, prefix + names[0], depth, local or role == "function"))
    return {name: nodes for name, (_, nodes) in found.items()}


def _role(node: SgNode, language: Language) -> str:
    role = language.roles[node.kind()]
    if role == "value":
        value = node.field("value") or node.field("right")
        if value is not None and value.kind() in _CALLABLE:
            return "function"
    return role


def _only_exports(node: SgNode, name: list[str]) -> bool:
    """`exports.send = send` is not part of the function `send`."""
    value = node.field("right") if node.kind() == "assignment_expression" else None
    return value is not None and value.kind() == "identifier" and [value.text()] == name


def _names(node: SgNode, role: str, language: Language) -> list[list[str]]:
    """Each name that the node defines, as its dotted parts."""
    kind = node.kind()
    if kind.endswith("_specifier") and (node.field("body") is None or _is_typedef_of_itself(node)):
        return []
    if kind in ("parameter", "formal_parameter") and node.ancestors()[1].kind() not in _HAVE_COMPONENTS:
        return []
    if kind == "call":
        method, arguments = node.field("method"), node.field("arguments")
        if method is None or arguments is None or method.text() not in _ACCESSORS:
            return []
        return [[item.text()[1:]] for item in arguments.children() if item.kind() == "simple_symbol"]
    head = node.field("declarator") if kind == "function_definition" else None
    if head is not None and (words := re.findall(r"\w+", head.text()))[1:] and words[0] in _TEST_MACROS:
        return [words[1:3]]
    fields = ("type",) if role == "extension" else _NAME_FIELDS
    named = next((found for field in fields if (found := node.field_children(field))), None)
    if named is None:
        plain = ("simple_identifier", "type_identifier", "name", "variable_declaration")
        named = [child for child in node.children() if child.kind() in plain][:1]
    named = [part for name in named for part in (name.children() if name.kind() in _PATTERNS else [name])]
    receiver = node.field("receiver")
    owner = receiver.find(kind="type_identifier") if receiver is not None else None
    names = (
        [p for p in parts if len(parts) == 1 or p not in language.noise_words] for parts in map(_parts, named)
    )
    return [[owner.text(), *name] if owner else name for name in names if name]


def _is_typedef_of_itself(node: SgNode) -> bool:
    parent, name = node.parent(), node.field("name")
    alias = parent.field("declarator") if parent is not None and parent.kind() == "type_definition" else None
    return alias is not None and name is not None and alias.text() == name.text()


def _named_children(node: SgNode) -> list[SgNode]:
    return [child for child in node.children() if child.is_named()]


def _parts(node: SgNode) -> list[str]:
    kind = node.kind()
    if not node.is_named() or "subscript" in kind or kind in ("comment", "element_reference", "call"):
        return []
    if kind == "string":
        return [node.text()[1:-1]]
    if node.is_leaf():
        return [node.text().strip("`")]
    if kind in ("operator_name", "destructor_name", "setter", "computed_property_name"):
        return ["".join(node.text().split())]
    if kind == "attributed_declarator":
        return _parts(_named_children(node)[0])
    if kind == "operator_cast":
        return [" ".join(node.text().partition("(")[0].split())]
    if kind.endswith("declarator"):
        inner = node.field("declarator") or next(iter(_named_children(node)[-1:]), None)
        return _parts(inner) if inner is not None else []
    if kind in ("generic_type", "template_type", "template_function", "variable_declaration"):
        return _parts(_named_children(node)[0])
    if kind in ("scoped_type_identifier", "reference_type", "pair_pattern"):
        return _parts(_named_children(node)[-1])
    if kind.endswith("assignment_pattern"):
        return _parts(_named_children(node)[0])
    return [part for child in _named_children(node) for part in _parts(child)] or [node.text()]


def piece(nodes: list[SgNode], source: str, language: Language) -> Piece:
    extents = [_extent(node, language) for node in nodes]
    text = "\n".join(_text(parts, whole, source) for parts, whole in extents)
    parts = [part for parts, _ in extents for part in parts]
    first = nodes[0] if not extents[0][1] else parts[0]
    return Piece(text, first.range().start.line + 1, partial(_form, parts, language))


def _form(parts: list[SgNode], language: Language) -> str:
    forms = (normal_form(part, language) for part in parts if part.kind() not in _PUNCTUATION)
    return group([form for form in forms if form])


def _extent(node: SgNode, language: Language) -> tuple[list[SgNode], bool]:
    """The nodes that make up a definition, and whether no neighbour lies between them."""
    parts, whole = [node], True
    if node.kind() in language.positional and (node.field("value") is None or "iota" in node.text()):
        parts = [*(other for other in node.prev_all()[::-1] if other.kind() == node.kind()), node]
    while (parent := node.parent()) is not None and parent.kind() in language.wrappers:
        before, after = node.prev_all()[::-1], node.next_all()
        peers = [other for other in before + after if language.roles.get(other.kind()) in ("value", "type")]
        whole = whole and not peers
        skipped = {other.kind() for other in peers} | (set() if whole else {",", *language.ignored})
        before, after = ([other for other in side if other.kind() not in skipped] for side in (before, after))
        parts, node = before + parts + after, parent
    if language.leading or language.directives:
        earlier = node.prev()
        while earlier is not None and earlier.kind() in language.leading | language.ignored:
            if earlier.kind() in language.leading or earlier.text().startswith(language.directives):
                parts.insert(0, earlier)
            earlier = earlier.prev()
    later = node.next() if language.trailing else None
    while later is not None and later.kind() in language.trailing | language.ignored:
        if later.kind() in language.trailing:
            parts.append(later)
        later = later.next()
    return parts, whole


def _text(parts: list[SgNode], whole: bool, source: str) -> str:
    if not whole:
        return " ".join(part.text() for part in parts)
    start, end = parts[0].range().start.index, parts[-1].range().end.index
    margin = source[source.rfind("\n", 0, start) + 1 : start]
    return (margin if margin.isspace() else "") + source[start:end].rstrip("\n")
