"""The server as a GitHub App."""

import time

import pytest
from github_description import validate_request
from pulls import pull_run
from signing import Key
from stand_ins import SOMEONE, TOKEN, US, GitHub

pytest_plugins = ["alerting_fixtures"]

APP_ID = 42
HEAD = "a1" * 20


class GitHubWithApp(GitHub):
    """Only the newest installation token is valid."""

    is_app = True

    def __init__(self, key):
        super().__init__()
        self.key, self.installed, self.lifetime, self.issued = key, True, 3600, 0
        self.permissions = {"pull_requests": "write", "statuses": "write"}
        self.heads[7] = HEAD

    def shown(self, comment):
        app = {"id": APP_ID if comment["by"] == US else APP_ID + 1}
        return super().shown(comment) | {"performed_via_github_app": app}

    def serve(self, request):
        if not request.path.endswith(("/installation", "/access_tokens")):
            return super().serve(request)
        claims = self.key.claims_of(request.headers["authorization"].removeprefix("Bearer "))
        now = time.time()
        if not (
            claims and claims["iss"] == APP_ID and claims["iat"] < now < claims["exp"] < now + 600
        ):
            return 401, {"message": "A JSON web token could not be decoded"}
        if request.path == "/repos/team/engine/installation" and self.installed:
            return 200, {"id": 77}
        if request.path != "/app/installations/77/access_tokens":
            return 404, {"message": "Not Found"}
        self.issued += 1
        self.token = f"{TOKEN}-{self.issued}"
        end = time.strftime("%FT%TZ", time.gmtime(now + self.lifetime))
        return 201, {"token": self.token, "expires_at": end, "permissions": self.permissions}


@pytest.fixture
def app(site, tmp_path):
    with GitHubWithApp(Key(tmp_path, "app")) as running:
        keys = {"token_env": "", "app_id": APP_ID, "app_key_file": str(running.key.path)}
        site.start_with_history(running.forge_table(**keys))
        yield running
    for request in running.requests:
        validate_request(request)


def test_a_token_is_kept_until_it_is_refused_or_nearly_over(site, app):
    site.client.run("bind", "team/engine")
    site.settle(pull_run(HEAD, 200))
    assert (len(app.ours()), app.issued) == (1, 1)

    app.token, app.lifetime = "revoked", 60
    site.settle(pull_run(HEAD, 210))
    issued = app.issued
    assert issued > 1
    app.lifetime = 3600
    site.settle(pull_run(HEAD, 220))
    assert (len(app.ours()), app.issued) == (1, issued + 1)


def test_it_finds_its_own_comment_among_copies_by_other_apps(site, app):
    site.client.run("bind", "team/engine")
    site.settle(pull_run(HEAD, 200))
    (own,) = app.comments.values()
    app.comments.clear()
    copy = app.add_comment(own["body"], SOMEONE)
    app.comments[own["id"]] = own
    site.sql("DELETE FROM forge_comments")
    app.heads[7] = "b2" * 20
    site.settle(pull_run("b2" * 20, 100))
    assert len(app.comments) == 2
    assert "No regression" in own["body"] and "No regression" not in copy["body"]
    assert "/user" not in [request.path for request in app.requests]


def test_each_fault_of_the_app_has_its_remedy(site, app, tmp_path):
    def fault():
        return site.client.run("bind", "team/engine", status=3).stderr

    app.key = Key(tmp_path, "newer")
    assert "check app_id, app_key_file" in fault()
    # The key's file is read again.
    (tmp_path / "app.pem").write_bytes(app.key.path.read_bytes())
    app.installed = False
    assert "not installed on team/engine" in fault()
    app.installed, app.permissions["statuses"] = True, "read"
    assert "Commit statuses" in fault()
    app.permissions["statuses"] = "write"
    assert "can comment" in site.client.run("bind", "team/engine").stdout


def test_a_rate_limit_on_making_tokens_pauses_the_queue(site, app):
    site.client.run("bind", "team/engine")
    app.token = "revoked"
    app.once("POST .*/access_tokens", (429, {}, {"Retry-After": "600"}))
    site.post(pull_run(HEAD, 200))
    site.only_task(lambda task: "resume_time" in task)
