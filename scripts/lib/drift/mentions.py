"""The code that a note's text names. A wrong anchor raises false alarms, so anything in doubt is left out."""

from __future__ import annotations

import os
import re

from . import targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from .views import WorkingTree

MAX_ANCHORS = 5
MAX_MENTIONS = 20
MAX_FILES_PER_NAME = 60
MAX_CHARACTERS = 20_000
# They look like code, but in a note they mean a product, a branch or a value.
COMMON = (
    " github gitlab javascript typescript youtube linkedin paypal wechat powershell webpack devops dockerhub"
    " websocket websockets node.js next.js vue.js e.g i.e main master test true false null none "
)
NOT_IN_NAMES = bytes([byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) != "_"])
BEFORE_A_USE = (
    b"=",
    b"[",
    b"!",
    b"+",
    b" return",
    b"\treturn",
    b" await",
    b" new",
    b" raise",
    b" if",
    b" in",
)
LINES_OF_USE = (b"import ", b"from ", b"use ", b"using static ", b"// ", b"# ", b"* ")


def find(memory: Memory, text: str) -> list[str]:
    """Anchors for the paths and identifiers in `text` that each fit exactly one thing in the project."""
    paths, names = _mentions(text[:MAX_CHARACTERS])
    if not (paths or names) or memory.project is None:
        return []
    from .resolve import find_target
    from .views import WorkingTree

    tree = WorkingTree(memory.project)
    found = []
    for path, symbol in map(targets.split, paths):
        if (file := _only_file(tree, path)) and (target := find_target(tree, targets.join(file, symbol))):
            found.append(target)
    found += _symbols(tree, names, [target for target in found if "::" not in target])
    # The narrowest anchor is the one that the note is about: a method, not its class or its file.
    narrowest = [a for a in found if not any(b.startswith((f"{a}::", f"{a}.")) and "::" in b for b in found)]
    return list(dict.fromkeys(narrowest))[:MAX_ANCHORS]


def _mentions(text: str) -> tuple[list[str], list[str]]:
    paths, names = [], []
    prose = " ".join(text.split("```")[::2])  # an example is not a claim about the names in it
    for position, part in enumerate(prose.split("`")):
        is_quoted = position % 2 == 1 and " " not in part.partition("(")[0]
        for word in [part] if is_quoted else _words(part):
            bare = word.partition("(")[0].rstrip(".:-") if "/" not in word else word.rstrip(".:-()")
            if not 2 < len(bare) < 200 or "://" in bare or f" {bare.lower()} " in COMMON:
                continue
            path, symbol = targets.split(bare)
            stem, dot, extension = path.partition(":")[0].rpartition(".")  # app.py:12
            if (
                dot
                and stem
                and extension.isalnum()
                and extension[0].islower()
                and "(" not in word[len(bare) :]
            ):
                paths.append(targets.join(f"{stem}.{extension}", symbol))
            elif is_quoted and not symbol and ("/" in path or path.endswith("file")):
                paths.append(path)
            parts = bare.replace("::", ".").replace("#", ".").split(".")
            if all(map(str.isidentifier, parts)) and (
                is_quoted or (word != bare and "(" in word) or _is_coined(parts)
            ):
                names.append(".".join(parts))
    return list(dict.fromkeys(paths))[:MAX_MENTIONS], list(dict.fromkeys(names))[:MAX_MENTIONS]


def _words(prose: str) -> list[str]:
    """The words that may be code. Most notes have none, and are spared the pattern."""
    odd = [
        word
        for word in prose.split()
        if not word.strip(".,;:!?()\"'").isalpha() or word[1:] != word[1:].lower() or "()" in word
    ]
    return re.findall(r"[A-Za-z0-9_./:#@-]+(?:\(\))?", " ".join(odd)) if odd else []


def _is_coined(parts: list[str]) -> bool:
    """snake_case, MAX_SIZE, camelCase, UploadQueue or Queue.push: no word of a language."""
    last = parts[-1]
    has_hump = any(
        a.islower() and b.isupper() and c.islower() for a, b, c in zip(last, last[1:], last[2:], strict=False)
    )
    return "_" in last.strip("_") or has_hump or (len(parts) > 1 and parts[-2][0].isupper())


def _only_file(tree: WorkingTree, path: str) -> str | None:
    root = tree.project.root
    path = path.removeprefix(f"{root}/").removeprefix("./")
    fitting = [file for file in tree.paths if file == path or file.endswith(f"/{path}")]
    fitting = [file for file in fitting if os.path.isfile(tree.absolute(file))]
    is_from_root = path in fitting and "/" in path and tree.project.cwd == root
    return path if is_from_root else fitting[0] if len(fitting) == 1 else None


def _symbols(tree: WorkingTree, names: list[str], mentioned_files: list[str]) -> list[str]:
    found, elsewhere = [], []
    for name in names:
        if here := _definitions(tree, name, mentioned_files):
            found += here if len(here) == 1 else []
        elif not any(f"/{file}".endswith(f"/{name}") for file in mentioned_files):
            elsewhere.append(name)
    files = _code_naming(tree, [name.rpartition(".")[2] for name in elsewhere]) if elsewhere else []
    contents = {file: tree.read(file) or b"" for file in files}
    for name in elsewhere:
        word = name.rpartition(".")[2].encode()
        holders = [file for file in files if _may_define(contents[file], word)]
        fitting: list[str] = []
        for file in holders if len(holders) <= MAX_FILES_PER_NAME else ():
            if len(fitting) < 2:
                fitting += _definitions(tree, name, [file])
        found += fitting if len(fitting) == 1 else []
    return found


def _may_define(data: bytes, word: bytes) -> bool:
    """False if the file plainly only uses the word, which saves parsing it."""
    start = data.find(word)
    while start >= 0:
        end = start + len(word)
        before = data[max(data.rfind(b"\n", 0, start) + 1, start - 200) : start]
        after = data[end : end + 40].lstrip(b" \t")
        is_whole = not (before[-1:] + data[end : end + 1]).strip(NOT_IN_NAMES)
        is_assigned = after[:1] in (b"=", b":") and after[:2] not in (b"==", b"::")
        is_member = before.endswith((b".", b"->")) and not before.lstrip().startswith((b"def ", b"fun "))
        is_operand = before.rstrip().endswith(BEFORE_A_USE) or before.lstrip().startswith(LINES_OF_USE)
        if is_whole and (is_assigned or not (is_member or is_operand)):
            return True
        start = data.find(word, end)
    return False


def _code_naming(tree: WorkingTree, words: list[str]) -> list[str]:
    from .languages import BY_EXTENSION, extension

    if not tree.project.is_git:
        files = tree.paths
    else:
        patterns = [argument for word in words for argument in ("-e", word)]
        files = (tree.git("grep", "-z", "-lIwF", "--no-color", "--untracked", *patterns) or "").split("\0")
    return [
        file for file in files if extension(file) in BY_EXTENSION and not file.endswith((".json", ".jsonc"))
    ]


def _definitions(tree: WorkingTree, name: str, files: list[str]) -> list[str]:
    # A plain word such as `timeout` fits some field by chance too often, so it must be defined at the top.
    may_be_member = "." in name or _is_coined([name])
    return [
        targets.join(file, defined)
        for file in files
        for defined in tree.names(file)
        if defined == name
        or (may_be_member and targets.ends_in(defined, name))
        or name == f"{os.path.splitext(os.path.basename(file))[0]}.{defined}"
    ]
