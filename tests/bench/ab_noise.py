"""Counts the false alarms and catches of `benchwatch ab` beside a noisy neighbour.

Usage: python3 tests/bench/ab_noise.py build/release/bin/benchwatch

The workload and a neighbour that wakes in bursts share one core. After each `ab`, hyperfine
runs the same two commands one after the other, each as often as `ab` did. Hyperfine gives no
verdict, so its times are read in two ways. Exits with 1 if `ab` misses a bar.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

SLOWDOWN = 1.05
THRESHOLD = 1.02
MOST_FALSE_ALARMS = 0.02
LEAST_CAUGHT = 0.9
AB = "ab"
BY_SUMMARY = "hyperfine, its ratio beyond its own ±"
BY_WELCH = "hyperfine, Welch's t above 1.96"


def timed_by_hyperfine(commands, runs, folder):
    export = folder / "hyperfine.json"
    flags = ["-N", "--warmup=1", f"--runs={runs}", "--style=none", f"--export-json={export}"]
    subprocess.run(["hyperfine", *flags, *commands], check=True, capture_output=True)
    return json.loads(export.read_text())["results"]


def calibrate(workload, milliseconds, folder):
    """The rounds that take that long, and those that take 5% longer with the process's start."""
    probe = 2_000_000
    commands = [f"{workload} work {rounds}" for rounds in (0, probe)]
    start, whole = (result["min"] for result in timed_by_hyperfine(commands, 100, folder))
    shell = timed_by_hyperfine([f"sh -c '{commands[0]}'"], 100, folder)[0]["min"]
    per_round = (whole - start) / probe
    return [round((milliseconds / 1000 * f - shell) / per_round) for f in (1, SLOWDOWN)]


def judge_by_ab(client, commands, max_pairs):
    words = [client, "ab", "--output=json", "--advisory", "--no-profile"]
    words += [f"--max-pairs={max_pairs}", *commands]
    report = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    (row,) = [row for row in report["rows"] if row["metric"] == "wall_time"]
    return row["verdict"].removeprefix("VERDICT_").lower(), row


def judge_by_hyperfine(commands, runs, folder):
    old, new = timed_by_hyperfine([f"sh -c '{command}'" for command in commands], runs, folder)
    ratio = new["mean"] / old["mean"]
    times = max(ratio, 1 / ratio)
    plus_minus = times * math.hypot(old["stddev"] / old["mean"], new["stddev"] / new["mean"])
    welch = abs(new["mean"] - old["mean"]) / math.hypot(old["stddev"], new["stddev"]) * runs**0.5
    change = "regression" if ratio > 1 else "improvement"
    return {
        reading: change if significant and times >= THRESHOLD else "unchanged"
        for reading, significant in {
            BY_SUMMARY: times - 1 > plus_minus,
            BY_WELCH: welch > 1.96,
        }.items()
    }


def measure(options, records, folder):
    """Yields the comparisons that `records` lacks, with the two kinds mixed."""
    workload = folder / "workload"
    source = Path(__file__).with_name("ab_workload.c")
    subprocess.run(["cc", "-O2", "-static", "-o", workload, source], check=True)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    usual, slow = calibrate(workload, options.milliseconds, folder)
    deadline = time.monotonic() + options.seconds
    with subprocess.Popen([workload, "neighbour", str(len(records))]) as neighbour:
        try:
            for index in range(len(records), options.comparisons):
                if time.monotonic() > deadline:
                    break
                slowed = index % 3 == 2
                commands = [f"{workload} work {n}" for n in (usual, slow if slowed else usual)]
                verdict, row = judge_by_ab(options.client, commands, options.max_pairs)
                pairs = row["head"]["trial_count"]
                record = {"slowed": slowed, "pairs": pairs, "change": row["change"], AB: verdict}
                yield record | judge_by_hyperfine(commands, pairs, folder)
        finally:
            neighbour.kill()


def report(records):
    """True if `ab` meets both bars."""
    same = [record for record in records if not record["slowed"]]
    slowed = [record for record in records if record["slowed"]]
    for name, group in {"same command": same, "5% slower": slowed}.items():
        print(
            f"{name}: {len(group)} comparisons,"
            f" median {statistics.median(r['pairs'] for r in group):g} pairs,"
            f" median change {statistics.median(r['change'] for r in group):+.1%},"
            f" ab said {dict(Counter(r[AB] for r in group))}"
        )
    shares = {}
    for judge in (AB, BY_SUMMARY, BY_WELCH):
        alarms = sum(record[judge] in ("regression", "improvement") for record in same)
        caught = sum(record[judge] == "regression" for record in slowed)
        shares[judge] = alarms / len(same), caught / len(slowed)
        print(f"{judge}: {shares[judge][0]:.1%} false alarms, {shares[judge][1]:.0%} caught")
    return shares[AB][0] <= MOST_FALSE_ALARMS and shares[AB][1] >= LEAST_CAUGHT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path)
    parser.add_argument("--comparisons", type=int, default=300, help="every third is slowed")
    parser.add_argument("--milliseconds", type=float, default=4, help="of one undisturbed run")
    parser.add_argument("--max-pairs", type=int, default=100)
    parser.add_argument("--log", type=Path, help="keep the results here, and go on from them")
    parser.add_argument("--seconds", type=float, default=math.inf, help="pause after this long")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        log = options.log or Path(folder, "log")
        log.touch()
        records = [json.loads(line) for line in log.read_text().splitlines()]
        for record in measure(options, records, Path(folder)):
            records.append(record)
            with log.open("a") as file:
                print(json.dumps(record), file=file)
    return 0 if report(records) and len(records) >= options.comparisons else 1


if __name__ == "__main__":
    sys.exit(main())
