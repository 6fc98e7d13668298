"""Scores `benchwatch detect` on whole suites of real CI noise, with steps planted in them.

    python3 tests/bench/detect_accuracy.py FOLDER build/release/bin/benchwatch [--earlier CLIENT]

FOLDER and its subfolders hold histories: CSV files with a row for each commit, oldest first, and a
column for each benchmark. A suite is those benchmarks of one history that stay level over 100 of
its commits. A hit is a confirmed step within one commit of a planted one. Real changes count as
false alarms, so precision is understated. The exit status is 1 if the earlier client has the
higher F1 over all kinds of case.
"""

import argparse
import csv
import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median

COMMITS = 100
LEAST_COMMITS = 75
LEAST_BENCHMARKS = 8
SUITES_A_HISTORY = 8


def read_history(path):
    """Rows of logarithms, with None where a benchmark did not run. Signs do not matter here."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    names = [name for name in rows[0] if name not in ("commit", "date", "time")]
    return [
        [math.log(float(row[name])) if float(row[name] or 0) > 0 else None for name in names]
        for row in rows
    ]


def deviation(values):
    return median(abs(later - earlier) for earlier, later in pairwise(values)) / 0.954


def stays_level(values):
    levels = [median(values[start : start + 15]) for start in range(0, len(values) - 14, 5)]
    noise = deviation(values)
    return noise > 0 and max(levels) - min(levels) <= max(0.01, 1.5 * noise)


def draw_suites(rows, rng):
    starts = range(max(1, len(rows) - COMMITS + 1))
    suites = []
    for start in rng.sample(starts, min(len(starts), 5 * SUITES_A_HISTORY)):
        stretch = [row for row in rows[start : start + COMMITS] if any(row)]
        if len(stretch) < LEAST_COMMITS or len(suites) == SUITES_A_HISTORY:
            continue
        columns = zip(*stretch, strict=True)
        suite = [column for column in columns if None not in column and stays_level(column)]
        if len(suite) >= LEAST_BENCHMARKS:
            suites.append(suite)
    return suites


def plan_steps(suite, rng):
    """{kind of case: {index of a benchmark: (its step's commit, its size)}}"""
    noises, everyone = [deviation(values) for values in suite], range(len(suite))

    def place():
        return rng.randrange(12, len(suite[0]) - 6)

    def size(noise):
        return max(0.03, noise * rng.choice((2, 3, 5, 10)))

    def together(members, size_of):
        commit, sign = place(), rng.choice((-1, 1))
        return {member: (commit, sign * size_of(member)) for member in members}

    usual = size(median(noises))
    return {
        "four benchmarks": together(rng.sample(everyone, 4), lambda i: size(noises[i])),
        "four, by 5% or 10%": together(rng.sample(everyone, 4), lambda _: rng.choice((0.05, 0.1))),
        "half of the suite": together(rng.sample(everyone, len(suite) // 2), lambda _: usual),
        "all of the suite": together(everyone, lambda _: usual),
        "a quarter, each apart": {
            i: (place(), size(noises[i])) for i in rng.sample(everyone, len(suite) // 4)
        },
    }


def write_case(path, suite, steps):
    with path.open("w") as file:
        print("commit", *(f"b{i}" for i in range(len(suite))), sep=",", file=file)
        for commit, row in enumerate(zip(*suite, strict=True)):
            cells = list(row)
            for i, (start, size) in steps.items():
                cells[i] += size if commit >= start else 0
            print(f"c{commit}", *(f"{math.exp(cell):.7g}" for cell in cells), sep=",", file=file)


def score(client, path, steps):
    command = [client, "detect", path, "--unit", "s", "--output", "json"]
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    counts = Counter(planted=len(steps))
    for change in answer["changes"]:
        if change["kind"] != "KIND_STEP" or change["provisional"]:
            continue
        counts["reported"] += 1
        truth, _ = steps.get(int(change["benchmark"][1:]), (math.inf, 0))
        good, commit, bad = (
            int(change[field][1:]) for field in ("last_good_commit", "commit", "first_bad_commit")
        )
        counts["hits"] += abs(commit - truth) <= 1
        counts["exact"] += commit == truth
        if abs(commit - truth) <= 4:
            counts.update(near=1, held=int(good < truth <= bad), width=bad - good)
    return counts


def f1(counts):
    return 2 * counts["hits"] / (counts["planted"] + counts["reported"])


def describe(counts):
    shares = (
        ("precision", "hits", "reported"),
        ("recall", "hits", "planted"),
        ("exact commit", "exact", "planted"),
        ("in range", "held", "near"),
        ("commits in range", "width", "near"),
    )
    return f"F1 {f1(counts):.3f}, " + ", ".join(
        f"{name} {counts[part] / max(1, counts[whole]):.3f}" for name, part, whole in shares
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("client")
    parser.add_argument("--earlier", help="another client, which is given the same cases")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    clients = {"earlier": options.earlier} if options.earlier else {}
    clients["present"] = options.client
    rng = random.Random(options.seed)
    histories = sorted(options.folder.rglob("*.csv"))
    suites = [suite for path in histories for suite in draw_suites(read_history(path), rng)]
    if not suites:
        sys.exit(f"{options.folder} has no history with {LEAST_BENCHMARKS} level benchmarks")
    totals = defaultdict(lambda: defaultdict(Counter))
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as folder:
        case = Path(folder) / "case.csv"
        for suite in suites:
            for kind, steps in plan_steps(suite, rng).items():
                write_case(case, suite, steps)
                for name, client in clients.items():
                    totals[kind][name] += score(client, case, steps)
    overall = {name: sum((one[name] for one in totals.values()), Counter()) for name in clients}
    print(f"{len(suites)} suites with {sum(map(len, suites))} benchmarks")
    for kind, by_client in (totals | {"all kinds": overall}).items():
        for name, counts in by_client.items():
            print(f"{kind:22} {name:8} {describe(counts)}")
    return int(f1(overall["present"]) < max(map(f1, overall.values())))


if __name__ == "__main__":
    sys.exit(main())
