"""Spot an explicit request to remember something in a prompt."""

from __future__ import annotations

import re

MOST_REQUESTS = 5
_CUES = ("remember", "记住", "記住", "记一下", "记下来")
# At the start of a sentence, so that "do you remember that" and "I can't remember" are not requests.
_REQUEST = r"""(?imx)
    (?: ^ | (?<=[.!?;]\s) | (?<=[。！？；]) ) [ \t]*
    (?: (?: please | also | and | oh | ok | okay | btw | from\ now\ on ) ,?[ ]
      | 请 | 請 | 你 | 帮我 | 另外 | 还有 | 以后 | [，,] )*
    (?: remember (?: \ that\b[:,]? | (?:\ this|\ for\ (?:later|next\ time))? \s*: )
      | (?: 记住 | 記住 | 记一下 | 记下来 ) (?! [了吗没嗎]|密码(?!不|要|必须|应)|我(?:功能|选项) ) [：:，,]? )
    \s* (?P<fact> .+ (?: \n [ \t]* [-*\d] .* )* )
"""


def things_to_remember(prompt: str) -> list[str]:
    """Each request's text, to the end of its line or of the list under it."""
    lowered = prompt.lower()
    if not any(cue in lowered for cue in _CUES):
        return []
    own_words = re.sub(r"(?ms)^[ \t]*```.*?(?:^[ \t]*```|\Z)", "", prompt.replace("\r\n", "\n"))
    facts = (found["fact"].strip() for found in re.finditer(_REQUEST, own_words))
    return [fact for fact in facts if len(fact) > 3 and not _is_question(fact)][:MOST_REQUESTS]


def _is_question(fact: str) -> bool:
    """As in "Remember that bug in the parser?"."""
    first_stop = re.search(r"[.!?](?=\s|$)|[。！？]", fact)
    return bool(first_stop and first_stop[0] in "?？")
