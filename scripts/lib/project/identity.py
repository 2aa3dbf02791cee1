"""Which memory a checkout belongs to.

A project goes by several identities, strongest first: `remote:host/path`, `local:<hash>` (a remote on this
disk), `root:<first commit>` and `marker:<id>`. The store's manifest lists those it has seen.
"""

from __future__ import annotations

import os
import re

from ..store.files import digest, names_in, read_exact, signature
from ..store.layout import read_manifest
from ..store.state import load_state, load_states, save_state
from ..text.slug import slugify
from .checkout import MARKER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .checkout import Project


def identify(home: str, project: Project) -> None:
    """Set the project's `identities`, `name` and `key`."""
    project.identities = _git_identities(project)
    if marker := (read_exact(os.path.join(project.root, MARKER), 200) or "").strip():
        project.identities.append(f"marker:{digest(marker)}")
    strongest = project.identities[0] if project.identities else birth_of(project)
    if strongest.startswith("remote:"):
        project.name = strongest.rpartition("/")[2]
    elif project.common_dir and os.path.basename(project.common_dir) == ".git":
        project.name = os.path.basename(os.path.dirname(project.common_dir))
    project.key = repo_key(project.name, strongest)
    if not os.path.isdir(os.path.join(home, "repos", project.key)):
        project.key = _known_key(home, project) or project.key


def repo_key(name: str, identity: str) -> str:
    return f"{slugify(name)[:40] or 'project'}-{digest(identity, 6)}"


def normalise_remote(url: str) -> str | None:
    """`host/path` for any spelling of a remote, without credentials or port; None for a path on this disk."""
    match = re.fullmatch(r"(?!file:)\w[\w+.-]*://(?:[^/]*@)?([^/:]+)(?::\d*)?/(.+)", url) or re.fullmatch(
        r"(?:[^/]*@)?([^/:]{2,}):(?!//)(.+)", url
    )
    if match is None:
        return None
    path = match[2].partition("?")[0].strip("/").removesuffix(".git")
    return f"{match[1]}/{path}".lower()


def remember_checkout(home: str, project: Project) -> None:
    name = f"checkouts/{digest(project.root)}.json"
    checkout = {"root": project.root, "key": project.key, "birth": birth_of(project)}
    if load_state(home, name) != checkout:
        save_state(home, name, checkout)


def known_checkouts(home: str) -> dict[str, list[str]]:
    """For each repo key, the folders on this machine that have written to it and still exist."""
    checkouts: dict[str, list[str]] = {}
    for checkout in load_states(home, "checkouts"):
        if os.path.isdir(checkout["root"]):
            checkouts.setdefault(checkout["key"], []).append(checkout["root"])
    return checkouts


def known_identities(home: str) -> dict[str, list[str]]:
    """For each repo key in the store, the identities that its manifest lists."""
    listed = {}
    for key in names_in(os.path.join(home, "repos")):
        identities = read_manifest(os.path.join(home, "repos", key)).get("identities")
        listed[key] = [str(identity) for identity in identities] if isinstance(identities, list) else []
    return listed


def _known_key(home: str, project: Project) -> str | None:
    listed = known_identities(home)
    has_remote = bool(project.identities) and project.identities[0].startswith("remote:")
    for key, identities in listed.items() if has_remote else ():
        if project.identities[0] in identities:
            return key
    # This very checkout keeps its memory when its remote is renamed or moves to another host.
    birth = birth_of(project)
    for checkout in load_states(home, "checkouts") if listed else ():
        if checkout["birth"] == birth and checkout["key"] in listed:
            return str(checkout["key"])
    if has_remote:
        # A fork, or a project made from a template, shares a first commit but is not the same project.
        listed = {key: ids for key, ids in listed.items() if not any(i.startswith("remote:") for i in ids)}
    for identity in project.identities:
        if len(keys := [key for key, identities in listed.items() if identity in identities]) == 1:
            return keys[0]
    return None


def birth_of(project: Project) -> str:
    """Tells this very `.git` from any other, before it has a commit and wherever it is moved."""
    folder = project.common_dir or project.root
    for path in (os.path.join(folder, "description" if project.is_git else MARKER), folder):
        if os.path.exists(path):
            status = os.stat(path)
            return f"birth:{status.st_ino}:{status.st_mtime_ns if path != folder else folder}"
    return f"birth:{folder}"


def _git_identities(project: Project) -> list[str]:
    if project.common_dir is None:
        return []
    stamp = signature(os.path.join(project.common_dir, "config"))
    remote = project.index.memo(f"remote:{project.common_dir}", stamp, lambda: _remote(project))
    root = project.index.memo(f"root:{project.common_dir}", birth_of(project), lambda: _root(project))
    return [identity for identity in (remote, root) if identity]


def _remote(project: Project) -> str | None:
    listed = project.git("config", "--file", f"{project.common_dir}/config", "--null", "--list")
    if listed is None:
        return None
    settings = [entry.partition("\n") for entry in listed.split("\0")]
    urls = {
        key: url for key, _, url in reversed(settings) if key.startswith("remote.") and key.endswith(".url")
    }
    url = urls.get("remote.origin.url") or next(reversed(urls.values()), "")
    if not url:
        return ""
    if remote := normalise_remote(url):
        return f"remote:{remote}"
    return f"local:{digest(os.path.realpath(os.path.join(project.root, url.removeprefix('file://'))))}"


def _root(project: Project) -> str | None:
    tip = (project.default_branch and project.tip(project.default_branch)) or project.head
    roots = tip and project.git("rev-list", "--max-parents=0", "--first-parent", tip)
    return f"root:{roots.split()[0]}" if roots else None
