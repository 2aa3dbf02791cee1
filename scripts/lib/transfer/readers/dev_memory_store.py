"""Finding this project's folders in a dev-memory store, which holds many repositories."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from ...errors import MooringsError
from ...project.checkout import Project
from ..tree import Tree, peek_json

MANIFEST = "manifest.json"
FINISHED = "_archived"
# From the store's root, its `repos`, a repository's folder, its `branches`, and one scope.
MANIFEST_PLACES = ("repos/*/repo/", "*/repo/", "repo/", "repos/*/branches/*/", "branches/*/", "*/", "")


def recognises(folder: Path) -> bool:
    manifests = (path for place in MANIFEST_PLACES for path in folder.glob(place + MANIFEST))
    return any("repo_key" in peek_json(path) for path in manifests)


def scope_folders(tree: Tree, project: Project, *, adopt: bool) -> Iterator[PurePosixPath]:
    """The folder of the repository's shared notes and of each branch. `adopt` takes another's as ours."""
    found = list(_scopes(tree, PurePosixPath()))
    owners = {path: _repository_of(tree.root / path) for path in found}
    repositories = list(dict.fromkeys(owners.values()))
    if adopt and len(repositories) > 1:
        raise MooringsError(
            "usage", "--adopt takes one repository.", f"Name its folder, such as {repositories[0]}."
        )
    ours = [folder for folder in repositories if adopt or _is_ours(folder, project)]
    for folder in repositories:
        if folder not in ours:
            name = _manifest(folder).get("repo_identity") or folder.name
            advice = "run the import there, or name this folder with --adopt if it is this project's"
            tree.skip(str(folder), f"it belongs to another repository ({name}); {advice}")
    return (path for path in found if owners[path] in ours)


def _scopes(tree: Tree, folder: PurePosixPath) -> Iterator[PurePosixPath]:
    path = tree.root / folder
    is_branch = path.parent.name in ("branches", FINISHED) and path.name != FINISHED
    if is_branch or path.name == "repo" or "repo_key" in peek_json(path / MANIFEST):
        yield folder
        return
    for child in tree.children(folder):
        if (tree.root / child).is_dir() and not child.name.startswith("."):
            yield from _scopes(tree, child)
        elif child.name == "INDEX.md" and folder.name == FINISHED:
            tree.skip(child, "it is an index, which Moorings writes afresh")
        else:
            tree.skip(child, "it is in no repository's or branch's folder")


def _repository_of(scope: Path) -> Path:
    branches = next((folder for folder in scope.parents[:2] if folder.name == "branches"), None)
    return (branches or scope).parent


def _manifest(repository: Path) -> dict[str, Any]:
    return {} if (repository / "repo").is_symlink() else peek_json(repository / "repo" / MANIFEST)


def _is_ours(repository: Path, project: Project) -> bool:
    """dev-memory knows a repository by its origin, else by its path. A name alone proves nothing."""
    remotes = [name.removeprefix("remote:") for name in project.identities if name.startswith("remote:")]
    roots = {project.root, project.main_root}
    manifest = _manifest(repository)
    identity = manifest.get("repo_identity")
    if not isinstance(identity, str):
        hashes = [hashlib.sha1(os.fsencode(name)).hexdigest()[:12] for name in (*remotes, *roots)]
        return repository.name.rpartition("-")[2] in hashes
    if identity.lower().removesuffix(".git") in remotes:
        return True
    # A folder without git goes by an id of its own, and the manifest says where that folder is.
    path = identity if project.is_git or os.path.isabs(identity) else str(manifest.get("repo_root", ""))
    is_remote = manifest.get("repo_identity_source") == "origin"
    return not is_remote and os.path.isabs(path) and os.path.realpath(path) in roots
