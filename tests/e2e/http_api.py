"""Requests to the HTTP API."""

import json
from urllib.parse import urlencode

from loopback import answer_of, bearer


def send(server, path, body=None, token=None, headers=None):
    """The status and the body, parsed if it is one JSON message. With a body, it is a POST."""
    data = body.encode() if isinstance(body, str) else body
    url = f"http://{server.http}/api/{path}"
    status, head, text = answer_of(url, bearer(token) | (headers or {}), data=data)
    return status, json.loads(text) if head["Content-Type"] == "application/json" else text


def call(server, method, token=None, /, **fields):
    return send(server, f"benchwatch.v1.{method}", json.dumps(fields), token)


def post_results(server, body, token=None, **parameters):
    return send(server, "v1/results?" + urlencode(parameters, doseq=True), body, token)


def refusal_of(answer):
    status, body = answer
    return status, body["error"]["reason"]


def project_of(client):
    return client.environment["BENCHWATCH_PROJECT"]


def go_log(*nanoseconds):
    return "".join(f"BenchmarkParse 1000 {value} ns/op\n" for value in nanoseconds)
