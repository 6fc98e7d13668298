"""The client's commands against a real server."""

import re
import socket

from cli_inputs import write_history, write_rows, write_trials
from harness import git
from loopback import self_signed
from servers import Server


def test_an_import_is_analysed_when_it_returns_and_is_a_no_op_the_second_time(online, tmp_path):
    history = write_history(tmp_path / "history.csv")
    in_ci = {"GITLAB_CI": "true", "CI_COMMIT_SHA": "other", "CI_JOB_NAME": "upload"}
    assert "60 new, 0 already known" in online.run("import", history, env=in_ci).stdout
    (finding,) = online.json("findings")["findings"]
    assert (finding["benchmark"], finding["commit"]) == ("sort", "c40")
    write_history(history, commits=62)
    assert "2 new, 60 already known" in online.run("import", history).stdout

    runs = online.json("runs", "--all")["runs"]
    assert len(runs) == 62
    assert {(run["imported"], run["job"], "hardware" in run) for run in runs} == {(True, "", False)}
    assert "--limit N" in online.run("runs").stdout
    assert re.search(r"commit +c61\n(.*\n)+sort ", online.run("runs", runs[0]["id"]).stdout)


def test_an_import_with_a_bad_last_row_stores_nothing(online, tmp_path):
    rows = [("commit", "sort"), *((f"c{i}", 1) for i in range(1500)), ("x" * 300, 1)]
    done = online.run("import", write_rows(tmp_path / "long.csv", rows), status=2)
    assert "long.csv" in done.stderr
    assert "has no project" in online.run("runs", status=2).stderr


def test_an_import_takes_full_hashes_and_subjects_from_a_checkout(online, tmp_path):
    git(tmp_path, "init", "-q", "-b", "main")
    hashes = []
    for number in range(3):
        git(tmp_path, "commit", "-q", "--allow-empty", "-m", f"Change {number}")
        hashes.append(git(tmp_path, "rev-parse", "HEAD"))
    rows = [("commit", "sort"), (hashes[2][:8], 2), (hashes[0][:8], 1)]
    online.run("import", write_rows(tmp_path / "history.csv", rows), "--repo", tmp_path)
    (series,) = online.json("history", "sort")["series"]
    assert [point["commit"] for point in series["points"]] == [hashes[0], hashes[2]]


def test_findings_and_history_take_names_as_they_print_them(online, tmp_path):
    history = write_history(tmp_path / "history.csv")
    for size in (8, 64):
        online.run("import", history, "--suite", "io", "--param", f"size={size}")
    text = online.run("findings").stdout
    assert re.search(
        r"● open  c40  incident \d+\n(.+\n)?  io/sort \{size=\d+\} .* and 1 variant", text
    )

    name = "io/sort {size=8}"
    assert [f["parameters"] for f in online.json("findings", name)["findings"]] == [{"size": "8"}]
    assert len(online.json("findings", "--limit", 1)["findings"]) == 1
    assert online.json("findings", "--commit", "c1")["findings"] == []
    assert len(online.json("history", "sort")["series"]) == 2
    assert online.json("history", name) == online.json("history", "sort", "--param", "size=8")
    assert re.search(r"^A  c40 ", online.run("history", name).stdout, re.M)
    assert "4 series" in online.run("history").stdout
    assert "  sort" in online.run("history", "srot", status=2).stderr


def test_a_chart_has_the_newest_commits_and_json_has_all(online, tmp_path):
    history = write_history(tmp_path / "history.csv", commits=1003)
    online.run("import", history)
    for source in ((), (history,)):
        usual = online.run("history", "sort", *source).stdout
        assert "1,000 commits ·" in usual
        assert "give --limit or --all" in usual
        whole = online.run("history", "sort", *source, "--all").stdout
        assert "1,003 commits ·" in whole
        assert "give --limit" not in whole
        (series,) = online.json("history", "sort", *source)["series"]
        assert len(series["points"]) == 1003


def test_wait_and_compare_judge_a_pull_request(online, tmp_path):
    online.run("import", write_history(tmp_path / "history.csv", commits=30))
    head = write_trials(tmp_path / "head.csv", {"sort": 15, "hash": 5})
    pull = ["--commit", "p1", "--pr", 7, "--base-commit", "c29"]
    waited = online.json("submit", head, *pull, "--wait", status=1)
    assert [row["benchmark"] for row in waited["rows"]] == ["sort", "hash"]
    assert online.json("compare", "--pr", 7, status=1)["rows"] == waited["rows"]
    again = online.run("submit", head, *pull, "--wait", "--advisory").stdout
    assert re.match(r"Already stored as run \d+ .*\n\n✗ Regression", again)
    online.run("compare", "--base", "c20", "--head", "c29")
    assert "nowhere" in online.run("compare", "--head", "nowhere", status=2).stderr


def test_a_run_saved_in_an_outage_arrives_once(online, tmp_path):
    results = write_trials(tmp_path / "results.csv", {"sort": 10})
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        down = ["--server", f"127.0.0.1:{held.getsockname()[1]}", "--retry-for", 0]
        online.run("submit", results, "--commit", "c1", *down, status=3)
    sent = [
        online.json("submit", *words)["receipts"][0]
        for words in (["benchwatch-unsent"], ["benchwatch-unsent"], [results, "--commit", "c1"])
    ]
    assert [receipt["duplicate"] for receipt in sent] == [False, True, True]
    assert [run["commit"] for run in online.json("runs")["runs"]] == ["c1"]


def test_tasks_can_be_listed_and_retried(online, tmp_path):
    online.run("import", write_history(tmp_path / "history.csv", commits=3))
    assert isinstance(online.json("tasks")["tasks"], list)
    assert online.run("tasks", "retry").stdout.startswith("Due again: ")
    online.run("tasks", "retry", "soon", status=2)


def test_a_certificate_that_is_not_trusted_gets_one_error_and_its_advice(postgres, tmp_path):
    certificate, key = self_signed(tmp_path, "server")
    flags = ("--database", postgres.new_database(), "--tls-cert", certificate, "--tls-key", key)
    with Server(tmp_path, *flags) as server:
        other = self_signed(tmp_path, "other")[0]
        said = server.client(tmp_path).run("runs", "--ca-file", other, status=3).stderr
    assert said.startswith("error: cannot reach") and "--ca-file trusts" in said
    assert "Start a server" not in said
