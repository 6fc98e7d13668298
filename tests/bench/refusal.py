"""Refusing a 40 MB file with one sample too many, against reading one that is just within limits.

    cmake --build --preset release --target all
    python3 tests/bench/refusal.py

The exit status is 1 if a bar is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))

from harness import CLIENT

MOST_SAMPLES = 20_000_000
MOST_MEGABYTES = 400
# A JSON document's names and brackets count towards its limit too.
OTHER_VALUES = 100
# A file's start, what repeats for each sample but the last, its end, and the flags that read it.
FILES = {
    "results.json": (
        '{"runs": [{"measurements": [{"benchmark": "b", "trials": [{"samples": [',
        "1,",
        "1]}]}]}]}",
        [],
    ),
    "results.log": ("", "1\n", "1\n", ["--pattern", r"(?P<value>\d+)"]),
}


def parse(path, samples):
    """Writes and parses the file. Returns the exit status, the seconds and the peak megabytes."""
    start, sample, end, flags = FILES[path.name]
    # In pieces, as a child's peak memory starts at its parent's.
    pieces, rest = divmod(samples - 1, 10_000)
    with path.open("w") as file:
        file.writelines([start, *[sample * 10_000] * pieces, sample * rest, end])
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([CLIENT, "parse", path, *flags], **quiet) as client:
        _, status, usage = os.wait4(client.pid, 0)
    seconds = time.perf_counter() - began
    return os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss * 1024 / 1e6


def main():
    missed = False
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as folder:
        for name in FILES:
            accepted, reading, _ = parse(Path(folder, name), MOST_SAMPLES - OTHER_VALUES)
            refused, seconds, megabytes = parse(Path(folder, name), MOST_SAMPLES + 1)
            assert (accepted, refused) == (0, 2)
            # A log's last line is the first that is too many, so all of it has to be read.
            timed = name.endswith(".json")
            met = (seconds <= reading or not timed) and megabytes <= MOST_MEGABYTES
            print(
                f"{name:14} {seconds:5.2f} s / {reading:5.2f} s = {seconds / reading:.2f}"
                + (", at most 1;" if timed else ";"),
                f"{megabytes:.0f} MB, at most {MOST_MEGABYTES}:",
                "met" if met else "MISSED",
            )
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
