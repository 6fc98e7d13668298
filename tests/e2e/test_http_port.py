"""What the HTTP port refuses, and that no client holds it up."""

import socket
import subprocess
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest
from harness import DEADLINE, wait_for
from servers import Server, postgres_program

PATHS = ("/", "/project", "/incident", "/series", "/comparison", "/metrics", "/healthz")


def connect(server):
    host, port = server.http.split(":")
    return socket.create_connection((host, int(port)), DEADLINE)


def answer_to(server, request):
    """Everything that the server sends until it closes the connection."""
    with connect(server) as connection:
        connection.sendall(request.encode())
        return connection.makefile("rb").read().decode()


def status_of(server, host, path="/healthz", method="GET"):
    request = f"{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
    return int(answer_to(server, request).split()[1])


def test_without_tokens_only_the_servers_own_names_are_answered(postgres, tmp_path):
    flags = ("--database", postgres.new_database(), "--public-url", "https://Bench.example:8443/x")
    own = ("localhost", "LOCALHOST.:80", "127.0.0.2:1", "[::1]", "[0::1]:7461", "bench.example")
    foreign = ("other.example:7461", "localhost.other.example", "127.0.0.1.other.example")
    foreign += ("localhost:1@other.example", "[::1].other.example", "[2001:db8::1]:1", "192.0.2.1")
    with Server(tmp_path, *flags) as server:
        assert {status_of(server, host) for host in own} == {200}
        assert {status_of(server, host) for host in foreign} == {403}
        assert status_of(server, "localhost\r\nHost: other.example") == 403
        for method in ("GET", "HEAD"):
            assert {status_of(server, "other.example", path, method) for path in PATHS} == {403}
        server.client(tmp_path).run("token", "create", "ci", "--rights", "admin")
        assert status_of(server, "other.example") == 200


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "DELETE"])
@pytest.mark.parametrize(
    "header", ["Transfer-Encoding: chunked", "Content-Length: 1", "Content-Length: 9999999999"]
)
def test_a_body_is_refused_before_it_is_sent(server, method, header):
    for path in ("/healthz", "/absent"):
        request = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n"
        assert answer_to(server, request).startswith("HTTP/1.1 413 ")


def test_bad_requests_get_their_status(server):
    assert status_of(server, "localhost", "/absent") == 404
    assert status_of(server, "localhost", method="POST") == 405
    assert status_of(server, "localhost", "/?" + "x" * 40_000) == 431
    assert status_of(server, "localhost" + "\r\nA: b" * 7000) == 431
    assert answer_to(server, "hello there\r\n\r\n").startswith("HTTP/1.1 400 ")


def test_one_connection_serves_several_requests_and_head_has_no_body(server):
    connection = HTTPConnection(server.http, timeout=DEADLINE)
    for method, body in (("HEAD", b""), ("GET", b"ok\n"), ("GET", b"ok\n")):
        connection.request(method, "/healthz")
        response = connection.getresponse()
        assert (response.read(), response.headers["Content-Length"]) == (body, "3")
        assert not response.will_close
    connection.close()


def test_more_slow_clients_than_connections_hold_up_no_one_and_are_dropped(server):
    with ExitStack() as stack:
        slow = [stack.enter_context(connect(server)) for _ in range(600)]
        slow[-1].sendall(b"GET / HTTP/1.1\r\nHost: loc")
        assert server.get("/healthz") == "ok\n"
        assert slow[0].recv(1) == b""
        # The newest was still open when /healthz answered, and its time runs out.
        slow[-1].setblocking(False)
        with pytest.raises(BlockingIOError):
            slow[-1].recv(1)
        slow[-1].settimeout(DEADLINE)
        assert slow[-1].recv(1) == b""


def test_health_does_not_wait_behind_pages(postgres, tmp_path):
    url = postgres.new_database()
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    psql = [postgres_program("psql"), "-XAtq", url]
    with Server(tmp_path, "--database", url) as server, ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(psql, **pipes) as holder:
            print("BEGIN; LOCK projects; SELECT 1;", file=holder.stdin, flush=True)
            holder.stdout.readline()
            pages = [stack.enter_context(connect(server)) for _ in range(20)]
            for number, page in enumerate(pages):
                page.sendall(
                    b"GET /project?project=p%d HTTP/1.1\r\nHost: localhost\r\n\r\n" % number
                )
            wait_for(lambda: int(postgres.sql(url, waiting)) >= 8, "every worker to wait")
            assert server.get("/healthz") == "ok\n"
        assert {page.recv(12) for page in pages} == {b"HTTP/1.1 404"}
