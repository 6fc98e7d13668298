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


def test_the_health_service_answers(server):
    (command,) = re.findall(r"`(grpcurl .*Health/Check)`", MANUAL)
    assert '"SERVING"' in shell(command, SERVER=server.address)
