"""`benchwatch top`."""

import csv
import io
import itertools
import random

import pytest
from posting import post
from survey_inputs import FAILED, osu_log, results, run_of, save, timed, timed_out


def values(ranking):
    return [(item["name"], item.get("value")) for item in ranking["items"]]


def moved(ranking):
    return [item["name"] for item in ranking["items"] if item.get("move_out")]


def test_items_are_ranked_with_shares_and_sums(client):
    file = results(client, timed("b", 30), timed("a", 50, 60, 100), timed("c", 10))
    ranking = client.json("top", file)
    assert values(ranking) == [("a", 60), ("b", 30), ("c", 10)]
    assert [item["share"] for item in ranking["items"]] == [0.6, 0.3, 0.1]
    assert [item["cumulative"] for item in ranking["items"]] == [60, 90, 100]
    assert "Not shown: 2 more, with 40.00 s." in client.run("top", file, "--limit", 1).stdout
    assert values(client.json("top", file, "--limit", 1)) == [("a", 60)]


def test_totals_are_not_counted_beside_their_parts(client):
    file = results(
        client,
        timed("slow", 6, metric="time"),
        timed("quick", 1, metric="time"),
        timed("rspec", 8, metric="total_time"),
        timed("rake", 10, metric="wall_time", auxiliary=True),
        timed("rake", 30, metric="cpu_time", auxiliary=True),
    )
    ranking = client.json("top", file, "--budget", "5s")
    assert values(ranking) == [("slow", 6), ("quick", 1)]
    assert (ranking["total"], ranking["unitemized"]) == (10, 3)
    assert (moved(ranking), ranking["plan"]["after"]) == (["slow"], 4)
    hopeless = client.run("top", file, "--budget", "2s").stdout
    assert "No move fits" in hopeless and "move out" not in hopeless
    assert client.json("top", file, "--benchmark", "quick")["total"] == 1


def test_the_only_test_of_a_report_can_be_named(client, tmp_path):
    (tmp_path / "a.xml").write_text('<testsuite><testcase name="a" time="1"/></testsuite>')
    words = ("submit", tmp_path / "a.xml", "--name", "b", "--dry-run", "--commit", "c")
    measurements = client.json(*words)["runs"][0]["measurements"]
    assert [one["benchmark"] for one in measurements] == ["b", "all tests"]


def test_the_files_of_a_test_report_share_one_total_that_is_no_item(client, tmp_path):
    files = [tmp_path / "a.xml", tmp_path / "b.xml"]
    for seconds, file in enumerate(files, 1):
        file.write_text(f'<testsuite><testcase name="{file.stem}" time="{seconds}"/></testsuite>')
    measurements = client.json("parse", *files)["runs"][0]["measurements"]
    assert [m["value"] for m in measurements if m["metric"] == "total_time"] == [3]
    ranking = client.json("top", *files)
    assert (values(ranking), ranking["total"]) == ([("b", 2), ("a", 1)], 3)


def test_a_command_is_an_item_unless_some_run_timed_its_parts(client):
    file = save(
        client,
        run_of(0, timed("make", 20, metric="wall_time")),
        run_of(0, timed("tests", timed_out(50), metric="wall_time")),
        run_of(0, timed("one", 5), timed("tests", 6, metric="wall_time", auxiliary=True)),
    )
    ranking = client.json("top", file)
    assert values(ranking) == [("make wall_time", 20), ("one", 5)]
    assert (ranking["total"], ranking["at_least"]) == (70, True)


def test_go_subtests_are_not_counted_again_in_their_parents(client):
    times = {"TestA": 10, "TestA/x": 7, "TestA/x/deep": 4, "TestA/y": 2, "TestAB": 5}
    file = results(client, *(timed(name, time, metric="time") for name, time in times.items()))
    ranking = client.json("top", file)
    assert dict(values(ranking)) == times | {"TestA": 1, "TestA/x": 3}
    assert ranking["total"] == 15


def test_inclusive_times_of_a_profile_are_not_added_up(client):
    file = results(
        client,
        *(timed(name, own, metric="self_time") for name, own in (("main", 1), ("work", 9))),
        timed("main", 10, metric="total_time", auxiliary=True),
        timed("work", 9, metric="total_time", auxiliary=True),
    )
    assert client.json("top", file)["total"] == 10
    inclusive = client.json("top", file, "--metric", "total_time")
    assert [item["share"] for item in inclusive["items"]] == [1, 0.9]
    refusal = client.run("top", file, "--metric", "total_time", "--by", "suite", status=2)
    assert "cannot be added up" in refusal.stderr


