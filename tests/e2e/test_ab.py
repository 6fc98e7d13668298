"""`benchwatch ab`, on commands that print seeded numbers."""

import hashlib
import re
import subprocess

import pytest
from checkouts import MEASURE, Checkout
from harness import CLIENT, DEADLINE, ROOT


def reporting(salt=1, noise=11, unit="ms", **levels):
    wobble = f"(1000 + BENCHWATCH_SEED * {salt} * 7919 % {noise})"
    rows = "".join(
        f"; echo {name},$(({level} * {wobble})),{unit}" for name, level in levels.items()
    )
    return "echo benchmark,value,unit" + rows


def gating(comparison):
    return {row["benchmark"]: row for row in comparison["rows"] if not row.get("auxiliary")}


def verdicts(comparison):
    return {
        name: row["verdict"].removeprefix("VERDICT_").lower()
        for name, row in gating(comparison).items()
    }


def ab(client, *words, **options):
    return client.json("ab", "--seed", 1, *words, **options)


def test_judges_each_benchmark_and_stops_early(client):
    old = reporting(1, same=100, slower=100, faster=100, gone=1)
    new = reporting(2, same=100, slower=110, faster=80, added=1)
    found = ab(client, old, new, status=1)
    assert verdicts(found) == {
        "same": "unchanged",
        "slower": "regression",
        "faster": "improvement",
        "gone": "missing",
        "added": "new",
    }
    slower = gating(found)["slower"]
    assert slower["method"] == "pairs"
    assert slower["interval"]["low"] < 0.1 < slower["interval"]["high"]
    assert slower["head"]["trial_count"] < 20


def test_a_lower_rate_is_a_regression_however_long_the_command_takes(client):
    old, new = reporting(1, unit="ops/s", it=100), reporting(2, unit="ops/s", it=50)
    assert verdicts(ab(client, old, new, status=1)) == {"it": "regression"}


def test_times_a_command_that_reports_nothing(client):
    found = ab(client, "--max-pairs", 3, "--name", "nap", "true", "true")
    gates = {(row["benchmark"], row["metric"]) for row in found["rows"] if not row["auxiliary"]}
    assert gates == {("nap", "wall_time"), ("nap", "cpu_time"), ("nap", "peak_memory")}
    assert found["verdict"] == "VERDICT_INCONCLUSIVE"


def test_pairs_share_a_seed_and_run_in_random_order(client):
    def logging(side):
        return f"echo {side} $BENCHWATCH_SEED >>log; {reporting(it=100)}"

    ab(client, "--warmup", 0, logging("old"), logging("new"))
    log = [line.split() for line in (client.folder / "log").read_text().splitlines()]
    pairs = list(zip(log[::2], log[1::2], strict=True))
    assert [(int(a[1]), int(b[1])) for a, b in pairs] == [(n + 1, n + 1) for n in range(len(pairs))]
    assert {(a[0], b[0]) for a, b in pairs} == {("old", "new"), ("new", "old")}


def test_a_spent_budget_is_inconclusive_and_only_strict_fails_it(client):
    sides = reporting(1, noise=901, it=100), reporting(2, noise=901, it=100)
    done = client.run("ab", "--seed", 1, "--max-pairs", 15, *sides)
    assert "inconclusive" in done.stdout
    assert "--budget" in done.stderr
    found = ab(client, "--budget", "1ns", "--strict", *sides, status=1)
    assert gating(found)["it"]["head"]["trial_count"] == 1


def test_a_threshold_comes_from_the_flag_or_a_policy(client):
    sides = reporting(1, it=100), reporting(2, it=110)
    assert verdicts(ab(client, "--min-change", "20%", *sides)) == {"it": "unchanged"}
    (client.folder / "policy.toml").write_text('[[rule]]\nthreshold = "20%"\n')
    assert verdicts(ab(client, "--policy", "policy.toml", *sides)) == {"it": "unchanged"}


@pytest.mark.parametrize(
    ("old", "new", "verdict", "status"),
    [
        ("true", "kill -SEGV $$", "failed", 1),
        ("exit 3", "exit 4", "failed", 1),
        ("exit 3", "true", "improvement", 0),
        ("exit 3", "exit 3", "inconclusive", 1),
    ],
)
def test_failures_are_verdicts(client, old, new, verdict, status):
    assert verdicts(ab(client, old, new, status=status)) == {"command": verdict}


def test_a_fast_wrong_answer_is_a_failure(client):
    flags = "--checksum", hashlib.sha256(b"42\n").hexdigest(), "--checksum-of", "answer"
    old, new = f"echo 42 >answer; {reporting(it=100)}", f"echo 41 >answer; {reporting(it=1)}"
    row = gating(ab(client, *flags, old, new, status=1))["it"]
    assert row["verdict"] == "VERDICT_FAILED"
    assert [count["kind"] for count in row["failures"]["counts"]] == ["wrong output"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["true"], "two commands"),
        (["--submit", "true", "true"], "--base"),
        (["--base", "HEAD"], "no command"),
        (["--base", "HEAD", "true"], "cannot read the checkout"),
        (["--base", "HEAD", "--save", "runs", "--min-change", "5", "true"], "--min-change"),
        (["--budget", "0", "true", "true"], "above 0"),
        (["--results", "out.json", "true", "true"], "did not write"),
    ],
)
def test_refuses_misuse(client, words, complaint):
    assert complaint in client.run("ab", *words, status=2).stderr


