"""One short trace for each session that changed code, for the next session to start from."""

from __future__ import annotations

import os

from ..store.files import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory import Memory
    from ..project.checkout import Project
    from .sessions import Session

SUMMARY_TOKENS = 200
LATER = "\n\nLater, with no further change: "
# File times come from a coarser clock than the session's.
CLOCK_SLACK = 0.01


def note_work(session: Session, project: Project, edited: list[str] | None = None) -> dict[str, Any]:
    """The session's record of a project, made at first sight. Call inside `with session`."""
    work = session.work.setdefault(project.root, {"base": project.head, "edited": []})
    work["edited"] = list(dict.fromkeys([*work["edited"], *(edited or ())]))
    return work


def hand_off(memory: Memory, session: Session, summary: str) -> None:
    project = memory.require_project()
    with session:
        is_first_sight = project.root not in session.work
        work = note_work(session, project)
    files = [] if is_first_sight else _changed_files(project, session, work)
    code = digest(repr([(path, _modified(project, path)) for path in files]))
    said = digest(summary) if summary else work.get("said")
    stamps = {"code": code, "said": said, "traced_head": project.head}
    if files and not stamps.items() <= work.items():
        _write_trace(memory, files, summary, code_changed=code != work.get("code"))
        with session:
            note_work(session, project).update(stamps)


def _changed_files(project: Project, session: Session, work: dict[str, Any]) -> list[str]:
    """What its tools edited, then what git shows as changed since it began, by a script for instance."""
    from ..curate.worked_on import modified_after, shown_by_git

    commits = None
    if project.head and project.head != work["base"]:
        commits = [f"{work['base']}..{project.head}" if work["base"] else project.head]
    shown = shown_by_git(project, session.started, commits)
    edited: list[str] = work["edited"]
    if shown is None:
        return edited
    unnamed = set(modified_after(project, shown, session.started - CLOCK_SLACK)).difference(edited)
    if unnamed:
        unnamed -= session.edited_by_others(project.root)
    # Edits to ignored files, and edits since taken back, leave git nothing to show.
    return [*(path for path in edited if path in shown), *sorted(unnamed)]


def _modified(project: Project, path: str) -> float:
    whole = os.path.join(project.root, path)
    return os.lstat(whole).st_mtime if os.path.lexists(whole) else 0


def _write_trace(memory: Memory, files: list[str], summary: str, *, code_changed: bool) -> None:
    from ..context.assemble import HANDOFF
    from ..index.query import Filter
    from ..notes import write
    from ..notes.places import scope_for
    from ..notes.sharing import portable
    from ..notes.trace_text import account_of, body_for, title_for
    from ..text.tokens import clip

    head = memory.require_project().head
    scope = scope_for(memory, "traces")
    meta = {"title": clip(title_for(files), 40), "head": head}
    with memory.transaction("handoff") as tx:
        # Masked before it is cut, since half a secret is no longer recognised. Traces sync; paths should not.
        summary = portable(memory, summary)
        summary = clip(tx.mask(summary).strip(), SUMMARY_TOKENS)
        mine = Filter(collections=["traces"], types=[HANDOFF], session=memory.session or "")
        earlier = next(iter(memory.select(mine, limit=1)), None)
        before = account_of(earlier) if earlier else ""
        if before and not summary:
            summary = before
        elif before and not code_changed and (account := before.partition(LATER)[0]) != summary:
            # "You're welcome" must not displace the account of the work.
            summary = account + LATER + summary
        body = body_for(summary, files)
        body += f"\nHEAD: {head[:12]}" if head else ""
        if earlier:
            write.update(tx, earlier, meta, body, to=(scope, earlier.relpath))
        elif code_changed:
            write.create(tx, scope, "traces", {**meta, "type": HANDOFF, "session": memory.session}, body)
