"""Result files that are posted with no client."""

import gzip
import json
import random
import re
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from harness import DEADLINE, ROOT
from http_api import call, go_log, post_results, project_of, refusal_of
from machines import REPORTS
from manual import Page
from posting import levels
from servers import Server

OPERATOR = "an-operator's-long-secret"
SAMPLES = sorted(
    path
    for path in (ROOT / "tests/core/formats/samples").iterdir()
    if path.suffix != ".golden" and path.is_file()
)


def curl(server, client, **parameters):
    url = f"http://{server.http}/api/v1/results?{urlencode(parameters)}"
    words = ["curl", "-sS", "--fail-with-body", "--data-binary", "@results.txt", url]
    options = {"cwd": client.folder, "env": client.environment, "timeout": DEADLINE}
    return subprocess.run(words, capture_output=True, text=True, **options)


def as_flags(parameters):
    return [f"--{name.replace('_', '-')}={value}" for name, value in parameters.items()]


def test_curl_alone_gets_the_verdict_of_the_client(server, online):
    other = project_of(online) + "-curl"

    def report(level, **parameters):
        noise = random.Random(parameters["commit"])
        log = go_log(*(round(level * noise.uniform(0.99, 1.01), 2) for _ in range(5)))
        (online.folder / "results.txt").write_text(log)
        parameters |= {"environment": "lab", "cpu_model": "POWER10"}
        words = ("submit", "results.txt", "--wait", *as_flags(parameters))
        by_client = online.run(*words, "--output=json", status=(0, 1))
        by_curl = curl(server, online, project=other, gate="true", **parameters)
        answer = json.loads(by_curl.stdout)
        assert answer["comparison"] == json.loads(by_client.stdout)
        assert (by_curl.returncode, answer["passed"]) == [(0, True), (22, False)][
            by_client.returncode
        ]
        text = curl(server, online, project=other, wait="true", output="text", **parameters)
        shown = online.run(*words, status=(0, 1)).stdout
        assert (text.returncode, text.stdout.split("\n")[1:]) == (0, shown.split("\n")[1:])
        return answer["verdict"]

    for index in range(1, 13):
        report(100, commit=f"c{index}", parent=f"c{index - 1}", branch="main")
    assert report(100, commit="p1", pr=1, base_commit="c12") == "VERDICT_UNCHANGED"
    assert report(200, commit="p2", pr=2, base_commit="c12") == "VERDICT_REGRESSION"
    assert report(200, commit="c13", parent="c12", branch="main") == "VERDICT_REGRESSION"


def test_strict_and_advisory_choose_the_status_and_markdown_keeps_text_as_text(server, online):
    place = {"project": project_of(online), "environment": "<b>lab</b>"}
    assert post_results(server, go_log(100), commit="a", **place)[0] == 200
    place |= {"commit": "b", "parent": "a"}
    assert post_results(server, go_log(200), gate="", **place)[0] == 200
    status, text = post_results(server, go_log(200), strict="true", output="markdown", **place)
    assert status == 422 and "strict fails" in text and "<b>lab" not in text
    assert post_results(server, go_log(200), strict=1, advisory=1, **place)[0] == 200


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_every_format_gives_the_runs_that_submit_makes(server, client, sample):
    parameters = {"commit": "c", "parent": "b", "environment": "lab", "suite": "all"}
    parameters |= {"param": "cc=gcc", "label": "k=v", "shard": "1/2", "job": "j", "cores": 3}
    words = ("submit", sample, "--dry-run", "--output=json", *as_flags(parameters))
    by_client = client.run(*words, status=(0, 2))
    status, answer = post_results(
        server, gzip.compress(sample.read_bytes()), dry_run=1, **parameters
    )
    assert status == (400 if by_client.returncode else 200)
    if status == 200:
        timeless = {"start_time": None}
        expected = [run | timeless for run in json.loads(by_client.stdout)["runs"]]
        assert [run | timeless for run in answer["runs"]] == expected


