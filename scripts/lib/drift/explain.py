"""Why a note is stale: the diff of just the anchored code, and the commit responsible."""

from __future__ import annotations

from ..store.secrets import masked
from . import baselines, targets
from .freshness import STALE_STATES, Inspector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..store.record import Record
    from .freshness import Verdict

MAX_DIFF_LINES = 200
MAX_LINE_CHARACTERS = 500


def explain(memory: Memory, record: Record) -> list[dict[str, Any]]:
    """Assess a record, and give its `drift` entries with `diff` and `commit` added.

    `commit` has `hash`, `author`, `date` and `subject`, or is None for work that is not committed.
    """
    if memory.project is None:
        return []
    inspector = Inspector(memory)
    return explain_verdicts(inspector, record, inspector.judge(record))


def explain_verdicts(
    inspector: Inspector, record: Record, verdicts: list[tuple[dict[str, Any], Verdict]]
) -> list[dict[str, Any]]:
    stale = [pair for pair in verdicts if pair[1].state in STALE_STATES]
    return [{**drift, **_cause(inspector, *pair)} for drift, pair in zip(record.drift, stale, strict=True)]


def _cause(inspector: Inspector, anchor: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    if not anchor.get("prints"):
        return {"diff": "(never confirmed, so there is nothing to compare with)", "commit": None}

    def compute() -> dict[str, Any]:
        from .history import responsible_commit

        commit = responsible_commit(inspector.tree, anchor, verdict.target)
        safe = commit and {key: masked(value) for key, value in commit.items()}
        return {"diff": _diff(inspector, anchor, verdict.target), "commit": safe}

    files = inspector.signature(verdict.target)
    signature = files and f"{files} {verdict.target} {inspector.tree.project.head}"
    return inspector.memo(f"cause:{inspector.key(anchor, anchor['target'])}", signature, compute)


def _diff(inspector: Inspector, anchor: dict[str, Any], now_at: str) -> str:
    from difflib import unified_diff

    from .history import confirmed_piece

    path = targets.split(anchor["target"])[0]
    if baselines.is_private(path):
        return "(not shown: files of this kind hold credentials)"
    earlier = baselines.texts(inspector.home, anchor["prints"])
    if not earlier and (committed := confirmed_piece(inspector.tree, anchor)):
        earlier = [masked(committed.text)]
    if not earlier:
        return "(the confirmed code is neither on this machine nor in this clone's history)"
    piece = inspector.tree.piece(now_at)
    now = masked(piece.text).splitlines() if piece else []
    if targets.is_set(path):
        diffs = [_changed_files(text.splitlines(), now) for text in earlier]
    else:
        labels = (f"{anchor['target']} (confirmed)", f"{now_at} ({'now' if piece else 'gone'})")
        diffs = [list(unified_diff(text.splitlines(), now, *labels, lineterm="")) for text in earlier]
    # Of several confirmed versions, the nearest is the one that this branch started from.
    lines = min(reversed(diffs), key=lambda diff: sum(line[0] in "+-AMD" for line in diff))
    shown = [line[:MAX_LINE_CHARACTERS] for line in lines[:MAX_DIFF_LINES]]
    more = [f"({len(lines) - len(shown)} more lines)"] if len(lines) > len(shown) else []
    return "\n".join(shown + more) or "(only a masked secret differs)"


def _changed_files(old_listing: list[str], new_listing: list[str]) -> list[str]:
    old, new = ({line.partition(" ")[2]: line for line in lines} for lines in (old_listing, new_listing))
    differing = [file for file in sorted(old.keys() | new.keys()) if old.get(file) != new.get(file)]
    return [f"{'A' if file not in old else 'M' if file in new else 'D'} {file}" for file in differing]