def test_rates_are_ranked_lowest_first_and_not_added_up(client):
    def rates(name, **levels):
        return results(client, *(timed(*level, unit="MB/s") for level in levels.items()), name=name)

    file = rates("new.json", fast=9, broken=FAILED, slow=2)
    ranking = client.json("top", file)
    assert values(ranking) == [("slow", 2e6), ("fast", 9e6), ("broken", None)]
    assert "total" not in ranking and not {"share", "cumulative"} & set(ranking["items"][0])
    text = client.run("top", file).stdout
    assert text.startswith("3 items, 1 failed") and "rates do not add up" in text
    assert "Share" not in text and "Sum" not in text
    row = next(csv.DictReader(io.StringIO(client.run("top", file, "--output", "csv").stdout)))
    assert (row["share"], row["cumulative"]) == ("", "")
    fallen = client.json(
        "top", file, "--since", rates("old.json", fast=15, slow=1), "--sort", "growth"
    )
    assert (fallen["items"][0]["name"], fallen["items"][0]["growth"]) == ("fast", -6e6)
    assert "cannot be grouped" in client.run("top", file, "--by", "suite", status=2).stderr


@pytest.mark.parametrize(
    ("metric", "what"), [("peak_memory", "peaks"), ("cpu_time", "figures for one operation")]
)
def test_peaks_and_figures_of_one_operation_have_no_sum(client, metric, what):
    file = results(
        client,
        timed("BM_sort", 2, metric="real_time"),
        timed("BM_sort", 1, metric="cpu_time", auxiliary=True),
        timed("make", 5, metric="peak_memory", unit="B", auxiliary=True),
    )
    ranking = client.json("top", file, "--metric", metric)
    assert "total" not in ranking and what in ranking["notes"][0]


def test_a_time_limit_is_no_latency(client):
    ranking = client.json("top", osu_log(client))
    assert ranking["items"][0]["value"] == pytest.approx(0.01075)
    assert ranking["items"][-1]["timed_out_count"] == 1 and "total" not in ranking


def test_unrelated_files_are_not_added_together(client):
    tests = results(client, timed("a", 30, metric="time"), timed("b", 10, metric="time"))
    others = results(
        client,
        timed("BM_sort", 3, metric="real_time"),
        timed("main", 35, metric="self_time"),
        timed("gzip", 2, metric="wall_time"),
        name="others.json",
    )
    ranking = client.json("top", tests, others)
    assert (values(ranking), ranking["total"]) == ([("a", 30), ("b", 10)], 40)
    assert ranking["wholes"] == []
    kinds, totals = ranking["notes"]
    assert '"real_time", "self_time"' in kinds and '"gzip"' in totals


def test_a_time_out_counts_as_at_least_its_limit(client):
    file = results(
        client,
        timed("hangs", timed_out(300)),
        timed("sometimes", 2, 2, timed_out(100)),
        timed("breaks", FAILED | {"value": 7}),
        timed("crashes", FAILED),
        timed("absent", {"status": "STATUS_SKIPPED"}),
    )
    assert values(client.json("top", file)) == [
        ("hangs", 300),
        ("sometimes", 100),
        ("breaks", 7),
        ("crashes", None),
    ]
    text = client.run("top", file, "--budget", "1h").stdout
    assert "At least 6m 47s in 4 items, 2 failed, 2 timed out" in text
    assert "≥ 5m 00s" in text and "may fit" in text


def test_groups(client):
    suites = {"t/jit/a/x.cs": 8, "t/jit/b/y.cs": 4, "t/gc/z.cs": 2}
    file = results(
        client,
        *(timed(name, time, suite=suite) for suite, time in suites.items() for name in "pq"),
    )
    assert values(client.json("top", file, "--by", "suite")) == [
        (suite, 2 * time) for suite, time in suites.items()
    ]
    by_folder = client.json("top", file, "--by", "folder")
    assert values(by_folder) == [("t/jit/a/", 16), ("t/jit/b/", 8), ("t/gc/", 4)]
    assert values(client.json("top", file, "--depth", 1)) == [("t/jit/", 24), ("t/gc/", 4)]
    chosen = client.json("top", file, "--group", "*/[", "--group", "*/?/*.cs", "--by", "suite")
    assert values(chosen) == [("*/?/*.cs", 24), ("t/gc/z.cs", 4)]
    assert chosen["notes"] == ['No item is in the group "*/[".']
    classes = results(client, timed("t", 1, suite="org.a.X"), timed("t", 2, suite="org.a.Y"))
    assert values(client.json("top", classes, "--by", "folder")) == [("org.a.", 3)]


@pytest.mark.parametrize("seed", range(4))
def test_no_fewer_items_would_fit_the_budget(client, seed):
    rng = random.Random(seed)
    times = [rng.randint(1, 60) for _ in range(9)]
    budget = rng.randint(1, sum(times))
    file = results(client, *(timed(f"t{i}", time) for i, time in enumerate(times)))
    ranking = client.json("top", file, "--budget", budget)
    fewest = next(
        count
        for count in range(10)
        if any(sum(times) - sum(out) <= budget for out in itertools.combinations(times, count))
    )
    assert len(moved(ranking)) == fewest
    assert sum(time for name, time in values(ranking) if name not in moved(ranking)) <= budget
    assert not ranking["plan"]["estimate"]


