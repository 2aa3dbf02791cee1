"""Masking credentials in text.

Each pattern is compiled only when one of its trigger words occurs, because this runs on every write.
The secret is the pattern's last matching group, or all of the match where it has none.
"""

from __future__ import annotations

import re

MASK = "(redacted)"
_START = r"(?<![A-Za-z0-9])"
_NAMES = (
    r"""passw(?:or)?d|passphrase|(?-i:_PASS)|_pass(?= ?[=:] ?["'][^"'\s]{0,200}\d)|pwd|secret|token"""
    r"|(?:api|access|private|secret|account|encryption|signing|master)[_ -]?key(?:_base)?"
)
# What stands between a name and its value in code, Markdown and prose.
_ASSIGNS = (
    r"""(?:\\?["'`]\]?|\*\*)?(?: for [\w -]{1,40}?(?= is ))?[ \t]{0,40}"""
    r"(?:=>|:=|=|:(?!:)|：| is (?:now )?|(?:[是为]|已?[改换设][为成]了?)[:：]?)(?:\*\*)?[ \t]{0,40}"
)
# Looser joints, which count only before a string, or before one that does not read as a name.
_UNLIKE_A_NAME = r"""(?=["'](?![a-z]+(?:-[a-z\d]+)+["'])(?=[^"'\s]{0,200}\d)[^"'\s]{0,200}[a-z])"""
_DECLARES = (
    r"(?:(?:\[\d{0,4}\]|:[\w&'<>\[\]?|. ]{1,40}?| {1,20}string) {0,20}= {0,8}"  # a type: `KEY: &str = `
    r"|(?<=[A-Z])[ \t]{1,40}"  # `#define KEY `
    rf"""|(?:(?<=[A-Z])["'], ?|(?<=d)[ (]){_UNLIKE_A_NAME})(?=[buL@]?["'])"""  # `'KEY', `, `setPassword(`
)
# The name and the value as two fields, as in a container's `env`.
_PAIRS = r"""["']?,?\s{1,40}["']?(?:[\w.-]{1,200}\.)?value["']? ?[=:] ?"""
_VALUE = (
    r"""(?:[buL@]?\\?"([^"\\\n]{4,200})\\?"|[bu]?'([^'\n]{4,200})'"""
    r"|[`“「]?([!#-&*-+\--:<-\[^_a-z|~]{6,}+)(?![(]))"
)

