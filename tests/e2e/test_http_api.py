"""The RPCs as JSON, their description, the CSVs, and the limits on bodies."""

import csv
import io
import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import jsonschema
import pytest
from harness import DEADLINE, wait_for
from http_api import call, go_log, post_results, project_of, refusal_of, send
from loopback import answer_of, self_signed
from posting import levels, post, run_at
from servers import Server

LINES = "application/x-ndjson"
OPERATOR = "an-operator's-long-secret"


def wide_run(count):
    names = (f"a benchmark with a rather long name, number {n}" for n in range(count))
    return run_at(
        0, 1, measurements=[{"benchmark": name, "unit": "s", "value": 1} for name in names]
    )


def begin_post(server, path, *headers):
    """A connection that has sent the head of a POST, and nothing of its body."""
    host, port = server.http.split(":")
    connection = socket.create_connection((host, int(port)), DEADLINE)
    head = (f"POST /api/{path} HTTP/1.1", "Host: localhost", "Expect: 100-continue", *headers)
    connection.sendall("\r\n".join((*head, "", "")).encode())
    return connection


def next_status(connection):
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        byte = connection.recv(1)
        assert byte, head
        head += byte
    return int(head.split()[1])


def test_answers_are_those_of_the_client_and_fit_their_description(server, online):
    project = project_of(online)
    for run in levels((12, 100), (1, 200)):
        assert call(server, "IngestionService/SubmitRun", project=project, run=run)[0] == 200
    compared = call(server, "StatisticsService/Compare", project=project, head_revision="c12")[1]
    assert compared["comparison"]["verdict"] == "VERDICT_REGRESSION"
    listed = call(server, "IngestionService/ListRuns", project=project)[1]
    assert listed["runs"] == online.json("runs", "--limit", 100)["runs"]

    api = send(server, "openapi.json")[1]
    schemas = api["components"]["schemas"]
    assert schemas["Hardware"]["properties"]["cpu_model"]["description"] == "The processor's name."
    for schema in schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)
        schema["additionalProperties"] = False
    posted = post_results(server, go_log(1), project=project, commit="x", wait=1)[1]
    for path, answer in (
        ("benchwatch.v1.StatisticsService/Compare", compared),
        ("benchwatch.v1.IngestionService/ListRuns", listed),
        ("v1/results", posted),
    ):
        described = api["paths"][f"/api/{path}"]["post"]["responses"]["200"]["content"]
        schema = described["application/json"]["schema"] | {"components": api["components"]}
        jsonschema.Draft202012Validator(schema).validate(answer)


def test_errors_have_a_status_and_keep_their_reason(server, online):
    project, runs = project_of(online), "benchwatch.v1.IngestionService/ListRuns"
    post(online, [run_at(0, 1, request_id="id")])
    reused = {"project": project, "run": run_at(1, 2, request_id="id")}
    for answer, expected in (
        (call(server, "IngestionService/ListRuns", project="absent"), (404, "PROJECT_NOT_FOUND")),
        (call(server, "IngestionService/SubmitRun", project=project), (400, "INVALID_RUN")),
        (call(server, "IngestionService/SubmitRun", **reused), (409, "REQUEST_ID_REUSED")),
        (call(server, "IngestionService/ListRuns", projekt="x"), (400, "INVALID_JSON")),
        (call(server, "IngestionService/Absent"), (404, "ROUTE_NOT_FOUND")),
        (call(server, "IngestionService/ListProjects", "\xe9 x"), (400, "INVALID_ARGUMENT")),
        (send(server, runs), (405, "WRONG_HTTP_METHOD")),
        (send(server, runs, b'{"project": "\xff"}'), (400, "INVALID_JSON")),
        (send(server, runs, "[" * 100_000), (400, "INVALID_JSON")),
        (send(server, runs, " " * 5_000_000), (413, "REQUEST_TOO_LARGE")),
        (send(server, runs, iter([b" " * 1_100_000])), (413, "REQUEST_TOO_LARGE")),
    ):
        assert refusal_of(answer) == expected
    assert send(server, "benchwatch.v1.IngestionService/ListProjects", "")[0] == 200


