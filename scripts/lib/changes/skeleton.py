"""The files that the store, a project and a branch get with their first write."""

from __future__ import annotations

import os

from ..shipped import shipped_path
from ..store.files import read_exact
from ..store.layout import FORMAT_VERSION, MANIFEST, manifest_text, read_manifest, vault_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .transaction import Transaction

CONFIG_TEXT = f"""\
# Settings for Moorings. docs/commands.md lists them all.
format: {FORMAT_VERSION}
"""


def add_skeleton(tx: Transaction) -> None:
    add_store_files(tx)
    project = tx.memory.project
    if project and any(vault_of(key) == f"repos/{project.key}" for key in tx.entries):
        add_project_files(tx)
    if scopes := [scope for scope in tx.scopes if scope.kind == "branch" and not scope.finished]:
        from ..branches.manifest import record_branches

        record_branches(tx, scopes)


def add_store_files(tx: Transaction) -> None:
    home = tx.memory.home
    if not tx.exists(config := os.path.join(home, "config.yaml")):
        os.chmod(home, 0o700)
        tx.put_file(config, CONFIG_TEXT, undoable=False)
    if not tx.exists(guide := os.path.join(home, "CONVENTIONS.md")):
        tx.put_file(guide, read_exact(shipped_path("conventions", "CONVENTIONS.md")), undoable=False)


def add_project_files(tx: Transaction) -> None:
    """Note every name that the project goes by, so that its memory is found under any of them."""
    from ..project.identity import remember_checkout

    home, project = tx.memory.home, tx.memory.require_project()
    folder = os.path.join(home, "repos", project.key)
    manifest = read_manifest(folder)
    known = manifest.get("identities")
    identities = sorted({*map(str, known if isinstance(known, list) else ()), *project.identities})
    if identities != known:
        text = manifest_text({"name": project.name, **manifest, "identities": identities})
        tx.put_file(os.path.join(folder, MANIFEST), text, undoable=False)
    remember_checkout(home, project)