def test_a_parallel_plan_is_an_estimate(client):
    file = results(client, timed("long", 50), *(timed(f"t{i}", 10) for i in range(8)))
    ranking = client.json("top", file, "--budget", "40s", "--jobs", 4)
    assert moved(ranking) == ["long"]
    plan = ranking["plan"]
    assert (plan["before"], plan["after"], plan["estimate"]) == (50, 20, True)
    assert "Estimate for 4 jobs" in client.run("top", file, "--budget", 40, "--jobs", 4).stdout
    as_csv = client.run("top", file, "--budget", 40, "--jobs", 4, "--output", "csv")
    assert "Estimate for 4 jobs" in as_csv.stderr


def test_growth_since_a_file(client):
    old = results(client, timed("big", 50), timed("grew", 1), timed("left", 3), name="old.json")
    new = results(client, timed("big", 49), timed("grew", 9), timed("came", 2))
    ranking = client.json("top", new, "--since", old, "--sort", "growth")
    growth = [(item["name"], item["growth"]) for item in ranking["items"]]
    assert growth == [("grew", 8), ("came", 2), ("big", -1), ("left", -3)]
    text = client.run("top", new, "--since", old).stdout
    assert "in 3 items, +6.000 s since" in text and "new" in text and "gone" in text


def test_files_and_the_server_agree(online):
    def shard(index, number, name, seconds, **fields):
        whole = timed("suite", seconds + 1, metric="total_time")
        return run_of(index, timed(name, seconds), whole, shard=number, shard_count=2, **fields)

    runs = [
        shard(0, 1, "a", 10),
        shard(0, 2, "b", 10),
        run_of(1, timed("a", 1), environment="quick"),
        shard(2, 1, "a", 20),
        shard(2, 1, "a", 40, attempt=2),
        shard(2, 2, "b", 11),
        shard(2, 2, "b", 999, dirty=True),
        shard(3, 1, "a", 500, pull_request={"number": 7, "base_commit": "c2"}),
        run_of(4, timed("a", 2), environment="quick"),
    ]
    runs[-1]["ancestry"][0]["parents"] = ["c2"]
    post(online, runs)
    file = save(online, *runs)

    def both(*flags):
        answer = online.json("top", *flags)
        assert online.json("top", file, *flags) == answer
        return answer

    assert values(both()) == [("a", 2)]
    lane = both("--environment", "lab", "--since", "c1")
    assert values(lane) == [("a", 30), ("b", 11)]
    assert (lane["total"], lane["earlier_total"]) == (43, 22)
    assert lane["earlier_origin"]["commit"] == "c0"
    assert "uncommitted changes" in lane["notes"][0] and "ancestor" in lane["notes"][1]
    assert both("--commit", "c2", "--dirty")["items"][0]["name"] == "b"
    assert both("--pr", 7)["notes"] == ["Only 1 of 2 shards have reported on lab."]

    (rerun,) = [run for run in online.json("runs")["runs"] if run.get("attempt") == 2]
    online.run("runs", "exclude", rerun["id"], "--reason", "busy machine", "--author", "ops")
    assert values(online.json("top", "--commit", "c2")) == [("a", 20), ("b", 11)]


def test_runs_that_take_several_messages_arrive_whole(online):
    def rerun(attempt):
        tests = [timed(f"{'long' * 100}{i}", i + attempt) for i in range(3000)]
        return run_of(0, *tests, attempt=attempt) | {"request_id": f"attempt{attempt}"}

    file = save(online, rerun(1), rerun(3))
    online.run("import", file)
    ranking = online.json("top")
    assert ranking["origin"]["run_count"] == 2
    assert ranking["items"] == online.json("top", file)["items"]


def test_names_stay_text(client):
    names = ['=HYPERLINK("x")', " +1", "a,b", "x|y @all \x1b[2J"]
    file = results(client, *(timed(name, 9 - i) for i, name in enumerate(names)))
    rows = list(csv.DictReader(io.StringIO(client.run("top", file, "--output", "csv").stdout)))
    assert [row["name"] for row in rows][:3] == ["'" + names[0], "' +1", "a,b"]
    assert [row["value"] for row in rows] == ["9", "8", "7", "6"]
    assert "| `x\\|y @all \\x1b[2J` |" in client.run("top", file, "--output", "markdown").stdout
    assert "\x1b" not in client.run("top", file).stdout + rows[3]["name"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ([], 'Choose one with --environment: "arm", "lab"'),
        (["--environment", "mips"], 'in the environment "mips"'),
        (["--branch", "nope"], 'there are runs on "main"'),
        (["--environment", "lab", "--metric", "speed"], 'Choose one with --metric: "", "size"'),
        (["--environment", "lab", "--metric", "size", "--budget", 1], "a budget is a time"),
        (["--environment", "lab", "--benchmark", "zzz"], "no series is left"),
        (["--environment", "lab", "--since", "v9"], "neither a known revision nor a file"),
        (["--jobs", 2], "--jobs needs --budget"),
        (["--sort", "growth"], "needs --since"),
    ],
)
def test_mistakes_are_named(client, flags, complaint):
    size = timed("a", 5, unit="B", metric="size")
    file = save(client, run_of(0, timed("a", 1), size), run_of(0, size, environment="arm"))
    assert complaint in client.run("top", file, *flags, status=2).stderr
