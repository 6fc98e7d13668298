"""What a head is judged against."""

from datetime import datetime, timedelta

import pytest
from posting import levels, post, run_at
from stores import Store, child_of, measuring, pull_of, row_of

RED = "VERDICT_REGRESSION"


def test_every_push_to_a_topic_is_judged_against_its_fork(store):
    store.post(levels((25, 100), (5, 200)))
    parent = "c20"
    for push in range(6):
        report = store.judge(child_of(parent, f"t{push}", 150, 600 + push, branch="topic"))
        assert (report["verdict"], report["base_commit"]) == (RED, "c20")
        parent = f"t{push}"
    # Merging main moves the fork.
    report = store.judge(child_of([parent, "c29"], "merged", 200, 700, branch="topic"))
    assert (report["verdict"], report["base_commit"]) == ("VERDICT_UNCHANGED", "c29")


def test_a_topic_leaves_the_nearest_tracked_branch(online):
    (online.folder / "benchwatch.toml").write_text('tracked_branches = ["release"]\n')
    online.run("apply")
    release = [
        child_of(f"r{i - 1}" if i else "c9", f"r{i}", 300, 100 + i, branch="release")
        for i in range(10)
    ]
    post(online, levels((20, 100)) + release)
    report = Store(online).judge(child_of("r9", "fix", 300, branch="fix"), status=0)
    assert (report["base_branch"], report["base_commit"]) == ("release", "r9")


@pytest.mark.parametrize("lower, upper, red", [(50, 90, True), (200, 200, False)])
def test_a_stacked_pull_request_is_judged_against_the_layer_below(store, lower, upper, red):
    store.post([*levels((25, 100)), pull_of(1, "c24", lower)])
    report = store.judge(pull_of(2, "h1", upper, target="pull-1"), status=int(red))
    assert (report["base_branch"], report["base_commit"]) == ("pull-1", "h1")
    assert row_of(report)["base"]["value"] == pytest.approx(lower / 1000, rel=0.02)
    assert report["baseline_commit_count"] == 26
    assert store.judge(pull_of(3, "h2", upper, target="pull-2"), status=0)["base_commit"] == "h2"


def test_a_stand_in_is_named_with_its_distance(store):
    store.post(levels((20, 100)))
    run = pull_of(1, "c22", 100)
    run["ancestry"] += [run_at(index, 0)["ancestry"][0] for index in (22, 21, 20)]
    report = store.judge(run)
    named = report["unmeasured_base"], report["base_commit"], report["base_distance"]
    assert named == ("c22", "c19", 3)


def test_a_rarely_measured_module_keeps_its_baseline(store):
    early = [measuring(run, parse=100, codec=40) for run in levels((25, 100))]
    store.post(early + levels((130, 100), start=25))
    for number, others in ((1, {}), (2, {"parse": 100})):
        report = store.judge(measuring(pull_of(number, "c154", 100), codec=80, **others))
        row = row_of(report, "codec")
        assert (row["verdict"], row["stand_in"]) == (RED, {"commit": "c24", "distance": 130})
        assert "VERDICT_MISSING" not in [row["verdict"] for row in report["rows"]]


def test_what_a_selective_job_leaves_out_is_not_silent(store):
    modules = ["a"] * 8 + ["b"] * 8 + ["a"] * 8 + ["b"] * 40
    store.post([measuring(run_at(i, 100), **{name: 5}) for i, name in enumerate(modules)])
    assert store.incidents() == []


def test_a_job_that_only_some_paths_start_may_pause(store):
    codec = [
        measuring(run_at(i, 100, job="codec"), codec=5) for i in (0, 1, 2, 7, 8, 9, 10, 18, 19, 20)
    ]
    store.post(levels((90, 100)) + codec)
    assert store.incidents() == []


def test_a_job_that_stops_is_named_and_not_its_environment(store):
    codec = [measuring(run_at(i, 100, job="codec"), codec=5) for i in range(20)]
    store.post(levels((50, 100)) + codec)
    text = store.findings_text()
    assert "the job codec" in text and "all of" not in text


