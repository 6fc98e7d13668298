"""What the statistics service makes of stored runs."""

import json
import random

from posting import levels, post, run_at
from servers import drain

# What only a server knows of a finding.
IDENTITY = ("id", "incident_id", "branch")


def facts(findings):
    kept = ({k: v for k, v in finding.items() if k not in IDENTITY} for finding in findings)
    return sorted(kept, key=lambda finding: int(finding["commit"][1:]))


def test_any_order_of_arrival_gives_the_findings_of_detect(server, client, tmp_path):
    runs = levels((150, 100), (105, 120), (200, 90), (60, 140), (185, 100))
    (tmp_path / "all.json").write_text(json.dumps({"runs": runs}))
    offline = facts(client.json("detect", "all.json")["changes"])
    assert [finding["commit"] for finding in offline] == ["c150", "c255", "c455", "c515"]

    for seed in (1, 2):
        online = server.client(tmp_path, f"shuffled{seed}")
        shuffled = random.Random(seed).sample(runs, len(runs))
        for start in range(0, len(runs), 175):
            post(online, shuffled[start : start + 175])
            drain(online)
        assert facts(online.json("findings")["findings"]) == offline


def test_a_new_run_costs_only_the_windows_that_it_touches(server, tmp_path):
    online = server.client(tmp_path, "windows")

    def examined():
        return sum(
            e["windows"] for e in server.logged("runs analysed") if e["project"] == "windows"
        )

    def windows_after(runs):
        before = examined()
        post(online, runs)
        drain(online)
        return examined() - before

    assert windows_after(levels((1400, 100))) >= 5
    assert 1 <= windows_after([run_at(1400, 100)]) <= 2
    assert 1 <= windows_after([run_at(3, 100, attempt=2)]) <= 2
    assert windows_after([run_at(1401, 100, pull_request={"number": 1})]) == 0


def test_a_huge_step_shows_at_once_and_a_spike_is_withdrawn(online):
    def findings_after(runs):
        post(online, runs)
        drain(online)
        return [(f["commit"], f["provisional"]) for f in online.json("findings")["findings"]]

    assert findings_after(levels((30, 100), (1, 300))) == [("c30", True)]
    assert findings_after(levels((6, 100), start=31)) == []


def pull_run(index, level, head, base):
    pull = {"number": 7, "base_commit": base, "head_commit": head}
    ancestry = [{"revision": head, "parents": [base]}]
    return run_at(index, level, commit=head, ancestry=ancestry, pull_request=pull)


def test_late_base_results_renew_the_verdict(online):
    runs = levels((20, 100), (10, 200))
    post(online, [*runs[:20], pull_run(40, 200, "head", base="c29")])
    early = online.json("compare", "--pr", 7, status=1)
    assert early["base_commit"] == "c19"
    assert early["unmeasured_base"] == "c29"

    post(online, runs[20:])
    late = online.json("compare", "--pr", 7)
    assert (late["base_commit"], late["verdict"]) == ("c29", "VERDICT_UNCHANGED")


def test_a_job_that_starts_late_for_an_old_head_does_not_replace_the_new_one(online):
    post(online, levels((20, 100)))
    new, late = pull_run(30, 200, "new", "c19"), pull_run(31, 100, "old", "c19")
    new["ancestry"][0]["time"] = "2024-01-02T00:02:00Z"
    late["ancestry"][0]["time"] = "2024-01-02T00:01:00Z"
    post(online, [new, late])
    assert online.json("compare", "--pr", 7, status=1)["head_commit"] == "new"
    assert online.json("compare", "--pr", 7, "--head", "old")["head_commit"] == "old"
    accept = ("triage", "accept", "--pr", 7, "--author", "release-team", "--reason", "intended")
    assert "no slowdown" in online.run(*accept, "--head", "old", status=3).stderr
    assert "1 slowdown at new" in online.run(*accept).stdout


def test_a_head_that_is_dated_in_the_future_does_not_stay_the_newest(online):
    old = pull_run(30, 100, "old", "c19")
    old["ancestry"][0]["time"] = "2030-01-01T00:00:00Z"
    post(online, [old, pull_run(31, 100, "new", "c19")])
    assert online.json("compare", "--pr", 7)["head_commit"] == "new"


def test_a_rerun_of_an_old_head_does_not_replace_the_new_one(online):
    post(online, levels((20, 100)))
    post(online, [pull_run(30, 200, "old", "c19"), pull_run(31, 100, "new", "c19")])
    post(online, [pull_run(32, 200, "old", "c19"), pull_run(33, 100, "new", "c19")])
    report = online.json("compare", "--pr", 7)
    assert (report["head_commit"], report["head_run_count"]) == ("new", 2)


def test_two_revisions_compare_and_a_branch_run_is_judged_against_its_parent(online):
    post(online, levels((20, 100), (10, 200)))
    assert (
        online.json("compare", "--base", "c19", "--head", "main", status=1)["head_commit"] == "c29"
    )
    assert online.json("compare", "--base", "c28", "--head", "c29")["base_commit"] == "c28"
    waited = json.loads(post(online, [run_at(30, 400)], "--wait", "--output=json", status=1).stdout)
    assert (waited["base_commit"], waited["verdict"]) == ("c29", "VERDICT_REGRESSION")


