"""Tokens and TLS, as an operator sets them up."""

import base64
import urllib.error
from contextlib import closing
from http.client import HTTPConnection

import pytest
from harness import DEADLINE, wait_for
from loopback import self_signed
from posting import levels, post
from servers import Server, drain, refusal
from stand_ins import Webhook

OPERATOR = "an-operator's-long-secret"


def make_certificate(folder, name, host="IP:127.0.0.1"):
    """The server's flags for a certificate that signs itself."""
    cert, key = self_signed(folder, name, host)
    return ("--tls-cert", cert, "--tls-key", key)


def holding(secret):
    return {"BENCHWATCH_TOKEN": secret}


def new_token(client, name, rights, *flags, **options):
    return client.run("token", "create", name, "--rights", rights, *flags, **options).stdout.strip()


def test_the_first_token_closes_a_server_and_a_revoked_one_ends_on_every_replica(
    postgres, tmp_path
):
    url = postgres.new_database()
    with Server(tmp_path, "--database", url) as one, Server(tmp_path, "--database", url) as two:
        client, other = one.client(tmp_path), two.client(tmp_path)
        post(client, levels((2, 100)))
        refused = client.run("token", "create", "ci", "--rights", "write", status=3)
        assert "must have admin rights" in refused.stderr
        admin = holding(new_token(client, "maintainers", "admin"))
        assert "a token is needed" in other.run("runs", status=3).stderr

        ci = holding(new_token(client, "ci", "write", "--environment", "lab", env=admin))
        post(other, levels((1, 100), start=2), env=ci)
        elsewhere = post(other, levels((1, 100), start=3), "--environment", "x", env=ci, status=3)
        assert 'is for the environment "lab"' in elsewhere.stderr
        assert "needs a token with admin rights" in client.run("token", env=ci, status=3).stderr
        client.run("token", "create", "ci", "--rights", "read", env=admin, status=2)

        client.run("token", "revoke", "ci", env=admin)
        assert "unknown or revoked" in other.run("runs", env=ci, status=3).stderr
        tokens = client.json("token", "list", env=admin)["tokens"]
        assert [(token["name"], "revoke_time" in token) for token in tokens] == [
            ("maintainers", False),
            ("ci", True),
        ]

        client.run("token", "public", env=admin)
        assert len(other.json("runs")["runs"]) == 3
        post(other, levels((1, 100), start=4), status=3)
        client.run("token", "private", env=admin)
        other.run("runs", status=3)

    kept = postgres.sql(url, "SELECT tokens::text, encode(body, 'escape') FROM tokens")
    assert "maintainers" in kept
    for secret in (*admin.values(), *ci.values()):
        assert secret[3:] not in kept + one.log_path.read_text() + two.log_path.read_text()


def test_an_open_server_does_not_listen_beyond_loopback(postgres, tmp_path):
    database = ("--database", postgres.new_database())
    for flag in ("--listen", "--http"):
        for host in ("0.0.0.0", "127.example.invalid"):
            assert "--allow-anonymous" in refusal(*database, flag, f"{host}:0", status=2)
    short = {"BENCHWATCH_OPERATOR_TOKEN": "short"}
    assert "at least 20 characters" in refusal(*database, env=short, status=2)
    assert "both --tls-cert and --tls-key" in refusal(*database, "--tls-key", "key", status=2)
    absent = ("--tls-cert", tmp_path / "absent", "--tls-key", tmp_path / "absent")
    assert "absent: No such file" in refusal(*database, *absent, status=2)


def test_clients_pages_and_services_talk_through_tls_with_tokens(postgres, tmp_path):
    tls = make_certificate(tmp_path, "server")
    ca_file, foreign_ca = tls[1], make_certificate(tmp_path, "foreign")[1]
    flags = ("--database", postgres.new_database(), *tls, "--tls-ca", ca_file, "--services")
    secrets = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR, "BENCHWATCH_METRICS_TOKEN": "m" * 20}
    with Webhook() as hook:
        (tmp_path / "alerts.toml").write_text(hook.notify_table())
        with (
            Server(tmp_path, *flags, "ingestion", env=secrets) as front,
            Server(tmp_path, *flags, "statistics", env=secrets),
            Server(tmp_path, *flags, "alerting", "--config", tmp_path / "alerts.toml", env=secrets),
        ):
            client = front.client(tmp_path)
            assert "put https://" in client.run("runs", status=3).stderr
            assert "--ca-file" in client.run("runs", "--ca-file", foreign_ca, status=3).stderr

            client.environment["BENCHWATCH_CA_FILE"] = str(ca_file)
            secret = new_token(client, "ci", "write", env=holding(OPERATOR))
            client.environment |= holding(secret)
            post(client, levels((12, 100), (12, 200)))
            drain(client)
            assert hook.events() == ["incident.opened"]

            password = base64.b64encode(f"anyone:{secret}".encode()).decode()
            as_user = {"Authorization": f"Basic {password}"}
            assert "parse" in front.get("/project?project=demo", as_user, ca_file)
            with pytest.raises(urllib.error.HTTPError, match="401") as refused:
                front.get("/project?project=demo", ca_file=ca_file)
            assert refused.value.headers["WWW-Authenticate"].startswith("Basic")
            with pytest.raises(urllib.error.HTTPError, match="401"):
                front.get("/metrics", as_user, ca_file)
            as_scraper = {"Authorization": "Bearer " + "m" * 20}
            assert "benchwatch_database_up 1" in front.get("/metrics", as_scraper, ca_file)