# kind, trigger words in lower case, pattern
PATTERNS = (
    (
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
        r"(?:(?:(?!-----BEGIN|\n---\s|\n[a-z_]{1,30}: )[\s\S]){0,16000}?"  # never across a header's lines
        r"-----END [A-Z ]{0,50}-----|(?:\s+[A-Za-z0-9+/=]{20,})+)",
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
    (
        "webhook",
        ("/bot/v2/hook/", "/api/webhooks/"),
        r"(?:/bot/v2/hook/|/api/webhooks/\d{10,}/)([A-Za-z0-9_-]{30,})",
    ),
    ("Telegram token", (":aa",), r"(?<!\d)\d{8,10}:(AA[A-Za-z0-9_-]{30,})"),
    (
        "API key",
        ("sk-",),
        r"(?<![A-Za-z0-9-])sk-(?!(?:[a-z]{1,12}-){3})(?=[A-Za-z_-]{0,200}[0-9A-Z])[A-Za-z0-9_-]{20,}",
    ),
    ("API key", ("gsk_", "xai-"), _START + r"(?:gsk_|xai-)[A-Za-z0-9]{40,}"),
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
    (
        "authorization",
        ("bearer ", "authorization: "),
        r"(?i:bearer|authorization: (?:basic|token)) +([A-Za-z0-9._~+/=-]{16,})",
    ),
    (
        "command password",
        ("mysql",),
        r"""mysql(?>[^\n]{0,200}? --?u)[^\n]{0,100}? -p['"]?([!#-&(-_a-~]{4,})""",
    ),
    ("command password", ("identified by",), r"(?:IDENTIFIED BY|(?<=') identified by) '([^'\n]{4,200})'"),
    ("URL password", ("@tcp(",), r"(?<=\w):([^\s:]{4,200})@tcp\("),
    (
        "command password",
        ("curl ",),
        r"""curl [^\n]{0,300}?(?<= )(?:-u|--user) ['"]?[\w.@-]+:([!#-&(-_a-~]+)""",
    ),
    (
        "credential",
        ("passw", "passphrase", "_pass", "pwd", "secret", "token", "key"),
        rf"(?i:{_NAMES})(?:{_PAIRS}|{_DECLARES}|{_ASSIGNS}){_VALUE}",
    ),
    ("credential", ("--pass", "--token", "--secret", "--api-key"), rf"(?<=--)(?:{_NAMES}) {_VALUE}"),
    ("credential", ("env ",), rf"(?m)(?:(?<=^ENV )|(?<=[ `]ENV ))\w{{0,60}}?(?i:{_NAMES}) {_VALUE}"),
    ("credential", ("</password",), r"(?i:password)>([^<\s]{4,200})(?=</)"),
    (
        "credential",
        ("_key=", "_key:", "?key=", "&key=", "sessionid="),
        r"""(?:[A-Z]_KEY[=:] ?["']?|[?&]key=|(?i:sessionid)=)"""
        r"((?:[A-Za-z0-9+/]{24}|[0-9a-f-]{36})[A-Za-z0-9_+/=-]*)",
    ),
    (
        "credential",
        ("密码", "密钥", "秘钥", "令牌", "口令"),
        rf"(?:密码|[密秘]钥|令牌|口令)(?:{_ASSIGNS}|(?<=[码令]) (?![!-~]{{0,40}}[_./])){_VALUE}",
    ),
)
_TRIGGERS = [trigger for _, triggers, _ in PATTERNS for trigger in triggers]
_NEEDS_A_SECOND_LOOK = ("URL password", "command password", "authorization", "credential")
_PLACEHOLDERS = ("password", "pass", "pwd", "secret", "token", "string", "required", "optional")
_NOT_A_VALUE = (
    r"(?![A-Za-z0-9+/]{40}$)(?:[.~]?/|http|arn:|projects/).*"  # a place, unless it is an AWS secret
    r"|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[a-z_]+(?:\.[A-Za-z_]\w*)+\[?|[A-Z][a-z]+\.[A-Z0-9_]+|[a-z_]+\[\w*"
    r"|\d+(?:-\d+){1,2}"  # a range or a date
    r"|(?i:(?:sha|argon|pbkdf|base|utf|md|aes|rsa|bcrypt|secp|ed|u?int|oauth)"  # an algorithm or a type
    r"-?[\d.]{1,5}(?:-?[a-z]{1,6}\d{0,3}){0,2})"
)
_VARIABLE = r"(?:[a-z]+\d?_)+(?:password|passwd|token|secret|key)"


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
    if MASK in value or value[:1] in "<{%*" or len(set(value)) < 3 or value.lower() in _PLACEHOLDERS:
        return False
    if value[0] == "$" and re.fullmatch(r"\$(?:[A-Za-z_][\w.:]*|[{(].*)", value):
        return False
    if kind in ("URL password", "command password"):
        return not re.match(r"\d{1,5}[?#]", value)  # a port, then a query that holds an address
    if " " in value or not value.isascii() or re.fullmatch(_NOT_A_VALUE, value):
        return False
    lead = match.string[match.start() : match.start(match.lastindex or 0)]
    is_quoted = lead.endswith(("'", '"'))
    is_argument = lead.islower() and match.string[match.end() : match.end() + 1] in (",", ")")
    if not is_quoted and (is_argument or " = " in lead) and re.fullmatch(_VARIABLE, value):
        return False
    has_digit = any(c.isdigit() for c in value)
    if re.match("(?i)_?pass|pwd|密码|口令", lead):
        return is_quoted or lead.endswith("=") or has_digit or any(c in "!@#$%^&*" for c in value)
    is_prose = re.fullmatch(r"[A-Za-z0-9]{1,7}(?:-[a-z]+)+|[\d.:-]+[a-zA-Z]{0,7}", value)
    is_random = len(value) >= 24 and value.isalpha() and sum(map(str.isupper, value)) * 3 > len(value)
    return len(value) >= 8 and not is_prose and (has_digit or is_random)
