"""Export, import, retention and backups."""

import csv
import io
import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import DEADLINE, ROOT, clean_environment, wait_for
from posting import post, run_at
from servers import ANY_PORTS, DAEMON, Server, drain, postgres_program
from stand_ins import Webhook
from whole_project import HOSTILE, check_answers, detailed_run, exported, fill, pull_request_run


@pytest.fixture(scope="module")
def source(server, tmp_path_factory):
    client = server.client(tmp_path_factory.mktemp("source"), "exported")
    fill(client)
    client.run("export", "project.jsonl")
    return client


def test_an_archive_carries_the_whole_project_and_alerts_no_one(source, postgres, tmp_path):
    kinds = {kind for record in exported(source) for kind in record}
    schema = (ROOT / "proto/benchwatch/v1/archive.proto").read_text().split("oneof record")[1]
    # Only the archives of 0.1.0 have commits that no run is known to have told of.
    assert kinds | {"commit"} == set(re.findall(r"(\w+) = \d+;", schema))

    with Webhook() as hook:
        (tmp_path / "alerts.toml").write_text(hook.notify_table("moved"))
        flags = ("--database", postgres.new_database(), "--config", tmp_path / "alerts.toml")
        with Server(tmp_path, *flags) as other:
            client = other.client(tmp_path, "moved")
            said = client.run("import", source.folder / "project.jsonl").stdout
            assert "37 runs, 2 incidents and 2 decisions" in said
            check_answers(client)
            assert exported(client) == exported(source)
            again = client.run("import", source.folder / "project.jsonl", status=2)
            assert "has runs" in again.stderr
        assert hook.accepted == []


def test_an_import_takes_no_default_branch_from_an_excluded_run(online, server):
    post(online, [run_at(0, 100, branch="master", default_branch="master")])
    post(online, [run_at(1, 100, branch="trunk", default_branch="trunk")])
    moved = online.json("runs", "--commit", "c1")["runs"][0]["id"]
    online.run("runs", "exclude", moved, "--reason", "a busy machine", "--author", "ci-team")
    online.run("export", "moved.jsonl")
    copy = server.client(online.folder, "renamed-default")
    copy.run("import", "moved.jsonl")
    assert exported(copy)[0]["archive"]["default_branch"] == "master"


def test_a_damaged_archive_stores_nothing(source, online):
    lines = (source.folder / "project.jsonl").read_text().splitlines(keepends=True)
    for damaged, cause in (
        (lines[:-1], "cut short"),
        (lines[:-1] + [lines[-2][:20]], f"line {len(lines)} of the archive is damaged"),
        (lines[:-2] + lines[-1:], "should have"),
        (lines[:3] + lines[4:], "ancestry that the archive lacks"),
        (lines + lines, "out of place"),
        ([lines[0].replace('"version":2', '"version":99')] + lines[1:], "upgrade benchwatchd"),
        (lines[:2] + ['{"novelty": 1}\n'], "from a later version"),
    ):
        (online.folder / "damaged.jsonl").write_text("".join(damaged))
        assert cause in online.run("import", "damaged.jsonl", status=2).stderr
        assert "has no project" in online.run("runs", status=2).stderr


def test_a_failed_export_leaves_the_earlier_file(online):
    (online.folder / "kept.jsonl").write_text("earlier")
    online.run("export", "kept.jsonl", status=2)
    assert [path.read_text() for path in online.folder.iterdir()] == ["earlier"]


def test_csv_holds_no_formula(source):
    rows = list(csv.DictReader(io.StringIO(source.run("export", "--output", "csv").stdout)))
    assert len(rows) == sum("measurement" in record for record in exported(source))
    assert not any(cell.startswith(tuple("=+-@\t\r")) for row in rows for cell in row.values())
    hostile = next(row for row in rows if HOSTILE[:10] in row["benchmark"])
    assert (hostile["status"], hostile["parameters"], hostile["trials"]) == ("failed", "n=1", "3")
    assert [row["commit"] for row in rows if row["excluded"] == "true"] == ["c40"]


