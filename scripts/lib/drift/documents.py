"""Keys in YAML and TOML, and headings in Markdown. Each reader maps names to pieces; "" is the whole file."""

from __future__ import annotations

import json
import re
from collections import Counter
from functools import partial

from .languages import BY_EXTENSION, LANGUAGES
from .normalise import normal_form
from .piece import Piece, digest
from .symbols import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from markdown_it.token import Token

    Outline = dict[str, Callable[[], Piece]]

MAX_KEYS = 100_000  # aliases can make a small YAML file hold billions
MAX_DEPTH = 64


class _Bare(str):
    """A YAML scalar as typed, since its reader may tell 3.10 from 3.1, and NO from off."""


def _data_piece(name: str, line: int, value: Any) -> Piece:
    """Data is shown as its values, so a change that arrives through a YAML alias has a diff too."""
    text = "\n".join(f"{key} = {leaf}" for key, leaf in _leaves(name, value))
    return Piece(text, line, lambda: "\n".join(sorted(text.split("\n"))))


def _children(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def _join(name: str, key: object) -> str:
    return f"{name}.{key}" if name else str(key)


def _leaves(name: str, value: Any) -> Iterator[tuple[str, str]]:
    children = _children(value)
    if not children:
        is_bare = isinstance(value, _Bare)
        yield name, value if is_bare else json.dumps(value, ensure_ascii=False, default=repr)
    for key, child in children:
        plain = isinstance(key, str) and re.fullmatch(r"[\w-]+", key)
        label = _join(name, key) if plain else f"{name}[{json.dumps(key, ensure_ascii=False, default=str)}]"
        yield from _leaves(label, child)


def _data_outline(data: Any, text: str) -> Outline:
    outline: Outline = {}
    pending: list[tuple[tuple[object, ...], Any]] = [((), data)]
    for path, value in pending:
        outline.setdefault(".".join(map(str, path)), partial(_located, path, value, text))
        pending.extend(((*path, key), child) for key, child in _children(value))
        if len(pending) > MAX_KEYS or len(path) > MAX_DEPTH:
            raise ValueError(f"it has over {MAX_KEYS:,} values or {MAX_DEPTH} levels")
    return outline


def _located(path: tuple[object, ...], value: Any, text: str) -> Piece:
    """The parsers keep no positions: the line is where the keys of the path are first met in order."""
    position = 0
    for key in path:
        pattern = rf"""(?m)^[^#\n]*?(?<![\w-])({re.escape(str(key))})["']?\s*[:=.\]]"""
        if isinstance(key, str) and (match := re.compile(pattern).search(text, _line_start(text, position))):
            position = match.start(1)
    return _data_piece(".".join(map(str, path)), text.count("\n", 0, position) + 1, value)


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def toml_outline(text: str) -> Outline:
    import tomllib

    return _data_outline(tomllib.loads(text), text)


def yaml_outline(text: str) -> Outline:
    import yaml

    class Loader(yaml.SafeLoader):
        """Keeps application tags such as !Ref, and reads keys as typed: `on` is not True."""

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            self.flatten_mapping(node)
            return {str(self.key(key)): self.construct_object(value, deep) for key, value in node.value}

        def key(self, node: Any) -> Any:
            return node.value if isinstance(node, yaml.ScalarNode) else self.construct_object(node, True)

        def bare(self, node: Any) -> _Bare:
            text = str(self.construct_scalar(node))
            return _Bare(text.lower() if text.lower() in ("true", "false") else text)

        def tagged(self, tag: str, node: Any) -> Any:
            if isinstance(node, yaml.MappingNode):
                return {tag: self.construct_mapping(node, True)}
            return {tag: node.value if isinstance(node, yaml.ScalarNode) else self.construct_sequence(node)}

    Loader.add_constructor("tag:yaml.org,2002:set", Loader.construct_mapping)  # a set's order is random
    for kind in ("float", "bool"):
        Loader.add_constructor(f"tag:yaml.org,2002:{kind}", Loader.bare)
    Loader.add_multi_constructor("", Loader.tagged)
    try:
        documents = [document for document in yaml.load_all(text, Loader) if document is not None]
    except (
        yaml.YAMLError,
        LookupError,
        AttributeError,
    ) as error:  # the last two: `!!int ""`, `!!timestamp x`
        raise ValueError(str(error).partition("\n")[0]) from error
    return _data_outline(documents[0] if len(documents) == 1 else documents, text)


def markdown_outline(text: str) -> Outline:
    from markdown_it import MarkdownIt

    # A header would be read as a rule and a heading; blank lines in its place keep the line numbers.
    header = match[0] if (match := re.match(r"(?s)---\n.*?\n---\n", text)) else ""
    body = "\n" * header.count("\n") + text[len(header) :]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(body)
    lines = text.split("\n")
    headings = [i for i, token in enumerate(tokens) if token.type == "heading_open" and token.level == 0]
    starts = {i: (tokens[i].map or [0])[0] for i in headings} | {len(tokens): len(lines)}
    titles = {i: _plain(tokens[i + 1]) for i in headings}

    def section(first: int) -> Piece:
        end = next((i for i in headings if i > first and tokens[i].tag <= tokens[first].tag), len(tokens))
        shown = "\n".join(lines[starts[first] : starts[end]]).rstrip()
        # The text cannot vouch for a link whose address is defined further down, so that is shown with it.
        links = [str(t.attrs["href"]) for token in tokens[first:end] for t in _inline(token, "link_open")]
        shown += "".join(f"\n<{link}>" for link in links if link not in shown)
        return Piece(shown, starts[first] + 1, lambda: _prose(tokens[first + 1 : end]))

    outline: Outline = {"": lambda: Piece(text, 1, lambda: digest(header) + _prose(tokens))}
    repeated = {title for title, count in Counter(titles.values()).items() if count > 1}
    trail: list[int] = []
    for i in headings:
        trail = [*(j for j in trail if tokens[j].tag < tokens[i].tag), i]
        name = ".".join(titles[j] for j in trail[-2:]) if titles[i] in repeated else titles[i]
        outline.setdefault(name, partial(section, i))
        outline.setdefault(HIDDEN + ".".join(titles[j] for j in trail[-2:]), partial(section, i))
        outline.setdefault(HIDDEN + titles[i], partial(section, i))
    return outline


# Marks a name that finds a piece but is not offered: a heading stays found as namesakes come and go.
HIDDEN = "\0"


def _inline(token: Token, kind: str) -> list[Token]:
    return [child for child in token.children or [] if child.type == kind]


def _plain(inline: Token) -> str:
    words = (child.content for child in inline.children or [] if child.type in ("text", "code_inline"))
    return " ".join("".join(words).split())


def _prose(tokens: list[Token]) -> str:
    """The rendered structure and words, whatever the wrapping, bullets, emphasis marks or table padding."""
    parts = []
    for token in tokens:
        if token.type in ("text", "softbreak"):
            parts.append(token.content or " " * (token.type == "softbreak"))
        elif token.type == "inline":
            words = re.sub(r"[ \t]+", " ", _prose(token.children or []))
            # Chinese is wrapped with no space to stand for the break.
            parts.append(re.sub(r"(?<=[\u2e80-\uffef]) (?=[\u2e80-\uffef])", "", words).strip())
        elif token.type != "heading_close" and not re.fullmatch(
            r"(?s)\s*<!--((?!-->).)*-->\s*", token.content
        ):
            content = _example(token) if token.type == "fence" else token.content
            parts.append(f"\x01{token.tag} {token.nesting} {token.attrs} {content!a}\x02")
    return "".join(parts)


def _example(fence: Token) -> str:
    """Formatters rewrite the code in a fence too."""
    name = fence.info.strip()
    language = BY_EXTENSION.get(f".{name}") or next((row for row in LANGUAGES if row.grammar == name), None)
    return f"{name} {normal_form(parse(fence.content, language), language) if language else fence.content}"


READERS = {
    ".toml": toml_outline,
    ".yaml": yaml_outline,
    ".yml": yaml_outline,
    ".md": markdown_outline,
    ".markdown": markdown_outline,
    ".mdc": markdown_outline,
}
