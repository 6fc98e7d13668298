"""`backtest`, from files and from a server."""

import random

from harness import BUILD, clean_environment
from posting import post, run_at, write_runs
from terminal import converse


def history(count=48):
    """Commit c25 is slow once, and `<noisy>` is anywhere between half and twice its level."""
    runs = [run_at(i, 300 if i == 25 else 100) for i in range(count)]
    noise = random.Random(1)
    for run in runs:
        value = 2 ** noise.uniform(-1, 1)
        run["measurements"].append({"benchmark": "<noisy>", "unit": "ms", "value": value})
    return runs


def test_files_and_the_server_agree_under_a_policy(online):
    runs = history()
    post(online, random.Random(2).sample(runs, len(runs)))
    (online.folder / "benchwatch.toml").write_text(
        '[[rule]]\nbenchmark = "<noisy>"\nignore = true\n'
    )
    online.run("apply")
    [stored] = online.json("backtest")["histories"]
    [read] = online.json("backtest", "posted.json", "--policy", "benchwatch.toml")["histories"]
    assert stored | {"name": "posted.json"} == read
    assert [one["series"]["benchmark"] for one in read["benchmarks"]] == ["parse"]
    red = [one["commit"] for one in read["commits"] if one["one_run"] == "VERDICT_REGRESSION"]
    assert red == ["c25"]


def test_a_terminal_shows_progress_the_figures_and_the_assumptions(client):
    write_runs(client.folder / "runs.json", history())
    words = [BUILD / "bin/benchwatch", "backtest", "runs.json", "--threshold", "20%"]
    shown = converse(words, cwd=client.folder, env=clean_environment() | {"TERM": "xterm"})
    for text in (
        "Replaying runs.json",
        "would have been red",
        "fixed 20%",
        "--count",
        "Three runs",
    ):
        assert text in shown
    assert "fixed 5%" not in shown


def test_several_histories_are_pooled_and_drawn(client):
    for name, count in (("a.json", 48), ("b.json", 44)):
        write_runs(client.folder / name, history(count))
    answer = client.json("backtest", "a.json", "b.json")
    counts = [one["figures"]["one_run"]["commit_count"] for one in answer["histories"]]
    assert answer["pooled"]["one_run"]["commit_count"] == sum(counts)
    page = client.run("report", "--backtest", "a.json", "b.json", "--out", "-").stdout
    assert "c25: red" in page
    assert "&lt;noisy&gt;" in page


def test_a_short_history_is_refused(client):
    write_runs(client.folder / "short.json", history(39))
    refusal = client.run("backtest", "short.json", status=2).stderr
    assert "short.json: the history is too short" in refusal
