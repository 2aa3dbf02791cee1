"""How plans, suggestions and sessions read in compact format."""

from __future__ import annotations

from difflib import unified_diff
from shlex import quote
from textwrap import indent
from typing import Any

from ..text.titles import one_line
from .plans import Operation, Plan, Proposal

SUGGESTIONS_SHOWN = 20


def plan_text(plan: Plan) -> str:
    """Each proposal with the records that it concerns, then how to carry the plan out."""
    if not plan["proposals"]:
        return ""
    closing = (
        "Nothing was changed. Repeat the command with --apply, or with `--format json > plan.json` "
        "to edit the plan before `moorings apply plan.json`."
    )
    if any(item.get("decision") == "pending" for item in plan["proposals"]):
        closing += " A pending proposal is applied only once accepted, or named with --only ID."
    return "\n\n".join([*map(_proposal_text, plan["proposals"]), closing])


def suggestions_text(suggestions: list[dict[str, Any]]) -> str:
    lines = []
    for one in suggestions[:SUGGESTIONS_SHOWN]:
        other = f"   (or: moorings suggest --apply-suggestion {one['id']})" if one["auto_applicable"] else ""
        lines += [f"{one['id']} [{one['priority']}] {one['reason']}", f"  {one['command']}{other}"]
    if suggestions[SUGGESTIONS_SHOWN:]:
        lines.append(f"and {len(suggestions) - SUGGESTIONS_SHOWN} more; --format json lists them all")
    return "\n".join(lines) or "Memory is up to date."


def starting_text(session: dict[str, Any]) -> str:
    text = f"{'started' if session['status'] == 'started' else 'already open:'} session {session['id']}"
    if session["others"]:
        text += (
            f"\n  also open: {', '.join(session['others'])}. To have your writes counted as this session's,"
            f" run commands with MOORINGS_SESSION={quote(session['id'])}"
        )
    return text


def ending_text(ended: dict[str, Any]) -> str:
    """The summary of a session."""
    lines = [f"ended session {ended['id']}" + ("" if ended["changes"] else ": it changed nothing in memory")]
    for key, label in (("changes", ""), ("unattributed", "meanwhile, by someone: ")):
        for record in ended[key]:
            kind = record["type"] if record["collection"] == "notes" else record["collection"]
            lines.append(f"  {label}{record['status']} {record['id']} ({kind}): {record['title']}")
    lines += [f"next: {ended['next']}"] if ended["next"] else []
    return "\n".join([*lines, *([f"change {ended['change']}"] if ended["change"] else [])])


def outcome_text(outcome: dict[str, Any]) -> str:
    verb = "would apply" if outcome.get("dry_run") else "applied"
    lines = []
    for item in outcome["applied"]:
        lines.append(f"{verb} {item['id']}: {item['title']}".removesuffix(": "))
        lines += [f"  {r['op']} {r.get('id', '')} {r.get('title', '')}".rstrip() for r in item["results"]]
    for item in outcome["skipped"]:
        lines.append(f"skipped {item['id']} ({item['decision']}): {item['title']}".removesuffix(": "))
        if item["feedback"]:
            lines.append(indent(f"feedback: {item['feedback']}", "  "))
    for file in outcome.get("files", ()):
        before, after = ((file[side] or "").splitlines() for side in ("before", "after"))
        lines += unified_diff(before, after, file["from"] or "(new)", file["path"], lineterm="", n=1)
    if outcome.get("dry_run"):
        lines.append("dry run: nothing was written")
    elif outcome["status"] == "unchanged":
        lines.append("Nothing changed.")
    elif outcome["change"]:
        lines.append(f"change {outcome['change']}")
    return "\n".join(lines)


def _proposal_text(item: Proposal) -> str:
    state = ", ".join(filter(None, (item["priority"], item.get("decision"))))
    lines = [item["reason"], f"do: {'; '.join(map(_step_text, item['operations'])) or 'nothing'}"]
    for record in item["records"]:
        kind = record["type"] if record["collection"] == "notes" else record["collection"]
        facts = (
            f"hash {record['hash']}, {kind}, {record['scope']}, {record['updated']}, {record['freshness']}"
        )
        text = one_line(record["text"])
        title = "" if text.startswith(record["title"].rstrip("…")) else f"{record['title']}: "
        lines.append(f"- {record['id']} ({facts}) {title}{text}")
        lines += [
            indent(diff, "    ") for diff in item.get("evidence", {}).get("diffs", {}).get(record["id"], ())
        ]
    return f"## {item['id']} [{state}] {item['title']}\n" + "\n".join(lines)


def _step_text(step: Operation) -> str:
    words = [step["op"], step.get("id", "")]
    words += [f"{key}={step[key]}" for key in ("kind", "type", "topic", "scope") if key in step]
    if "by" in step:
        words.append(f"by {step['by']['id']}")
    if "from" in step:
        words.append(f"from {', '.join(source['id'] for source in step['from'])}")
    return " ".join(filter(None, words))
