"""A plan's review as one file, which needs no server and loads nothing."""

from __future__ import annotations

import os
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from tempfile import mkstemp

from markupsafe import Markup

from ..curate import plans
from ..memory import Memory
from .templating import environment

STYLES = ("base.css", "content.css")
SCRIPTS = ("keys.js", "plan.js")


def write_review(memory: Memory, plan: plans.Plan, path: str) -> str:
    """Returns where it was written: by default a temporary file that only this user can read."""
    style, script = _joined(STYLES), _joined(SCRIPTS)
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; base-uri 'none'"
    template = environment().get_template("standalone.html")
    html = template.render(
        plan=plan,
        previews=plans.previews(memory, plan),
        project=memory.project,
        policy=f"{policy}; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
    )
    descriptor = None
    if not path:
        descriptor, path = mkstemp(".html", f"moorings-{plan['kind']}-")
    with open(descriptor or path, "w", encoding="utf-8", errors="replace") as file:
        file.write(html)
    return os.path.abspath(path)


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(files("moorings.lib.web").joinpath("static", name).read_text("utf-8") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