def test_measures_uncommitted_changes_and_touches_nothing(client):
    checkout = Checkout(client)
    checkout.commit(parse=100, prepare="test $(git describe --tags)$GIT_DIR = v1")
    checkout.git("tag", "v1")
    checkout.write(parse=120)
    before = checkout.state()
    # As in a hook.
    hook = {"GIT_DIR": str(checkout.folder / ".git")}
    found = client.json("ab", "--base", "HEAD", *MEASURE, env=hook, status=1)
    assert verdicts(found) == {"parse": "regression"}
    assert checkout.state() == before


def test_works_from_a_folder_of_a_shallow_clone(client):
    checkout = Checkout(client)
    (checkout.folder / "inner").mkdir()
    (checkout.folder / "inner/marker").touch()
    checkout.commit(2, parse=100)
    checkout.commit(parse=120)
    checkout.git("clone", "--depth=2", f"file://{checkout.folder}", "../clone")
    words = "--build", "git log && cd .. && ./build", "--", "sh", "-c", "cd .. && ./bench"
    inner = checkout.folder.parent / "clone/inner"
    assert verdicts(ab(client, "--base", "HEAD^", *words, cwd=inner, status=1)) == {
        "parse": "regression"
    }
    assert "Fetch it" in client.run("ab", "--base", "HEAD~2", *words, cwd=inner, status=2).stderr


def test_a_side_that_does_not_build_or_start_is_a_verdict(client):
    checkout = Checkout(client)
    checkout.commit(parse=100)
    checkout.commit(parse=100, prepare="echo no such header; false")
    done = client.run("ab", "--base", "HEAD^", *MEASURE, status=1)
    assert "no such header" in done.stderr
    assert "Failed" in done.stdout
    assert "neither side" in client.run("ab", "--base", "HEAD", *MEASURE, status=2).stderr
    checkout.commit(parse=100)
    assert verdicts(client.json("ab", "--base", "HEAD^", *MEASURE)) == {"build": "inconclusive"}
    checkout.commit(parse=100, prepare="rm bench")
    found = client.json("ab", "--base", "HEAD^", *MEASURE, status=1)
    assert verdicts(found) == {"./bench": "failed", "parse": "missing"}
    assert "cannot run" in client.run("ab", "--base", "HEAD", *MEASURE, status=2).stderr


def test_ctrl_c_leaves_nothing_behind(client, tmp_path):
    checkout = Checkout(client)
    checkout.commit(parse=100, before=f"touch {tmp_path}/started; sleep 100")
    before = checkout.state()
    checkout.interrupt(["ab", "--base", "HEAD", *MEASURE], when=tmp_path / "started")
    assert checkout.state() == before


def test_a_pull_request_gets_the_same_verdict_from_the_server_with_no_history(online):
    checkout = Checkout(online)
    base = checkout.commit(parse=100, emit=100)
    checkout.git("checkout", "-b", "feature")
    checkout.commit(parse=110, emit=100)
    local = online.json("ab", "--base", "main", *MEASURE, status=1)
    stored = online.json("ab", "--base", "main", "--pr", 7, "--submit", *MEASURE, status=1)
    assert verdicts(local) == {"parse": "regression", "emit": "unchanged"}
    for asked in (stored, online.json("compare", "--pr", 7, status=1)):
        assert (asked["pull_request"], asked["base_commit"]) == (7, base)
        assert verdicts(asked) == verdicts(local)
        assert gating(asked)["parse"]["interval"] == gating(local)["parse"]["interval"]


def test_a_saved_run_is_judged_by_its_pairs(client, tmp_path):
    checkout = Checkout(client)
    checkout.commit(parse=100)
    checkout.commit(parse=110)
    found = client.json("ab", "--base", "HEAD^", "--save", tmp_path / "runs", *MEASURE, status=1)
    assert gating(found)["parse"]["method"] == "pairs"


def test_the_manuals_commands(online):
    checkout = Checkout(online)
    (checkout.folder / "solve").write_text(f"#!/bin/sh\n{reporting(it='(100 - 30 * $#)')}\n")
    (checkout.folder / "solve").chmod(0o755)
    checkout.commit(parse=100)
    checkout.git("tag", "v1.2")
    checkout.commit(parse=100)
    culprit = checkout.commit(parse=130)
    checkout.commit(2, parse=130)
    checkout.git("tag", "v1.3")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/ab.md").read_text(), re.DOTALL)
    # The incident's is run where there is one, and the benchmarks take minutes.
    script = "".join(block for block in blocks if not re.search("--incident|tests/bench", block))
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=checkout.folder,
        env=online.environment | {"PATH": f"{CLIENT.parent}:{online.environment['PATH']}"},
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for expected in ("Improvement", "Stored run", "No regression", f"Culprit: {culprit[:7]}"):
        assert expected in done.stdout
