"""Spot an explicit request to remember something in a prompt."""

from __future__ import annotations

import re
from itertools import islice

MOST_REQUESTS = 5
MOST_CANDIDATES = 50
_CUES = ("remember", "记住", "記住", "记一下", "记下来")
# At the start of a sentence or clause, so that "do you remember that" and "I can't remember" are no requests.
_REQUEST = r"""(?imx)
    (?: ^ (?:[ \t]*[-*]\ )? | (?<=[.!?;]\s) | (?<=[。！？；]) | (?<=,\s)(?=and\ |but\ |so\ |please\ )
      | (?<=，)(?=[请請顺另]|记住(?:[：:，,。！我这以不别]|$)) ) [ \t]*+
    (?: (?: please | also | and | but | so | just | oh | ok | okay | btw | from\ now\ on
          | I\ (?:want|need)\ you\ to | you\ (?:should|must) | (?P<polite> (?:can|could|would)\ you ) ) ,?[ ]
      | 请 | 請 | 你 | 要 | 帮我 | 麻烦 | 顺便 | 务必 | 一定 | 另外 | 还有 | 以后 | [，,] ){0,6}
    (?: (?P<back> remember\ (?:that|this) (?:\ for\ (?:later|next\ time|the\ future))? (?:,?\ please)?
                  (?= [.!]+(?:\s|$) | \s*+\Z )
                | [记記]住 (?:这一?点|这个|这条)? (?= [。！!] | \s*+\Z ) )
      | (?: remember (?(polite) \ that (?=\ (?:I|we|my|our|the)\b)
                     | (?: \ that\b[:,]? | (?:\ this|\ for\ (?:later|next\ time))? \s*: | ,
                         | (?=\ (?:I|we|my|our)\b) | \ to(?=\ (?:always|never)\b) ) )
          | (?: [记記]住 | 记一下 | 记下来 ) (?: (?:这一?点|这个|这条)? [：:，,]
                # "Remember password" and "remember the user's choice" are features of the user's program.
                | (?! [了吗没嗎] | 密码(?!不|要|必须|应) | 我\W?(?:功能|选项|按钮|复选)
                      | 登录状态 | 用户(?:的|选择|上次|输入) ) ) )
        \s* (?P<fact> .+ (?: \n [ \t]* [-*\d] .* )* ) )
"""
_TAG_QUESTION = r"(?i)[,，] ?(?:ok|okay|got it|好吗|好嗎|行吗|可以吗|知道吗)[?？]$"
_SENTENCE_END = r"[.!?](?=\s|$)|[。！？]"


def things_to_remember(prompt: str) -> list[str]:
    """Each request's text, to the end of its line or of the list under it."""
    lowered = prompt.lower()
    if not any(cue in lowered for cue in _CUES):
        return []
    own_words = re.sub(r"(?ms)^[ \t]*```.*?(?:^[ \t]*```|\Z)", "", prompt.replace("\r\n", "\n"))
    facts = []
    for found in islice(re.finditer(_REQUEST, own_words), MOST_CANDIDATES):
        fact = _last_sentence(own_words[: found.start()]) if found["back"] else found["fact"].strip()
        fact = re.sub(_TAG_QUESTION, "", fact)
        if found["polite"]:
            fact = re.sub(r"\?(?=\s|$)", ".", fact, count=1)
        if len(fact) > 3 and not _is_question(fact):
            facts.append(fact)
    return facts[:MOST_REQUESTS]


def _last_sentence(text: str) -> str:
    """What a closing "Remember that." points back to."""
    line = text.rstrip().rstrip(",，").rpartition("\n")[2]
    starts = [stop.end() for stop in re.finditer(_SENTENCE_END, line) if stop.end() < len(line)]
    return line[max(starts, default=0) :].strip()


def _is_question(fact: str) -> bool:
    """As in "Remember that bug in the parser?"."""
    first_stop = re.search(_SENTENCE_END, fact)
    return bool(first_stop and first_stop[0] in "?？")
