"""The spellings that formatters choose between, each reduced to one.

A rule takes a node and the normal forms of its children, and returns the items that stand for it. Items
are tokens or groups, so the shape of the tree keeps what parentheses and indentation meant.
"""

from __future__ import annotations

from .literals import STRING, double

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ast_grep_py import SgNode

OPEN, CLOSE, NEXT = "\x01", "\x02", "\x04"
MAX_CHAIN_CHARACTERS = 4000  # regrouping is quadratic, and a longer chain is generated code
Items = list[str]


def group(items: Items) -> str:
    """A node with one child adds nothing, which hides most differences between versions of a grammar."""
    return OPEN + NEXT.join(items) + CLOSE if len(items) > 1 else "".join(items)


def _members(item: str) -> Items:
    """The reverse of `group`."""
    if not item.startswith(OPEN):
        return [item]
    members: Items = []
    depth = 0
    for part in item[1:-1].split(NEXT):
        if depth:
            members[-1] += NEXT + part
        else:
            members.append(part)
        depth += part.count(OPEN) - part.count(CLOSE)
    return members


def no_trailing_comma(items: Items) -> Items:
    end = len(items) - (2 if items[-1] in (")", "]", "}", ">", "|", ";") else 1)
    # After another comma or a bracket it marks a hole in an array.
    if end > 0 and items[end] == "," and items[end - 1] not in (",", "["):
        return items[:end] + items[end + 1 :]
    return items


def lone_comma_counts(node: SgNode, items: Items) -> Items:
    """`(a,)` is a tuple and `(a)` is not."""
    if items.count(",") != 1 or items[0] in ("[", "{"):
        return no_trailing_comma(items)
    name = node.prev() if node.kind() == "token_tree" else None  # in a macro, `Some(a,)` is still a call
    is_call = name and name.kind() == "identifier" and name.range().end.index == node.range().start.index
    return no_trailing_comma(items) if is_call else items


def unwrap(node: SgNode, items: Items) -> Items:
    return [item for item in items if item not in ("(", ")")] or items


def unwrap_unless_chain(node: SgNode, items: Items) -> Items:
    """`(a?.b).c` throws where `a?.b.c` does not."""
    parent, inner = node.parent(), unwrap(node, items)
    links = ("member_", "call_", "subscript_", "conditional_access", "invocation_", "element_access")
    ends_chain = (
        parent is not None
        and parent.kind().startswith(links)
        and "?." in node.text()
        and any(child.kind().startswith(links) for child in node.children())
    )
    return items if ends_chain else inner


def bare_tuple(node: SgNode, items: Items) -> Items:
    items = unwrap(node, items)
    return items if len(items) == 2 else no_trailing_comma(items)


def tuple_after_keyword(node: SgNode, items: Items) -> Items:
    """`case a, b:` is `case (a, b):`."""
    end = next((n for n, item in enumerate(items) if item == ":" or _members(item)[0] == "if"), 0)
    return [items[0], group(bare_tuple(node, items[1:end])), *items[end:]] if end > 1 else items


def index_list(node: SgNode, items: Items) -> Items:
    inner = items[1:-1]
    return ["[", group(bare_tuple(node, inner)), "]"] if inner else items


def index(node: SgNode, items: Items) -> Items:
    """`a[1, 2]` is `a[(1, 2)]`, in an annotation or outside one."""
    return items if len(items) < 3 else [items[0], group(index_list(node, items[1:]))]


def _chain(items: Items, operators: tuple[str, ...]) -> Items:
    if len(items) != 3 or items[1] not in operators or len(items[0]) > MAX_CHAIN_CHARACTERS:
        return items
    left, right = (_members(side) for side in (items[0], items[2]))
    return [
        *(left if left[1:2] == items[1:2] else items[:1]),
        items[1],
        *(right if right[1:2] == items[1:2] else items[2:]),
    ]


def logical_chain(node: SgNode, items: Items) -> Items:
    return _chain(items, ("&&", "||", "??"))


def union_chain(node: SgNode, items: Items) -> Items:
    return _chain(items, ("|",))


def no_leading_operator(node: SgNode, items: Items) -> Items:
    return _chain(items[1:] if items[0] in ("|", "&") else items, ("|", "&"))


def sole_generator(node: SgNode, items: Items) -> Items:
    sole = len(items) == 3 and any(child.kind() == "generator_expression" for child in node.children())
    return items[1:2] if sole else items


def no_docstring(node: SgNode, items: Items) -> Items:
    if len(items) == 1 and items[0].startswith(STRING * 2):
        return []
    return bare_tuple(node, items)


