"""Literals reduced to their value, so that quotes, escapes and number spelling are no change.

A reader takes the literal's text, in which each piece of embedded code has been replaced by HOLE.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HOLE = "\0"  # never in source text: a file with a NUL is read as binary
STRING = "\x03"  # starts a string's token: STRING, its type, STRING, its value

_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"'}
_ESCAPE = r"(?s)\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|u\{[0-9a-fA-F]{1,6}\}|.)"


def _string(kind: str, value: str) -> str:
    escaped = value.encode("unicode_escape").decode().replace("\\x00", HOLE)
    return f"{STRING}{kind}{STRING}{escaped}"


def _unescape(body: str, *, unknown: str = "\ue000", limit: int = 0x10FFFF) -> str:
    """Decode the escapes that all languages agree on; `unknown` stands for the backslash of any other."""

    def decode(match: re.Match[str]) -> str:
        escape = match[1]
        if len(escape) == 1:
            if escape in _CONTROLS:
                return _CONTROLS[escape]
            return ("\ue000" if escape in "abfv01234567NxuU" else unknown) + escape
        code = int(escape[1:].strip("{}"), 16)
        return chr(code) if 0 < code <= limit else f"\ue000{escape.lower()}"

    return re.sub(_ESCAPE, decode, body) if "\\" in body else body


def _split(text: str) -> tuple[str, str, str]:
    """Prefix, opening quote and body."""
    match = re.fullmatch(r"""(?s)(\w*)('''|\"\"\"|'|")(.*)\2""", text)
    return (match[1], match[2], match[3]) if match else ("?", "", text)


def python(text: str) -> str:
    prefix, _, body = _split(text)
    prefix = prefix.lower()
    kind = "".join(sorted(set(prefix) - set("ur")))
    if kind in ("f", "t"):
        body = body.replace("{{", "{").replace("}}", "}")
    if "r" not in prefix:
        body = _unescape(body, unknown="\\")
    return _string(kind, body)


def escaped(text: str) -> str:
    """Either quote makes the same string, and a needless backslash means nothing."""
    return _string("", _unescape(_split(text)[2], unknown=""))


def template(text: str) -> str:
    return _string("`", text)


def typed(text: str) -> str:
    """The quote tells a character from a string, and an escape above ASCII may be a byte."""
    prefix, quote, body = _split(text)
    return _string(prefix + quote, _unescape(body, limit=0x7F))


def rust(text: str) -> str:
    return typed(re.sub(r"(\\\\)|\\\n\s*", lambda match: match[1] or "", text))


def text_block(text: str) -> str:
    if not text.startswith('"""'):
        return typed(text)
    return heredoc(text[3:])


def heredoc(text: str) -> str:
    """The margin that the lines share, the closing one included, is layout."""
    from textwrap import dedent

    return _string("<<", dedent(text))


def closing_margin(text: str) -> str:
    """PHP takes the closing line's margin off every line."""
    last = text.rpartition("\n")[2]
    margin = len(last) - len(last.lstrip())
    return verbatim(re.sub(rf"\n[ \t]{{0,{margin}}}", "\n", text))


def ruby(text: str, unknown: str = "\ue000") -> str:
    """Single quotes take escapes literally."""
    prefix, quote, body = _split(text)
    if quote == "'":
        return _string(prefix, re.sub(r"\\([\\'])", r"\1", body))
    return _string(prefix, _unescape(body, unknown=unknown, limit=0x7F))


def php(text: str) -> str:
    """As Ruby, but an escape that means nothing keeps its backslash."""
    if text.startswith('"'):
        text = re.sub(r"(?s)\\.", lambda match: "\\" * (match[0][1] in "abNU") + match[0], text)
    return ruby(text, unknown="\ue000" if re.search(r"\\[e$]", text) else "\\")


def jsx(text: str) -> str:
    """White space that holds a line break is layout; between two words it is one space."""
    from html import unescape

    text = re.sub(rf"(?<={HOLE})[ \t]*\n[ \t\n]*|[ \t]*\n[ \t\n]*(?={HOLE})", "", text)
    return _string("<>", unescape(re.sub(r"[ \t\n]+", " ", text)))


def verbatim(text: str) -> str:
    return _string("=", text)


def caseless(text: str) -> str:
    return text.lower()


def macro(text: str) -> str:
    """The body of a #define, which the grammar leaves as one piece of text."""
    token = r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\+\+|--|&&|\|\||<<|>>|##|\S"""
    tokens = re.findall(token, text.replace("\\\n", ""))
    kept = [token for token in tokens if not token.startswith(("//", "/*"))]
    return verbatim("\n".join(kept).replace('"\n"', ""))  # adjacent strings are one string


def number(text: str) -> str:
    text = text.lower().replace("_", "").replace("'", "")
    if re.fullmatch(r"0x[0-9a-f]{1,99}|0o[0-7]{1,99}|0b[01]{1,99}", text):
        return str(int(text, 0))
    match = re.fullmatch(r"(\d*)(\.?)(\d*)(?:e([+-]?\d{1,9}))?([a-z]\w*)?", text)
    if not match or not (match[2] or match[4]):
        return text
    whole, _, fraction, exponent, suffix = match.groups("")
    return _scientific(whole + fraction, int(exponent or 0) - len(fraction)) + suffix


def double(text: str) -> str:
    """Where there is one type of number, 1.0 is 1."""
    sign, text = ("-", text[1:]) if text.startswith("-") else ("", text)
    value = number(text)
    return sign + (_scientific(value, 0) if re.fullmatch(r"0|[1-9]\d*", value) else value)


def _scientific(digits: str, exponent: int) -> str:
    significant = digits.rstrip("0")
    if not significant:
        return "0e0"
    return f"{significant.lstrip('0')}e{exponent + len(digits) - len(significant)}"


READERS: dict[str, Callable[[str], str]] = {
    reader.__name__: reader
    for reader in (
        *(python, escaped, template, typed, rust, text_block, heredoc, ruby, php),
        *(jsx, verbatim, caseless, macro, number, double, closing_margin),
    )
}
