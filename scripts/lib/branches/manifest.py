"""Writing what is known about a branch into its manifest, where other machines find it."""

from __future__ import annotations

import os
import time

from ..store.layout import MANIFEST, manifest_text, read_manifest
from .lineage import branches_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.layout import Scope
    from .survey import Survey
    from .tracks import Track

SHARED_CHANGES = 3
SHARED_FILES = 12


def record_branches(tx: Transaction, scopes: list[Scope]) -> None:
    """Called with the unfinished branch scopes that a transaction writes to."""
    memory, project = tx.memory, tx.memory.project
    waiting: dict[str, Scope] = {}
    for scope in scopes:
        path = scope.path(MANIFEST)
        parent, _, folder = scope.key.rpartition("/")
        if path.removeprefix(memory.home + os.sep) in tx.entries or not _gains_a_file(tx, scope):
            continue
        if project is None or parent != branches_key(project):
            if not tx.exists(path):
                tx.put_file(path, manifest_text({"name": scope.branch}), undoable=False)
        elif not (scope == memory.branch and memory.lineage.is_recorded and tx.exists(path)):
            waiting[folder] = scope
    if not waiting:
        return
    from .survey import Survey

    survey = Survey(memory)
    for folder, scope in waiting.items():
        if folder not in survey.ledger.tracks:
            survey.enrol(survey.begin(folder, scope.branch))
    survey.in_default  # noqa: B018 - notes written after a merge are marked as such, a branch's first too
    for folder, scope in waiting.items():
        put_manifest(tx, survey, survey.ledger.tracks[folder], undoable=False, added=_new_notes(tx, scope))
    survey.save()


def put_manifest(
    tx: Transaction, survey: Survey, track: Track, *, undoable: bool, added: list[str] | None = None
) -> None:
    scope = survey.scope(track)
    stored = read_manifest(scope.folder)
    manifest = manifest_of(track)
    if track.name == survey.project.default_branch:  # every clone has it, from another day and commit
        manifest = {
            key: value for key, value in manifest.items() if key in ("name", "formerly", "provenance")
        }
    if added and "landed" in manifest:
        manifest["later"] = [*manifest.get("later", ()), *added]
    unknown = {key: value for key, value in stored.items() if key not in (*track.manifest, *manifest)}
    track.manifest = manifest
    if {**manifest, **unknown} != stored:
        tx.put_file(scope.path(MANIFEST), manifest_text({**manifest, **unknown}), undoable=undoable)


def manifest_of(track: Track) -> dict[str, Any]:
    old = track.manifest
    landed = track.new_landing or old.get("landed")
    keys = ("tip", "fork", "time", "digest", "commits")
    changes = [{**{key: c[key] for key in keys}, "files": c["files"][:SHARED_FILES]} for c in track.changes]
    manifest = {
        "name": track.name,
        "base": track.base,
        "born": old.get("born", track.born or int(time.time())),
        "start": old.get("start", track.start),
        "tip": track.tip,
        "changes": changes[-SHARED_CHANGES:],
        "landed": landed,
        "later": old.get("later") if landed == old.get("landed") else None,
        "formerly": track.formerly,
        "retired": track.is_retired or old.get("retired"),
        "inherits": old.get("inherits"),
        "provenance": old.get("provenance"),
    }
    # A clone that still has the branch under its old name must not rename it back.
    if track.name in old.get("formerly", ()) and old.get("name") not in track.seen.get("was", ()):
        manifest["name"] = old.get("name", track.name)
    return {key: value for key, value in manifest.items() if value}


def record_head(memory: Memory) -> None:
    """For the stop hook: note where every branch is, in each repository here, while git still has it.

    That is this machine's state. Manifests change only for a rename, a reused name or a merge.
    """
    others = memory.workspace.repositories.values() if memory.project and memory.workspace else ()
    for view in (memory, *map(memory.at, others)):
        if view.lineage.is_unsettled:
            publish(view, tips=False)


def publish(memory: Memory, *, tips: bool = True) -> None:
    """Bring the manifests up to date; before a sync, with the branches' last commits too."""
    if memory.project is None or not memory.lineage.scopes:
        return
    from .survey import Survey

    with memory.transaction("branch", "manifests") as tx:
        survey = Survey(memory)
        survey.in_default  # noqa: B018 - finds the landings
        for track in survey.ledger.tracks.values():
            if track.is_unsettled or (tips and track.tip and track.tip not in track.shared):
                put_manifest(tx, survey, track, undoable=False)
    survey.save()


def _gains_a_file(tx: Transaction, scope: Scope) -> bool:
    return any(key.startswith(f"{scope.key}/") and e["after"] is not None for key, e in tx.entries.items())


def _new_notes(tx: Transaction, scope: Scope) -> list[str]:
    notes = [e for e in tx.entries.values() if "id" in e and e["path"].startswith(f"{scope.key}/notes/")]
    old = {entry["id"] for entry in notes if entry["was"]}
    return [entry["id"] for entry in notes if entry["id"] not in old]
