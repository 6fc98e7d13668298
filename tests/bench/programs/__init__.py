"""Five small programs on real libraries, in which a slowdown can be planted, and a noisy neighbour.

program.h describes their command line. One repeat takes two to five million instructions. They need
Debian's zlib1g-dev, libsqlite3-dev, libexpat1-dev and libutf8proc-dev.
"""

import contextlib
import os
import re
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent
LIBRARIES = {
    "compress": "z",
    "database": "sqlite3",
    "xml": "expat",
    "unicode": "utf8proc",
    "search": "c",
}


def stages(name):
    """The functions in which a slowdown can be planted."""
    return re.findall(r"^STAGE void (\w+)", (FOLDER / f"{name}.c").read_text(), re.MULTILINE)


def build(name, folder):
    """Returns the program's path."""
    program = Path(folder, name)
    flags = ["-O2", "-g", "-fno-omit-frame-pointer", f"-l{LIBRARIES[name]}"]
    subprocess.run(["cc", "-o", program, FOLDER / f"{name}.c", *flags], check=True)
    return program


def command(program, repeats, function=None, rounds=0):
    return [str(program), str(repeats), *([function, str(rounds)] if function else [])]


def rounds_for_doubling(program, repeats, cost):
    """The rounds that add 100% to `cost`, which takes a command and returns its count or time."""
    probe = 500_000
    usual = cost(command(program, repeats))
    slowed = cost(command(program, repeats, stages(program.name)[0], probe))
    return probe * usual / (slowed - usual)


@contextlib.contextmanager
def noisy_neighbour(folder):
    """Moves this process to one core, and shares that with the neighbour of ab_workload.c."""
    program = Path(folder, "neighbour")
    subprocess.run(["cc", "-O2", "-o", program, FOLDER.parent / "ab_workload.c"], check=True)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with subprocess.Popen([program, "neighbour", "1"]) as neighbour:
        try:
            yield
        finally:
            neighbour.kill()
