"""Limits, refusals and secrets on the way to each kind of destination."""

import base64
import json
import re
import ssl
import subprocess
import time
from itertools import pairwise

import jsonschema
import pytest
from github_description import validate_request
from harness import ROOT, clean_environment, wait_for
from loopback import self_signed
from posting import levels
from pulls import named, pull_run
from servers import ANY_PORTS, DAEMON, drain
from stand_ins import TOKEN, Request, Slack, StandIn

pytest_plugins = ["alerting_fixtures"]

INCIDENT = levels((20, 100), (8, 150))


def test_a_rate_limit_pauses_its_destination_on_all_replicas_and_costs_no_attempt(site, github):
    with StandIn() as webhook:
        config = github.notify_table() + webhook.notify_table()
        site.start(config)
        site.start_with_history(config)
        github.heads[7] = "a"
        reset = str(int(time.time()) + 3000)
        refusals = [
            (403, {"message": "You have exceeded a secondary rate limit"}, {}),
            (429, {}, {}),
            (403, {}, {"Retry-After": "900"}),
            (429, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}),
        ]
        for refusal in refusals:
            github.once("POST", refusal)
        site.post(pull_run("a", 100))
        pauses = []
        for _ in refusals:
            if pauses:
                site.sql("UPDATE outbox_pauses SET resume_time = now()")
            task = site.only_task(lambda task: "resume_time" in task and task["attempts"] == 0)
            pauses.append(float(site.sql("SELECT extract(epoch FROM length) FROM outbox_pauses")))
        assert pauses == [60, 120, 900, pytest.approx(2900, abs=100)]
        assert "rate limit" in task["last_error"]
        assert "paused until" in site.client.run("tasks").stdout

        github.requests.clear()
        site.client.run("tasks", "retry")
        site.post(*INCIDENT[20:])
        wait_for(lambda: webhook.requests, "the other destination")
        assert github.requests == []
        site.sql("UPDATE outbox_pauses SET resume_time = now()")
        drain(site.client)
    assert len(github.ours()) == 1


def test_a_quota_that_an_answer_used_up_stops_the_next_request(site, gitlab):
    site.start_with_history(gitlab.notify_table())
    spent = {"RateLimit-Remaining": "0", "RateLimit-Reset": str(int(time.time()) + 3000)}
    gitlab.once("POST", lambda request: (*gitlab.serve(request), spent))
    gitlab.heads[7] = "a"
    site.post(pull_run("a", 100))
    site.only_task(lambda task: "resume_time" in task)
    assert gitlab.requests[-1].path.endswith("/statuses/a")
    site.sql("UPDATE outbox_pauses SET resume_time = now()")
    drain(site.client)
    assert (len(gitlab.statuses), len(gitlab.ours())) == (1, 1)


def test_writes_to_github_are_a_second_apart_over_all_replicas(site, github):
    config = github.notify_table(write_interval_seconds="")
    site.start(config)
    site.start_with_history(config)
    github.heads |= {7: "a", 8: "b"}
    github.closed.add(8)
    site.settle(pull_run("a", 100), pull_run("b", 100, number=8))
    gaps = [later.arrival - earlier.arrival for earlier, later in pairwise(github.writes())]
    assert len(gaps) == 2
    assert min(gaps) >= 1


def test_a_revoked_token_parks_the_delivery_until_it_is_replaced(site, github):
    path = site.folder / "token"
    path.write_text(TOKEN)
    site.start_with_history(github.notify_table(token_env="", token_file=str(path)))
    github.token, github.heads[7] = "fresh", "a"
    site.post(pull_run("a", 100))
    task = site.only_task(lambda task: task["parked"])
    assert (task["subject"], task["attempts"]) == ("pull request 7 to forge", 1)
    assert "HTTP 401 (Bad credentials: Bearer [token]): the token is wrong" in task["last_error"]

    path.write_text("fresh")
    github.once("POST", (403, {"message": "Resource not accessible by personal access token"}))
    site.client.run("tasks", "retry")
    task = site.only_task(lambda task: task["parked"])
    assert re.match("could not set the status: HTTP 403 .* lacks a permission", task["last_error"])

    github.once("GET", (200, "<html>Sign in</html>"))
    github.once("POST", (502, ""))
    site.retry()
    assert (github.states(), len(github.ours())) == ([("a", "success")], 1)


def test_a_redirect_is_followed_only_within_the_host(site, github):
    site.start_with_history(github.notify_table())
    github.heads[7] = "a"
    with StandIn() as elsewhere:
        github.once("GET", (301, {}, {"Location": elsewhere.url}))
        site.post(pull_run("a", 100))
        assert "redirects" in site.only_task(lambda task: task["parked"])["last_error"]
        assert elsewhere.requests == []
    github.once("POST", (307, {}, {"Location": "/api/v3/repos/team/engine/statuses/moved"}))
    site.retry()
    assert github.states() == [("moved", "success")]


