"""What deploy/build-clients made. The other architecture's client runs under qemu-user."""

import gzip
import json
import platform
import random
import struct
import subprocess

import pytest
from harness import DEADLINE, ROOT, clean_environment

DIST = ROOT / "dist"
# The kernel's name of each architecture, and its number in an ELF header.
MACHINES = {"x86_64": ("x86_64", 62), "arm64": ("aarch64", 183)}


def ask(architecture, folder, command, *words, status=0, env=None):
    machine = MACHINES[architecture][0]
    emulator = [] if machine == platform.machine() else [f"qemu-{machine}"]
    client = DIST / f"benchwatch-linux-{architecture}"
    done = subprocess.run(
        [*emulator, client, command, "--output", "json", *words],
        cwd=folder,
        env=env or clean_environment(),
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def within_rounding(answer):
    """The two architectures' mathematics libraries may differ in a number's last bits."""
    if isinstance(answer, dict):
        return {key: within_rounding(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return [within_rounding(value) for value in answer]
    return pytest.approx(answer, rel=1e-9, abs=1e-300) if isinstance(answer, float) else answer


@pytest.fixture
def files(tmp_path):
    """A history in which b3 slows down at c40, a head in which b5 does, and other formats."""
    noise = random.Random(1)

    def row(commit, slow):
        values = (noise.gauss(100, 1) * (1.3 if i in slow else 1) for i in range(8))
        return f"{commit}," + ",".join(f"{value:.4f}" for value in values) + "\n"

    header = "commit," + ",".join(f"b{i} [ms]" for i in range(8)) + "\n"
    history = header + "".join(row(f"c{i}", [3] if i >= 40 else []) for i in range(70))
    (tmp_path / "history.csv").write_text(history)
    (tmp_path / "head.csv").write_text(header + row("head", [3, 5]))
    (tmp_path / "history.csv.gz").write_bytes(gzip.compress(history.encode()))
    (tmp_path / "long.csv").write_text("benchmark;value;unit\ngröße;1,5;µs\n", encoding="utf-16")
    (tmp_path / "go.txt").write_text("pkg: p\nBenchmarkSum-8 \t 1000\t 12.34 ns/op\t 16 B/op\n")
    (tmp_path / "junit.xml").write_text(
        '<testsuite name="s"><testcase classname="c" name="t" time="0.25"/></testsuite>'
    )
    return tmp_path


def test_the_checksums_cover_all_that_is_shipped():
    checked = subprocess.run(
        ["sha256sum", "--check", "SHA256SUMS"], cwd=DIST, capture_output=True, text=True, check=True
    )
    for name in ("ci", "linux-x86_64", "linux-arm64"):
        assert f"benchwatch-{name}: OK" in checked.stdout


@pytest.mark.parametrize("architecture", MACHINES)
def test_needs_no_loader_and_no_library(architecture):
    load, dynamic, interpreter = 1, 2, 3
    elf = (DIST / f"benchwatch-linux-{architecture}").read_bytes()
    machine, table, entry_size, entries = struct.unpack_from("<18xH12xQ14xHH", elf)
    segments = {struct.unpack_from("<I", elf, table + i * entry_size)[0] for i in range(entries)}
    assert machine == MACHINES[architecture][1]
    assert segments & {load, dynamic, interpreter} == {load}


@pytest.mark.parametrize("name", ["history.csv.gz", "long.csv", "go.txt", "junit.xml"])
def test_both_read_a_file_to_the_same_bits(files, name):
    x86_64, arm64 = (ask(architecture, files, "parse", name) for architecture in MACHINES)
    assert x86_64["runs"][0]["measurements"]
    assert arm64 == x86_64


def test_both_find_the_same_change(files):
    x86_64, arm64 = (ask(architecture, files, "detect", "history.csv") for architecture in MACHINES)
    assert [(c["benchmark"], c["commit"]) for c in x86_64["changes"]] == [("b3", "c40")]
    assert arm64 == within_rounding(x86_64)


def test_both_give_the_same_verdict(files):
    words = ("compare", "history.csv", "head.csv")
    x86_64, arm64 = (ask(architecture, files, *words, status=1) for architecture in MACHINES)
    assert x86_64["rows"][0]["benchmark"] == "b5"
    assert arm64 == within_rounding(x86_64)


def test_both_post_to_one_server_and_are_two_environments(files, online):  # noqa: F811
    # By name, as a static program resolves names in its own way.
    address = online.environment["BENCHWATCH_SERVER"].replace("127.0.0.1", "localhost")
    env = online.environment | {"BENCHWATCH_SERVER": address}
    for architecture in MACHINES:
        ask(architecture, files, "submit", "long.csv", "--commit", "one", env=env)
        ask(
            architecture,
            files,
            "run",
            "--commit",
            "two",
            "--parent",
            "one",
            "--",
            "cat",
            "long.csv",
            env=env,
        )
    x86_64, arm64 = (ask(name, files, "history", "größe", env=env) for name in MACHINES)
    assert arm64 == x86_64
    points = {
        series["environment"]: [(point["commit"], point["value"]) for point in series["points"]]
        for series in x86_64["series"]
    }
    assert points == {f"linux-{name}": [("one", 1.5e-6), ("two", 1.5e-6)] for name in MACHINES}
