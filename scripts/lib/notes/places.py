"""Choosing the scope and the file name of a record."""

from __future__ import annotations

from ..errors import MooringsError
from ..store.fields import SNAPSHOT_TYPES
from ..store.layout import ARCHIVE_FOLDERS, is_record_path
from ..store.parsing import NO_SESSION
from ..text.dates import today
from ..text.slug import slugify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..changes.transaction import Transaction
    from ..memory import Memory
    from ..store.layout import Scope
    from ..store.record import Record

SCOPE_NAMES = ("user", "repo", "branch", "team")
OUTLIVE_A_BRANCH = ("reminder", "preference")
SNAPSHOT_TOPIC = "state"


def named_scope(memory: Memory, name: str) -> Scope:
    if name not in SCOPE_NAMES:
        raise MooringsError(
            "bad_scope", f"There is no scope {name!r}.", f"Use one of {', '.join(SCOPE_NAMES)}."
        )
    if name != "user":
        memory.require_project()
    scope = {"user": memory.user, "repo": memory.repo, "branch": memory.branch, "team": memory.team}[name]
    if scope is None and name == "team":
        raise MooringsError(
            "no_team", "This project has no shared notes.", "Run `moorings init --shared` first."
        )
    if scope is None:
        raise MooringsError(
            "no_branch", "No branch is checked out here.", "Check one out, or use --scope repo."
        )
    return scope


def scope_for(
    memory: Memory, collection: str = "notes", note_type: str = "note", asked: str | None = None
) -> Scope:
    """Where a write goes: what should outlive a branch does, and a branch's state never leaves it."""
    chosen = named_scope(memory, asked) if asked else None
    lasting = memory.repo or memory.user
    if collection == "notes" and note_type in SNAPSHOT_TYPES:
        return memory.branch or lasting
    if chosen:
        return chosen
    if collection == "inbox" and memory.origin == "hook" and memory.workspace and memory.workspace.is_guess:
        return memory.user  # nobody can be asked which repository is meant
    if collection == "inbox" or note_type in OUTLIVE_A_BRANCH:
        return lasting
    return memory.branch if memory.branch and memory.require_project().on_feature_branch else lasting


def topic_folder(topic: str) -> str:
    parts = topic.replace("\\", "/").strip("/").split("/")
    slugs = [slugify(part) for part in parts]
    if not all(slugs) or len(slugs) > 8 or slugs[0] == "skills":
        raise MooringsError(
            "bad_topic",
            f"{topic!r} cannot be a topic.",
            "Use words, with / between levels, such as billing/tax. `skills` is kept for your own skills.",
        )
    return "/".join(slugs)


def preferred_relpath(collection: str, record: Record, topic: str | None = None) -> str:
    slug = slugify(record.title) or record.id
    day, clock = record.created[:10], record.created[11:19].replace(":", "") or "000000"
    if collection == "inbox":
        return f"inbox/{day}-{clock}_{slug}.md"
    if collection == "traces":
        return f"traces/{day}/{slugify(record.session) or NO_SESSION}/{clock}-{slug}.md"
    if collection == "insights":
        return f"insights/{slugify(record.id) or slug}.md"
    if record.type in SNAPSHOT_TYPES:
        return f"notes/{SNAPSHOT_TOPIC}/{record.type}.md"
    return f"notes/{topic_folder(topic or record.type)}/{slug}.md"


def archive_relpath(record: Record, day: str | None = None) -> str:
    rest = record.relpath.partition("/")[2]
    if record.collection == "notes":
        rest = f"{(day or today())[:10]}_{rest.rpartition('/')[2]}"
    return f"{ARCHIVE_FOLDERS[record.collection]}/{rest}"


def restored_relpath(record: Record) -> str:
    origin = record.live_relpath
    is_safe = is_record_path(origin) and origin.startswith(f"{record.collection}/")
    if is_safe and not origin.startswith(f"{ARCHIVE_FOLDERS[record.collection]}/"):
        return origin
    return preferred_relpath(record.collection, record)


def free_relpath(tx: Transaction, scope: Scope, relpath: str, record_id: str) -> str:
    """`relpath`, or a numbered neighbour of it when that is taken."""
    stem = relpath[:-3]
    # Two branches of the project must never pick one name for different notes.
    if scope.kind == "team" and slugify(record_id) not in stem:
        stem += f"-{slugify(record_id)}"
    # On a case-insensitive disk, notes.md would be NOTES.md.
    suffixes = [
        *([""] if not stem.lower().endswith("/notes") else []),
        "-2",
        "-3",
        "-4",
        f"-{slugify(record_id)}",
    ]
    for suffix in suffixes:
        if not tx.exists(scope.path(f"{stem}{suffix}.md")):
            return f"{stem}{suffix}.md"
    return free_relpath(tx, scope, f"{stem}{suffixes[-1]}.md", record_id)
