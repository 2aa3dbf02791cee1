"""The files that a tool call read or edited."""

from __future__ import annotations

import os
import re

from .payload import storable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_READ_TOOLS = {"Read", "read_file", "read_many_files"}
_EDIT_TOOLS = {"Edit", "MultiEdit", "Write", "NotebookEdit", "Delete", "replace", "write_file"}
_SHELL_TOOLS = {"Bash", "Shell", "run_shell_command"}
_PATH_KEYS = ("file_path", "notebook_path", "path", "include")
_PATCH_HEADERS = ("*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ")

# git is passed over like any prefix, so its subcommands stand here too.
_READERS = {
    *("cat", "head", "tail", "nl", "less", "more", "bat"),
    *("sed", "awk", "grep", "rg", "jq", "diff", "blame"),
}
_WRITERS = {"tee", "mv", "rm", "restore", "checkout"}
_IN_PLACE_EDITORS = {"sed", "perl"}
_SHELLS = {"sh", "bash", "zsh"}
_PREFIXES = {"sudo", "env", "command", "time", "do", "then", "git", "{"}
_PROGRAMS = _READERS | _WRITERS | _IN_PLACE_EDITORS | {"cp"}
# A longer command is nearly all here-document or inline program, and shlex is slow.
_LONGEST_COMMAND = 8000
# One that is never closed runs to the end, as in the shell.
_HERE_DOCUMENT = r"(?ms)(?<!<)<<-? *+(['\"]?)([^\W\d]\w*+)\1([^\n]*+).*?(?:^\t*+\2$|\Z)"


def files_touched(tool: str, arguments: object, cwd: str) -> tuple[list[str], list[str]]:
    """Absolute paths: those only read, and those edited."""
    if not isinstance(arguments, dict):
        return [], []
    touched = list(_touched(tool, arguments, cwd))
    edited = dict.fromkeys(path for path, is_edit in touched if is_edit)
    return list(dict.fromkeys(path for path, _ in touched if path not in edited)), list(edited)


def _touched(tool: str, arguments: dict[str, object], cwd: str) -> Iterator[tuple[str, bool]]:
    command = arguments.get("command")
    if tool in _READ_TOOLS or tool in _EDIT_TOOLS:
        for value in map(arguments.get, _PATH_KEYS):
            for path in value if isinstance(value, list) else [value]:
                if path and isinstance(path, str):
                    yield _absolute(cwd, path), tool in _EDIT_TOOLS
    elif tool == "apply_patch" and isinstance(command, str):
        for line in command.splitlines():
            if line.startswith(_PATCH_HEADERS):
                yield _absolute(cwd, line.partition(": ")[2].strip()), True
    elif tool in _SHELL_TOOLS and isinstance(command, str):
        folder = arguments.get("dir_path") or arguments.get("workdir") or "."
        yield from _touched_by_shell(storable(command), _absolute(cwd, str(folder)))


def _touched_by_shell(command: str, cwd: str) -> Iterator[tuple[str, bool]]:
    if ">" not in command and _PROGRAMS.isdisjoint(
        command.translate(dict.fromkeys(b"'\";|&(/", " ")).split()
    ):
        return
    for words in _simple_commands(command):
        while words and (words[0] in _PREFIXES or "=" in words[0]):
            del words[0]
        for position in reversed(range(len(words) - 1)):
            if words[position] in (">", ">>", "&>", ">|"):
                yield from _existing(cwd, words[position + 1 : position + 2], True)
                del words[position : position + 2]
        if not words:
            continue
        program, operands = os.path.basename(words[0]), [w for w in words[1:] if not w.startswith("-")]
        in_place = program in _IN_PLACE_EDITORS and any(
            re.match(r"-[a-zE0-9]*i|--in-place", w) for w in words
        )
        if program == "cd" and operands:
            cwd = _absolute(cwd, operands[0])
        elif program in _SHELLS and operands:
            yield from _touched_by_shell(operands[0], cwd)
        elif program in ("rm", "mv"):  # What these name is gone by now.
            yield from (
                (_absolute(cwd, operand), True) for operand in operands if not {"$", "*"} & set(operand)
            )
        elif program == "cp":
            yield from _existing(cwd, operands[-1:], True)
        elif in_place or program in _WRITERS or program in _READERS:
            yield from _existing(cwd, operands, in_place or program in _WRITERS)


def _simple_commands(command: str) -> Iterator[list[str]]:
    import shlex

    if "<<" in command:
        command = re.sub(_HERE_DOCUMENT, r"\3", command)
    lexer = shlex.shlex(
        command[:_LONGEST_COMMAND].replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n"
    )
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for word in lexer:
            if word and not word.strip("();|&\n"):
                yield words
                words = []
            else:
                words.append(word)
    except ValueError:  # An unclosed quote: the words before it still count.
        pass
    yield words


def _existing(cwd: str, words: list[str], is_edit: bool) -> Iterator[tuple[str, bool]]:
    """Patterns, scripts and option values look like file names, so only real files count."""
    for word in words:
        paths = [_absolute(cwd, word)]
        if "*" in word:
            import glob

            paths = sorted(glob.glob(word, root_dir=cwd))
        yield from ((path, is_edit) for name in paths if os.path.isfile(path := _absolute(cwd, name)))


def _absolute(cwd: str, path: str) -> str:
    return os.path.normpath(os.path.join(cwd, os.path.expanduser(storable(path))))
