"""Show one record, with its anchors, links and backlinks.

Examples:
  moorings show k3x9
  moorings show notes/decision/uploads-retry-4-times.md
"""

from __future__ import annotations

from .lib.cli.command import Command
from .lib.cli.result import Result
from .lib.drift.report import cause
from .lib.notes.browse import details
from .lib.store.display import origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from .lib.memory import Memory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an id, a unique prefix of one, or a path")


def run(args: Namespace, memory: Memory) -> Result:
    record = memory.get(args.id)
    data = details(memory, record)
    facts = [record.id, record.type, origin(record), f"updated {record.updated[:10]}", record.freshness]
    if record.archived:
        facts.append("superseded" if record.superseded or "superseded_by" in data else "archived")
    lines = [
        f"# {record.title}",
        ", ".join(facts + [f"#{tag}" for tag in record.tags]),
        record.path,
        "",
        record.body,
        "",
    ]
    states = {a["target"]: "not confirmed yet" for a in record.anchors if not a.get("prints")}
    states |= {drift["anchor"]: drift["state"] for drift in record.drift}
    lines += [f"anchor: {target} ({states.get(target, 'unchanged')})" for target in data["anchors"]]
    for drift in record.drift:
        lines += [cause(drift), drift["diff"]]
    for label, key in (("", "links"), ("backlink, ", "backlinks")):
        for link in data[key]:
            found = (
                f"{link['id']} {link['title']} ({link['origin']}, {link['freshness']})"
                if link["id"]
                else f"{link['target']} (not found)"
            )
            lines.append(f"{label}{link['kind']}: {found}")
    lines += [f"problem, {problem}" for problem in data["problems"]]
    return Result(data, "\n".join(lines).rstrip())


main = Command("show", __doc__, arguments, run)

if __name__ == "__main__":
    main()
