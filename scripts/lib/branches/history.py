"""The questions about commits that branch tracking asks git, each for many commits at once."""

from __future__ import annotations

from zlib import crc32

from ..project.checkout import HEADS, REMOTES
from ..store.files import digest, encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..project.checkout import Project

MOST_COMMITS = 20_000
MODULUS = 1 << 64
_START, _END = "\x01\x02", "\x02\x01"


class Unanswered(Exception):
    """git is missing or failed. Nothing may be concluded, or kept, from that."""


class Commit:
    __slots__ = ("authored", "files", "id", "message", "parents", "time")

    def __init__(self, text: str) -> None:
        head, _, rest = text.partition("\n")
        self.message, _, listed = rest.partition(_END)
        time, authored, self.id, *self.parents = head.split()
        self.time, self.authored = int(time), int(authored or time)
        self.files = {line.strip('"') for line in listed.split("\n") if line}

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Patch:
    """How many times each line of each file was added (or, below zero, removed).

    That leaves out line numbers and context, which differ once the target has moved on. It also adds up: the
    digests of a run of commits sum to the digest of the same work squashed.
    """

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.files: list[str] = []
        self.blobs: list[str] = []

    @property
    def digest(self) -> int:
        """Zero for no change. Lines that were only reordered are told by the files' new contents."""
        counts = {line: count for line, count in self.lines.items() if count} or dict.fromkeys(self.blobs, 1)
        return sum([int(digest(line), 16) * count for line, count in counts.items()]) % MODULUS

    def share_in(self, other: Patch) -> float:
        """How much of this patch the other also makes. One that adds no words is never found in another."""
        worded = {k: n for k, n in self.lines.items() if n and any(map(str.isalnum, k.partition(" ")[2]))}
        if not any(count > 0 for count in worded.values()):
            return 0.0
        return sum([other.lines.get(line, 0) * count > 0 for line, count in worded.items()]) / len(worded)

    def count(self, text: str, change: int) -> None:
        line = f"{self._file} {text}"
        self.lines[line] = self.lines.get(line, 0) + change

    def begin_file(self, header: str) -> None:
        both = header.removeprefix("diff --git ")
        self.files.append(both[: len(both) // 2].strip('"').removeprefix("a/"))
        self._file = crc32(encode(self.files[-1]))


def heads_of(project: Project, branch: str | None) -> list[str]:
    """Where a branch is: here, and on every remote that has one of that name."""
    names = [f"{HEADS}{branch}", *[f"{REMOTES}{remote}/{branch}" for remote in project.remotes]]
    return list(dict.fromkeys([project.refs[n] for n in names if n in project.refs])) if branch else []


def commits(
    project: Project, heads: Iterable[str], without: Iterable[str], *options: str, files: bool = True
) -> list[Commit]:
    """Those that `heads` have and `without` lack, children first. Merges list no files."""
    plain = ("--no-renames", "--no-show-signature", "--no-relative", "--encoding=UTF-8")
    shown = (f"--format={_START}%ct %at %H %P%n%B{_END}", "--name-only" if files else "--no-patch")
    command = (
        "-c",
        "log.showRoot=false",
        "log",
        f"--max-count={MOST_COMMITS}",
        "--topo-order",
        *plain,
        *shown,
    )
    printed = _walk(project, command, heads, without, options)
    return [Commit(text) for text in f"\n{printed}".split(f"\n{_START}")[1:]]


def commit_ids(project: Project, heads: Iterable[str], without: Iterable[str]) -> set[str]:
    return set(_walk(project, ("rev-list",), heads, without).split())


def existing(project: Project, objects: Iterable[str]) -> set[str]:
    """Those that are commits of this clone."""
    if not (wanted := list(objects)):
        return set()
    printed = ask(project, "cat-file", "--batch-check=%(objectname) %(objecttype)", lines=wanted)
    return {line.split(" ")[0] for line in printed.split("\n") if line.endswith(" commit")}


def contained(project: Project, wanted: Iterable[str], heads: Sequence[str]) -> set[str]:
    """Those that are in the history of `heads`."""
    present = existing(project, wanted) if heads else set()
    return present - commit_ids(project, present, heads)


def patches(project: Project, spans: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Patch]:
    """The patch from the first commit of each pair to the second. Both must exist."""
    found = {span: Patch() for span in spans}
    if not found:
        return found
    plain = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--full-index")
    lines = [f"{new} {old}" for old, new in found]
    printed = ask(project, "diff-tree", "--stdin", "--always", "-r", "--unified=0", *plain, lines=lines)
    remaining, patch, in_hunk, old = iter(found.values()), Patch(), False, ""
    for line in printed.split("\n"):
        sign = line[:1]
        if in_hunk and sign in ("+", "-"):
            patch.count(line[1:].rstrip(), 1 if sign == "+" else -1)
        elif sign == "@":
            in_hunk = True
        elif line.startswith("diff --git "):
            patch.begin_file(line)
            in_hunk = False
        elif line.startswith("index "):
            old, _, new = line.split(" ")[1].partition("..")
            patch.blobs.append(new)
        elif line.startswith("Binary files "):
            for blob, change in ((old, -1), (patch.blobs[-1], 1)):
                patch.count(blob, change if blob.strip("0") else 0)
        elif line.isalnum():
            patch, in_hunk = next(remaining), False
    return found


def ask(project: Project, *arguments: str, lines: Sequence[str] = ()) -> str:
    printed = project.git("-c", "core.quotePath=false", *arguments, stdin=encode("\n".join([*lines, ""])))
    if printed is None:
        raise Unanswered(arguments[0])
    return printed


def _walk(
    project: Project,
    command: Sequence[str],
    heads: Iterable[str],
    without: Iterable[str],
    options: Sequence[str] = (),
) -> str:
    excluded = set(without)
    if not (wanted := sorted(set(heads) - excluded)):
        return ""
    lines = [*wanted, *[f"^{commit}" for commit in excluded]]
    return ask(project, *command, "--ignore-missing", "--stdin", *options, lines=lines)
