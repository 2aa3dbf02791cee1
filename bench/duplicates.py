"""Does `capture` name the twins, and hold only true ones? Measured on public sentence pairs.

    python bench/duplicates.py [--data FOLDER]

The first sentences of a file make one store, and each second sentence is captured into it as a dry run. A
pair counts as found when its first sentence is named in `similar`, or is held or repeated exactly. The
comparison was fitted on the odd lines; the even ones were kept aside. Exits 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from moorings.lib.notes.capture import capture
from scratch import PUBLIC_DATA, read_lines, store_of

LEAST_F1 = {"en": 0.83, "zh": 0.77}
LEAST_RIGHT_HOLDS = {"en": 0.95}


class Verdict(NamedTuple):
    duplicate: bool
    found: bool
    held: bool


def judge(path: Path) -> Iterator[Verdict]:
    pairs = read_lines(path)
    with store_of([{"body": text} for text in dict.fromkeys(pair["a"] for pair in pairs)]) as memory:
        for pair in pairs:
            with memory.transaction("capture", dry_run=True) as tx:
                outcome = capture(tx, pair["b"], {"type": "note"}, auto_anchor=False)
            named = [match for match in outcome.similar if match.record.body == pair["a"].strip()]
            repeated = outcome.status == "unchanged" and outcome.record.body == pair["a"].strip()
            yield Verdict(pair["duplicate"], repeated or bool(named), any(match.holds for match in named))


def report(label: str, verdicts: list[Verdict]) -> tuple[float, float]:
    """Prints a row, and returns F1 and the share of holds that are right."""
    duplicates, found, held = map(sum, zip(*verdicts, strict=True))
    right = sum(one.duplicate and one.found for one in verdicts)
    right_holds = sum(one.duplicate and one.held for one in verdicts)
    f1 = 2 * right / (found + duplicates)
    figures = f"{right / (found or 1):11.3f}{right / duplicates:8.3f}{f1:7.3f}"
    print(f"{label:20}{len(verdicts):6}{figures}{right_holds:8} of {held}")
    return f1, right_holds / (held or 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=PUBLIC_DATA / "pairs")
    files = sorted(parser.parse_args().data.glob("*.jsonl"))
    if not files:
        parser.error("there are no pairs in that folder")
    met = True
    print(f"{'part':20}{'pairs':>6}{'precision':>11}{'recall':>8}{'F1':>7}  holds right")
    for path in files:
        verdicts, language = list(judge(path)), path.stem[-2:]
        f1, holds = report(path.stem, verdicts)
        report(f"{path.stem} kept aside", verdicts[1::2])
        met &= f1 >= LEAST_F1.get(language, 0) and holds >= LEAST_RIGHT_HOLDS.get(language, 0)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
