"""How a sync reads to a person."""

from __future__ import annotations

from ..store.record import Record
from .conflicts import decision_command
from .exchange import Report
from .links import Link


def describe(report: Report) -> str:
    lines = [f"{report.scope}: {report.status} ({report.remote}, branch {report.branch})"]
    if report.status == "preview":
        lines += [f"  would receive: {verb} {path}" for path, verb in report.pulled.items()]
    elif report.pulled or report.pushed:
        lines.append(f"  received {len(report.pulled)} file(s), sent {len(report.pushed)}")
    if report.status in ("preview", "held"):
        lines += outgoing_lines(report)
    if report.restored:
        lines.append(f"  {len(report.restored)} file(s) missing or outdated here: taken from the remote")
    if report.conflicts:
        lines.append(f"  {report.conflicts} edited on two machines: `moorings sync --status` lists them")
    lines += [f"  skipped {item['path']}: {item['reason']}" for item in report.skipped]
    if report.status == "held":
        lines.append("  Nothing was sent. Add --yes to send these, and from then on without asking.")
    if report.error:
        lines += [f"  error: {report.error['message']}", f"  {report.error['hint']}"]
    return "\n".join(lines)


def outgoing_lines(report: Report) -> list[str]:
    return [f"  would send: {verb} {path}" for path, verb in report.waiting.items()]


def describe_stop(vault: str, link: Link | None, *, dry_run: bool) -> str:
    if link is None:
        return f"{vault} was not set to sync."
    verb = "would stop syncing" if dry_run else "no longer syncs"
    return f"{vault} {verb} with {link.url}; both sides keep their notes."


def describe_status(links: list[Link], conflicts: list[Record]) -> str:
    lines = [
        f"{link.vault}: {link.url}, branch {link.branch}{'' if link.approved else ' (nothing sent yet)'}"
        for link in links
    ]
    for conflict in conflicts:
        subject = conflict.meta.get("conflict_of")
        lines.append(f"{conflict.title} ({subject})")
        if "other_file" not in conflict.meta:
            lines.append(f"  current: `moorings show {subject}`; other: `moorings show {conflict.id}`")
        lines.append(f"  {decision_command(conflict)}")
    return "\n".join(lines) or "No scope syncs: `moorings sync --remote URL` opts one in."
