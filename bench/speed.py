"""Time every interface of an installed wheel, as a ratio to `python -c pass` in the same run.

    python bench/speed.py --sizes 100 1000 10000 --rivals python3.12

Operations take turns, round after round, and each call has new input, so no call is helped by being
straight after its twin. The figure is the median. Run it on an otherwise idle machine.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import rivals
from clock import Machine, Timing
from operations import Moorings
from workload import Workload, make_project

ROOT = Path(__file__).resolve().parent.parent
BASELINE = "python -c pass"
# An operation that has used this much time in all sits out the remaining rounds, after its first three.
SECONDS_EACH = 12


def install_wheel(folder: Path) -> Path:
    source, venv = folder / "source", folder / "venv"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build"))
    pip = [venv / "bin/python", "-m", "pip", "--quiet"]
    if not venv.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", source / "dist", source], check=True)
    subprocess.run([*pip, "uninstall", "--yes", "moorings"], check=True, capture_output=True)
    subprocess.run([*pip, "install", *source.glob("dist/*.whl")], check=True)
    return venv


def race(operations: dict[str, Callable[[], Timing]], rounds: int) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in operations}
    for _ in range(rounds + 1):
        for name, operation in operations.items():
            if len(samples[name]) <= 3 or sum(samples[name]) < SECONDS_EACH * 1000:
                samples[name].append(operation().milliseconds)
                samples[BASELINE].append(operations[BASELINE]().milliseconds)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}  # the first round warms up


def measure(size: int, venv: Path, args: argparse.Namespace, folder: Path) -> dict[str, dict[str, float]]:
    python, home = venv / "bin/python", folder / "home"
    home.mkdir()
    make_project(folder / "project")
    # Commits are held back and timed apart: on two cores they would be charged to whoever runs next.
    environment = {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "MOORINGS_COMMIT_DELAY": "-1",
    }
    machine, work = Machine(folder / "project", environment), Workload(size, args.seed, args.anchor_every)
    ours = Moorings(venv, machine, work)
    once = {"import": ours.fill(args.branches).milliseconds}
    ours.run("history")
    calls = {name: call for name, call in ours.calls().items() if re.search(args.only, name)}

    def timed(call: Callable) -> Callable[[], Timing]:
        def operation() -> Timing:
            command, stdin = call()
            time.sleep(0.03)  # agents do not call within the clock tick of their last edit
            return machine.run(*command, stdin=stdin)

        return operation

    with ExitStack() as stack:
        operations = {BASELINE: lambda: machine.run(python, "-c", "pass")}
        operations |= {name: timed(call) for name, call in calls.items()}
        operations |= {name: call for name, call in ours.served(stack) if re.search(args.only, name)}
        for rival, program in (
            rivals.install(args.work / "rivals", args.rivals) if args.rivals else {}
        ).items():
            theirs = rivals.OPERATIONS[rival](program, machine, work, ours.file_payload, stack)
            operations |= {f"{name} @{rival}": call for name, call in theirs if name in operations}
        medians = race(operations, args.rounds)
    peaks, cpu = {}, {}
    for name, call in calls.items():
        command, stdin = call()
        peaks[name], cpu[name] = machine.footprint(python, *command, stdin=stdin)
    ours.run("history")
    ours.run("save", work.text())
    once["trailing commit (CPU)"] = machine.run(python, "-m", "moorings.lib.changes.commits").cpu_milliseconds
    once |= {f"{name} (CPU, with its commits)": cpu[name] for name in ("hook: stop",) if name in cpu}
    failures = [path.read_text() for path in home.glob(".moorings/.state/hook-failures/*")]
    if failures:
        raise RuntimeError(f"a hook failed, so its time means nothing: {failures}")
    shutil.rmtree(home / ".moorings/.cache")
    once["rebuild from nothing"] = ours.run("search", work.query()).milliseconds
    return {"milliseconds": medians | once, "megabytes": peaks}


def report(results: dict[int, dict[str, dict[str, float]]]) -> None:
    print("| Operation |", " | ".join(f"{size:,} notes" for size in results), "|")
    print("|---" * (len(results) + 1) + "|")
    for name in next(iter(results.values()))["milliseconds"]:
        cells = []
        for result in results.values():
            times, (ours, _, rival) = result["milliseconds"], name.partition(" @")
            ratio = (
                f"{times[name] / times[ours]:.1f}× ours" if rival else f"{times[name] / times[BASELINE]:.1f}×"
            )
            peak = f", {result['megabytes'][name]:.0f} MB" if name in result["megabytes"] else ""
            cells.append(f"{times[name]:,.{1 if times[name] < 100 else 0}f} ms ({ratio}{peak})")
        print(f"| {name.replace(' @', ', ')} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10000])
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--branches", type=int, default=10, help="feature branches with memory; at least 1")
    parser.add_argument("--anchor-every", type=int, default=10, metavar="N", help="anchor one note in N")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only these operations")
    parser.add_argument(
        "--rivals", metavar="PYTHON", help="race the rivals, installed with this Python (3.12+)"
    )
    parser.add_argument("--work", type=Path, help="keep environments and stores in this folder")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.work = (args.work or Path(scratch)).resolve()
        venv, results = install_wheel(args.work), {}
        for size in args.sizes:
            print(f"{size:,} notes…", file=sys.stderr)
            shutil.rmtree(folder := args.work / f"notes-{size}", ignore_errors=True)
            folder.mkdir()
            results[size] = measure(size, venv, args, folder)
    report(results)
    if args.json:
        args.json.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
