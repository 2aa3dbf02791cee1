"""Titles and descriptions for notes that were given none."""

from __future__ import annotations

from .tokens import clip

TITLE_TOKENS = 20
DESCRIPTION_TOKENS = 45
SENTENCE_ENDS = (". ", "! ", "? ", "。", "！", "？", "; ", "；")
ABBREVIATIONS = ("e.g", "i.e", " vs", " cf")


def one_line(text: str) -> str:
    return " ".join(text.split())


def derive_title(body: str) -> str:
    """The opening heading, else the first sentence."""
    lines = _prose_lines(body)
    if not lines:
        return "Untitled"
    if _is_heading(lines[0]):
        return clip(lines[0].strip("# "), TITLE_TOKENS * 2) or "Untitled"
    line = _unmarked(lines[0])
    ends = [at for mark in SENTENCE_ENDS if (at := line.find(mark, 4)) > 0]
    end = min([at for at in ends if not line[:at].endswith(ABBREVIATIONS)], default=len(line))
    return clip(line[:end].rstrip(".:： ") or line, TITLE_TOKENS)


def derive_description(body: str) -> str:
    """The opening words, headings aside."""
    prose = [_unmarked(line) for line in _prose_lines(body) if not _is_heading(line)]
    return clip(" ".join(prose[:8]), DESCRIPTION_TOKENS) or derive_title(body)


def without_heading(body: str, title: str) -> str:
    """The body without an opening heading that only repeats the title."""
    first, _, rest = body.lstrip().partition("\n")
    return rest if _is_heading(first) and first.strip("# \r") == title else body


def _prose_lines(body: str) -> list[str]:
    """The lines outside code blocks, or the code if there is nothing else."""
    prose: list[str] = []
    code: list[str] = []
    is_code = False
    for line in map(one_line, body.lstrip()[:2000].splitlines()):
        if line.startswith("```"):
            is_code ^= line.count("```") == 1
        elif line.strip("-=*_ ") and not line.startswith("<!--"):
            (code if is_code else prose).append(line)
    return prose or code


def _is_heading(line: str) -> bool:
    return line.startswith("#") and line.lstrip("#").startswith(" ")


def _unmarked(line: str) -> str:
    return line[2:] if line.startswith(("- ", "* ", "> ")) else line
