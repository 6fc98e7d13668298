"""`benchwatch report` on local files."""

import re

import pytest
from pages import POLICY, Document, history, osu_log, suite_at
from posting import write_runs


def report(client, *words):
    """The report, after checking that it needs no other file and that its links lead somewhere."""
    assert "Wrote benchwatch-report.html" in client.run("report", *words).stdout
    page = Document((client.folder / "benchwatch-report.html").read_text())
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert set(page.links()) <= {f"#{name}" for name in ids}
    assert not page.values("src") and not page.values("action")
    assert not re.search(r'="[^"]*\b(nan|inf)\b', page.markup)
    return page


def test_a_history_has_its_incidents_and_series(client):
    (client.folder / "policy.toml").write_text(POLICY)
    runs = write_runs(client.folder / "runs.json", history())
    page = report(client, runs, "--policy", "policy.toml")
    assert "1 open incident" in page.text and "budget 500.0 ms" in page.text
    assert len(set(page.links("#series"))) == 5 and page.links("#incident-1")
    assert str(client.folder) not in page.markup

    few = report(client, runs, "--limit", 2)
    assert len(set(few.links("#series"))) == 2 and "There are more benchmarks" in few.text
    assert few.drawings("The history of parse") and not few.drawings("The history of link")
    assert len(report(client, runs, "--benchmark", "link").drawings("The history of")) == 1


def test_two_results_are_compared(client):
    base = write_runs(client.folder / "base.json", [suite_at(0, 100)])
    head = write_runs(client.folder / "head.json", [suite_at(7, 200)])
    page = report(client, base, head)
    assert "✗" in page.text and "1 of 1 failed or timed out" in page.text
    assert len(page.drawings("base: ")) == 5 and len(page.drawings("head: ")) == 4


@pytest.mark.parametrize("flags", [[], ["--by", "variant"]])
def test_latency_is_plotted_against_size_with_its_time_out(client, flags):
    page = report(client, osu_log(client.folder / "osu.log"), *flags)
    assert "latency (logarithmic) against size (logarithmic)" in page.text
    assert re.search(r"9\.000 ms · size=0 · \S*2n2p", page.text)
    assert "2n2p timed out at size=1" in page.text


def test_a_number_that_ends_a_name_is_a_sweep(client):
    rows = "".join(f"BM_sort/{size},{size * 2},ns\n" for size in (10, 20, 30))
    (client.folder / "r.csv").write_text("benchmark,value,unit\n" + rows)
    assert report(client, "r.csv").drawings("BM_sort: value against argument")


def test_each_variant_has_its_distribution(client):
    def variant(name, values):
        trials = [{"value": value} for value in values]
        return {"benchmark": "fib", "unit": "s", "parameters": {"jit": name}, "trials": trials}

    steady = [1 + i / 1000 for i in range(20)]
    both = [variant("off", [3 * value for value in steady]), variant("on", [*steady[1:], 2])]
    runs = write_runs(client.folder / "runs.json", [{"measurements": both}])
    page = report(client, runs, "--by", "jit")
    assert page.drawings("off: from 3.000 s") and page.drawings("on: from 1.001 s to 2.000 s")
    assert "5.0% slow" in page.text and page.links("#distribution")


@pytest.mark.parametrize(
    "values", [[0, 0, 0], [5, 5], [-3, 0, 3], [1e-320, 1e308], [-1.7e308, 1.7e308], [1e-9, 1, 1e9]]
)
@pytest.mark.parametrize("unit", ["s", "B"])
def test_any_values_can_be_drawn(client, values, unit):
    rows = "".join(f"c{i},{value}\n" for i, value in enumerate(values))
    (client.folder / "h.csv").write_text("commit,x\n" + rows)
    assert report(client, "h.csv", "--unit", unit).drawings("The history of x")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["runs.json", "--pr", 1], "take no files"),
        (["--pr", 1, "--incident", 2], "only one of"),
        (["runs.json", "--base", "c1"], "--base needs"),
        (["runs.json", "--metric", "x"], "--metric needs --by"),
        (["runs.json", "--out", "runs.json"], "would overwrite"),
        (["runs.json", "--out", "absent/report.html"], "cannot write absent/report.html"),
        (["runs.json", "--benchmark", "odd"], 'no benchmark named like "odd"'),
        (["runs.json", "--environment", "odd"], "no runs in the environment"),
        (["runs.json", "--output", "json"], "a report is HTML"),
    ],
)
def test_misuse_is_explained_and_writes_nothing(client, words, cause):
    write_runs(client.folder / "runs.json", history()[:3])
    assert cause in client.run("report", *words, status=2).stderr
    assert not list(client.folder.glob("*.html"))
