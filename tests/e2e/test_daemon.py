"""benchwatchd as an operator sees it: its embedded database, its failures and its metrics."""

import os
import pwd
import shutil
import signal
import socket
import tempfile
import urllib.error
from pathlib import Path

import pytest
from harness import wait_for
from posting import levels, post
from servers import DAEMON, Postgres, Server, drain, refusal


def stored_commits(server, folder):
    return len(server.client(folder).json("history", "parse")["series"][0]["points"])


def postmaster(data_dir):
    return int((data_dir / "postgres/data/postmaster.pid").read_text().split()[0])


def test_the_embedded_database_keeps_its_data_through_stops_and_kills(tmp_path):
    # Too long for a socket's path and, under root, closed to PostgreSQL's user.
    data_dir = tmp_path / ("a folder's long name " * 6)
    with Server(tmp_path, "--data-dir", data_dir) as server:
        post(server.client(tmp_path), levels((10, 100)))
        assert "another benchwatchd is using" in refusal("--data-dir", data_dir, status=1)
    assert server.logged("stopped")
    assert not (data_dir / "postgres/data/postmaster.pid").exists()

    with Server(tmp_path, "--data-dir", data_dir) as server:
        assert stored_commits(server, tmp_path) == 10
        post(server.client(tmp_path), levels((10, 200), start=10))
        drain(server.client(tmp_path))
        server.kill()

    with Server(tmp_path, "--data-dir", data_dir) as server:
        assert stored_commits(server, tmp_path) == 20
        first = postmaster(data_dir)
        os.kill(first, signal.SIGKILL)
        wait_for(lambda: server.logged("the embedded database is back"), "a restart")
        assert postmaster(data_dir) != first
        findings = server.client(tmp_path).json("findings")["findings"]
        assert [finding["commit"] for finding in findings] == ["c10"]


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run without root")
def test_the_embedded_database_works_without_root(tmp_path):
    user = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as home:
        os.chown(home, user.pw_uid, user.pw_gid)
        options = {"user": user.pw_uid, "group": user.pw_gid, "cwd": home}
        program, variables = shutil.copy(DAEMON, home), {"HOME": home}
        shutil.copy(Path(__file__).parents[1] / "leaks.supp", home)
        variables["LSAN_OPTIONS"] = "suppressions=leaks.supp:print_suppressions=0"
        with Server(tmp_path, program=program, env=variables, **options) as server:
            post(server.client(tmp_path), levels((3, 100)))
            assert stored_commits(server, tmp_path) == 3
        assert (Path(home) / ".local/share/benchwatchd/postgres/data").owner() == "nobody"


def test_it_outlasts_an_outage_of_its_database(tmp_path):
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as folder:
        postgres = Postgres(Path(folder))
        try:
            with Server(tmp_path, "--database", postgres.url("postgres")) as server:
                assert server.get("/healthz") == "ok\n"
                postgres.stop()
                try:
                    with pytest.raises(urllib.error.HTTPError, match="503"):
                        server.get("/healthz")
                    assert "benchwatch_database_up 0" in server.get("/metrics")
                finally:
                    postgres.start()
                post(server.client(tmp_path), levels((3, 100)))
                drain(server.client(tmp_path))
        finally:
            postgres.stop()


def test_metrics_count_calls_points_and_the_backlog(postgres, tmp_path):
    flags = ("--database", postgres.new_database(), "--services", "ingestion")
    with Server(tmp_path, *flags) as server:
        post(server.client(tmp_path), levels((5, 100)))
        server.client(tmp_path, "unknown").run("history", "parse", status=2)
        lines = server.get("/metrics").splitlines()
    assert "benchwatch_points_stored_total 5" in lines
    assert 'benchwatch_rpcs_total{code="OK",method="UploadRuns"} 1' in lines
    assert 'benchwatch_rpcs_total{code="NOT_FOUND",method="ListHistories"} 1' in lines
    assert 'benchwatch_outbox_tasks{state="waiting",topic="analyze"} 1' in lines


def test_bad_settings_are_refused_with_their_cause(postgres, tmp_path):
    assert "no service" in refusal("--services", "ingest", status=2)
    assert "HOST:PORT" in refusal("--listen", "7460", status=2)
    assert "excludes" in refusal("--database", "x", "--data-dir", tmp_path, status=2)
    (tmp_path / "bad.toml").write_text("\nlisen = 1\n")
    assert "bad.toml: line 2" in refusal("--config", tmp_path / "bad.toml", status=2)
    assert "does not exist" in refusal("--database", postgres.url("absent"), status=1)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        for flag in ("--listen", "--http"):
            message = refusal("--database", postgres.new_database(), flag, address, status=1)
            assert f"choose another {flag}" in message
