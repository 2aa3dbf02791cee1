"""Opting a scope in, and setting a machine up from what a remote holds."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable
from typing import Any

from ..changes.commits import ensure_repository, vault_git
from ..changes.skeleton import add_project_files, add_store_files
from ..errors import MooringsError
from ..memory import Memory
from ..store.files import names_in
from ..store.layout import MANIFEST, read_manifest
from . import network
from .generated import read_manifest_text
from .links import BRANCH_PREFIX, Link, load_links, public_url

VAULT = re.compile(r"user|repos/\w[\w-]{0,199}")


def chosen_vault(memory: Memory, scope: str | None) -> str:
    """By default this project's memory, and outside any project the user scope."""
    if scope == "user" or (scope is None and memory.project is None):
        return "user"
    return f"repos/{memory.require_project().key}"


def link_one(memory: Memory, vault: str, url: str, *, dry_run: bool) -> Link:
    """A project joins the branch that has its identity, whatever key another machine gave it."""
    offered = _offered(url)
    known = load_links(memory.home).get(vault)
    if known and known.url == public_url(url):
        return Link(vault, url, known.branch, known.approved)
    with memory.transaction("init", "sync", dry_run=dry_run) as tx:
        add_store_files(tx)
        if vault != "user":
            add_project_files(tx)
    theirs = vault
    if vault != "user" and vault not in offered:
        identities = [*memory.require_project().identities, *_identities_here(memory.home, vault)]
        theirs = _same_project(identities, offered) or vault
    return Link(vault, url, BRANCH_PREFIX + theirs)


def link_all(memory: Memory, url: str) -> tuple[list[Link], list[dict[str, str]]]:
    """A link for each scope that the remote holds, and the reason for each one that is passed over."""
    offered = _offered(url)
    if not offered:
        raise MooringsError(
            "empty_remote",
            f"{public_url(url)} holds no memory.",
            "Run `moorings sync --remote URL` first, on the machine that has the notes.",
        )
    home, known = memory.home, load_links(memory.home)
    keys = names_in(os.path.join(home, "repos"))
    here = {f"repos/{key}": _identities_here(home, f"repos/{key}") for key in keys}
    links: dict[str, Link] = {}
    skipped = []
    for theirs, identities in offered.items():
        branch = BRANCH_PREFIX + theirs
        vault = theirs if theirs in here else _same_project(identities, here) or theirs
        earlier = links.get(vault) or known.get(vault)
        if earlier and (public_url(earlier.url), earlier.branch) != (public_url(url), branch):
            reason = f"{vault} already syncs with {earlier.branch} of {public_url(earlier.url)}"
            skipped.append({"path": branch, "reason": reason})
        else:
            # Where this machine has nothing of its own yet, there is nothing to show before a first push.
            is_empty = not any(name[0] != "." for name in names_in(os.path.join(home, vault)))
            links[vault] = Link(vault, url, branch, earlier.approved if earlier else is_empty)
    return list(links.values()), skipped


def _offered(url: str) -> dict[str, list[str]]:
    """The vaults that a remote holds, each with its project's identities."""
    with tempfile.TemporaryDirectory() as folder:
        ensure_repository(folder)
        network.fetch_all_tips(folder, url)
        branches = (vault_git(folder, "for-each-ref", "--format=%(refname:lstrip=2)") or "").split()
        vaults = [branch.removeprefix(BRANCH_PREFIX) for branch in branches]
        return {
            vault: _identities(
                read_manifest_text(vault_git(folder, "show", f"{BRANCH_PREFIX}{vault}:{MANIFEST}") or "")
            )
            for vault in vaults
            if VAULT.fullmatch(vault)
        }


def _identities_here(home: str, vault: str) -> list[str]:
    return _identities(read_manifest(os.path.join(home, vault)))


def _identities(manifest: dict[str, Any]) -> list[str]:
    listed = manifest.get("identities")
    return list(map(str, listed)) if isinstance(listed, list) else []


def _same_project(identities: Iterable[str], candidates: dict[str, list[str]]) -> str | None:
    """Two with different remotes are different projects, though a fork shares its first commit."""
    mine = set(identities)
    remotes = {identity for identity in mine if identity.startswith("remote:")}
    fitting = [vault for vault, theirs in candidates.items() if remotes.intersection(theirs)] or [
        vault
        for vault, theirs in candidates.items()
        if mine.intersection(theirs) and not (remotes and any(i.startswith("remote:") for i in theirs))
    ]
    return fitting[0] if len(fitting) == 1 else None
