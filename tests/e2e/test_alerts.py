"""Who hears of an incident, and when."""

import pytest
from harness import wait_for
from posting import levels, post
from servers import Server, drain
from stand_ins import Webhook


@pytest.fixture
def webhook():
    with Webhook() as running:
        yield running


@pytest.fixture
def start(postgres, tmp_path):
    """Starts a server with the given configuration, always on the same database."""
    url = postgres.new_database()

    def started(config, *flags, **options):
        path = tmp_path / "benchwatchd.toml"
        path.write_text(config)
        return Server(tmp_path, "--database", url, "--config", path, *flags, **options)

    return started


def test_an_incident_opens_recovers_and_reopens(start, webhook, tmp_path):
    config = webhook.notify_table() + 'token_env = "HOOK_TOKEN"\n'
    with start(config, env={"HOOK_TOKEN": "sesame"}) as server:
        client = server.client(tmp_path)
        runs = levels((20, 100), (8, 150), (8, 100), (8, 150))
        told = []
        for stretch in (runs[:21], runs[21:28], runs[28:36], runs[36:]):
            post(client, stretch)
            drain(client)
            told.append(webhook.events()[-1:])
    assert told == [[], ["incident.opened"], ["incident.recovered"], ["incident.reopened"]]
    opened, recovered, _ = webhook.accepted
    assert {body["incident"]["id"] for body in webhook.accepted} == {"1"}
    assert (opened["version"], opened["project"]) == (1, "demo")
    assert opened["incident"]["commit"] == "c20"
    assert opened["incident"]["findings"][0]["change"] == pytest.approx(0.5, abs=0.03)
    assert webhook.requests[0].headers["authorization"] == "Bearer sesame"
    assert webhook.requests[0].headers["webhook-id"] == opened["delivery_id"]
    assert recovered["incident"]["recovery"]["share"] == pytest.approx(1, abs=0.1)


def test_a_branch_inherits_an_incident_in_silence_and_tells_of_its_recovery(
    start, webhook, tmp_path
):
    def on_release(runs):
        return [run | {"branch": "release"} for run in runs]

    with start(webhook.notify_table()) as server:
        client = server.client(tmp_path)
        (tmp_path / "benchwatch.toml").write_text('tracked_branches = ["release"]')
        client.run("apply")
        runs = levels((20, 100), (10, 150), (8, 100))
        told = []
        for stretch in (runs[:28], on_release(runs[28:30]), on_release(runs[30:])):
            post(client, stretch)
            drain(client)
            told.append(len(webhook.accepted))
    assert told == [1, 1, 2]
    assert webhook.events() == ["incident.opened", "incident.recovered"]
    incidents = [(body["incident"]["id"], body["incident"]["branch"]) for body in webhook.accepted]
    assert incidents == [("1", "main"), ("1", "release")]


def test_an_import_tells_no_one_and_later_runs_do(start, webhook, tmp_path):
    old = levels((15, 100), (15, 200))
    rows = [f"{run['commit']},{run['measurements'][0]['value']}" for run in old]
    (tmp_path / "old.csv").write_text("\n".join(["commit,parse [ms]", *rows]))
    with start(webhook.notify_table()) as server:
        client = server.client(tmp_path)
        client.run("import", "old.csv", "--environment", "lab")
        post(client, levels((8, 200), start=30))
        drain(client)
        assert [f["commit"] for f in client.json("findings")["findings"]] == ["c15"]
        assert webhook.events() == []

        post(client, levels((8, 300), start=38))
        drain(client)
    assert [body["incident"]["commit"] for body in webhook.accepted] == ["c38"]


def test_an_import_below_existing_runs_tells_no_one(start, webhook, tmp_path):
    rows = [f"c{index},100" for index in range(20)]
    (tmp_path / "old.csv").write_text("\n".join(["commit,parse [ms]", *rows]))
    with start(webhook.notify_table()) as server:
        client = server.client(tmp_path)
        post(client, levels((10, 200), start=20))
        drain(client)
        client.run("import", "old.csv", "--environment", "lab")
        post(client, levels((1, 200), start=30))
        drain(client)
        assert [f["commit"] for f in client.json("findings")["findings"]] == ["c20"]
    assert webhook.events() == []


def test_a_failing_destination_delays_no_other_and_survives_a_kill(start, webhook, tmp_path):
    with Webhook(failures=[503] * 1000) as broken:
        config = broken.notify_table() + 'name = "broken"\n' + webhook.notify_table("*")
        with start(config) as server:
            client = server.client(tmp_path)
            post(client, levels((20, 100), (8, 150)))

            def only_the_failure_is_left():
                tasks = client.json("tasks")["tasks"]
                return len(tasks) == 1 and tasks[0]["last_error"] and tasks[0]

            task = wait_for(only_the_failure_is_left, "the healthy delivery")
            assert (task["topic"], task["subject"]) == ("deliver", "incident 1 on main to broken")
            assert "503" in task["last_error"]
            assert webhook.events() == ["incident.opened"]
            server.kill()

        broken.failures.clear()
        with start(config) as server:
            drain(server.client(tmp_path))
    assert webhook.events() == ["incident.opened"]
    assert {body["delivery_id"] for body in broken.accepted} == {broken.refused[0]["delivery_id"]}


def test_storing_waits_for_neither_analysis_nor_delivery(start, webhook, tmp_path):
    config = webhook.notify_table()
    with start(config, "--services", "ingestion") as ingestion:
        client = ingestion.client(tmp_path)
        post(client, levels((20, 100), (8, 150)))
        assert len(client.json("history", "parse")["series"][0]["points"]) == 28
        wait_for(lambda: ingestion.logged("task will be retried"), "a failed hand-over")
        with start(config, "--services", "statistics,alerting"):
            drain(client)
    assert webhook.events() == ["incident.opened"]
