"""The pages of docs/cases: their own commands, and the output that they show, on made-up inputs."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from harness import git
from manual import Page
from posting import post
from servers import drain
from survey_inputs import FAILED, osu_log, run_of, timed, timed_out


def check_out(client, branch="main", **scripts):
    """Makes the client's folder a clean checkout with these stand-ins for a project's programs."""
    for name, text in scripts.items():
        (client.folder / name).write_text(f"#!/bin/bash\n{text}\n")
        (client.folder / name).chmod(0o755)
    client.environment["PATH"] = f"{client.folder}:{client.environment['PATH']}"
    git(client.folder, "init", "-qb", branch)
    git(client.folder, "commit", "-qm", "start", "--allow-empty")


def dated(run, days_ago):
    time = f"{datetime.now(UTC) - timedelta(days=days_ago, hours=1):%FT%TZ}"
    run["start_time"] = run["ancestry"][0]["time"] = time
    return run


def lane_history():
    """Thirty nights in which one assembly grows by 25 seconds each, from the tag v8.0."""
    runs = []
    for night in range(30):
        items = {"tests/JIT/Vector128.dll": 600 + 25 * night, "tests/GC/Stress.dll": 1500 + night}
        items["tests/Loader/Generics.dll"] = 1800
        whole = timed("lane", sum(items.values()) + 60, metric="wall_time", auxiliary=True)
        parts = [timed(name, seconds, metric="time") for name, seconds in items.items()]
        runs.append(dated(run_of(night, whole, *parts, environment="linux-arm64"), 30 - night))
    runs[0]["ancestry"][0]["tags"] = ["v8.0"]
    return runs


def test_slow_lane(online):
    minutes = {"JIT/Vector256": 13, "JIT/Vector128": 11, "Loader/Generics": 9, "GC/Stress": 7}
    minutes |= {"JIT/Inline": 6.5, "JIT/Casts": 5.5, "Loader/Binding": 5, "GC/Large": 4}
    minutes |= {f"{('JIT', 'GC', 'Loader')[i % 3]}/Small{i}": 1 for i in range(89)}
    (online.folder / "aot.log").write_text(
        "".join(
            f"Mono Ahead of Time compiler - compiling assembly tests/{name}.dll\n"
            f"JIT time: {time * 40000:.0f} ms, Generation time: {time * 15000:.0f} ms, "
            f"Assembly+Link time: {time * 5000:.0f} ms.\n"
            for name, time in minutes.items()
        )
    )
    # On a branch of its own, as the stand-in's real time must stay out of the history.
    check_out(online, "trial", **{"build-tests.sh": "cat aot.log"})
    post(online, lane_history())
    with Page("cases/slow-lane.md", online) as page:
        page.run_rest()
    stored = online.json("top", "--branch", "trial")
    assert (stored["total"], len(stored["wholes"])) == (150 * 60, 1)


RAKE = """
echo >>"calls-$RBENV_VERSION$TRUFFLERUBYOPT"
call=$(wc -l <"calls-$RBENV_VERSION$TRUFFLERUBYOPT")
case $RBENV_VERSION$TRUFFLERUBYOPT in
  mri) times=(4.0 4.1 3.9 4.0 4.2 4.0 3.9 4.1) ;;
  truffleruby) times=(118 96 crash 104 191 112 131 119) ;;
  *) times=(41 39 44 40 38 42 40 43) ;;
