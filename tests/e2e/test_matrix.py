"""`benchwatch matrix`."""

import csv
import io
import math
import random
import statistics

import pytest
from posting import post
from survey_inputs import FAILED, osu_log, results, run_of, save, timed, timed_out


def variant(name, benchmark, *seconds, **fields):
    return timed(benchmark, *seconds, parameters={"vm": name}, **fields)


def names(matrix):
    return [column.get("name", "") for column in matrix["columns"]]


def cells(matrix, field, row=0):
    return [cell.get(field) for cell in matrix["rows"][row]["cells"]]


def test_cells_have_ratios_deviations_and_slow_shares(client):
    bimodal = [2.0] * 19 + [4.0]
    file = results(client, variant("a", "x", 0.9, 1, 1.1), variant("b", "x", *bimodal))
    matrix = client.json("matrix", file, "--by", "vm")
    assert cells(matrix, "ratio") == [None, 2]
    assert cells(matrix, "slow_share") == [0, 0.05]
    assert cells(matrix, "values")[1] == bimodal
    expected = [0.1, statistics.stdev(bimodal) / statistics.mean(bimodal)]
    assert cells(matrix, "relative_deviation") == pytest.approx(expected)
    turned = client.json("matrix", file, "--by", "vm", "--baseline", "b")
    assert (names(turned), cells(turned, "ratio")) == (["b", "a"], [None, 0.5])


def test_one_trial_gives_no_interval_however_many_samples_it_has(client):
    one = {"samples": [2 + i / 1000 for i in range(100)]}
    file = results(client, variant("a", "x", 1, 1.1, 1.2), variant("b", "x", one))
    matrix = client.json("matrix", file, "--by", "vm")
    cell = matrix["rows"][0]["cells"][1]
    assert "ratio" in cell and not {"ratio_interval", "relative_deviation", "slow_share"} & set(
        cell
    )
    assert "geometric_mean_interval" not in matrix["columns"][1]


@pytest.mark.parametrize(("trials", "slow_share"), [(2, 0), (5, 0), (20, 0.05)])
def test_intervals_hold_the_true_ratio_and_are_not_idle(client, trials, slow_share):
    rng = random.Random(trials)

    def draw(level):
        return level * rng.lognormvariate(0, 0.03) * (2 if rng.random() < slow_share else 1)

    file = results(
        client,
        *(
            variant(name, f"b{i}", *(draw(level) for _ in range(trials)))
            for i in range(200)
            for name, level in (("a", 1), ("b", 1.2))
        ),
    )
    rows = client.json("matrix", file, "--by", "vm")["rows"]
    intervals = [row["cells"][1]["ratio_interval"] for row in rows]
    assert sum(one["low"] <= 1.2 <= one["high"] for one in intervals) >= 185
    assert trials == 2 or sum(one["low"] > 1 for one in intervals) >= 190


def test_the_geometric_mean_covers_what_all_columns_have(client):
    file = results(
        client,
        *(variant(name, "x", time) for name, time in (("a", 1), ("b", 2), ("c", 1))),
        *(variant(name, "y", rate, unit="1/s") for name, rate in (("a", 8), ("b", 1), ("c", 32))),
        *(variant(name, "only", time) for name, time in (("a", 1), ("b", 100), ("c", FAILED))),
        *(variant(name, "all", 5, metric="total_time") for name in "abc"),
    )
    matrix = client.json("matrix", file, "--by", "vm")
    assert [column["geometric_mean"] for column in matrix["columns"]] == pytest.approx([1, 4, 0.5])
    assert matrix["mean_row_count"] == 2
    assert "turned so that lower is better" in client.run("matrix", file, "--by", "vm").stdout


def test_a_column_that_only_failed_leaves_the_others_their_mean(client):
    file = results(client, variant("a", "x", 1), variant("b", "x", FAILED), variant("c", "x", 3))
    columns = client.json("matrix", file, "--by", "vm")["columns"]
    assert [column.get("geometric_mean") for column in columns] == [1, None, pytest.approx(3)]