def test_what_was_never_examined_is_not_reported_as_clean(online):
    post(online, [run_at(0, 100, branch="topic", default_branch="main")])
    assert 'there are runs on "topic"' in online.run("findings", status=2).stderr
    assert "not tracked" in online.run("findings", "--branch", "topic", status=2).stderr
    assert "pull request 9 has no results" in online.run("compare", "--pr", 9, status=2).stderr


def test_a_mistyped_filter_is_not_reported_as_clean(online):
    post(online, levels((6, 100)))
    for command in (("findings",), ("detect", "posted.json")):
        for flag, known in (("--benchmark", "PARS"), ("--environment", "lab"), ("--commit", "c3")):
            online.run(*command, flag, known)
            assert '"nope"' in online.run(*command, flag, "nope", status=2).stderr


def test_a_dirty_tree_is_no_rerun_of_a_pull_request(online):
    post(online, levels((20, 100)))
    post(
        online,
        [pull_run(30, 200, "head", "c19"), pull_run(31, 100, "head", "c19") | {"dirty": True}],
    )
    assert online.json("compare", "--pr", 7, status=1)["head_run_count"] == 1


def test_the_last_shard_judges_its_own_rows_and_what_is_missing(online):
    def results(*names):
        return [{"benchmark": name, "unit": "B", "value": 100} for name in names]

    post(online, [run_at(0, 0, measurements=results("a", "b", "gone"))])
    reports = []
    for shard, name in ((1, "a"), (2, "b")):
        run = run_at(1, 0, shard=shard, shard_count=2, measurements=results(name))
        report = json.loads(post(online, [run], "--wait", "--output=json").stdout)
        rows = {row["benchmark"]: row["verdict"] for row in report["rows"]}
        reports.append((report["pending_shard_count"], rows))
    assert reports == [
        (1, {"a": "VERDICT_UNCHANGED"}),
        (0, {"b": "VERDICT_UNCHANGED", "gone": "VERDICT_MISSING"}),
    ]


def test_a_crash_of_the_harness_fails_the_gate_and_keeps_what_had_finished(online):
    entry = '{"name": "%s", "real_time": 5, "cpu_time": 5, "time_unit": "ms", "iterations": 1}'
    start = '{"context": {}, "benchmarks": [' + entry % "first"
    (online.folder / "whole").write_text(start + "," + entry % "second" + "]}")
    (online.folder / "cut").write_text(start + ', {"name": "sec')
    harness = ("--name", "harness", "--", "sh", "-c")
    online.run("run", "--commit", "base", *harness, "cat whole")
    flags = ("--commit", "head", "--pr", 1, "--base-commit", "base")
    online.run("run", *flags, *harness, "cat cut; exit 3", status=1)

    report = online.json("compare", "--pr", 1, status=1)
    rows = {row["benchmark"]: row for row in report["rows"] if not row["auxiliary"]}
    assert rows["harness"]["verdict"] == "VERDICT_FAILED"
    assert rows["first"]["head"]["value"] == 0.005
    assert rows["second"]["verdict"] == "VERDICT_MISSING"
    assert "cut off" in online.run("parse", "cut", status=2).stderr


def test_each_kind_of_finding_is_the_same_offline_and_on_the_server(online):
    def run(index, environment):
        arm = environment == "arm"
        noise = random.Random(f"{index} {environment}")

        def timed(name, level, slow_share=0.0):
            factors = (2 if noise.random() < slow_share else 1 for _ in range(10))
            trials = [{"samples": [level * f * noise.uniform(0.99, 1.01)]} for f in factors]
            return {"benchmark": name, "unit": "ms", "trials": trials}

        results = [timed("steps", 130 if arm and index >= 30 else 100)]
        if not arm:
            results.append(timed("creeps", 100 + 0.4 * max(0, index - 10)))
            results.append(timed("splits", 100, slow_share=0.3 if index >= 50 else 0))
            results.append(
                timed("fails", 100) | ({"status": "STATUS_FAILED"} if index >= 70 else {})
            )
            results += [timed("vanishes", 100)] if index < 40 else []
        return run_at(index, 0, environment=environment) | {"measurements": results}

    runs = [run(index, environment) for index in range(100) for environment in ("x86", "arm")]
    post(online, runs + [run_at(index, 100, environment="retired") for index in range(20)])
    drain(online)
    stored, offline = online.json("findings"), online.json("detect", "posted.json")
    assert facts(stored["findings"]) == facts(offline["changes"])
    assert {(f["benchmark"], f["kind"], f["environment"]) for f in stored["findings"]} == {
        ("steps", "KIND_STEP", "arm"),
        ("creeps", "KIND_DRIFT", "x86"),
        ("splits", "KIND_SPREAD", "x86"),
        ("fails", "KIND_FAILURE", "x86"),
        ("vanishes", "KIND_SILENCE", "x86"),
        ("", "KIND_SILENCE", "retired"),
    }
    (step,) = [incident for incident in stored["incidents"] if incident["commit"] == "c30"]
    assert (step["environments"], step["unaffected_environments"]) == (["arm"], ["x86"])
    report = online.run("findings", "--all").stdout
    assert "Only on arm; x86 did not move." in report
    assert "3 runs in 10 now take twice as long" in report
