"""Running git. GitPython takes longer to import than a hook may run, so short questions are asked here."""

from __future__ import annotations

import os

from ..errors import MooringsError

TIMEOUT_SECONDS = 30.0
# Variables that a git hook sets to point at its own repository. Those for credentials and identity stay.
LOCATING_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
)


class GitUnavailable(MooringsError):
    def __init__(self) -> None:
        super().__init__("no_git", "git is not installed, or not on PATH.", "Install git and try again.")


def git_environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in LOCATING_VARIABLES}
    # Without optional locks, `git status` leaves the user's index untouched.
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    # A partial clone would otherwise go to its remote for an object that it lacks.
    return {**inherited, **quiet, "GIT_NO_LAZY_FETCH": "1"}


def run_git(folder: str, *arguments: str, stdin: bytes = b"", timeout: float = TIMEOUT_SECONDS) -> str | None:
    """What git printed (`files.encode` gives the exact bytes), or None if it failed."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=stdin,
            capture_output=True,
            env=git_environment(),
            timeout=timeout,
            check=False,
        )
    except FileNotFoundError:
        raise GitUnavailable from None
    except subprocess.TimeoutExpired:
        raise MooringsError(
            "git_timeout", f"git did not answer within {timeout:g} s in {folder}.", "Try again."
        ) from None
    return done.stdout.decode("utf-8", "surrogateescape") if done.returncode == 0 else None
