"""Replicas behind a pooler, and what the store must keep true however runs arrive."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import clean_environment, need
from pooler import pgbouncer, replicas
from posting import levels, post, run_at
from servers import drain


def changes(client):
    drain(client)
    return [(found["kind"], found["commit"]) for found in client.json("findings")["findings"]]


def test_two_replicas_of_each_service_work_through_pgbouncer(postgres, online, tmp_path):
    runs = levels((20, 100), (12, 150))
    post(online, runs)
    url = postgres.new_database()
    with pgbouncer(postgres, url) as pooled, replicas(tmp_path, pooled) as servers:
        clients = []
        for index, server in enumerate(server for pair in servers.values() for server in pair):
            (tmp_path / str(index)).mkdir()
            clients.append(server.client(tmp_path / str(index)))
        # Each run is sent twice, to two of the six processes.
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(post, clients, [runs[index % 3 :: 3] for index in range(6)]))
        assert changes(clients[0]) == changes(online) == [("KIND_STEP", "c20")]
        assert postgres.sql(url, "SELECT count(s) FROM measurements, unnest(statuses) s") == "32"

        for pair in servers.values():
            pair[0].stop()
        slower = run_at(32, 300, pull_request={"number": 1, "base_commit": "c31"})
        assert "regression" in post(clients[1], [slower], "--wait", status=1).stdout.lower()


def test_a_pull_request_cannot_loosen_its_own_gate(online):
    post(online, levels((20, 100)))
    for number, claim in enumerate(({"auxiliary": True}, {"direction": 2}), 1):
        run = run_at(20 + number, 200, pull_request={"number": number, "base_commit": "c19"})
        run["measurements"][0] |= claim
        post(online, [run], "--wait", status=1)


def test_the_newest_commits_give_the_direction_whatever_arrives_last(online):
    runs = levels((10, 100))
    for new in runs[7:]:
        new["measurements"][0]["direction"] = "DIRECTION_HIGHER_IS_BETTER"
    post(online, runs[7:])
    post(online, runs[:7])
    assert online.json("history", "parse")["series"][0]["direction"] == "DIRECTION_HIGHER_IS_BETTER"


@pytest.mark.parametrize("renamed", [False, True])
def test_histories_are_chosen_by_suite_and_parameters(server, online, renamed):
    names = [
        {"suite": suite, "benchmark": "sort", "parameters": {"n": n, "key": "a=b"}, "value": 1}
        for suite in ("old" if renamed else "std", "own")
        for n in ("1", "2")
    ]
    post(online, [run_at(0, 1, measurements=names, request_id="")])
    if renamed:
        (online.folder / "benchwatch.toml").write_text(
            '[[rename]]\nfrom_suite = "old"\nto_suite = "std"\n'
        )
        online.run("apply")

    def ask(**request):
        request["project"] = online.environment["BENCHWATCH_PROJECT"]
        words = [need("grpcurl"), "-plaintext", "-d", json.dumps(request), server.address]
        words.append("benchwatch.v1.IngestionService/ListHistories")
        return subprocess.run(words, env=clean_environment(), capture_output=True, text=True)

    def chosen(**request):
        found = json.loads(ask(**request).stdout).get("series", [])
        return sorted(series["suite"] + series["parameters"]["n"] for series in found)

    assert chosen(suite="std") == ["std1", "std2"]
    assert chosen(parameters=["n=2"]) == ["own2", "std2"]
    assert chosen(suite="std", parameters=["n=1", "key=a=b"]) == ["std1"]
    assert chosen(suite="old") == []
    assert "key=value" in ask(parameters=["n"]).stderr
