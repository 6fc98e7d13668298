"""Policy decides verdicts alike on the server and in a folder of saved runs."""

import json

import pytest
from posting import post
from pulls import branch, policy, pull, rows, timed, verdicts


@pytest.fixture(params=["server", "folder"])
def judge(request):
    """judge(policy, history, head) stores both, and returns what `submit --wait` says."""
    on_server = request.param == "server"
    client = request.getfixturevalue("online" if on_server else "client")
    store = () if on_server else ("--save", "runs")

    def judge(text, history, head, status=0):
        path = policy(client, text)
        if history:
            post(client, history, *store)
        if on_server:
            if not history:
                post(client, [head])
            client.run("apply", path)
        flags = () if on_server else ("--policy", path)
        done = post(client, [head], *store, *flags, "--wait", "--output", "json", status=status)
        return json.loads(done.stdout)

    return judge


def test_thresholds_directions_gates_and_ignores_name_their_rules(judge):
    text = """
        [[rule]]
        name = "lenient"
        benchmark = "loose"
        threshold = "30%"
        [[rule]]
        benchmark = "score"
        better = "higher"
        [[rule]]
        name = "informative"
        benchmark = "aside"
        gate = false
        [[rule]]
        benchmark = "junk"
        ignore = true
    """
    history = branch(25, loose=100, score=100, aside=100, junk=100)
    head = pull(1, "h", "c24", timed(0, loose=120, score=150, aside=200, junk=900))
    report = judge(text, history, head)
    assert verdicts(report) == {"loose": "unchanged", "score": "improvement", "aside": "changed"}
    assert report["verdict"] == "VERDICT_IMPROVEMENT"
    named = {name: row["rule"] for name, row in rows(report).items()}
    assert named == {"loose": "lenient", "score": "line 6", "aside": "informative"}
    assert rows(report)["loose"]["detectable_change"] == pytest.approx(0.3)
    assert "The policy ignores 1 result." in report["notes"]


def test_a_threshold_holds_for_the_suite_as_a_whole(judge):
    def suite(level):
        return {f"b{i}": level for i in range(12)}

    text = '[[rule]]\nname = "all"\nbenchmark = "*"\nthreshold = "40%"'
    report = judge(text, branch(25, **suite(100)), pull(1, "h", "c24", timed(0, **suite(130))))
    assert report["verdict"] == "VERDICT_UNCHANGED"
    assert report["suite_rows"][0]["rule"] == "all"


def test_a_renamed_benchmark_is_judged_against_its_old_history(judge):
    head = pull(1, "h", "c24", timed(0, new=150))
    report = judge('[[rename]]\nfrom = "old"\nto = "new"', branch(25, old=100), head, status=1)
    assert verdicts(report) == {"new": "regression"}
    assert rows(report)["new"]["trend"] == pytest.approx([0.1] * 20, rel=0.01)
    assert report["base_branch"] == "main"


@pytest.mark.parametrize(("start", "verdict"), [("c20", "unchanged"), ("h", "new")])
def test_a_fresh_baseline_forgets_the_old_workload(judge, start, verdict):
    text = f'[[rule]]\nname = "afresh"\nbenchmark = "parse"\nbaseline_from = "{start}"'
    history = branch(20, parse=100) + branch(5, start=20, parse=300)
    report = judge(text, history, pull(1, "h", "c24", timed(0, parse=300)))
    assert verdicts(report) == {"parse": verdict}
    assert rows(report)["parse"]["rule"] == "afresh"
    assert rows(report)["parse"]["base"]["run_count"] == (5 if start == "c20" else 0)


