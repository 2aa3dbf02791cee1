"""The parts of the context that are not notes: the branch, prefaces, skills and folders."""

from __future__ import annotations

import os
from functools import partial

from ..branches.lineage import base_branch
from ..project.identity import known_identities
from ..store import limits
from ..store.files import encode, is_within, names_in, read_exact, signature
from ..store.frontmatter import Document
from ..store.layout import PREFACE, SKILLS_FOLDER, repo_scope
from ..store.parsing import servable_text
from ..text.titles import one_line
from ..text.tokens import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from ..project.checkout import Project
    from ..store.layout import Scope

AREAS_SHOWN = 6


def branch_line(memory: Memory) -> str:
    """The base of a feature branch, and the areas that its commits change."""
    project, base = memory.project, base_branch(memory)
    if project is None or base is None:
        return ""
    # The default branch too: a stacked branch is rebased onto it once its base has landed.
    refs = [
        f"refs/{kind}/{name}"
        for name in (base, project.default_branch)
        for kind in ("heads", "remotes/origin")
    ]
    head, bases = project.head, list(dict.fromkeys(filter(None, map(project.refs.get, refs))))
    areas = None
    if head and bases:
        key = f"areas:{project.common_dir}:{project.branch}"
        areas = memory.index.memo(key, f"{head} {bases}", lambda: _changed_areas(project, head, bases))
    return f"Branch {project.branch}, cut from {base}." + (f" Changed areas: {areas}." if areas else "")


def _changed_areas(project: Project, head: str, bases: list[str]) -> str | None:
    fork = project.git("merge-base", head, *bases)
    listed = fork and project.git("diff", "--name-only", "-z", fork.strip(), head)
    if listed is None:
        return None
    counts: dict[str, int] = {}
    for path in filter(None, encode(listed).decode(errors="replace").split("\0")):
        area = "/".join(path.split("/")[:-1][:2]) + "/" if "/" in path else path
        counts[area] = counts.get(area, 0) + 1
    ranked = sorted(counts, key=lambda area: -counts[area])
    shown = [
        one_line(area) + (f" ({counts[area]})" if area[-1] == "/" else "") for area in ranked[:AREAS_SHOWN]
    ]
    return ", ".join(shown) + (f" and {len(ranked) - AREAS_SHOWN} more" if ranked[AREAS_SHOWN:] else "")


def preface(memory: Memory) -> str:
    """The curated text of the user's own scopes, nearest first."""
    texts = [_private_text(scope, PREFACE).strip() for scope in _own_scopes(memory)]
    return "\n\n".join(filter(None, texts))


def skill_lines(memory: Memory) -> list[str]:
    lines = []
    for scope in _own_scopes(memory):
        for name in names_in(scope.path(SKILLS_FOLDER)):
            relpath = f"{SKILLS_FOLDER}/{name}/SKILL.md"
            path = scope.path(relpath)
            if name.isprintable() and os.path.isfile(path) and is_within(path, scope.folder):
                about = memory.index.memo(f"skill:{path}", signature(path), partial(_about, scope, relpath))
                lines.append(f"- {name}: {about} ({path})")
    return lines


def folders_line(memory: Memory) -> str:
    scopes = [
        s for s in (memory.user, memory.repo, memory.branch, memory.team) if s and os.path.isdir(s.folder)
    ]
    return "Folders: " + "; ".join([f"{scope.kind} {scope.folder}" for scope in scopes]) if scopes else ""


def former_name_line(memory: Memory) -> str:
    """Until a project has notes, point to one with the same first commit: a rename looks just like a fork."""
    project = memory.project
    if project is None or os.path.isdir(repo_scope(memory.home, project.key).path("notes")):
        return ""
    roots = {identity for identity in project.identities if identity.startswith("root:")}
    for key, identities in known_identities(memory.home).items() if roots else ():
        if roots.intersection(identities) and os.path.isdir(repo_scope(memory.home, key).path("notes")):
            return (
                f"This project has no notes, but {key} has, and has the same first commit. If this is that"
                f" project under a new remote, `moorings init --from {key}` copies its memory here."
            )
    return ""


def _about(scope: Scope, relpath: str) -> str:
    from ..store.header import read_header

    meta = read_header(Document(_private_text(scope, relpath)).header or "")[0]
    return clip(one_line(str(meta.get("description", ""))), 30)


def _own_scopes(memory: Memory) -> list[Scope]:
    return [scope for scope in (memory.branch, memory.repo, memory.user) if scope]


def _private_text(scope: Scope, relpath: str) -> str:
    path = scope.path(relpath)
    if not os.path.isfile(path) or not os.access(path, os.R_OK) or not is_within(path, scope.folder):
        return ""
    return servable_text(read_exact(path, limits.HEADER_BYTES) or "", []).removeprefix("\ufeff")