esac
[ "${times[call - 1]}" != crash ] || exit 134
echo "Finished in ${times[call - 1]} seconds (files took 1.5 seconds to load)"
echo "2400 examples, 0 failures"
"""


def write_profile(path, milliseconds):
    total = sum(milliseconds.values())
    lines = ["Sampling Histogram. Recorded 900 samples with period 10ms.", "Thread[main,5,main]"]
    lines.append(" Name || Total Time || Self Time || Location")
    for name, own in milliseconds.items():
        time = f"{own}ms {own / total:.1%}"
        lines.append(f" {name} || {time} || {time} || {name.split('#')[0].lower()}.rb~1:0-9")
    path.write_text("\n".join(lines) + "\n")


def test_runtime_flag(online):
    check_out(online, rake=RAKE)
    old = {"Lexer#advance": 2000, "Node#each": 900, "Cache#fetch": 300}
    write_profile(online.folder / "old-profile.txt", old)
    write_profile(online.folder / "new-profile.txt", old | {"Node#each": 4100, "Cache#fetch": 420})
    with Page("cases/runtime-flag.md", online) as page:
        page.run_rest()


def volunteers_runs():
    """Five branches on one machine, and `main` on a slower one, with 100 trials each."""
    rng = random.Random(3)

    def run(index, branch, speed, days_ago, environment="big-box"):
        suite = []
        for name, seconds in (("fannkuch", 2.0), ("nbody", 3.0)):
            slow = 5 if (branch, name) == ("gc", "fannkuch") else 0
            trials = [seconds * speed * rng.gauss(1, 0.01) for _ in range(100)]
            suite.append(timed(name, *(t * (2 if i < slow else 1) for i, t in enumerate(trials))))
        return dated(run_of(index, *suite, branch=branch, environment=environment), days_ago)

    branches = [("main", 1, 9), ("gc", 1, 3), ("hash", 0.9, 4), ("simd", 0.8, 200), ("v3", 1.1, 2)]
    runs = [run(10 * i, *branch) for i, branch in enumerate(branches)]
    return [*runs, run(0, "main", 4, 9, environment="raspberry")]


def test_branches(online):
    check_out(online)
    post(online, volunteers_runs())
    with Page("cases/branches.md", online) as page:
        page.run_rest()
    report = (online.folder / "branches.html").read_text()
    assert report.count("<svg") >= 2 and "5.0% slow" in report

    (row,) = online.json("matrix", "runs", "--by", "variant")["rows"]
    assert [len(cell["values"]) for cell in row["cells"]] == [10, 10]
    assert "ratio_interval" in row["cells"][1]
    for saved in online.json("parse", "runs")["runs"]:
        assert len({trial["seed"] for trial in saved["measurements"][0]["trials"]}) == 10


def test_branches_counts_a_wrong_answer_as_a_failure(client):
    check_out(client, luajit="echo 0")
    with pytest.raises(AssertionError, match="wrong output"):
        Page("cases/branches.md", client).run_next()
    (row,) = client.json("matrix", "runs", "--by", "variant")["rows"]
    assert [(cell["values"], cell["failed_trials"]) for cell in row["cells"]] == [([], 10)]


def test_two_nodes(client):
    log = (client.folder / osu_log(client)).read_text()
    one_node = log[: log.index("expecting")]
    (client.folder / "good.log").write_text(one_node + one_node.replace("1n2p", "2n2p"))
    script = "if [[ $OMPI_MCA_btl = *ofi ]]; then cat good.log; else cat osu.log; exit 1; fi"
    check_out(client, **{"osu-tests.sh": script})
    with Page("cases/two-nodes.md", client) as page:
        page.run_rest()
    report = (client.folder / "latency.html").read_text()
    plot = report[report.index("<svg") : report.rindex("</svg>")]
    assert all(word in plot for word in ("size", "timed out"))


def release_history():
    """`v2.x` loses a fifth at c30, after the tag v1.10.3, and its tip crashes. `main` is faster."""
    rng = random.Random(5)

    def run(index, rate, barrier=None, **fields):
        rates = timed("message_rate", rate * rng.gauss(1, 0.003), unit="1/s")
        barrier = barrier or 0.02 * rng.gauss(1, 0.003)
        return run_of(index, rates, timed("barrier", barrier), **fields)

    def pull_request(number, rate, barrier=None, base="c39", target="v2.x"):
        about = {"number": number, "target_branch": target, "base_commit": base}
        made = run(100 + number, rate, barrier, pull_request=about)
        made["ancestry"][0]["parents"] = [base]
        return made

    runs = [run(i, 5e6, branch="v2.x") for i in range(30)]
    runs[20]["ancestry"][0]["tags"] = ["v1.10.3"]
    runs += [run(i, 4e6, FAILED if i == 39 else None, branch="v2.x") for i in range(30, 40)]
    runs += [run(i, 9e6) for i in range(60, 70)]
    runs += [pull_request(40, 4e6), pull_request(41, 4e6, FAILED)]
    runs.append(pull_request(42, 4.75e6, timed_out(600)))
    return [*runs, pull_request(50, 4e6, timed_out(600), base="c80", target="v3.x")]


def test_winning_back(online):
    post(online, release_history())
    drain(online)
    with Page("cases/winning-back.md", online) as page:
        page.run_rest()
