"""Runs that contradict what is known of commits and branches."""

import json

from posting import levels, post, run_at, write_runs
from servers import Server, drain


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


def test_the_next_run_mends_a_wrong_parent(online):
    post(online, levels((10, 100)))
    assert 'which replaces its known parent "c8"' in post(online, [with_parent("c2")]).stderr
    assert commits(online) == 4
    post(online, [with_parent("c8")])
    assert commits(online) == 10
    drain(online)
    assert commits(online) == 10


def test_a_bare_parent_does_not_overrule_git(online):
    post(online, levels((10, 100)))
    assert "does not replace" in post(online, [with_parent("c2", dated=False)]).stderr
    assert commits(online) == 10


def test_a_token_for_one_environment_reorders_no_other(postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        post(client, [run | {"default_branch": "main"} for run in levels((10, 100))])
        secret = client.run("token", "create", "admin", "--rights", "admin").stdout.strip()
        admin = {"BENCHWATCH_TOKEN": secret}
        tied = ("token", "create", "pi", "--rights", "write", "--environment", "pi")
        volunteer = {"BENCHWATCH_TOKEN": client.run(*tied, env=admin).stdout.strip()}
        run = with_parent("c2", environment="pi", branch="mine", default_branch="mine")
        assert "does not replace" in post(client, [run], env=volunteer).stderr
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