def test_limits_fail_a_job_that_has_no_history(judge):
    text = """
        [[rule]]
        name = "a second"
        benchmark = "*_job"
        budget = "1s"
        [[rule]]
        name = "network"
        benchmark = "ping"
        ratio = {against = {variant = "1n2p"}, limit = 100}
    """
    pings = [
        {"benchmark": "ping", "parameters": {"variant": variant}, "unit": "us", "value": value}
        for variant, value in (("1n2p", 0.25), ("2n2p", 10_000), ("1n4p", 25))
    ]
    head = pull(1, "h", "c0", timed(0, long_job=1500, short_job=900) + pings)
    report = judge(text, [], head, status=1)
    red = [row for row in report["rows"] if row["verdict"] == "VERDICT_REGRESSION"]
    assert [(row["benchmark"], row["method"], row["rule"]) for row in red] == [
        ("long_job", "budget", "a second"),
        ("ping", "ratio", "network"),
    ]
    assert red[1]["reason"] == "40000 times as bad as variant=1n2p, where the limit is 100"
    assert rows(report)["short_job"]["budget"] == 1


def test_the_last_shard_lists_what_is_missing(judge):
    def shard(number, **levels):
        return pull(1, "h", "c9", timed(0, **levels), shard=number, shard_count=2)

    report = judge("", [*branch(10, a=1, b=1, gone=1), shard(1, a=1)], shard(2, b=1))
    assert verdicts(report) == {"b": "unchanged", "gone": "missing"}
    assert report["pending_shard_count"] == 0


def test_pairs_need_no_history_and_obey_policy(judge):
    def paired(name, factor):
        return {
            "benchmark": name,
            "unit": "ms",
            "base_trials": [{"value": 100 + 7 * i} for i in range(30)],
            "trials": [{"value": (100 + 7 * i) * factor} for i in range(30)],
        }

    text = """
        [[rule]]
        benchmark = "loose"
        threshold = "50%"
        [[rule]]
        benchmark = "capped"
        budget = "50ms"
    """
    measurements = [paired("slow", 1.1), paired("loose", 1.1), paired("capped", 1)]
    report = judge(text, [], pull(1, "h", "c0", measurements, paired_base="c0"), status=1)
    assert verdicts(report) == {"slow": "regression", "loose": "unchanged", "capped": "regression"}
    assert [rows(report)[name]["method"] for name in ("slow", "capped")] == ["pairs", "budget"]
    assert (report["base_commit"], report["pull_request"]) == ("c0", 1)


def test_failures_are_counted_by_kind(judge):
    crash, hang = {"status": "STATUS_FAILED", "signal": 11}, {"status": "STATUS_TIMED_OUT"}

    def ends(*trials):
        return [{"benchmark": "ring", "unit": "s", "trials": list(trials)}]

    base = branch(1, ring=1)[0] | {"measurements": ends(crash, crash, {"value": 1})}
    others = [
        pull(2, "p2", "c0", ends(crash, {"value": 1})),
        pull(3, "p3", "c0", ends(crash, crash)),
        pull(4, "p4", "c0", ends(hang), target="release"),
    ]
    head = pull(1, "h", "c0", ends(crash, hang, hang, {"value": 1}))
    row = rows(judge("", [base, *others], head, status=1))["ring"]
    assert row["verdict"] == "VERDICT_FAILED"
    assert row["reason"].startswith("times out; the base dies of signal 11")
    failures = row["failures"]
    sides = ("head", "base", "other")
    assert {c["kind"]: [c[f"{side}_count"] for side in sides] for c in failures["counts"]} == {
        "signal 11": [1, 2, 3],
        "timed out": [2, 0, 0],
    }
    assert [failures[f"{side}_trial_count"] for side in sides] == [4, 3, 4]
    assert failures["other_pull_request_count"] == 2


def test_compare_takes_a_policy_for_files_only(online):
    for name, level in (("old", 100), ("new", 101)):
        (online.folder / f"{name}.csv").write_text(f"benchmark,value,unit\njob,{level},min\n")
    path = policy(online, '[[rule]]\nname = "CI limit"\nbenchmark = "job"\nbudget = "90m"')
    online.run("compare", "old.csv", "new.csv")
    text = online.run("compare", "old.csv", "new.csv", "--policy", path, status=1).stdout
    assert "went past a limit" in text
    assert "over its budget; the budget is 1h 30m; rule: CI limit" in text
    for words in (("compare", "--pr", 1), ("submit", "new.csv", "--commit", "c")):
        assert "--policy" in online.run(*words, "--policy", path, status=2).stderr
