"""Times `benchwatch ab` on a 3% slowdown in one of seven benchmarks, beside a noisy neighbour.

Usage: python3 tests/bench/ab_speed.py build/release/bin/benchwatch OLD_CLIENT

Both clients run programs/suite.cc. OLD_CLIENT is one that reruns every benchmark. The
new one then compares the suite with itself, to show that filtering raises no false alarm. Exits
with 1 if it is not five times as fast, misses the slowdown, or raises one.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import programs

LEAST_SPEED_UP = 5
MOST_FALSE_ALARMS = 0.02


def ab(client, command, percent, *flags):
    """The seconds that it took, its verdict, and the benchmarks that it says have changed."""
    sides = [f"SLOWER={slower} {command}" for slower in (0, percent)]
    start = time.monotonic()
    words = [client, "ab", "--output=json", "--advisory", *flags, *sides]
    report = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    changed = {
        row["benchmark"]
        for row in report["rows"]
        if row["verdict"] in ("VERDICT_REGRESSION", "VERDICT_IMPROVEMENT") and not row["auxiliary"]
    }
    return time.monotonic() - start, report["verdict"].removeprefix("VERDICT_").lower(), changed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path)
    parser.add_argument("old_client", type=Path)
    parser.add_argument("--rounds", type=int, default=10, help="of the slowdown")
    parser.add_argument("--old-rounds", type=int, default=2, help="each may take the whole budget")
    parser.add_argument("--min-time", default="0.005", help="for Google Benchmark")
    parser.add_argument("--budget", default="5m")
    parser.add_argument("--same", type=int, default=50, help="comparisons of equal sides")
    parser.add_argument("--same-pairs", type=int, default=40, help="the most pairs in those")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        suite = Path(folder, "suite")
        source = programs.FOLDER / "suite.cc"
        subprocess.run(["c++", "-O2", "-o", suite, source, "-lbenchmark", "-lz"], check=True)
        command = f"{suite} --benchmark_format=json --benchmark_min_time={options.min_time}"
        old, new = [], []
        with programs.noisy_neighbour(folder):
            for name, client, rounds, results in (
                ("new", options.client, options.rounds, new),
                ("old", options.old_client, options.old_rounds, old),
            ):
                for _ in range(rounds):
                    results.append(ab(client, command, 3, f"--budget={options.budget}"))
                    print("{}: {:.1f} s, {}, {}".format(name, *results[-1]), flush=True)
            limit = f"--max-pairs={options.same_pairs}"
            same = [ab(options.client, command, 0, limit) for _ in range(options.same)]
    alarms = sum(bool(changed) for _, _, changed in same)
    print(f"equal sides: {alarms} false alarms, {dict(Counter(verdict for _, verdict, _ in same))}")
    met = alarms <= MOST_FALSE_ALARMS * len(same)
    if old and new:
        before, after = (statistics.median(result[0] for result in all_) for all_ in (old, new))
        print(
            f"median: {before:.1f} s before, {after:.1f} s now, {before / after:.1f} times sooner"
        )
        met &= before >= LEAST_SPEED_UP * after and all("BM_Checksum" in r[2] for r in new)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
