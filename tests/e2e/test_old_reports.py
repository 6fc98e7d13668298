"""Folders as histories: a report for each commit, and asv's results."""

import json

import pytest
from cli_inputs import write_trials
from harness import git

HASHES = ["f3a9c1d", "0b7e215", "1234567", "9c04d6e"]


def write_reports(folder, names, step_at=2):
    """`sort` takes half as long again from the report at `step_at`."""
    for index, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_trials(folder / name, {"sort": 15 if index >= step_at else 10}, seed=index)
    return folder


def commits_of(client, *words):
    (series,) = client.json("history", "sort", *words)["series"]
    return [point["commit"] for point in series["points"]]


@pytest.mark.parametrize(
    "names, commits",
    [
        ([f"{n}-{h}.csv" for n, h in enumerate(HASHES, 8)], HASHES),
        ([f"{h}_2024-01-{d}/out/1.csv" for d, h in enumerate(HASHES, 10)], HASHES),
        ([f"20240115T1{d}00-{h}.csv" for d, h in enumerate(HASHES)], HASHES),
        (["build-9.csv", "build-10.csv"], ["build-9", "build-10"]),
        (["v1.9.csv", "v1.9.1.csv", "v1.10.csv"], ["v1.9", "v1.9.1", "v1.10"]),
        (["99/results.csv", "100/results.csv"], ["99", "100"]),
    ],
)
def test_names_give_the_commits_and_their_order(client, tmp_path, names, commits):
    assert commits_of(client, write_reports(tmp_path / "old", names)) == commits


@pytest.mark.parametrize(
    "names, message",
    [
        (["f3a9c1d.csv", "0b7e215.csv"], "Pass --repo DIR"),
        (["2024-01-15-f3a9c1d.csv", "2024-01-15-0b7e215.csv"], "came first"),
        (["15-01-2024.csv", "14-02-2024.csv"], "does not start with its year"),
        (["v1.0-rc1.csv", "v1.0.csv"], "differ in more than numbers"),
        (["1-f3a9c1d.csv", "latest.csv"], "latest.csv: cannot tell its commit"),
        (["before.csv", "after.csv"], "cannot tell its commit"),
        (["f3a9c1d-0b7e215.csv"], "several hashes"),
        (["1-f3a9c1d-py39.csv", "1-f3a9c1d-py311.csv"], "both have"),
        (["linux/f3a9c1d.csv", "macos/f3a9c1d.csv"], "--environment"),
        (["2024/01/15.csv", "2024/01/16.csv"], "both have"),
    ],
)
def test_unclear_names_are_refused(client, tmp_path, names, message):
    folder = write_reports(tmp_path / "old", names)
    assert message in client.run("detect", folder, status=2).stderr


def test_a_checkout_orders_hashes_for_files_and_for_the_server(online, tmp_path):
    repo = tmp_path / "repo"
    repo.mkdir()
    git(repo, "init", "-q", "-b", "main")
    hashes = []
    for number in range(30):
        git(repo, "commit", "-q", "--allow-empty", "-m", f"Change {number}")
        hashes.append(git(repo, "rev-parse", "HEAD"))
    folder = write_reports(tmp_path / "old", [f"{h[:9]}.csv" for h in hashes], step_at=18)

    (change,) = online.json("detect", folder, "--repo", repo)["changes"]
    assert change["commit"] == hashes[18]
    online.run("report", folder, "--repo", repo, "--out", "old.html")
    assert hashes[18][:7] in (tmp_path / "old.html").read_text()
    assert "30 new" in online.run("import", folder, "--repo", repo).stdout
    assert [f["commit"] for f in online.json("findings")["findings"]] == [hashes[18]]
    assert "0 new" in online.run("import", folder, "--repo", repo).stdout

    write_reports(folder, ["abcdef123.csv"])
    assert 'no commit "abcdef123"' in online.run("detect", folder, "--repo", repo, status=2).stderr


def test_a_commits_reports_are_one_run_and_other_folders_stay_one_run(online, tmp_path):
    folder = write_reports(tmp_path / "old", ["1-f3a9c1d/1.csv", "1-f3a9c1d/2.csv"])
    (run,) = online.json("import", folder, "--dry-run")["runs"]
    assert (run["commit"], len(run["measurements"][0]["trials"])) == ("f3a9c1d", 12)

    base = write_reports(tmp_path / "base", ["run-1.csv", "run-2.csv"])
    head = write_trials(tmp_path / "head.csv", {"sort": 15})
    online.run("compare", base, head, status=1)


def test_pytest_benchmarks_saved_runs_name_their_own_commits(client, tmp_path):
    (tmp_path / "saved").mkdir()
    for index, commit in enumerate(HASHES):
        report = {
            "machine_info": {},
            "commit_info": {"id": commit, "time": f"2024-01-1{index}T10:00:00+01:00"},
            "benchmarks": [{"name": "sort", "stats": {"data": [1, 2]}}],
        }
        (tmp_path / "saved" / f"{9 - index}.json").write_text(json.dumps(report))
    assert commits_of(client, "saved") == HASHES
    assert client.json("parse", "saved/9.json")["runs"][0]["commit"] == ""


def write_asv(results, machine, commits):
    (results / machine).mkdir(parents=True)
    described = {"b.time_sort": {"param_names": ["n"], "type": "time"}, "version": 2}
    (results / "benchmarks.json").write_text(json.dumps(described))
    (results / machine / "machine.json").write_text(json.dumps({"machine": machine, "version": 1}))
    for index in range(commits):
        commit = f"{(index * 7919) % 97:02x}c0ffee"
        seconds = (1.5 if index >= 18 else 1) + index % 3 / 1000
        report = {
            "commit_hash": commit,
            "date": 1705312800000 + index * 3600000,
            "env_name": "py3.11",
            "params": {"machine": machine, "cpu": "Example CPU", "num_cpu": "64"},
            "result_columns": ["result", "params"],
            "results": {"b.time_sort": [[seconds], [["10"]]]},
            "version": 2,
        }
        (results / machine / f"{commit}-py3.11.json").write_text(json.dumps(report))


def test_asvs_folder_is_a_history_of_each_machine(online, tmp_path):
    results = tmp_path / ".asv" / "results"
    write_asv(results, "big", 30)
    write_asv(results, "small", 1)
    (change,) = online.json("detect", results)["changes"]
    assert (change["environment"], change["commit"]) == ("big", f"{18 * 7919 % 97:02x}c0ffee")
    assert change["parameters"] == {"n": "10", "env_name": "py3.11"}

    assert "31 new" in online.run("import", results).stdout
    (finding,) = online.json("findings")["findings"]
    assert finding["commit"] == change["commit"]
    runs = online.json("runs", "--all")["runs"]
    assert {(r["hardware"]["cpu_model"], r["hardware"]["cores"]) for r in runs} == {
        ("Example CPU", 64)
    }

    (sent,) = online.json("submit", results / "small", "--dry-run")["runs"]
    assert (sent["environment"], sent["commit"]) == ("small", "00c0ffee")
    assert sent["measurements"][0]["parameters"] == change["parameters"]