def test_streams_go_both_ways_merged_or_line_by_line(server, online):
    project, run = project_of(online), wide_run(25_000)
    measurements = run.pop("measurements")
    parts = [{"project": project, "run": run}, {"measurements": measurements, "complete": True}]
    lines = "".join(json.dumps(part) + "\n" for part in parts)
    upload, as_lines = "benchwatch.v1.IngestionService/UploadRuns", {"Content-Type": LINES}
    status, answer = send(server, upload, lines + "oops\n", headers=as_lines)
    assert status == 400 and "line 3" in answer["error"]["message"]
    (receipt,) = send(server, upload, lines, headers=as_lines)[1]["receipts"]
    assert not receipt["duplicate"]

    question = {"project": project, "run_id": receipt["run_id"]}
    merged = call(server, "IngestionService/GetRun", **question)[1]["run"]["measurements"]
    text = send(
        server,
        "benchwatch.v1.IngestionService/GetRun",
        json.dumps(question),
        headers={"Accept": LINES},
    )[1]
    streamed = [json.loads(line)["run"]["measurements"] for line in text.splitlines()]
    assert len(streamed) > 1 and sum(streamed, []) == merged and len(merged) == 25_000
    assert (
        send(server, f"v1/runs.csv?project={project}")[1]
        == online.run("export", "--output=csv").stdout
    )


def test_a_history_is_served_as_csv(server, online):
    runs = levels((3, 100))
    for run in runs:
        run["measurements"].append(
            {"benchmark": '=a,"b"', "parameters": {"n": "1"}, "status": "STATUS_FAILED"}
        )
    post(online, runs[::-1])
    address = f"v1/history.csv?project={project_of(online)}"

    def rows(query):
        return list(csv.DictReader(io.StringIO(send(server, address + query)[1])))

    assert len(rows("")) == 6
    assert [(row["commit"], float(row["value"])) for row in rows("&benchmark=parse&limit=2")] == [
        (run["commit"], pytest.approx(run["measurements"][0]["value"] / 1000)) for run in runs[1:]
    ]
    row = rows("&param=n=1")[0]
    assert (row["benchmark"], row["status"], row["value"]) == ('\'=a,"b"', "failed", "")
    assert row["time"] == "2024-01-01T00:00:00Z"
    assert refusal_of(send(server, address + "&benchmark=nothing")) == (404, "SERIES_NOT_FOUND")


def test_a_body_is_authorized_and_measured_before_it_is_asked_for(postgres, tmp_path):
    env = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}
    with Server(tmp_path, "--database", postgres.new_database(), env=env) as server:
        reader = {"name": "r", "right": "RIGHT_READ"}
        secret = call(server, "AccessService/CreateToken", OPERATOR, project="p", token=reader)[1][
            "secret"
        ]
        for path in ("v1/results?project=p", "benchwatch.v1.IngestionService/SubmitRun"):
            for token, length, status in (
                ("", 9, 401),
                (secret, 9, 403),
                (OPERATOR, 10**9, 413),
                (OPERATOR, 9, 100),
            ):
                headers = (f"Authorization: Bearer {token}", f"Content-Length: {length}")
                with begin_post(server, path, *headers) as connection:
                    assert next_status(connection) == status


def test_one_projects_stalled_uploads_hold_up_no_one_else_nor_a_stop(postgres, tmp_path):
    with ExitStack() as stack, Server(tmp_path, "--database", postgres.new_database()) as server:
        statuses = []
        for _ in range(70):
            path = "v1/results?project=slow&commit=c"
            slow = stack.enter_context(begin_post(server, path, "Content-Length: 60000000"))
            statuses.append(next_status(slow))
        assert statuses == [100] * 64 + [503] * 6
        assert server.get("/healthz") == "ok\n"
        assert (
            post_results(server, go_log(*range(1, 2000)), project="other", commit="c", wait=1)[0]
            == 200
        )
        assert "other" in server.get("/")


