"""A series is one thing, and stays the same thing."""

import pytest
from posting import levels, run_at
from stores import measuring, pull_of, renamed, row_of

RED = "VERDICT_REGRESSION"


def legs(index, **by_job):
    return [run_at(index, level, job=job, build=str(index)) for job, level in by_job.items()]


def matrix(commits, **by_job):
    return [run for index in commits for run in legs(index, **by_job)]


def by_leg(items):
    return {item["parameters"].get("ci_job"): item for item in items}


def test_the_legs_of_a_matrix_are_judged_apart(store):
    store.post(matrix(range(25), fast=100, slow=150))
    heads = [
        pull_of(1, "c24", level, job=job, build="p")
        for job, level in (("fast", 100), ("slow", 300))
    ]
    rows = by_leg(store.judge(*heads, status=1)["rows"])
    assert [rows[leg]["verdict"] for leg in ("fast", "slow")] == ["VERDICT_UNCHANGED", RED]
    assert rows["slow"]["base"]["value"] == pytest.approx(0.15, rel=0.02)
    items = store.client.json("top", *store.files)["items"]
    assert [item["name"] for item in items] == ["parse {ci_job=slow}", "parse {ci_job=fast}"]


def test_a_step_in_one_leg_is_found_at_its_size(store):
    store.post(matrix(range(20), a=100, b=150, c=90) + matrix(range(20, 30), a=100, b=300, c=90))
    assert "ci_job=b" in store.findings_text()
    assert [incident["finding_count"] for incident in store.incidents()] == [1]


@pytest.mark.parametrize(
    "old, new",
    [
        (("bench (gcc)", "bench (clang)"), ("perf (gcc)", "perf (clang)")),
        (("gcc", "clang"), ("gcc", "llvm")),
    ],
)
def test_a_renamed_leg_keeps_its_history(store, old, new):
    store.post(matrix(range(20), **dict(zip(old, (100, 150), strict=True))))
    store.post(matrix(range(20, 24), **dict(zip(new, (100, 150), strict=True))))
    series = by_leg(store.series("parse"))
    assert {leg: len(one["points"]) for leg, one in series.items()} == dict.fromkeys(new, 24)


def test_a_new_leg_borrows_no_history(store):
    store.post(matrix(range(20), **{"bench (3.9)": 100, "bench (3.13)": 50}))
    report = store.judge(pull_of(1, "c19", 400, job="bench (pypy)", build="p"), status=0)
    assert row_of(report)["verdict"] == "VERDICT_NEW"


def test_a_renamed_job_is_no_leg(store):
    store.post(matrix(range(20), old=100))
    assert row_of(store.judge(pull_of(1, "c19", 200, job="new")))["verdict"] == RED


def test_a_name_that_says_more_keeps_its_history(store):
    store.post(levels((20, 100)))
    assert row_of(store.judge(renamed(pull_of(1, "c19", 200), suite="lib")))["verdict"] == RED
    store.post([renamed(run, suite="lib", metric="time") for run in levels((30, 100), start=20)])
    (series,) = (one for one in store.series("parse") if one["points"])
    assert (series["suite"], series["metric"], len(series["points"])) == ("lib", "time", 50)
    assert store.incidents() == []


def test_an_imported_history_goes_on_in_any_suite(store):
    store.post([renamed(run, suite="Benchmark") | {"imported": True} for run in levels((20, 100))])
    report = store.judge(renamed(pull_of(1, "c19", 200, job="ci"), suite="pkg", metric="time"))
    assert [row["verdict"] for row in report["rows"]] == [RED]


def test_two_heirs_share_no_history(store):
    store.post(levels((20, 100)))
    head = pull_of(1, "c19", 200)
    head["measurements"] = [head["measurements"][0] | {"suite": suite} for suite in "ab"]
    rows = store.judge(head)["rows"]
    assert [row["verdict"] for row in rows if row["suite"]] == ["VERDICT_NEW"] * 2


def test_a_pull_requests_own_rename_counts_and_loosens_nothing(store):
    store.post([measuring(run, parse=100, load=20) for run in levels((20, 100))])
    renames = [
        {"from_benchmark": "parse", "to_benchmark": "read/json"},
        {"from_benchmark": "load", "to_benchmark": "elsewhere"},
    ]
    head = measuring(pull_of(1, "c19", 100, renames=renames), **{"read/json": 200, "load": 40})
    rows = store.judge(head)["rows"]
    assert {row["benchmark"]: row["verdict"] for row in rows} == {"read/json": RED, "load": RED}


def test_each_shard_has_a_total_of_its_own(store):
    def shards(index, second):
        return [
            run_at(index, level, shard=shard, shard_count=2, build=str(index))
            for shard, level in ((1, 100), (2, second))
        ]

    store.post([run for index in range(20) for run in shards(index, 150)])
    rows = store.judge(*shards(20, 300), status=1)["rows"]
    assert [row["parameters"] for row in rows if row["verdict"] == RED] == [{"shard": "2/2"}]


@pytest.mark.parametrize(
    "old, new",
    [
        ({}, {"parameters": {"procs": "8"}}),
        ({"parameters": {"procs": "4"}}, {"parameters": {"procs": "8"}}),
        ({"benchmark": "parse-2"}, {"parameters": {"procs": "2"}}),
        ({}, {"parameters": {"job": "Dry"}}),
        ({"metric": "allocs_per_iter", "unit": ""}, {"metric": "allocations", "unit": "count"}),
    ],
)
def test_stored_names_go_on_under_those_that_readers_give(store, old, new):
    store.post([renamed(run, **old) for run in levels((20, 100))])
    (row,) = store.judge(renamed(pull_of(1, "c19", 200), **new), status=1)["rows"]
    assert not row["renamed_from"]


@pytest.mark.parametrize(
    "new, reruns",
    [
        ({"suite": "lib"}, 1),
        ({"parameters": {"procs": "8"}}, 1),
        ({"parameters": {"procs": "8"}}, 5),
    ],
)
def test_a_rerun_under_the_new_name_splits_no_history(store, new, reruns):
    runs = levels((20, 100))
    again = [run_at(index, 100, attempt=1) for index in range(20 - reruns, 20)]
    store.post(runs + [renamed(run, **new) for run in again])
    report = store.judge(renamed(pull_of(1, "c19", 200), **new))
    assert [row["verdict"] for row in report["rows"]] == [RED]


def test_names_that_stood_side_by_side_stay_apart(store):
    store.post(levels((20, 100)))
    store.post([renamed(run, suite="lib") for run in levels((6, 300), start=18)])
    assert [len(series["points"]) for series in store.series("parse")] == [20, 6]


def test_another_variant_is_another_series(store):
    store.post([renamed(run, parameters={"size": "1"}) for run in levels((20, 100))])
    store.post([renamed(run, parameters={"size": "2"}) for run in levels((3, 200), start=20)])
    assert [len(series["points"]) for series in store.series("parse")] == [20, 3]


def test_a_run_of_an_older_client_splits_no_history(store):
    runs = levels((20, 100))
    store.post([renamed(run, suite="lib") if run is runs[18] else run for run in runs])
    report = store.judge(renamed(pull_of(1, "c19", 200), suite="lib"))
    assert [row["verdict"] for row in report["rows"]] == [RED]
