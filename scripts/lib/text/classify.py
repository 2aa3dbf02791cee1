"""Guess a note's type from its wording."""

from __future__ import annotations

_CUES = {
    "preference": ("i prefer", "i like", "我习惯", "我喜欢", "偏好"),
    "reminder": ("remind", "remember to", "提醒", "记得"),
    "todo": ("todo", "待办"),
    "decision": ("decided", "we chose", "决定", "采用"),
    "lesson": ("lesson", "learned", "turns out", "教训", "踩坑"),
    "risk": ("risk", "风险"),
    "constraint": ("must", "never", "必须", "禁止", "不能"),
}


def classify(text: str) -> str | None:
    lowered = text.lower()
    return next((kind for kind, cues in _CUES.items() if any(cue in lowered for cue in cues)), None)


def is_personal(text: str) -> bool:
    return classify(text) == "preference"


def is_general(text: str) -> bool:
    return classify(text) == "lesson"