def test_callers_without_a_token_have_places_of_their_own(postgres, tmp_path):
    flags, env = ("--database", postgres.new_database()), {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}
    with ExitStack() as stack, Server(tmp_path, *flags, env=env) as server:
        path = "benchwatch.v1.IngestionService/ListRuns"
        slow = (
            stack.enter_context(begin_post(server, path, "Content-Length: 9")) for _ in range(200)
        )
        assert list(map(next_status, slow)).count(100) == 24
        assert post_results(server, go_log(1), OPERATOR, commit="c")[0] == 200
        assert call(server, "IngestionService/ListRuns", OPERATOR, project="default")[0] == 200


def test_a_wait_ends_with_its_connection_its_time_or_the_server(postgres, tmp_path):
    url, body = postgres.new_database(), go_log(1).encode()
    with (
        ExitStack() as stack,
        Server(tmp_path, "--database", url, "--services", "ingestion,statistics") as server,
    ):
        # No analysis is ever queued, so a wait never ends by itself.
        postgres.sql(
            url,
            "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';"
            "CREATE TRIGGER skip BEFORE INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION skip()",
        )
        status, answer = post_results(server, body, commit="a", wait=1, wait_timeout="1s")
        assert status == 503 and "The results are stored" in answer["error"]["message"]

        def begin_waiting(commit):
            stored = len(server.logged("runs stored"))
            waiting = begin_post(
                server, f"v1/results?commit={commit}&wait", f"Content-Length: {len(body)}"
            )
            assert next_status(waiting) == 100
            waiting.sendall(body)
            wait_for(lambda: len(server.logged("runs stored")) > stored, "the run")
            return waiting

        with begin_waiting("b") as leaving:
            leaving.shutdown(socket.SHUT_WR)
            assert next_status(leaving) == 503
        staying = stack.enter_context(begin_waiting("c"))
        server.stop()
        assert next_status(staying) == 503


def test_calls_count_against_the_rate(postgres, tmp_path):
    (tmp_path / "slow.toml").write_text("[limits]\nrequests_per_second = 1\n")
    flags = ("--database", postgres.new_database(), "--config", tmp_path / "slow.toml")
    with Server(tmp_path, *flags) as server:
        for path, body in (
            ("benchwatch.v1.IngestionService/ListProjects", "{}"),
            ("v1/results", ""),
            ("v1/runs.csv", None),
        ):
            assert any(send(server, path, body)[0] == 429 for _ in range(1000))


def test_one_connection_serves_bodies_and_streams_in_turn(server, online):
    project = project_of(online)
    with closing(HTTPConnection(server.http, timeout=DEADLINE)) as connection:
        for method, path, body in (
            ("POST", "results", iter([json.dumps(wide_run(5000)).encode()])),
            ("GET", "runs.csv", None),
            ("GET", "history.csv", None),
        ):
            connection.request(method, f"/api/v1/{path}?project={project}", body)
            response = connection.getresponse()
            lines = response.read().count(b"\n")
            assert (response.status, response.will_close) == (200, False)
            assert (lines, response.chunked) == ((1, False) if body else (5001, True))


def test_bodies_and_streams_go_through_tls(postgres, tmp_path):
    cert, key = self_signed(tmp_path, "server")
    flags = ("--database", postgres.new_database(), "--tls-cert", cert, "--tls-key", key)
    with Server(tmp_path, *flags) as server:
        url, body = f"https://{server.http}/api/v1/results", json.dumps(wide_run(5000)).encode()
        assert answer_of(url, ca_file=cert, data=body)[0] == 200
        assert answer_of(url + "?wrong=1", ca_file=cert, data=body * 10)[0] == 400
        assert server.get("/api/v1/runs.csv", ca_file=cert).count("\n") == 5001
