"""Counts how often a profile names the function in which a slowdown was planted.

Usage: python3 tests/bench/profile_blame.py build/release/bin/benchwatch

Beside a noisy neighbour, each program of programs/ is recorded with `run --profile`, by sampling
and by counting: several times as it is, and then with one function slowed by 5 to 50% of the whole.

This scores the attribution and not the verdict. So before `compare` gets two runs, their values are
replaced by a clear regression: for a planted slowdown one of its size, give or take a third, and
for unchanged code a false alarm of 5 to 50%. Exits with 1 if a bar is missed.
"""

import argparse
import itertools
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import programs

SMALLEST, LARGEST = 0.05, 0.5
LEAST_NAMED = {"counting": 0.95, "sampling": 0.85}
MOST_BLAMED = 0.02


def cpu_seconds(command):
    """The least of three tries."""
    costs = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        costs.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(costs)


class Recorder:
    """Records one program by one method."""

    def __init__(self, options, name, method, folder):
        self.client, self.program = options.client, programs.build(name, folder)
        if method == "counting":
            self.flags, self.repeats = ["--count"], 2
            self.doubling = programs.rounds_for_doubling(self.program, 2, self.instructions)
        else:
            self.flags = ["--time-only"]
            one = cpu_seconds(programs.command(self.program, 100)) / 100
            self.repeats = round(options.seconds / one)
            self.doubling = programs.rounds_for_doubling(self.program, 100, cpu_seconds)

    def run(self, command, *flags):
        words = [self.client, "run", "--output=json", "--name=program", *flags, "--", *command]
        return json.loads(subprocess.check_output(words))["runs"][0]

    def instructions(self, command):
        return self.run(command, "--count")["measurements"][0]["value"]

    def record(self, function=None, size=0):
        rounds = round(size * self.doubling)
        command = programs.command(self.program, self.repeats, function, rounds)
        return self.run(command, "--profile", *self.flags)


def record_all(options, method, name, folder):
    """The unchanged runs, and each planted one with its function and size."""
    recorder = Recorder(options, name, method, folder)
    stages, count = programs.stages(name), options.planted
    unchanged, planted = [], []
    for index in range(max(count, options.unchanged)):
        if index < options.unchanged:
            unchanged.append(recorder.record())
        if index < count:
            function = stages[index % len(stages)]
            size = SMALLEST * (LARGEST / SMALLEST) ** (index / (count - 1))
            planted.append((function, size, recorder.record(function, size)))
    return unchanged, planted


def named_first(client, base, head, change, folder):
    """The function that `compare` blames for a regression by `change`, or None."""
    first = base["measurements"][0]
    series = {key: first[key] for key in ("suite", "benchmark", "metric", "unit", "direction")}
    paths = folder / "base.json", folder / "head.json"
    for path, run, factor in zip(paths, (base, head), (1, 1 + change), strict=True):
        trials = [{"value": first["value"] * factor * (1 + i / 1e4)} for i in range(10)]
        measurements = [series | {"trials": trials}]
        path.write_text(json.dumps({"measurements": measurements, "profiles": run["profiles"]}))
    words = [client, "compare", "--output=json", "--advisory", *paths]
    (row,) = json.loads(subprocess.check_output(words))["rows"]
    functions = row["attribution"]["functions"]
    return functions[0]["name"] if functions else None


def score(client, name, unchanged, planted, folder):
    noise, tally = random.Random(name), Counter()
    for base, (function, size, head) in zip(itertools.cycle(unchanged), planted):
        named = named_first(client, base, head, size * noise.uniform(2 / 3, 4 / 3), folder)
        tally.update(planted=1, named=named == function, wrong=named not in (function, None))
        if named != function:
            print(f"  {name}: {size:.0%} in {function}, named {named}")
    for base, head in itertools.permutations(unchanged, 2):
        named = named_first(client, base, head, noise.uniform(SMALLEST, LARGEST), folder)
        tally.update(unchanged=1, blamed=named is not None)
        if named:
            print(f"  {name}: unchanged, blamed {named}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path)
    parser.add_argument("--method", choices=LEAST_NAMED, action="append")
    parser.add_argument("--planted", type=int, default=10, help="runs of each program")
    parser.add_argument("--unchanged", type=int, default=5, help="runs of each program")
    parser.add_argument("--seconds", type=float, default=0.3, help="of a program that is sampled")
    parser.add_argument("--keep", type=Path, help="a folder of recordings, to score them again")
    options = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as top, programs.noisy_neighbour(top):
        folder = Path(top)
        for method in options.method or LEAST_NAMED:
            tally = Counter()
            for name in programs.LIBRARIES:
                kept = (options.keep or folder) / f"{method}-{name}.json"
                if not kept.exists():
                    kept.write_text(json.dumps(record_all(options, method, name, folder)))
                tally.update(score(options.client, name, *json.loads(kept.read_text()), folder))
            print(
                f"{method}: named first in {tally['named']} of {tally['planted']}, another function"
                f" in {tally['wrong']}; unchanged code blamed in {tally['blamed']} of"
                f" {tally['unchanged']}",
                flush=True,
            )
            met &= tally["named"] >= LEAST_NAMED[method] * tally["planted"]
            met &= tally["blamed"] <= MOST_BLAMED * tally["unchanged"]
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
