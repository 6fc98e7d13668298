"""Counts the false alarms and catches of `--count` beside a noisy neighbour.

Usage: python3 tests/bench/count_noise.py build/release/bin/benchwatch

Each program of programs/ is built again and again, each time in a new folder, and counted with
`run --count`. `compare` judges each build against the one before it: once as it is, and once with
1% more instructions in one of its functions. Exits with 1 if a bar is missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import programs

ADDED = 0.01
LEAST_CAUGHT = 0.95
REPEATS = 2


def count(client, command, path):
    """Writes the results to `path`, and returns their value."""
    words = [client, "run", "--count", "--output=json", "--name=program", "--", *command]
    path.write_bytes(subprocess.check_output(words))
    return json.loads(path.read_text())["runs"][0]["measurements"][0]["value"]


def judge(client, base, head):
    words = [client, "compare", "--output=json", "--advisory", base, head]
    (row,) = json.loads(subprocess.check_output(words))["rows"]
    return row["verdict"].removeprefix("VERDICT_").lower(), row["change"]


def measure(client, name, comparisons, top):
    """The verdicts and changes of the same source, and those of more work."""
    same, more = [], []
    base = doubling = None
    for index in range(comparisons + 1):
        folder = Path(tempfile.mkdtemp(prefix="x" * index, dir=top))
        program = programs.build(name, folder)
        head, slowed = folder / "head.json", folder / "slowed.json"
        count(client, programs.command(program, REPEATS), head)
        if base:
            stages = programs.stages(name)
            planted = stages[index % len(stages)], round(doubling * ADDED)
            count(client, programs.command(program, REPEATS, *planted), slowed)
            same.append(judge(client, base, head))
            more.append(judge(client, base, slowed))
        else:
            doubling = programs.rounds_for_doubling(
                program, REPEATS, lambda command, path=slowed: count(client, command, path)
            )
        base = head
    return same, more


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path)
    parser.add_argument("--comparisons", type=int, default=20, help="of each kind and program")
    options = parser.parse_args()
    all_same, all_more = Counter(), Counter()
    with tempfile.TemporaryDirectory() as top, programs.noisy_neighbour(top):
        for name in programs.LIBRARIES:
            same, more = measure(options.client, name, options.comparisons, top)
            all_same.update(verdict for verdict, _ in same)
            all_more.update(verdict for verdict, _ in more)
            print(
                f"{name}: the same source differs by at most {max(abs(c) for _, c in same):.4%};"
                f" more work shows as {statistics.median(c for _, c in more):+.2%},"
                f" {dict(Counter(verdict for verdict, _ in more))}",
                flush=True,
            )
    print(f"same source: {dict(all_same)}\n{ADDED:.0%} more work: {dict(all_more)}")
    calm = set(all_same) == {"unchanged"}
    return 0 if calm and all_more["regression"] >= LEAST_CAUGHT * all_more.total() else 1


if __name__ == "__main__":
    sys.exit(main())
