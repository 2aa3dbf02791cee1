"""Which remote each vault goes to. The choice is this machine's own, and is never synced."""

from __future__ import annotations

import os
import re
from dataclasses import asdict, dataclass
from urllib.parse import urlsplit

from ..errors import MooringsError
from ..store.files import remove
from ..store.secrets import mask
from ..store.state import load_states, save_state, state_path

FOLDER = "remotes"
BRANCH_PREFIX = "moorings/"


@dataclass
class Link:
    """Nothing is pushed until `approved`."""

    vault: str
    url: str
    branch: str
    approved: bool = False


def load_links(home: str) -> dict[str, Link]:
    links = [Link(**state) for state in load_states(home, FOLDER)]
    return {link.vault: link for link in sorted(links, key=lambda link: (link.vault != "user", link.vault))}


def save_link(home: str, link: Link) -> None:
    save_state(home, _file(link.vault), {**asdict(link), "url": public_url(link.url)})


def drop_link(home: str, vault: str) -> None:
    remove(state_path(home, _file(vault)))


def _file(vault: str) -> str:
    return f"{FOLDER}/{vault.replace('/', '.')}.json"


def checked_url(url: str) -> str:
    """A remote as git is to be given it: a path on this disk is made absolute."""
    if not url.strip() or url.startswith("-") or not url.isprintable():
        raise MooringsError(
            "bad_remote",
            "That is not the address of a git remote.",
            "Give a URL or a path, such as git@example.com:me/memory.git.",
        )
    return url if re.match(r"[^/]+:", url) else os.path.abspath(os.path.expanduser(url))


def public_url(url: str) -> str:
    """Without a password or token. A user name stays, since ssh and credential helpers go by it."""
    scheme, authority, rest = _split(url)
    if not scheme:
        return url
    login, _, host = authority.rpartition("@")
    name = login.partition(":")[0]
    is_name = name and not mask(f"{scheme}{name}@{host}")[1]
    return f"{scheme}{name}@{host}{rest}" if is_name else f"{scheme}{host}{rest}"


def without_credentials(text: str, url: str) -> str:
    """What git said about a remote, fit to be shown."""
    if url == public_url(url):
        return text
    login = _split(url)[1].rpartition("@")[0]
    for secret in filter(None, (login, login.partition(":")[2], urlsplit(url).query)):
        text = text.replace(secret, "(redacted)")
    return text


def _split(url: str) -> tuple[str, str, str]:
    """The scheme, what stands before the path, and the path without a query."""
    match = re.match(r"([\w+.:-]+://)([^/]*)([^?]*)", url)
    return (match[1], match[2], match[3]) if match else ("", "", url)
