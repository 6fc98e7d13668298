"""Runs that contradict what is known of commits and branches."""

import json

import pytest
from posting import levels, post, run_at, write_runs
from servers import Server, drain
from stores import Store, child_of, renamed


def with_parent(parent, dated=True, **fields):
    """Another run of c9."""
    run = run_at(9, 100, job=parent, **fields)
    run["ancestry"][0]["parents"] = [parent]
    if not dated:
        del run["ancestry"][0]["time"]
    return run


def commits(client, **options):
    (series,) = client.json("history", "parse", "--environment", "lab", **options)["series"]
    return len(series["points"])


def exclude_newest(online):
    newest = online.json("runs")["runs"][0]["id"]
    online.run("runs", "exclude", newest, "--reason", "wrong", "--author", "test")


def accepted_incident(online, runs):
    post(online, runs)
    (incident,) = Store(online).incidents()
    online.run("triage", "accept", incident["id"], "--reason", "intended", "--author", "test")
    return [(incident["id"], "STATE_OPEN", "DISPOSITION_ACCEPTED")]


def decided(online):
    return [(one["id"], one["state"], one["disposition"]) for one in Store(online).incidents()]


@pytest.mark.parametrize("dated", [True, False])
def test_a_rerun_with_a_wrong_parent_hides_no_commit(online, dated):
    post(online, levels((10, 100)))
    assert 'an earlier one gave it "c8"' in post(online, [with_parent("c2", dated)]).stderr
    assert commits(online) == 10


def test_excluding_a_run_takes_back_its_parent(online):
    before = accepted_incident(online, levels((20, 100), (20, 150)))
    post(online, [child_of("c3", "c40", 150)])
    drain(online)
    assert commits(online) == 5
    exclude_newest(online)
    assert commits(online) == 40
    assert decided(online) == before


def test_an_archive_keeps_who_said_what(online, server, tmp_path):
    post(online, [*levels((10, 100)), child_of("c3", "c10", 100)])
    online.run("export", "all.jsonl")
    copy = server.client(tmp_path, online.environment["BENCHWATCH_PROJECT"] + "-copy")
    copy.run("import", "all.jsonl")
    assert commits(copy) == 5
    exclude_newest(copy)
    assert commits(copy) == 10


def on_branch(name, runs):
    return [run | {"branch": name, "default_branch": name} for run in runs]


def test_an_incident_outlives_a_renamed_and_a_wrong_default_branch(online):
    before = accepted_incident(online, on_branch("master", levels((20, 100), (10, 150))))
    for name, index in (("main", 30), ("main", 31), ("main", 32), ("oops", 33)):
        post(online, on_branch(name, [run_at(index, 150)]))
        assert decided(online) == before
    exclude_newest(online)
    assert decided(online) == before
    assert online.json("findings")["branch"] == "main"


@pytest.mark.parametrize("branch", ["master", "develop"])
def test_findings_need_no_named_default_branch(store, branch):
    store.post([run | {"branch": branch} for run in levels((20, 100), (10, 200))])
    assert [incident["state"] for incident in store.incidents()] == ["STATE_OPEN"]


def test_a_dropped_commit_from_the_future_hides_no_incident(store):
    future = child_of("c19", "future", 100, hour=19)
    future["ancestry"][0]["time"] = "2025-06-01T00:00:00Z"
    store.post([future, *levels((23, 100), (9, 150))])
    assert [incident["commit"] for incident in store.incidents()] == ["c23"]


@pytest.mark.parametrize(
    "wrong", [{"direction": "DIRECTION_HIGHER_IS_BETTER"}, {"auxiliary": True}]
)
def test_one_wrong_description_hides_no_incident(store, wrong):
    store.post([*levels((20, 100), (10, 150)), renamed(run_at(30, 150), **wrong)])
    assert [incident["state"] for incident in store.incidents()] == ["STATE_OPEN"]
    store.judge(renamed(run_at(31, 300), **wrong), status=1)


def test_a_token_for_one_environment_reorders_no_other(postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        post(client, [run | {"default_branch": "main"} for run in levels((10, 100))])
        secret = client.run("token", "create", "admin", "--rights", "admin").stdout.strip()
        admin = {"BENCHWATCH_TOKEN": secret}
        tied = ("token", "create", "pi", "--rights", "write", "--environment", "pi")
        volunteer = {"BENCHWATCH_TOKEN": client.run(*tied, env=admin).stdout.strip()}
        run = with_parent("c2", environment="pi", branch="mine", default_branch="mine")
        assert "an earlier one gave it" in post(client, [run], env=volunteer).stderr
        assert commits(client, env=admin) == 10


def test_offline_a_force_push_seen_by_one_environment_holds_for_all(client):
    slow = levels((20, 100), (10, 130))
    runs = (
        slow
        + [run | {"environment": "arm", "request_id": f"arm {i}"} for i, run in enumerate(slow)][
            1::2
        ]
    )
    pushed = run_at(40, 100)
    pushed["ancestry"][0]["parents"] = ["c19"]
    pull = run_at(41, 130, environment="arm", pull_request={"number": 1, "base_commit": "c40"})
    write_runs(client.folder / "base.json", [*runs, pushed])
    write_runs(client.folder / "head.json", [pull])
    report = json.loads(
        client.run("compare", "base.json", "head.json", "--output", "json", status=1).stdout
    )
    assert report["base_commit"] == "c19"
