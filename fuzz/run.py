"""Feed awkward input to each of Moorings' readers, in a scratch store. Exits 1 if anything is found.

A finding is an internal error, a case that takes seconds of CPU, or a write that does not read back.

Examples:
  python fuzz/run.py
  python fuzz/run.py --seed 7 --seconds 60 plan mcp
"""

import argparse
import os
import shutil
import signal
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from inputs import Inputs
from moorings.lib.errors import MooringsError
from targets import TARGETS, check_store, prepare

CASE_SECONDS = 3


class TooSlow(BaseException):
    """Not an Exception, so that no handler in the product takes it."""


def interrupt(*_):
    raise TooSlow(f"over {CASE_SECONDS} s of CPU")


def finding(read, data, store):
    """What went wrong and where, or None. The store is put back as it was."""
    journal = store / ".state/journal/owed"
    changes = len(os.listdir(journal))
    signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
    try:
        with suppress(MooringsError):
            read(data)
        signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
        if len(os.listdir(journal)) == changes:
            return None
        check_store()
        found = None
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            frame for frame in frames if Path(frame.filename).match("scripts/*") or "/lib/" in frame.filename
        ]
        place = ([frame for frame in own if "/python3" not in frame.filename] or frames)[-1]
        cause = str(error) if isinstance(error, AssertionError) else type(error).__name__
        found = f"{Path(place.filename).name}:{place.lineno} {cause}", traceback.format_exc(-12)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    shutil.rmtree(store)
    shutil.copytree(store.with_name("pristine"), store)
    return found


def fuzz(name, args, store):
    make, read = TARGETS[name]
    end, found, done = time.process_time() + args.seconds, set(), 0
    while done < args.cases and time.process_time() < end:
        data = make(Inputs(f"{args.seed} {name} {done}"))
        if (result := finding(read, data, store)) and result[0] not in found:
            found.add(result[0])
            args.out.mkdir(parents=True, exist_ok=True)
            kept = args.out / f"{name}-{args.seed}-{done}"
            kept.write_bytes(data)
            kept.with_suffix(".log").write_text(result[1], errors="backslashreplace")
            print(f"  {kept}: {result[0]}", flush=True)
        done += 1
    print(f"{name}: {done} cases, {len(found)} findings", flush=True)
    return len(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(TARGETS)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=2000, help="at most this many for each target")
    parser.add_argument("--seconds", type=float, default=15, help="at most this much CPU for each target")
    parser.add_argument("--out", type=Path, default="build/fuzz", help="where findings are kept")
    args = parser.parse_args()
    if unknown := set(args.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    args.out = args.out.resolve()
    signal.signal(signal.SIGPROF, interrupt)
    with tempfile.TemporaryDirectory() as scratch:
        store, project = Path(scratch, "store"), Path(scratch, "project")
        for name in [name for name in os.environ if name.startswith(("MOORINGS_", "GIT_", "XDG_"))]:
            del os.environ[name]
        os.environ.update(HOME=scratch, MOORINGS_HOME=str(store), MOORINGS_COMMIT_DELAY="-1")
        project.mkdir()
        prepare(project)
        shutil.copytree(store, store.with_name("pristine"))
        return int(sum(fuzz(name, args, store) for name in args.targets or TARGETS) > 0)


if __name__ == "__main__":
    raise SystemExit(main())