def test_failed_and_timed_out_attempts_stay_visible(client):
    file = results(
        client,
        variant("a", "specs", 4, 4, FAILED | {"value": 0.1}, metric="total_time"),
        variant("a", "rake", 5, 5, 5, metric="wall_time", auxiliary=True),
        variant("b", "rake", timed_out(120), timed_out(120), metric="wall_time"),
    )
    for flags in ([], ["--metric", "total_time"]):
        matrix = client.json("matrix", file, "--by", "vm", *flags)
        assert cells(matrix, "status", row=0) == ["STATUS_OK", "STATUS_TIMED_OUT"]
        assert cells(matrix, "values", row=1) == [[4, 4], []]
    for form in ("text", "markdown"):
        text = client.run("matrix", file, "--by", "vm", "--output", form).stdout
        assert "1 failed" in text and "2 timed out" in text and "after 2m 00s" in text


def test_a_variant_that_only_failed_is_not_the_baseline(client):
    file = results(client, variant("a", "x", FAILED), variant("b", "x", 1), variant("c", "x", 2))
    matrix = client.json("matrix", file, "--by", "vm")
    assert (names(matrix), cells(matrix, "ratio")) == (["b", "a", "c"], [None, None, 2])


def test_a_log_with_no_history_shows_the_gap_and_the_time_out(client):
    printed = client.run("matrix", osu_log(client), "--by", "variant", "--output", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    sizes = [row["parameters"] for row in rows if row["column"] == "1n2p"]
    assert sizes == [f"size={size}" for size in (0, 1, 2, 4, 8, 16)]
    gap, hang = (row for row in rows if row["column"] == "2n2p")
    assert (float(gap["ratio"]), gap["ratio_low"]) == (pytest.approx(43000), "")
    assert (hang["parameters"], hang["status"], hang["time_limit"]) == (
        "size=1",
        "timed_out",
        "300",
    )


def test_files_and_labels_are_columns(client):
    new = save(client, run_of(1, timed("x", 3), labels={"cc": "gcc"}), name="a.json")
    other = run_of(0, timed("x", 6), labels={"cc": "clang"}, environment="mac")
    old = save(client, other, name="z.json")
    by_file = client.json("matrix", old, new, results(client, timed("x", 12)), "--by", "file")
    assert names(by_file) == [old, new, "results.json"]
    assert cells(by_file, "ratio") == [None, 0.5, 2]
    by_label = client.json("matrix", old, new, "--by", "cc")
    assert (names(by_label), cells(by_label, "value")) == (["clang", "gcc"], [6, 3])
    assert "differ in their environments" in by_label["notes"][0]


def test_series_without_the_key_are_a_column_only_beside_their_variants(client):
    file = results(client, timed("x", 2), variant("jit", "x", 1), timed("unrelated", 9))
    matrix = client.json("matrix", file, "--by", "vm")
    assert (names(matrix), cells(matrix, "ratio")) == (["", "jit"], [None, 0.5])
    assert matrix["notes"] == ["Series that have no vm are left out: 1."]


def test_files_and_the_server_agree(online):
    runs = [
        run_of(0, timed("x", 9), timed("ended", 1), environment="pi"),
        run_of(1, timed("x", 7), environment="pi"),
        run_of(1, timed("x", 100)),
        run_of(2, timed("x", 1, 2), shard=1, shard_count=2),
        run_of(2, timed("x", 3), shard=1, shard_count=2, attempt=2),
        run_of(2, timed("y", 5), shard=2, shard_count=2),
        run_of(3, timed("x", 50), branch="fast"),
        run_of(4, timed("x", 1), branch="fast"),
        run_of(5, timed("x", 4), branch="exp/gc"),
        run_of(6, timed("x", 70), pull_request={"number": 1, "base_commit": "c2"}),
    ]
    post(online, runs[::-1])
    file = save(online, *runs, runs[3])

    def both(*flags):
        answer = online.json("matrix", *flags)
        assert online.json("matrix", file, *flags) == answer
        return answer, [column["origin"]["commit"] for column in answer["columns"]]

    branches, commits = both("--by", "branch")
    assert (names(branches), commits) == (["main", "exp/gc", "fast"], ["c2", "c5", "c4"])
    assert cells(branches, "values") == [[1, 2, 3], [4], [1]]
    assert cells(branches, "value", row=1) == [5, None, None]
    assert names(both("--by", "branch", "--branch", "exp/*,none")[0]) == ["main", "exp/gc"]
    machines, commits = both("--by", "environment")
    assert (names(machines), commits) == (["lab", "pi"], ["c2", "c1"])
    assert cells(both("--by", "environment", "--commit", "c1")[0], "value") == [100, 7]
    assert "c4, " in online.run("matrix", "--by", "branch").stdout


@pytest.mark.parametrize("width", [60, 80, 120])
@pytest.mark.parametrize("count", [2, 5, 12])
def test_text_fits_the_terminal_and_loses_no_column(client, width, count):
    file = results(
        client,
        *(
            variant(f"branch-{i}", name, *(math.sqrt(i + 1) + j / 50 for j in range(4)), FAILED)
            for i in range(count)
            for name in ("binary-trees", "a benchmark with a name that goes on and on and on")
        ),
    )
    text = client.run("matrix", file, "--by", "vm", env={"COLUMNS": str(width)}).stdout
    assert max(map(len, text.splitlines())) <= width
    for i in range(count):
        assert text.count(f"{math.sqrt(i + 1) + 0.03:.3f} s") == 2


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ([], 'These vary: "vm"'),
        (["--by", "runtime"], 'no result has a value for "runtime"'),
        (["--by", "branch"], 'no result has a value for "branch"'),
        (["--by", "vm", "--baseline", "c"], 'Choose one with --baseline: "a", "b"'),
        (["--by", "vm", "--metric", "speed"], "Choose one with --metric"),
        (["--by", "branch", "--commit", "c1"], "leave out --commit"),
        (["--by", "file", "results.json"], "named twice"),
    ],
)
def test_mistakes_are_named(client, flags, complaint):
    file = results(client, variant("a", "x", 1), variant("b", "x", 2))
    assert complaint in client.run("matrix", file, *flags, status=2).stderr