def test_the_csv_is_not_taken_for_a_history(source, online):
    source.run("export", online.folder / "ALL.CSV")
    assert "is for spreadsheets" in online.run("import", "ALL.CSV", status=2).stderr


def test_retention_is_off_until_set_and_keeps_the_history(source, postgres, tmp_path):
    url = postgres.new_database()

    def samples(client):
        trials = (t for r in exported(client) for t in r.get("measurement", {}).get("trials", []))
        return sum(len(trial.get("samples", [])) for trial in trials)

    def pull_requests(client):
        runs = client.json("runs", "--all")["runs"]
        return sorted(run["pull_request"]["number"] for run in runs if "pull_request" in run)

    with Server(tmp_path, "--database", url) as server:
        client = server.client(tmp_path)
        client.run("import", source.folder / "project.jsonl")
        post(client, [pull_request_run(8, 200, "c29"), pull_request_run(9, 200, "c29")])
        postgres.sql(url, "UPDATE runs SET receive_time = now() - interval '40 days'")
        postgres.sql(
            url,
            "UPDATE runs SET receive_time = now()"
            " WHERE id = (SELECT max(id) FROM runs WHERE environment = 'other')",
        )
        post(client, [pull_request_run(9, 201, "c29")])
        drain(client)
    with Server(tmp_path, "--database", url) as server:
        client = server.client(tmp_path)
        assert (samples(client), pull_requests(client)) == (6, [7, 8, 9, 9])
        before = client.json("history", ""), client.json("findings")

    (tmp_path / "keep.toml").write_text("[retention]\nsample_days = 30\npull_request_days = 30\n")
    with Server(tmp_path, "--database", url, "--config", tmp_path / "keep.toml") as server:
        wait_for(lambda: len(server.logged("retention applied")) == 3, "retention")
        client = server.client(tmp_path)
        assert (samples(client), pull_requests(client)) == (3, [9, 9])
        assert (client.json("history", ""), client.json("findings")) == before
        client.run("export", "thinned.jsonl")
        server.client(tmp_path, "copy").run("import", "thinned.jsonl")
        assert exported(server.client(tmp_path, "copy")) == exported(client)
        resent = post(server.client(tmp_path, "copy"), [detailed_run(28)], "--output", "json")
        assert json.loads(resent.stdout)["receipts"][0]["duplicate"]
    orphans = "SELECT count(*) FROM measurements WHERE run_id NOT IN (SELECT id FROM runs)"
    assert postgres.sql(url, orphans) == "0"


def run_from_manual(program, folder, **variables):
    (line,) = re.findall(rf"^{program} .*$", (ROOT / "docs/data.md").read_text(), re.MULTILINE)
    variables["PATH"] = f"{postgres_program(program).parent}:/usr/bin:/bin"
    subprocess.run(["bash", "-ec", line], cwd=folder, env=variables, check=True, timeout=DEADLINE)


def test_the_manuals_backup_restores_into_a_new_folder(source, tmp_path):
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as folder:
        old, new = Path(folder) / "old", Path(folder) / "new"
        with Server(tmp_path, "--data-dir", old) as server:
            client = server.client(tmp_path)
            client.run("import", source.folder / "project.jsonl")
            token = client.run("token", "create", "admin", "--rights", "admin").stdout.strip()
            run_from_manual("pg_dump", tmp_path, DATA=str(old))

        words = [DAEMON, *ANY_PORTS, "--data-dir", new, "--database-only"]
        with subprocess.Popen(words, env=clean_environment(), stderr=subprocess.PIPE) as database:
            try:
                assert any(json.loads(line)["message"] == "serving" for line in database.stderr)
                run_from_manual("pg_restore", tmp_path, NEW=str(new))
            finally:
                database.terminate()
                database.stderr.read()
        assert database.returncode == 0

        with Server(tmp_path, "--data-dir", new) as server:
            client = server.client(tmp_path)
            client.run("runs", status=3)
            client.environment["BENCHWATCH_TOKEN"] = token
            assert exported(client) == exported(source)
            post(client, [pull_request_run(8, 200, "c29")])
            check_answers(client)
