"""`make demo`: the memory loop, on a copy of this repository's code and a throwaway store."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FILE = "scripts/lib/store/limits.py"


def say(text: str) -> None:
    print(f"\n## {text}", flush=True)


def run(*command: str, expect: int = 0, stdin: str = "", quiet: bool = False) -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)
    if not quiet:
        print(f"$ {shlex.join(command)}\n{done.stdout}", end="", flush=True)
    if done.returncode != expect:
        sys.exit(f"{shlex.join(command)} exited {done.returncode}, not {expect}\n{done.stdout}{done.stderr}")
    return done.stdout


def change_code(old: str, new: str) -> None:
    Path(FILE).write_text(Path(FILE).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    print(f"({FILE}: `{old}` becomes `{new}`)")


def show_the_loop() -> None:
    say("1. Capture a decision. Moorings anchors it to the code.")
    claim = "We cap a record at 1 MiB, because a larger one is a log, not a note."
    run("moorings", "capture", claim, "--anchor", f"{FILE}::RECORD_BYTES")
    note = json.loads(run("moorings", "list", "--format", "json", quiet=True))["items"][0]["id"]

    say("2. The next agent session gets it from the session-start hook.")
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "demo", "cwd": os.getcwd()})
    reply = run("sh", str(ROOT / "hooks/session-start.sh"), "--host", "claude", stdin=payload, quiet=True)
    print(json.loads(reply)["hookSpecificOutput"]["additionalContext"])

    say("3. Reformatting the code is no change.")
    change_code("RECORD_BYTES = 1 << 20", "RECORD_BYTES = (1<<20)  # one mebibyte")
    run("moorings", "detect-changes")

    say("4. A new value is. The note goes stale, with the diff and a suggestion.")
    change_code("(1<<20)  # one mebibyte", "4 << 20")
    run("git", "commit", "--quiet", "--all", "--message", "Allow larger records")
    run("moorings", "detect-changes", expect=1)
    run("moorings", "suggest", expect=1)

    say("5. Resolve it.")
    run("moorings", "edit", note, "--body", claim.replace("1 MiB", "4 MiB"), "--confirm")
    run("moorings", "list")
    run("moorings", "doctor")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "MOORINGS_"))]:
            del os.environ[name]
        os.environ.update(HOME=scratch, MOORINGS_COMMIT_DELAY="-1", MOORINGS_HOOK_SECONDS="30")
        os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        Path(scratch, ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.com\n")
        project = Path(scratch, "moorings")
        shutil.copytree(ROOT / "scripts", project / "scripts", ignore=shutil.ignore_patterns("__pycache__"))
        os.chdir(project)
        for command in ("init --initial-branch=main", "add --all", "commit --message Start"):
            run("git", *command.split(), quiet=True)
        show_the_loop()


if __name__ == "__main__":
    main()
