"""Projects that are bound to a repository of a [[forge]] table's owner."""

import pytest
from posting import levels
from pulls import pull_run
from servers import refusal

pytest_plugins = ["alerting_fixtures"]

HEAD = "a1" * 20


def start_bound(site, forge, more=""):
    forge.heads[7] = HEAD
    site.start_with_history(forge.forge_table() + more)
    site.client.run("bind", forge.repository.upper())


def refused(site, *words, project="demo", status=3):
    return site.client.run("bind", *words, "--project", project, status=status).stderr


def check(site):
    (found,) = site.client.json("bind")["repositories"]
    return found


def test_a_binding_gets_comments_from_a_replica_that_was_running_already(site, forge):
    site.start(forge.forge_table())
    earlier, client = site.server, site.client
    start_bound(site, forge)
    site.server.stop()
    site.server, site.client = earlier, client
    site.settle(pull_run(HEAD, 200))
    assert len(forge.ours()) == 1
    assert forge.states() == [(HEAD, forge.failure)]

    forge.merged["c20"] = 7
    site.settle(*levels((8, 150), start=20))
    assert "incident 1" in forge.ours()[1]

    assert "No repository" in client.run("bind", "--remove").stdout
    site.settle(pull_run(HEAD, 100))
    assert len(forge.statuses) == 1


def test_only_an_allowed_owners_repository_is_asked_for(site, forge):
    site.start(forge.forge_table())
    for name in ("teams/engine", "team", "3", "team/../other/engine", "team/engine?x", "team/"):
        assert "the server allows team on 127.0.0.1" in refused(site, name)
    assert "not OWNER/NAME of an allowed" in refused(site, "team/engine", "--host", "elsewhere")
    assert forge.requests == []
    assert "HTTP 404" in refused(site, "team/absent")
    forge.known["team/sold"] = {"id": 4, "name": "buyer/sold"}
    assert 'allows the owner of "buyer/sold"' in refused(site, "team/sold")


def test_a_subgroup_can_be_allowed_alone(site, gitlab):
    site.start(gitlab.forge_table(owners=["team/core"]))
    refused(site, "team/engine")
    refused(site, "team/core2/engine")
    site.client.run("bind", "team/core/engine")


def test_two_forges_with_one_owner_are_told_apart_by_host(site, github, gitlab):
    site.start(github.forge_table() + gitlab.forge_table())
    assert "--host" in refused(site, "team/engine", status=2)
    site.client.run("bind", "team/engine", "--host", f"127.0.0.1:{github.port}")
    # The same number on another forge is another repository.
    site.client.run("bind", "team/core/engine", "--project", "other")


def test_a_repository_has_one_project_under_any_of_its_names(site, forge):
    forge.known["team/old"] = forge.known[forge.repository]
    forge.known["team/was"] = forge.known["team/listed"] = {"id": 5, "name": "team/listed"}
    start_bound(site, forge, forge.notify_table(project="listed", repository="team/was"))
    for name in (forge.repository, "team/old", "team/listed"):
        assert "another project has" in refused(site, name, project="other", status=2)
    assert "bind that one" in refused(site, forge.repository, project="listed")
    # A refusal leaves the earlier binding.
    refused(site, "team/listed", status=2)
    assert check(site)["repository"]["name"] == forge.repository


def test_a_table_and_a_binding_of_one_repository_post_once(site, forge):
    start_bound(site, forge, forge.notify_table())
    site.settle(pull_run(HEAD, 200))
    assert len(forge.statuses) == 1


def test_nothing_goes_to_a_repository_that_took_the_name_or_left_the_owner(site, forge):
    start_bound(site, forge)
    writes = len(forge.writes())
    forge.known[forge.repository] = {"id": 9, "name": forge.repository}
    site.post(pull_run(HEAD, 200))
    site.only_task(lambda task: "has taken the name" in task["last_error"])
    forge.known[forge.repository] = {"id": 3, "name": "buyer/engine"}
    site.client.run("tasks", "retry")
    site.only_task(lambda task: "allows the owner" in task["last_error"])
    assert len(forge.writes()) == writes
    site.client.run("bind", "--remove")
    assert site.client.json("tasks")["tasks"] == []


def test_an_owner_that_the_operator_removes_gets_nothing(site, forge):
    start_bound(site, forge)
    site.server.stop()
    forge.requests.clear()
    site.start(forge.forge_table(owners=["others"]))
    site.settle(pull_run(HEAD, 200))
    assert "allows the owner" in check(site)["problem"]
    assert forge.requests == []


def test_a_binding_follows_its_project_but_not_into_an_archive(site, github):
    start_bound(site, github)
    site.client.run("rename", "project", "demo", "renamed")
    site.client = site.server.client(site.folder, "renamed")
    site.settle(pull_run(HEAD, 200))
    assert github.statuses[0]["context"] == "benchwatch/renamed"
    site.client.run("export", "copy.jsonl")
    site.client.run("delete", "project", "renamed", "--yes")
    site.client.run("import", "copy.jsonl")
    assert site.client.json("bind")["repositories"] == []
    site.client.run("bind", "team/engine", "--project", "successor")


@pytest.mark.parametrize(
    ("request_line", "words"),
    [("POST .*/statuses/", "set a status"), ("POST .*/0/", "post a comment")],
)
def test_the_check_tries_both_writes_and_changes_nothing(site, forge, request_line, words):
    site.start_with_history('public_url = "https://bench.example"\n' + forge.notify_table())
    assert check(site)["writable"]
    forge.once(request_line, (403, {"message": "insufficient scope"}))
    found = check(site)
    assert found["visible"] and not found["writable"]
    assert words in found["problem"] and "needs" in found["problem"]
    forge.token = "another"
    found = check(site)
    assert not found["visible"] and "replace it" in found["problem"]
    assert (forge.comments, forge.statuses) == ({}, [])
    assert site.client.json("bind")["public_url"] == "https://bench.example/"


def test_mistakes_in_a_forge_table_stop_the_server(github, gitlab, postgres, tmp_path):
    table = github.forge_table
    issuer = {"oidc_issuer": "https://127.0.0.1"}
    (tmp_path / "key").write_text("no key")
    for text, words in (
        (table(owners=[]), "owners must list"),
        (table(owners=["*"]), "owners must list"),
        (table(owners=["a/b"]), "owners must list"),
        (table(kind="webhook"), "kind must be"),
        (table(token_env=""), "needs token_file"),
        (table(repository="team/engine"), "repository"),
        (table(app_id=1), "takes no token"),
        (table(token_env="", app_id=1, app_key_file=str(tmp_path / "key")), "private RSA key"),
        (table() + table(owners=["TEAM"]), "already"),
        (table() + table(owners=["b"], name="other"), "the same name"),
        (table(**issuer) + gitlab.forge_table(**issuer), "the same oidc_issuer"),
    ):
        (tmp_path / "bad.toml").write_text(text)
        flags = ("--database", postgres.url("postgres"), "--config", tmp_path / "bad.toml")
        assert words in refusal(*flags, status=2, env={"FORGE_TOKEN": "x"})
