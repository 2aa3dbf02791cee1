"""What the store records about a branch."""

from __future__ import annotations

from ..store.layout import MANIFEST, manifest_text
from .lineage import base_branch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.layout import Scope
    from ..store.transaction import Transaction


def record_branch(tx: Transaction, scope: Scope) -> None:
    """Called for each branch scope that a transaction writes to."""
    project = tx.memory.project
    if project is None or tx.exists(scope.path(MANIFEST)):
        return
    base = base_branch(tx.memory) if scope == tx.memory.branch else None
    manifest: dict[str, object] = {"name": scope.branch, "base": base, "tip": project.tip(scope.branch)}
    tx.put_file(scope.path(MANIFEST), manifest_text(manifest), undoable=False)
