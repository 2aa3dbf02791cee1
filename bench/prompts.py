"""Does the prompt hook speak only when it should? Measured on model-labelled coding notes and prompts.

    python bench/prompts.py [--verbose]

A related prompt counts when its note is among those the hook would hand over; an unrelated one, when the
hook would hand over nothing. Exits 1 if, on the part kept aside from tuning, under 80% of the notes are
found or under 95% of the unrelated prompts get silence.
"""

from __future__ import annotations

import sys
from statistics import mean

from moorings.lib.search.relevance import relevant
from scratch import DATA, read_lines, store_of


def main() -> int:
    prompts = read_lines(DATA / "prompts.jsonl")
    with store_of(read_lines(DATA / "prompt-notes.jsonl")) as memory:
        for line in prompts:
            given = [record.id for record in relevant(memory, line["prompt"])]
            line["right"] = line["note"] in given if line["note"] else not given
            if "--verbose" in sys.argv and not line["right"]:
                print(f"{line['part']}: {given} for {line['note']}: {line['prompt']}")
    met = True
    print(f"{'part':12}{'related':>8}{'found':>8}{'unrelated':>11}{'silent':>8}")
    for part in dict.fromkeys(line["part"] for line in prompts):
        found = [line["right"] for line in prompts if line["part"] == part and line["note"]]
        silent = [line["right"] for line in prompts if line["part"] == part and not line["note"]]
        print(f"{part:12}{len(found):8}{mean(found):8.1%}{len(silent):11}{mean(silent):8.1%}")
        met &= part == "tuning" or (mean(found) >= 0.8 and mean(silent) >= 0.95)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