@pytest.mark.parametrize("name", REPORTS)
def test_only_the_hardware_that_is_named_is_recorded(server, name):
    text, environment, hardware = REPORTS[name]
    (run,) = post_results(server, text, commit="c", dry_run=1)[1]["runs"]
    assert {k: v for k, v in run["hardware"].items() if v not in ("", 0, "0")} == hardware
    assert run["environment"] == (environment or "default")
    (run,) = post_results(server, go_log(1), commit="c", dry_run=1)[1]["runs"]
    assert "hardware" not in run


def test_a_killed_step_is_recorded_with_no_file(server):
    parameters = {
        "status": "timed_out",
        "limit": "2m",
        "name": "tests",
        "commit": "c",
        "dry_run": 1,
    }
    (step,) = post_results(server, "", **parameters)[1]["runs"][0]["measurements"]
    assert (step["benchmark"], step["trials"][0]["limit"]) == ("tests", "120s")


@pytest.mark.parametrize(
    ("body", "parameters", "said"),
    [
        (go_log(1), {"commit": ""}, "add commit=REV"),
        (go_log(1), {"comit": "c"}, 'no parameter "comit"'),
        (go_log(1), {"repo": "."}, 'no parameter "repo"'),
        (go_log(1), {"record-env": "*"}, 'no parameter "record-env"'),
        (go_log(1), {"save": "runs"}, 'no parameter "save"'),
        (go_log(1), {"pr": "x"}, "expected a whole number"),
        (go_log(1), {"base-commit": "a"}, "pr=NUMBER"),
        (go_log(1), {"parent": "c"}, "parent"),
        (go_log(1), {"job": b"\xff"}, "percent-encode it as UTF-8"),
        (go_log(1), {"project": "a b"}, "project"),
        ("", {}, "it is empty"),
        (b"\x1f\x8b\xff\xff", {}, "gzip"),
        ("commit,a\nc1,1\nc2,2\n", {}, "benchwatch import"),
    ],
)
def test_a_mistake_is_explained(server, body, parameters, said):
    status, answer = post_results(
        server, body, **{"project": "mistakes", "commit": "c"} | parameters
    )
    assert status == 400 and said in answer["error"]["message"]


def test_a_small_file_that_unpacks_past_the_limit_is_refused(server):
    line = b"x" * 999 + b"\n"
    packed = gzip.compress(line * 68_000, compresslevel=1)
    assert refusal_of(post_results(server, packed, commit="c")) == (413, "REQUEST_TOO_LARGE")


def test_a_token_gives_the_defaults_and_the_servers_secrets_play_no_part(postgres, tmp_path):
    env = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR, "CI": "true", "GITHUB_SHA": "f" * 40}
    with Server(tmp_path, "--database", postgres.new_database(), env=env) as server:
        token = {"name": "pi", "right": "RIGHT_WRITE", "environment": "pi"}
        secret = call(server, "AccessService/CreateToken", OPERATOR, project="p", token=token)[1][
            "secret"
        ]
        labels = [f"guess={OPERATOR}", f"own={secret}"]
        assert post_results(server, go_log(1), secret, commit="c", label=labels)[0] == 200
        (run,) = call(server, "IngestionService/ListRuns", secret, project="p")[1]["runs"]
        assert (run["environment"], run["labels"]) == ("pi", {"guess": OPERATOR, "own": "***"})
        assert post_results(server, go_log(1), secret)[0] == 400
        for body, parameters in (
            (go_log(1), {"commit": "c", "environment": "lab"}),
            (json.dumps(levels((1, 1))[0]), {}),
        ):
            assert refusal_of(post_results(server, body, secret, **parameters)) == (
                403,
                "WRONG_ENVIRONMENT",
            )


def test_the_manuals_curl_and_python_examples(postgres, tmp_path):
    env = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}
    with Server(tmp_path, "--database", postgres.new_database(), env=env) as server:
        client = server.client(tmp_path)
        client.environment |= {
            "BENCHWATCH_URL": f"http://{server.http}",
            "BENCHWATCH_TOKEN": OPERATOR,
        }
        with Page("http.md", client) as page:
            page.run_rest()
        (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/http.md").read_text(), re.S)
        printed = subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            env=client.environment,
            text=True,
            timeout=DEADLINE,
        )
    assert " ".join(printed.split()) == "VERDICT_REGRESSION commit value 0 a1 1 1 c3 2"
