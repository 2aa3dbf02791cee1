"""Which other branches' notes a branch sees."""

from __future__ import annotations

from ..store.layout import branch_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..store.layout import Scope


def base_branch(memory: Memory) -> str | None:
    """The branch that the one checked out was cut from."""
    project = memory.project
    return project.default_branch if project and project.on_feature_branch else None


def borrowed_scopes(memory: Memory) -> list[Scope]:
    base = base_branch(memory)
    return [branch_scope(memory.home, memory.require_project().key, base)] if base else []