@pytest.mark.parametrize(
    ("method", "path", "query", "body", "complaint"),
    [
        ("POST", "statuses/a", {}, {"state": "failed"}, "is not one of"),
        ("POST", "statuses/a", {}, {"state": "success", "name": "x"}, "'name' was unexpected"),
        ("POST", "issues/7/comments", {}, {}, "'body' is a required"),
        ("PUT", "issues/comments/1", {}, {"body": "x"}, "there is no PUT"),
        ("GET", "issues/7/comments", {"page": "last"}, None, "not of type 'integer'"),
        ("GET", "issues/7/comments", {"limit": "5"}, None, "'limit' was unexpected"),
    ],
)
def test_the_validator_refuses_a_wrong_request(method, path, query, body, complaint):
    raw = b"" if body is None else json.dumps(body).encode()
    request = Request(
        method, f"/repos/a/b/{path}", query, {"content-type": "application/json"}, raw
    )
    with pytest.raises(jsonschema.ValidationError, match=complaint):
        validate_request(request)


def test_slack_gets_short_inert_messages_and_its_refusals_are_obeyed(site):
    names = [f"<!channel> `*{index}* <@U1> " + "&" * 300 for index in range(9)]
    runs = [named(run, names) for run in levels((20, 100), (8, 150), (8, 100))]
    with Slack() as slack:
        table = slack.notify_table(url="", url_env="SLACK", write_interval_seconds=0)
        site.start('public_url = "http://127.0.0.1/"\n' + table, SLACK=slack.url)
        slack.once("POST", (429, "rate_limited", {"Retry-After": "1"}))
        slack.once("POST", (404, "no_service"))
        site.post(*runs[:28])
        task = site.only_task(lambda task: task["parked"])
        assert "HTTP 404 (no_service): the webhook may have been revoked" in task["last_error"]
        assert "secret-path" not in str(task)
        assert slack.requests[1].arrival - slack.requests[0].arrival >= 1
        site.retry()
        site.settle(*runs[28:])
    opened, recovered = (request.json for request in slack.requests[2:])
    assert opened["text"] == "✗ Regression: incident 1 of demo"
    assert recovered["text"] == "✓ Recovered: incident 1 of demo"
    lead, findings = (block["text"]["text"] for block in opened["blocks"])
    assert lead.startswith("*<http://127.0.0.1/incident?project=demo&amp;id=1&amp;branch=main|")
    assert findings.startswith("• `&lt;!channel&gt; '*")
    assert findings.endswith("and 4 more")
    assert not re.search("[<>]|&(?!amp;|lt;|gt;)", findings)


def test_the_manuals_snippet_verifies_a_webhook_that_came_over_tls(site):
    manual = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/alerts.md").read_text(), re.S)[1], manual)
    is_authentic = manual["is_authentic"]
    certificate, key = self_signed(site.folder, "hook")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    secret = "whsec_" + base64.b64encode(bytes(range(32))).decode()
    with StandIn(tls) as webhook:
        trusting = webhook.notify_table(name="hook", secret_env="SECRET", ca_file=str(certificate))
        site.start(trusting + webhook.notify_table(), SECRET=secret)
        site.post(*INCIDENT)
        untrusting = site.only_task(lambda task: task["last_error"])
        assert "certificate" in untrusting["last_error"]
    (sent,) = webhook.requests
    assert is_authentic(secret, sent.headers, sent.raw)
    assert not is_authentic(secret, sent.headers, sent.raw.replace(b"c20", b"c21"))
    assert not is_authentic(secret, sent.headers | {"webhook-id": "other"}, sent.raw)
    assert not is_authentic(secret, sent.headers, sent.raw, now=lambda: time.time() + 3600)
    assert not is_authentic(base64.b64encode(bytes(32)).decode(), sent.headers, sent.raw)
    assert not is_authentic(secret, {}, sent.raw)


def test_no_one_hears_more_of_an_incident_that_was_marked_as_noise(site):
    with StandIn() as webhook:
        site.start(webhook.notify_table())
        site.settle(*INCIDENT)
        site.client.run("triage", "noise", 1, "--reason", "a busy runner", "--author", "ci-team")
        site.settle(*levels((8, 100), start=28))
    assert [request.json["event"] for request in webhook.requests] == ["incident.opened"]


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"repository": "team/../other"}, "repository must be like"),
        ({"project": "*"}, "belongs to one project"),
        ({"token_env": ""}, "github needs token_env or token_file"),
        ({"secret_env": "FORGE_TOKEN"}, 'unknown key "secret_env"'),
        ({"write_interval_seconds": -1}, "must be from 0 to 60"),
        ({"kind": "webhook", "repository": "", "secret_env": "FORGE_TOKEN"}, "24 or more bytes"),
    ],
)
def test_a_wrong_destination_is_refused_with_its_line(tmp_path, github, keys, complaint):
    (tmp_path / "config.toml").write_text(github.notify_table(**keys))
    done = subprocess.run(
        [DAEMON, *ANY_PORTS, "--config", tmp_path / "config.toml", "--data-dir", tmp_path / "data"],
        env=clean_environment() | {"FORGE_TOKEN": TOKEN},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode != 0
    assert re.search(rf"line \d+: .*{complaint}", done.stderr.replace("\\", ""))
    assert TOKEN not in done.stderr
