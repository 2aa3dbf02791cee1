"""Masking credentials in text.

Each pattern is compiled only when one of its trigger words occurs, because this runs on every write.
The secret is the pattern's last matching group, or all of the match where it has none.
"""

from __future__ import annotations

import re

MASK = "(redacted)"
_START = r"(?<![A-Za-z0-9])"
_NAMES = r"passw(?:or)?d|passphrase|pwd|secret|token|(?:api|access|private|secret|account)[_ -]?key"
_VALUE = r"""(?:\\?"([^"\\\n]{4,200})\\?"|'([^'\n]{4,200})'|`?([!#-&*-+\--:<-\[^_a-z|~]{6,}+)(?![(]))"""

# kind, trigger words in lower case, pattern
PATTERNS = (
    (
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
        r"(?:(?:(?!-----BEGIN)[\s\S]){0,16000}?-----END [A-Z ]{0,50}-----|(?:\s+[A-Za-z0-9+/=]{20,})+)",
    ),
    ("AWS key", ("akia", "asia"), _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (
        "GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{20,}",
    ),
    ("GitLab token", ("glpat-",), r"glpat-[A-Za-z0-9_-]{16,}"),
    ("Slack token", ("xox", "xapp-"), r"(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}"),
    ("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/([A-Za-z0-9/]{20,})"),
    ("API key", ("sk-",), r"(?<![A-Za-z0-9-])sk-(?=[A-Za-z_-]{0,200}[0-9A-Z])[A-Za-z0-9_-]{20,}"),
    (
        "Stripe key",
        ("k_live_", "k_test_", "whsec_"),
        r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",
    ),
    ("Google key", ("aiza", "ya29."), r"AIza[A-Za-z0-9_-]{30,}|ya29\.[A-Za-z0-9_-]{30,}"),
    (
        "registry token",
        ("npm_", "pypi-", "hf_", "dckr_pat_"),
        _START + r"(?:(?:npm|hf)_[A-Za-z0-9]{30,}|(?:pypi-AgE|dckr_pat_)[A-Za-z0-9_-]{20,})",
    ),
    ("SendGrid key", ("sg.",), _START + r"SG\.[A-Za-z0-9_-]{16,}\.[A-Za-z0-9_-]{16,}"),
    ("Alibaba or Tencent key", ("ltai", "akid"), _START + r"(?:LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{28,})"),
    ("JWT", ("eyj",), r"(?<![A-Za-z0-9_-])eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}"),
    ("URL password", ("://",), r"://[^\s/:@]{0,200}:([^\s/]{1,300})@(?=[\w\[])"),
    ("URL token", ("://",), r"(?<=://)([A-Za-z0-9_-]{24,300})@"),
    ("authorization", ("bearer ", "basic "), r"(?i:bearer|authorization: basic) +([A-Za-z0-9._~+/=-]{16,})"),
    (
        "credential",
        ("passw", "passphrase", "pwd", "secret", "token", "key"),
        rf"""(?i:{_NAMES})\\?["']?[ \t]{{0,8}}(?:=>|:=|=|:(?!:)|：| is )[ \t]{{0,8}}{_VALUE}""",
    ),
    ("credential", ("密码", "密钥", "令牌", "口令"), rf"(?:密码|密钥|令牌|口令) ?(?:是|为|：|:|=) ?{_VALUE}"),
)
_TRIGGERS = [trigger for _, triggers, _ in PATTERNS for trigger in triggers]
_NEEDS_A_SECOND_LOOK = ("URL password", "authorization", "credential")


def mask(text: str) -> tuple[str, list[str]]:
    """The text without its secrets, and the kind of each one found."""
    found: list[str] = []
    lowered = text.lower()
    if not any(map(lowered.__contains__, _TRIGGERS)):
        return text, found
    for kind, triggers, pattern in PATTERNS:
        if not any(trigger in lowered for trigger in triggers) or ("URL" in kind and "@" not in text):
            continue
        pieces, position = [], 0
        for match in re.finditer(pattern, text):
            start, end = match.span(match.lastindex or 0)
            if kind == "credential" and text[end : end + 1] not in ("'", '"', "\\"):
                end = start + len(text[start:end].rstrip(".:"))
            if kind not in _NEEDS_A_SECOND_LOOK or _is_literal(kind, text[start:end], match):
                pieces += [text[position:start], MASK]
                position = end
                found.append(kind)
        text = "".join([*pieces, text[position:]])
    return text, found


def masked(text: str) -> str:
    return mask(text)[0]


def first_secret_line(text: str) -> int:
    """The line on which masking first changes the text."""
    pairs = zip(text.split("\n"), masked(text).split("\n"), strict=False)
    return next((number for number, (raw, safe) in enumerate(pairs, 1) if raw != safe), 1)


def _is_literal(kind: str, value: str, match: re.Match[str]) -> bool:
    """Tell a credential from a placeholder, a variable's name or ordinary prose."""
    if MASK in value or value[:1] in "$<{%*" or len(set(value)) < 3:
        return False
    if kind == "URL password":
        return value.lower() not in ("password", "pass", "pwd", "secret", "token")
    if " " in value or not value.isascii() or value.startswith(("/", "./", "~/", "http")):
        return False
    has_digit = any(c.isdigit() for c in value)
    is_name = re.fullmatch(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[a-z_]+(?:\.[A-Za-z_]\w*)+\[?", value)
    if is_name:
        return False
    opening = match.group().lower()
    if opening.startswith(("pass", "pwd", "密码", "口令")):
        is_assigned = match.lastindex != 3 or opening.endswith("=" + value.lower())
        is_algorithm = re.search(r"(?i)^(?:sha|argon|pbkdf|base|utf|md|aes)-?\d", value)
        return not is_algorithm and (is_assigned or has_digit or any(c in "!@#$%^&*" for c in value))
    is_prose = re.fullmatch(r"[A-Za-z0-9]{1,7}(?:-[a-z]+)+|[\d.:-]+[a-zA-Z]{0,7}", value)
    is_random = len(value) >= 24 and value.isalpha() and sum(map(str.isupper, value)) * 3 > len(value)
    return len(value) >= 8 and not is_prose and (has_digit or is_random)
