"""Talking to a remote, with the user's own git settings and credentials. No lock of the store is held."""

from __future__ import annotations

import os
import signal
import subprocess
import sys

from ..changes.commits import SETTINGS
from ..errors import MooringsError
from ..project.git import GitUnavailable, git_environment
from .links import BRANCH_PREFIX, Link, public_url, without_credentials

TIMEOUT_SECONDS = 300
FETCHED = "refs/moorings/fetched"
# FETCH_HEAD and the reflog would record the URL.
FETCH = ("-c", "core.logAllRefUpdates=false", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head")


class RemoteError(MooringsError):
    def __init__(self, url: str, cause: str) -> None:
        lines = [line.strip() for line in without_credentials(cause, url).splitlines() if line.strip()]
        super().__init__(
            "remote_failed",
            f"Cannot sync with {public_url(url)}: {' '.join(lines[:3])}",
            "Nothing is lost. Check the address, your connection and your git credentials, then sync again.",
        )


def remote_tip(folder: str, link: Link) -> str | None:
    """The newest commit of a vault's branch; None while the remote has no such branch."""
    ref = f"refs/heads/{link.branch}"
    listed = _ask(folder, link.url, "ls-remote", "--", link.url, ref)
    return next((line.split("\t")[0] for line in listed.splitlines() if line.endswith(f"\t{ref}")), None)


def fetch(folder: str, link: Link) -> None:
    _ask(folder, link.url, *FETCH, "--", link.url, f"+refs/heads/{link.branch}:{FETCHED}")


def fetch_all_tips(folder: str, url: str) -> None:
    branches = f"refs/heads/{BRANCH_PREFIX}*"
    if _ask(folder, url, "ls-remote", "--", url, branches):  # a shallow fetch of nothing fails
        _ask(folder, url, *FETCH, "--depth=1", "--", url, f"+{branches}:{branches}")


def push(folder: str, link: Link, commit: str) -> None:
    """Never forced: it fails if another machine has pushed since the fetch."""
    refspec = f"{commit}:refs/heads/{link.branch}"
    _ask(folder, link.url, "push", "--quiet", "--no-follow-tags", "--", link.url, refspec)


def _ask(folder: str, url: str, *arguments: str) -> str:
    # In a session of its own, neither git nor ssh has a terminal to ask on.
    attended = sys.stdin is not None and sys.stdin.isatty()
    asking = {"GIT_TERMINAL_PROMPT": "1"} if attended else {"GCM_INTERACTIVE": "never"}
    try:
        process = subprocess.Popen(
            ["git", "-C", folder, "--git-dir=.git", *SETTINGS, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={"SSH_ASKPASS_REQUIRE": "never", **git_environment(), **asking},
            start_new_session=not attended,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError:
        raise GitUnavailable from None
    try:
        output, cause = process.communicate(timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise RemoteError(url, f"no answer within {TIMEOUT_SECONDS} s") from None
    finally:
        if process.poll() is None:
            (os.kill if attended else os.killpg)(process.pid, signal.SIGTERM)
    if process.returncode:
        raise RemoteError(url, cause)
    return output
