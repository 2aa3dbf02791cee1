"""Awkward texts and JSON values, and damage to sound ones. All randomness comes from one seeded source."""

import copy
import json
import random

WORDS = (
    "retry",
    "uploads",
    "invoice",
    "缓存",
    "发布前",
    "Ángel",
    "✅",
    "İ",
    "ß",
    "ǅ",
    "²",
    "٣",
    "①",
    "ﬃ",
    "e\u0301",
)
CONTROLS = (
    "\0",
    "\x1b[2J",
    "\x7f",
    "\x85",
    "\x0c",
    "\u2028",
    "\ufeff",
    "\uffff",
    "\ud800",
    "\udc80",
    "\udfff",
)
SPACES = (" ", "  ", "\t", "\n", "\n\n", "\r", "\r\n", "\xa0", "\u3000")
MARKS = (
    *"\"'`\\:#-*&!%@|>{}[](),.?=/~^$_：，。",
    "---",
    "...",
    "- ",
    ": ",
    " #",
    "&a ",
    "*a",
    "!!int ",
    "../",
)
MARKUP = (
    "[[",
    "]]",
    "](",
    ".md)",
    "```",
    "<!--",
    "<<<<<<< a\n",
    "=======\n",
    ">>>>>>> b\n",
    "# ",
    "%00",
    "%ff",
)
NUMBERS = ("0", "-1", "1.5", "1e999", "0x1f", "9" * 20, "9" * 5000, "nan", "true", "null", "no", "v4.12.0")
DATES = ("2027-01-02", "0001-01-01T00:00+14:00", "9999-12-31", "2027/13/40", "99:99", "last week", "in 0000")
TIMES = (
    " days ago",
    " years ago",
    "last ",
    "since ",
    "before ",
    "May ",
    "年",
    "月",
    "天前",
    "Q4 ",
    "9999",
    "0001",
)
SECRETS = (
    "password=",
    "token: ",
    "密码是",
    "://",
    "u:p4ssw0rd@h",
    "Bearer ",
    "sk-",
    "eyJ",
    "SG.",
    "ghp_",
    "key",
)
KEYS = ("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "A1b2C3d4E5f6G7h8I9j0K1l2")
PHRASES = (
    "remember that ",
    "记住",
    "never ",
    "not ",
    "we chose ",
    "app.py",
    "::",
    "retry()",
    "cat ",
    "&&",
    "AND",
)
ATOMS = (
    WORDS,
    WORDS,
    CONTROLS,
    SPACES,
    SPACES,
    MARKS,
    MARKS,
    MARKUP,
    NUMBERS,
    DATES,
    TIMES,
    SECRETS,
    KEYS,
    PHRASES,
)
# JSON that `json.dumps` cannot or will not write.
RAW = ("9" * 5000, "1e999", "NaN", *("[" * depth + "]" * depth for depth in (40, 400, 960, 100_000)))


class Inputs(random.Random):
    def atom(self):
        return self.choice(self.choice(ATOMS))

    def text(self):
        return "".join(self.atom() for _ in range(self.choice((1, 1, 2, 3, 6, 20))))

    def long_text(self, size):
        """A short unit repeated, which is what makes a pattern backtrack."""
        unit = "".join(self.atom()[:30] for _ in range(self.randint(1, 3)))
        return self.text()[:50] + unit * (size // len(unit)) + self.text()[:50]

    def damaged(self, text):
        for _ in range(self.randint(1, 3)):
            start = self.randrange(len(text) + 1)
            text = (
                text[:start] + self.choice(("", self.atom(), self.text())) + text[start + self.randrange(4) :]
            )
        return text

    def value(self):
        return self.choice(
            (
                *[self.text] * 6,
                lambda: self.choice(
                    (None, True, False, 0, -1, 3.0, 0.5, 2**31, 2**63, 10**30, 1e300, [], {})
                ),
                lambda: f"<raw {self.randrange(len(RAW))}>",
                lambda: self.atom()[:10] * 300,
                lambda: [self.value() for _ in range(self.randint(1, 3))],
                lambda: {self.text(): self.value()},
            )
        )()

    def changed(self, sample, keys=()):
        """A JSON object with a value or two replaced, damaged, removed or added."""
        sample = copy.deepcopy(sample)
        for _ in range(self.randint(1, 2)):
            holder, key = self.choice([*_places(sample), (sample, "")])
            roll = self.random()
            if key == "" or (roll < 0.25 and isinstance(holder, dict)):
                holder[self.choice([*keys, self.text()])] = self.value()
            elif roll < 0.3:
                del holder[key]
            elif roll < 0.6 and isinstance(holder[key], str):
                holder[key] = self.damaged(holder[key])
            else:
                holder[key] = self.value()
        return sample

    def json(self, value):
        text = json.dumps(value)
        for number, raw in enumerate(RAW):
            text = text.replace(f'"<raw {number}>"', raw)
        return as_bytes(self.damaged(text) if self.random() < 0.05 else text)


def as_bytes(text):
    return text.encode(errors="surrogatepass")


def as_argument(text):
    """As Python receives it from a command line, which cannot hold a NUL."""
    return as_bytes(text.replace("\0", "")).decode(errors="surrogateescape")


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
