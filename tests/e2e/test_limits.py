"""The limits of docs/limits.md: what is within them is stored, and a refusal says why."""

import json
import subprocess

import pytest
from harness import DEADLINE, clean_environment, need, wait_for
from posting import post, run_at
from servers import Server, postgres_program


def measuring(index, *names):
    measurements = [{"benchmark": name, "value": 1} for name in names]
    return run_at(index, 1, measurements=measurements, request_id="")


def test_a_project_has_a_limit_of_series(postgres, tmp_path):
    url, config = postgres.new_database(), tmp_path / "server.toml"
    config.write_text("[limits]\nseries_per_project = 3\n")
    with Server(tmp_path, "--database", url, "--config", config) as server:
        client = server.client(tmp_path)
        post(client, [measuring(0, "a", "b")])
        refusal = post(client, [measuring(1, "a", "c", "d")], status=3).stderr
        assert "would have 4 series, and the limit is 3" in refusal
        assert "limits.series_per_project" in refusal
        assert postgres.sql(url, "SELECT count(*) FROM series") == "2"
        post(client, [measuring(1, "a", "c")])
        post(server.client(tmp_path, "other"), [measuring(0, "x", "y", "z")])

    config.write_text("[limits]\nseries_per_project = 1\n")
    with Server(tmp_path, "--database", url, "--config", config) as server:
        post(server.client(tmp_path), [measuring(2, "c", "b", "a")])
        post(server.client(tmp_path), [measuring(3, "d")], status=3)


def test_a_name_may_be_as_long_as_its_limit(online):
    post(online, [measuring(0, "n" * 4096)])
    refusal = post(online, [measuring(1, "n" * 4097)], status=2).stderr
    assert "4097 bytes; the limit is 4096" in refusal


def test_a_query_ends_in_the_database_at_its_calls_deadline(postgres, tmp_path):
    url = postgres.new_database()
    activity = "SELECT count(*) FROM pg_locks WHERE relation = 'runs'::regclass AND mode = "
    with Server(tmp_path, "--database", url, "--services", "ingestion") as server:
        post(server.client(tmp_path), [run_at(0, 1)])
        psql = [postgres_program("psql"), "-Xq", url]
        with subprocess.Popen(psql, stdin=subprocess.PIPE, text=True) as blocker:
            print("BEGIN; LOCK runs;", file=blocker.stdin, flush=True)
            held = activity + "'AccessExclusiveLock' AND granted"
            wait_for(lambda: postgres.sql(url, held) == "1", "the table to be locked")
            call = subprocess.run(
                [need("grpcurl"), "-plaintext", "-max-time", "2", "-d", '{"project": "demo"}']
                + [server.address, "benchwatch.v1.IngestionService/ListRuns"],
                env=clean_environment(),
                capture_output=True,
                text=True,
                timeout=DEADLINE,
            )
            assert "deadline" in call.stderr.lower()
            waiting = activity + "'AccessShareLock'"
            wait_for(lambda: postgres.sql(url, waiting) == "0", "the statement to be ended")


@pytest.mark.outside
def test_a_run_of_100_000_measurements_is_judged(online):
    path = online.folder / "wide.csv"
    path.write_text("benchmark,value\n" + "".join(f"b{i},{i + 1}\n" for i in range(100_000)))
    online.run("submit", path, "--unit", "s", "--commit", "a")
    verdict = online.json("submit", path, "--unit", "s", "--commit", "b", "--parent", "a", "--wait")
    assert len(verdict["rows"]) == 100_000
    assert online.json("history", "b99999")["series"][0]["points"][1]["value"] == 100_000


@pytest.mark.outside
def test_a_run_of_10_million_samples_is_stored(postgres, tmp_path):
    trials = json.dumps([{"samples": [1, 2, 3, 4] * 25_000}], separators=(",", ":"))
    results = ",".join(f'{{"benchmark":"b{i}","trials":{trials}}}' for i in range(100))
    (tmp_path / "deep.json").write_text(f'{{"measurements":[{results}]}}')
    url = postgres.new_database()
    with Server(tmp_path, "--database", url) as server:
        client = server.client(tmp_path)
        client.run("submit", "deep.json", "--commit", "a", "--wait")
        assert client.json("history", "b99")["series"][0]["points"][0]["value"] == 2.5
    assert int(postgres.sql(url, "SELECT sum(length(body)) FROM samples")) // 8 >= 10_000_000


@pytest.mark.outside
def test_a_run_of_too_many_measurements_is_refused(online):
    path = online.folder / "wide.csv"
    path.write_text("benchmark,value\n" + "".join(f"b{i},1\n" for i in range(250_001)))
    assert "250000" in online.run("submit", path, "--commit", "a", status=2).stderr.replace(",", "")