@pytest.mark.parametrize(
    ("rule", "status", "words"),
    [
        ('ratio = {against = {vm = "a"}, limit = 2}', 1, "3 times as bad as vm=a"),
        ('ratio = {against = {vm = "a"}, limit = 3}', 0, "Within the policy's limits: 1 series"),
        ('ratio = {against = {vm = "typo"}, limit = 2}', 0, "Limit not enforced"),
        ('budget = "2s"', 1, "budget 2.000 s"),
        ('budget = "3s"', 0, "Within the policy's limits: 2 series"),
    ],
)
def test_a_limit_of_the_policy_fails_the_job(online, rule, status, words):
    (online.folder / "benchwatch.toml").write_text(f"[[rule]]\n{rule}\n")
    run = run_of(0, variant("a", "x", 1), variant("b", "x", 3))
    local = [save(online, run), "--policy", "benchwatch.toml"]
    post(online, [run])
    online.run("apply")
    for source in (local, []):
        assert words in online.run("matrix", *source, "--by", "vm", status=status).stdout
    online.run("matrix", "--by", "vm", "--advisory")


def test_each_branch_is_held_to_the_limits_by_itself(client):
    policy = '[[rename]]\nfrom = "*"\nto = "new *"\n[[rule]]\nbenchmark = "new x"\nbudget = "2s"\n'
    (client.folder / "policy.toml").write_text(policy)
    file = save(client, run_of(0, timed("x", 1, 1, 1)), run_of(1, timed("x", 3), branch="slow"))
    matrix = client.json("matrix", file, "--by", "branch", "--policy", "policy.toml", status=1)
    broken, kept = matrix["limits"]
    assert broken["reason"].startswith("branch slow: ")
    assert (broken["benchmark"], kept["verdict"]) == ("new x", "VERDICT_UNCHANGED")
