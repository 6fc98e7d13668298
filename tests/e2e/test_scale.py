"""Replicas behind a pooler, and what the store must keep true however runs arrive."""

from concurrent.futures import ThreadPoolExecutor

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
        assert postgres.sql(url, "SELECT count(*) FROM points") == "32"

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


def test_the_newest_commit_gives_the_direction_whatever_arrives_last(online):
    old, new = levels((2, 100))
    new["measurements"][0]["direction"] = "DIRECTION_HIGHER_IS_BETTER"
    post(online, [new])
    post(online, [old])
    assert online.json("history", "parse")["series"][0]["direction"] == "DIRECTION_HIGHER_IS_BETTER"
