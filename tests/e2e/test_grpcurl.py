"""The examples of docs/api.md, as they stand there."""

import re
import shutil
import subprocess

import pytest
from harness import DEADLINE, ROOT, clean_environment

pytestmark = pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
MANUAL = (ROOT / "docs/api.md").read_text()


def shell(script, **variables):
    done = subprocess.run(
        ["bash", "-ec", script],
        env=clean_environment() | variables,
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_grpcurl_submits_and_queries_by_reflection(server):
    script = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL))
    output = shell(script, BENCHWATCH_SERVER=server.address)
    assert "benchwatch.v1.StatisticsService" in output
    assert output.count('"receipt"') == 2
    assert re.search(r'"points".*"commit": "a1".*"commit": "b2"', output, re.DOTALL)
    assert re.search(r'"comparison": \{\s*"verdict": "VERDICT_REGRESSION"', output)


def test_the_health_service_answers(server, tmp_path):
    (tmp_path / "health.proto").write_text("""
        syntax = "proto3";
        package grpc.health.v1;
        message Question { string service = 1; }
        message Answer { int32 status = 1; }
        service Health { rpc Check(Question) returns (Answer); }""")
    output = shell(
        'cd "$FOLDER"; grpcurl -plaintext -proto health.proto $SERVER grpc.health.v1.Health/Check',
        SERVER=server.address,
        FOLDER=str(tmp_path),
    )
    assert '"status": 1' in output  # SERVING
