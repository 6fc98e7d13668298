"""`--count` and `--profile`, with real compilers, valgrind, perf and Google Benchmark."""

import json
import subprocess

import pytest
from checkouts import Checkout
from harness import need

pytestmark = pytest.mark.outside
METRIC = "instructions:valgrind"
COUNT = ("--counter", "valgrind")
ODD_NAME = "Odd<a*> (x|y) [1]+ $HOME"

# `work A B` runs its two functions for that many rounds. With a third argument, a child then
# repeats the first. `work` alone runs for a fixed time, and prints nothing.
WORK = """
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
volatile long sink;
__attribute__((noinline)) void Parse(long n) { while (n--) sink += n; }
__attribute__((noinline)) void Emit(long n) { while (n--) sink ^= n; }
int main(int argc, char** argv) {
  if (argc == 1) {
    for (long n = 1000; clock() < CLOCKS_PER_SEC / 2; n += n / 4) Parse(n);
    return 0;
  }
  Parse(atol(argv[1]));
  Emit(atol(argv[2]));
  if (argc > 3 && fork() == 0) Parse(atol(argv[1]));
  wait(NULL);
}
"""

SUITE = f"""
#include <benchmark/benchmark.h>
#include <cstdlib>
volatile long sink;
const long extra = getenv("EXTRA") ? atol(getenv("EXTRA")) : 0;
__attribute__((noinline)) void Parse(long n) {{ while (n--) sink = sink + n; }}
__attribute__((noinline)) void Emit(long n) {{ while (n--) sink = sink ^ n; }}
void Loop(benchmark::State& state) {{
  Parse(200000);
  for (auto _ : state) Parse(10000), Emit(extra);
}}
void Odd(benchmark::State& state) {{ for (auto _ : state) Parse(20000); }}
BENCHMARK(Loop);
BENCHMARK(Odd)->Name("{ODD_NAME}")->Iterations(3);
BENCHMARK_MAIN();
"""


def build(folder, compiler, language, source, *flags):
    words = [compiler, "-O1", "-o", folder / "program", "-x", language, "-", *flags]
    subprocess.run(words, input=source, text=True, check=True)
    return folder / "program"


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return build(tmp_path_factory.mktemp("work"), "cc", "c", WORK, "-static")


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return build(tmp_path_factory.mktemp("suite"), "c++", "c++", SUITE, "-lbenchmark", "-pthread")


def counts(results):
    (run,) = results["runs"]
    assert {one["metric"] for one in run["measurements"]} == {METRIC}
    return {one["benchmark"]: one["value"] for one in run["measurements"]}


def blamed(comparison):
    """For each benchmark that has an attribution, the function that it names first."""
    rows = (row for row in comparison["rows"] if "attribution" in row)
    return {row["benchmark"]: row["attribution"]["functions"][0]["name"] for row in rows}


def test_counts_each_instruction_of_a_forked_child_once(client, work):
    def count(*words):
        return counts(client.json("run", *COUNT, "--name", "it", "--", *words))["it"]

    assert count(work, 500_000, 0, "fork") / count(work, 500_000, 0) == pytest.approx(2, abs=0.02)


def test_one_percent_is_a_regression_with_its_function_against_the_base_alone(store, work):
    def run(rounds, *flags, **options):
        flags = (*COUNT, "--profile", "--name", "it", *store.save, *flags)
        return store.client.run("run", *flags, "--", work, 500_000, rounds, **options).stdout

    run(0, "--commit", "base")
    report = run(5000, "--commit", "head", "--pr", 1, "--base-commit", "base", "--wait", status=1)
    assert "Regression" in report and "does not see waiting" in report
    assert "Emit" in report.partition("Where the time went")[2]


def test_counts_each_google_benchmark_behind_a_script_and_profiles_the_slower(client, suite):
    (client.folder / "bench").write_text(f"#!/bin/sh\nexec {suite} >/dev/null 2>&1\n")
    (client.folder / "bench").chmod(0o755)
    found = client.json("ab", *COUNT, "./bench", "EXTRA=100 ./bench", status=1)
    rows = {row["benchmark"]: row for row in found["rows"]}
    loop, odd = rows["Loop"], rows[f"{ODD_NAME}/iterations:3"]
    assert (loop["verdict"], odd["verdict"]) == ("VERDICT_REGRESSION", "VERDICT_UNCHANGED")
    assert odd["base"]["value"] / loop["base"]["value"] == pytest.approx(2, abs=0.01)
    assert loop["change"] == pytest.approx(0.01, abs=0.002)
    assert loop["head"]["trial_count"] == 2
    assert blamed(found) == {"Loop": "Emit"}


def test_bisects_by_counts(client, work):
    checkout = Checkout(client)
    checkout.commit(1, before=f"exec {work} 500000 0")
    culprit = checkout.commit(1, before=f"exec {work} 500000 9000")
    words = ("bisect", *COUNT, f"{checkout.hashes[0]}..HEAD", "--", "./bench")
    report = client.run(*words).stdout
    assert f"Culprit: {culprit[:10]}" in report and "Emit" in report


def test_refuses_work_that_is_not_fixed(client, work):
    assert "not fixed" in client.run("run", *COUNT, "--", work, status=2).stderr
    for printed, message in {
        "test a ... bench:   1,234 ns/iter (+/- 5)": "chooses its own number of iterations",
        "5 loops, best of 5: 2 usec per loop": "chooses its own number of iterations",
        "BenchmarkA-2 100 5 ns/op": "cannot count Go",
    }.items():
        words = ("run", *COUNT, "--time-only", "--", "echo", printed)
        assert message in client.run(*words, status=2).stderr


def test_a_head_that_cannot_start_fails_its_count(client, work):
    found = client.json("ab", *COUNT, f"{work} 1 1", "./missing", status=1)
    assert [(row["metric"], row["verdict"]) for row in found["rows"]] == [
        (METRIC, "VERDICT_FAILED")
    ]


@pytest.mark.parametrize(("flags", "package"), [(COUNT, "valgrind"), (["--profile"], "linux-perf")])
def test_a_missing_tool_is_named_with_its_package(client, flags, package):
    done = client.run("run", *flags, "--", "/bin/true", status=2, env={"PATH": "/nowhere"})
    assert f"Install the package {package}" in done.stderr


@pytest.fixture
def sampling(client):
    need("perf")
    done = client.run("run", "--profile", "--", "true", status=(0, 2))
    if "cannot sample here" in done.stderr:
        pytest.skip("perf events are forbidden")


def test_samples_each_benchmark_alone_and_keeps_the_result_file(client, suite, sampling):
    flags = ("--benchmark_min_time=0.02", "--benchmark_out=out.json")
    (run,) = client.json("run", "--profile", "--results", "out.json", "--", suite, *flags)["runs"]
    names = {"Loop", f"{ODD_NAME}/iterations:3"}
    assert {profile["benchmark"] for profile in run["profiles"]} == names
    assert len(json.loads((client.folder / "out.json").read_text())["benchmarks"]) == 2


def test_ab_samples_both_sides_of_a_regression_unasked(client, work, sampling):
    def side(rounds, reported):
        return f"{work} 20000000 {rounds}; echo benchmark,value,unit; echo it,{reported},ms"

    sides = side(0, 10), side(20_000_000, 20)
    assert blamed(client.json("ab", *sides, status=1)) == {"it": "Emit"}
