"""Does an untyped `capture` get the right type? Measured on model-labelled captures in English and Chinese.

    python bench/classification.py [--verbose]

The cues were tuned on one part; the other was written afterwards and kept aside. A capture labelled with no
type belongs in the inbox, so any type given to it is wrong. Exits 1 if, on the part kept aside, under 90%
of the assigned types are right or over 25% go to the inbox.
"""

from __future__ import annotations

import sys

from moorings.lib.notes.capture import capture
from scratch import DATA, read_lines, store_of


def main() -> int:
    captures = read_lines(DATA / "captures.jsonl")
    with store_of([]) as memory:
        for line in captures:
            with memory.transaction("capture", dry_run=True) as tx:
                record = capture(tx, line["text"]).record
            line["given"] = record.type if record.collection == "notes" else None
            if "--verbose" in sys.argv and line["given"] != line["type"]:
                print(f"{line['part']}: {line['given']} for {line['type']}: {line['text']}")
    met = True
    print(f"{'part':12}{'captures':>9}{'right':>8}{'inbox':>8}")
    for part in dict.fromkeys(line["part"] for line in captures):
        lines = [line for line in captures if line["part"] == part]
        typed = [line for line in lines if line["given"]]
        right = sum(line["given"] == line["type"] for line in typed) / len(typed)
        inbox = 1 - len(typed) / len(lines)
        print(f"{part:12}{len(lines):9}{right:8.1%}{inbox:8.1%}")
        met &= part == "tuning" or (right >= 0.9 and inbox <= 0.25)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