def nightly(night, level):
    start = datetime(2024, 2, 1) + timedelta(days=night)
    return run_at(24, level, build=f"night {night}", start_time=f"{start:%FT%TZ}")


def test_nights_of_one_commit_are_a_history(store):
    store.post(levels((25, 100)) + [nightly(night, 100) for night in range(10)])
    assert store.judge(nightly(10, 160))["verdict"] == RED
    store.post([nightly(night, 160) for night in range(11, 16)])
    (incident,) = store.incidents()
    assert incident["state"] == "STATE_OPEN"
    assert (incident["commit"], incident["commit_count"]) == ("c24", 0)
    assert incident["rerun_time"] == "2024-02-11T00:00:00Z"
    assert len(store.series("parse")[0]["points"]) == 25 + 16
    # The next commit is not blamed.
    store.judge(run_at(25, 160, start_time="2024-03-01T00:00:00Z"), status=0)


def test_a_retry_on_the_next_day_is_a_rerun(store):
    store.post([*levels((25, 100)), run_at(25, 160, build="7")])
    retry = run_at(25, 160, build="7", attempt=2, start_time="2024-01-04T00:00:00Z")
    report = store.judge(retry, status=1)
    assert (report["head_run_count"], report["base_commit"]) == (2, "c24")


@pytest.mark.parametrize("parents, subject", [(["c19"], "Check bounds (#8)"), (["c19", "h8"], "")])
def test_an_accepted_slowdown_lands_green(online, parents, subject):
    store = Store(online)
    store.post(levels((20, 100)))
    store.judge(pull_of(8, "c19", 150), status=1)
    online.run("triage", "accept", "--pr", 8, "--reason", "intended", "--author", "test")
    store.judge(child_of("c19", "other", 150, branch="other"), status=1)
    landed = run_at(20, 150)
    landed["ancestry"][0] |= {"parents": parents, "subject": subject}
    assert row_of(store.judge(landed, status=0))["accepted"]
    for run in levels((5, 150), start=21):
        store.judge(run, status=0)


def test_an_acceptance_does_not_cover_more_that_lands_with_it(online):
    store = Store(online)
    store.post([*levels((20, 100)), pull_of(8, "c19", 150)])
    online.run("triage", "accept", "--pr", 8, "--reason", "intended", "--author", "test")
    store.judge(child_of(["c19", "h8"], "c20", 400), status=1)


def test_a_time_that_falls_to_zero_recovers_nothing(store):
    store.post(levels((20, 100), (10, 200), (10, 0)))
    assert [incident["state"] for incident in store.incidents()] == ["STATE_OPEN"]


def test_an_accepted_slowdown_lands_green_once_after_a_rebase(online):
    store = Store(online)
    store.post([*levels((20, 100)), pull_of(8, "c19", 150)])
    online.run("triage", "accept", "--pr", 8, "--reason", "intended", "--author", "test")
    assert row_of(store.judge(run_at(20, 150), status=0))["accepted"]
    store.post(levels((9, 150), start=21))
    store.judge(run_at(30, 225), status=1)


def test_a_gap_in_a_topic_keeps_its_fork_as_a_stand_in(store):
    store.post([*levels((20, 200), (10, 100)), child_of("c19", "t1", 200, 600, branch="topic")])
    report = store.judge(child_of("t2", "t3", 200, 602, branch="topic"), status=0)
    named = report["unmeasured_base"], report["base_commit"], report["base_distance"]
    assert named == ("t2", "c19", 0)


def test_modules_that_take_turns_are_not_missing(store):
    store.post([measuring(run_at(i, 100), **{"ab"[i % 2]: 5}) for i in range(24)])
    report = store.judge(measuring(pull_of(1, "c23", 100), a=5))
    assert [row["verdict"] for row in report["rows"]] == ["VERDICT_UNCHANGED"]
