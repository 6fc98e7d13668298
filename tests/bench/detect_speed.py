"""Times `benchwatch detect` against asv, over cores, and over a series' length.

Usage: PYTHON tests/bench/detect_speed.py build/release/bin/benchwatch
PYTHON needs asv: micromamba create -p DIR -c conda-forge asv

The client's times are those of the whole command, from reading the CSV file to
printing JSON. asv's are those of its detect_steps function alone. Exits with 1
if a ratio misses its bar.
"""

import argparse
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from asv.step_detect import detect_steps

REPEATS = 3
LEAST_SPEEDUP = 20
LEAST_GAIN_OF_MORE_CORES = 1.3
MOST_COST_OF_TENFOLD = 12


def make_series(rng, length):
    """Times with 0.5 to 4% noise, 5% spikes, and a step every 300 points or so."""
    noise, level, values = rng.uniform(0.005, 0.04), 0.0, []
    for _ in range(length):
        if rng.random() < 1 / 300:
            level += math.copysign(rng.uniform(3, 10) * noise, rng.gauss(-level, 0.5))
        spike = rng.expovariate(5) if rng.random() < 0.05 else 0
        values.append(float(f"{math.exp(level + rng.gauss(0, noise) + spike):.5g}"))
    return values


def write_table(path, columns):
    with path.open("w") as file:
        print("commit", *(f"b{i}" for i in range(len(columns))), sep=",", file=file)
        for commit, row in enumerate(zip(*columns, strict=True)):
            print(f"c{commit:07}", *row, sep=",", file=file)
    return path


def run_detect(client, table, cores):
    """The CPU and wall seconds of one run on those cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    start = time.perf_counter()
    process = subprocess.Popen(
        [client, "detect", table, "--unit", "s", "--output", "json"],
        stdout=subprocess.DEVNULL,
    )
    os.sched_setaffinity(0, allowed)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"detect exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, wall


def time_detect(client, table, cores):
    """The least CPU seconds, and the least wall seconds, of a few runs."""
    runs = [run_detect(client, table, cores) for _ in range(REPEATS)]
    return min(cpu for cpu, _ in runs), min(wall for _, wall in runs)


def time_asv(columns):
    start = time.process_time()
    for column in columns:
        detect_steps(column)
    return time.process_time() - start


def against_asv(client, folder, one_core):
    rng = random.Random(1)
    columns = [make_series(rng, 1000) for _ in range(200)]
    points = sum(map(len, columns))
    ours, _ = time_detect(client, write_table(folder / "suite.csv", columns), one_core)
    theirs = time_asv(columns)
    print(
        f"200 series of 1,000 points, one core: {points / ours:,.0f} points/s, "
        f"asv {points / theirs:,.0f}: {theirs / ours:.1f} times"
    )
    return theirs / ours >= LEAST_SPEEDUP


def over_cores(client, folder, one_core):
    rng = random.Random(2)
    table = write_table(folder / "wide.csv", [make_series(rng, 1000) for _ in range(1000)])
    cores = os.sched_getaffinity(0)
    _, alone = time_detect(client, table, one_core)
    _, together = time_detect(client, table, cores)
    print(
        f"1,000 series of 1,000 points: {alone:.2f} s on one core, "
        f"{together:.2f} s on {len(cores)}: {alone / together:.2f} times"
    )
    return len(cores) == 1 or alone / together >= LEAST_GAIN_OF_MORE_CORES


def over_length(client, folder, one_core):
    values = make_series(random.Random(3), 1_000_000)
    linear, previous = True, None
    for length in (10_000, 100_000, 1_000_000):
        table = write_table(folder / "long.csv", [values[:length]])
        cpu, _ = time_detect(client, table, one_core)
        ratio = f": {cpu / previous:.1f} times the last" if previous else ""
        print(f"one series of {length:,} points: {cpu:.3f} s{ratio}")
        linear &= previous is None or cpu <= MOST_COST_OF_TENFOLD * previous
        previous = cpu
    return linear


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("client", help="the benchwatch executable")
    client = parser.parse_args().client
    one_core = {min(os.sched_getaffinity(0))}
    with tempfile.TemporaryDirectory() as name:
        fast = against_asv(client, Path(name), one_core)
        parallel = over_cores(client, Path(name), one_core)
        linear = over_length(client, Path(name), one_core)
    sys.exit(0 if fast and parallel and linear else 1)


if __name__ == "__main__":
    main()
