"""File names made from people's words."""

from __future__ import annotations

MAX_CHARACTERS = 60
MAX_BYTES = 120


def slugify(text: str) -> str:
    """Lower-case words joined by hyphens. Letters of any script stay, so Chinese titles remain readable."""
    words = "".join([c if c.isalnum() else " " for c in text[:400].lower()]).split()
    whole = "-".join(words)
    slug = whole[:MAX_CHARACTERS].encode()[:MAX_BYTES].decode(errors="ignore")
    if slug != whole and whole[len(slug)] != "-" and slug.rfind("-") > MAX_CHARACTERS // 2:
        slug = slug[: slug.rfind("-")]
    return slug.strip("-")