def statements(node: SgNode, items: Items) -> Items:
    """Marked, since with no braces around them `return; a` would look like `return a`."""
    return [";", *(items or ["pass"])]


def optional_braces(node: SgNode, items: Items) -> Items:
    return items[1:2] if len(items) == 3 else items


def join_strings(node: SgNode, items: Items) -> Items:
    if not all(item.startswith(STRING) for item in items):
        return items
    kinds, values = zip(*(item[1:].split(STRING, 1) for item in items), strict=True)
    return [f"{STRING}{max(kinds, key=len)}{STRING}{''.join(values)}"]


def no_empty_arguments(node: SgNode, items: Items) -> Items:
    return [item for item in items if item != group(["(", ")"])]


def bare_parameter(node: SgNode, items: Items) -> Items:
    for position, item in enumerate(items[:-2]):
        inside = _members(item)
        if len(inside) == 3 and inside[0] == "(" and not inside[1].startswith(OPEN):
            items[position] = inside[1]
    return items


def bare_key(node: SgNode, items: Items) -> Items:
    for position, item in enumerate(items):
        if item in (":", "="):
            break
        if item.startswith(STRING * 2) and item[2:].replace("$", "_").isidentifier():
            items[position] = item[2:]
        elif item.startswith(STRING * 2) and item[2:].isdigit():
            items[position] = double(item[2:])
    return items


def not_a_block(node: SgNode, items: Items) -> Items:
    """Without its parentheses, `() => ({a})` must still differ from `() => {a}`."""
    return ["{:", *items[1:]]


def no_commas(node: SgNode, items: Items) -> Items:
    return [item for item in items if item != ","]


def sorted_list(node: SgNode, items: Items) -> Items:
    return sorted(item for item in items if item not in (",", "{", "}"))


def bare_body(node: SgNode, items: Items) -> Items:
    """A block that holds one expression is that expression."""
    while len(body := _members(items[-1])) == 3 and body[0] == "{" and _members(body[1])[-1] != ";":
        items[-1] = body[1]
    return items


def expression_body(node: SgNode, items: Items) -> Items:
    """`{ return a }` is `= a`."""
    body = _members(items[1]) if len(items) == 3 and items[0] == "{" else []
    jump = _members(body[1]) if len(body) == 2 else []
    return ["=", jump[1]] if len(jump) == 2 and jump[0] == "return" else items


def no_semicolon_after_jump(node: SgNode, items: Items) -> Items:
    return items[:1] if _members(items[0])[0] in ("return", "break", "continue") else items


def bare_arguments(node: SgNode, items: Items) -> Items:
    """Always a group, so that `f(a)` and `f a` agree and `super()` is not `super`."""
    return items if items[0] == "(" else ["(", *items, ")"]


def braces(node: SgNode, items: Items) -> Items:
    return ["{", *items[1:-1], "}"]


def symbol_key(node: SgNode, items: Items) -> Items:
    if items[1:2] == ["=>"] and items[0].startswith(":"):
        return [items[0][1:], ":", *items[2:]]
    return items


def short_array(node: SgNode, items: Items) -> Items:
    return items if items[0] == "[" else ["[", *items[2:-1], "]"]


def else_if(node: SgNode, items: Items) -> Items:
    """`else if` is `elseif`."""
    last = _members(items[-1])
    if last[0] != "else" or len(last) != 2 or (nested := _members(last[1]))[0] != "if":
        return items
    return [*items[:-1], group(["elseif", *nested[1:3]]), *nested[3:]]


def semicolons_count(node: SgNode, items: Items) -> Items:
    """In the head of a loop they tell which part is missing."""
    parts = {name: node.field(name) for name in ("initializer", "condition", "increment", "update")}
    return [*items, *(name for name, part in parts.items() if part is not None and part.text() != ";")]


# These decide for themselves whether a trailing comma matters.
SEE_COMMAS = (lone_comma_counts, bare_tuple, index, index_list, no_docstring)

RULES: dict[str, Callable[[SgNode, Items], Items]] = {
    rule.__name__: rule
    for rule in (
        *SEE_COMMAS,
        *(unwrap, unwrap_unless_chain, logical_chain, union_chain, no_leading_operator, sole_generator),
        *(
            statements,
            optional_braces,
            join_strings,
            no_empty_arguments,
            bare_parameter,
            bare_key,
            no_commas,
            sorted_list,
        ),
        *(bare_body, no_semicolon_after_jump, bare_arguments, braces, symbol_key, short_array),
        *(semicolons_count, not_a_block, else_if, tuple_after_keyword, expression_body),
    )
}
