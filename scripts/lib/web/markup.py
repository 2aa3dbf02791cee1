"""A note's Markdown as HTML. Its own HTML stays text, and nothing in it makes the browser fetch anything."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

Locate = Callable[[str], str | None]

# Past these a text is shown as it is, since laying it out would hold the page up.
LONGEST_RENDERED = 60_000
LONGEST_HIGHLIGHTED = 10_000
WIKI_LINK = re.compile(
    r"\[\[([^\s\[\]|#][^\[\]|#\n]{0,200})(?:#[^\[\]|\n]{0,200})?(?:\|([^\[\]\n]{1,200}))?\]\]"
)
EXTERNAL = ("http://", "https://", "mailto:")


def markdown(text: str, locate: Locate = lambda target: None) -> Markup:
    """`locate` gives the address of the note that a link names."""
    if len(text) > LONGEST_RENDERED:
        return Markup('<pre class="wrapped">{}</pre>').format(text)
    tokens = PARSER.parse(text)
    for token in tokens:
        if style := token.attrs.pop("style", None):  # the policy allows no inline style
            token.attrs["class"] = str(style).removeprefix("text-align:")
        if token.children:
            token.children = [made for child in token.children for made in _harmless(child, locate)]
    return Markup(PARSER.renderer.render(tokens, PARSER.options, {}))


def _harmless(token: Token, locate: Locate) -> list[Token]:
    if token.type == "image":
        label = Token("text", "", 0, content=f"[image: {token.content or token.attrs['src']}]")
        return [
            Token("em_open", "em", 1, attrs={"title": token.attrs["src"]}),
            label,
            Token("em_close", "em", -1),
        ]
    if token.type == "link_open":
        href, wiki = str(token.attrs.pop("href", "")), token.meta.get("wiki")
        file = unquote(href.partition("#")[0])
        if href.lower().startswith(EXTERNAL):
            token.attrs.update(href=href, rel="noopener noreferrer", target="_blank")
        elif address := (wiki or file.lower().endswith(".md")) and locate(wiki or file):
            token.attrs["href"] = address
        else:
            token.attrs.update({"class": "broken", "title": f"No note is called {wiki or unquote(href)}"})
    return [token]


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("link_open", "a", 1).meta["wiki"] = found[1].strip()
        state.push("text", "", 0).content = found[2] or found[1]
        state.push("link_close", "a", -1)
    state.pos = found.end() if found else state.pos
    return bool(found)


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None


def _highlighted(code: str, language: str, _attributes: str) -> str:
    """The parser escapes the code itself when this gives nothing."""
    lexer = _lexer(language) if language and len(code) <= LONGEST_HIGHLIGHTED else None
    return highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="t-")) if lexer else ""


PARSER = MarkdownIt("js-default", {"html": False, "breaks": True, "highlight": _highlighted})
PARSER.inline.ruler.before("link", "wiki_link", _wiki_link)