def test_a_service_does_not_call_one_whose_certificate_it_does_not_trust(postgres, tmp_path):
    own = make_certificate(tmp_path, "own")
    named = make_certificate(tmp_path, "named", "DNS:benchwatch.example")
    database = ("--database", postgres.new_database())
    caller = (*database, *own, "--services", "ingestion", "--tls-ca")
    with Server(tmp_path, *database, *named, "--services", "statistics"):
        for trust, status in (
            ((own[1], "--tls-peer-name", "benchwatch.example"), 3),
            ((named[1],), 3),
            ((named[1], "--tls-peer-name", "benchwatch.example"), 0),
        ):
            with Server(tmp_path, *caller, *trust) as front:
                client = front.client(tmp_path)
                post(client, levels((2, 100)), "--ca-file", own[1])
                client.run("findings", "--ca-file", own[1], status=status)


def test_a_caller_that_is_too_fast_is_told_so_and_an_upload_waits_its_turn(postgres, tmp_path):
    (tmp_path / "slow.toml").write_text("[limits]\nrequests_per_second = 1\n")
    flags = ("--database", postgres.new_database(), "--config", tmp_path / "slow.toml")
    with Server(tmp_path, *flags) as server:
        with pytest.raises(urllib.error.HTTPError, match="429"):
            for _ in range(1000):
                server.get("/")
        client = server.client(tmp_path)
        for index in range(12):
            post(client, levels((1, 100), start=index))
    assert postgres.sql(flags[1], "SELECT count(*) FROM runs") == "12"


def page_status(server, source="127.0.0.1", **headers):
    host, port = server.http.split(":")
    with closing(HTTPConnection(host, port, DEADLINE, source_address=(source, 0))) as connection:
        connection.request("GET", "/", headers=headers)
        return connection.getresponse().status


def test_one_viewer_without_a_token_cannot_lock_out_the_others(postgres, tmp_path):
    (tmp_path / "slow.toml").write_text("[limits]\nrequests_per_second = 2\n")
    flags = ("--database", postgres.new_database(), "--config", tmp_path / "slow.toml")
    with Server(tmp_path, *flags) as server:
        # With no proxy, a header is only the caller's claim.
        assert 429 in (page_status(server, Via=f"host{n}") for n in range(100))
        assert {page_status(server, f"127.0.0.{n}") for n in range(2, 42)} == {200}

    with Server(tmp_path, *flags, "--client-address-header", "Via") as server:
        assert 429 in (page_status(server, Via=f"claim{n}, one") for n in range(100))
        assert {page_status(server, Via=f"one, host{n}") for n in range(40)} == {200}


def test_a_token_expires_and_shows_its_last_use(postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        admin = holding(new_token(client, "maintainers", "admin"))
        for when in ("soon", "0d", "-3d", "2020-01-01", "2999-02-30", "inf", "90"):
            words = ("token", "create", "x", "--rights", "read", f"--expires={when}")
            assert "such as 90d" in client.run(*words, env=admin, status=2).stderr
        used = holding(new_token(client, "used", "read", "--expires", "90d", env=admin))
        new_token(client, "idle", "read", "--expires", "2999-06-30", env=admin)
        brief = holding(new_token(client, "brief", "read", "--expires", "2s", env=admin))

        client.run("runs", env=used)
        wait_for(lambda: client.run("runs", env=brief, status=(0, 3)).returncode, "it to expire")
        assert 'the token "brief" expired on' in client.run("runs", env=brief, status=3).stderr
        assert client.run("token", env=admin).stdout.count("(expired)") == 1
        tokens = {token["name"]: token for token in client.json("token", env=admin)["tokens"]}
        assert "expire_time" not in tokens["maintainers"]
        assert tokens["idle"]["expire_time"] == "2999-06-30T00:00:00Z"
        assert "last_use_time" in tokens["used"] and "last_use_time" not in tokens["idle"]
