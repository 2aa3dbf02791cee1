"""Respelling the C and C++ macros that derail the grammar, at the same length so that positions stay."""

from __future__ import annotations

import re

_LONG_DEFINE = r"(?m)^[ \t]*#[ \t]*define\b(?:.*\\\n)*.*"
_COMMENT = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//.*|(?P<comment>/\*(?:\\\n|.)*?\*/)|/\*(?s:.*)"""
# ABSL_NAMESPACE_BEGIN or Q_OBJECT, alone on a line
_MARKER = r"(?m)^((?=[A-Z_]*(?:_BEGIN|_END|BEGIN_|END_)|[ \t]*Q_OBJECT$)[ \t]*[A-Z_]+)[A-Z](?=\n(?!\s*[,=]))"
# class LEVELDB_EXPORT Status {
_EXPORT = r"(\bclass\s+)[A-Z_]{4}([A-Z0-9_]+)(?=\s+(?!final\b)\w+\s*(?:final\s*)?[:{])"
# int size_ ABSL_GUARDED_BY(mutex_);
_ANNOTATION = r"(\s)(?=[A-Z_]*(?:GUARDED_BY|LOCKS_EXCLUDED|LOCKS_REQUIRED)\()[A-Z_]{4}([A-Z_]+\([^()]*\))"


def without_comments(text: str) -> str:
    """Blanks those inside a #define, which the grammar ends at the first."""
    return re.sub(_LONG_DEFINE, lambda define: re.sub(_COMMENT, _blank, define[0]), text)


def _blank(match: re.Match[str]) -> str:
    comment = match["comment"]
    return "\\\n".join(" " * len(line) for line in comment.split("\\\n")) if comment else match[0]


def tamed(text: str) -> str:
    """A marker becomes a statement; an export macro or an annotation becomes an [[attribute]]."""
    text = re.sub(_MARKER, r"\1;", text)
    for pattern in (_EXPORT, _ANNOTATION):
        text = re.sub(pattern, r"\1[[\2]]", text)
    return text
