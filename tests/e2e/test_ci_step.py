"""The shell steps of the GitHub Action, the GitLab template and the Jenkins example."""

import hashlib
import json
import platform
import re
import shlex
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from harness import CLIENT, DEADLINE, ROOT, clean_environment
from loopback import Background

ACTION = ROOT / "clients/github-action"
STEP = shlex.quote(str(ACTION / "benchwatch-ci"))
CLIENT_NAME = "benchwatch-linux-" + platform.machine().replace("aarch64", "arm64")
FORK = {"BENCHWATCH_FORK": "true"}


def load(path):
    return yaml.safe_load((ROOT / "clients" / path).read_text())


def report(level):
    """A command that prints five trials of the benchmark "a"."""
    return f'echo benchmark,value,unit\nfor i in 1 2 3 4 5; do echo "a,{level}.0$i,s"; done'


class Job:
    """A workspace, and beside it what deploy/build-clients makes, around the client under test."""

    def __init__(self, folder):
        self.workspace, self.dist = folder / "work space", folder / "dist"
        self.workspace.mkdir()
        self.dist.mkdir()
        shutil.copy(ACTION / "benchwatch-ci", self.dist)
        wrapper = f'#!/bin/sh\nexec {shlex.quote(str(CLIENT))} "$@"\n'.encode()
        (self.dist / CLIENT_NAME).write_bytes(wrapper)
        self.checksum = hashlib.sha256(wrapper).hexdigest()
        (self.dist / "SHA256SUMS").write_text(f"{self.checksum}  {CLIENT_NAME}\n")

    def run(self, script=STEP, status=0, env=None, **settings):
        defaults = {"client": self.dist, "command": report(1), "flags": "--commit base"}
        variables = {f"BENCHWATCH_{k.upper()}": str(v) for k, v in (defaults | settings).items()}
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=self.workspace,
            env=clean_environment() | variables | (env or {}),
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
        assert done.returncode == status, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def saved(self, folder):
        files = (self.workspace / "benchwatch-data" / folder).glob("*.json")
        return [json.loads(path.read_text())["runs"][0] for path in files]


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


@pytest.fixture
def address(job):
    """Where the job's dist folder is served."""
    handler = partial(SimpleHTTPRequestHandler, directory=job.dist)
    with Background(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as files:
        yield f"http://127.0.0.1:{files.port}"


def test_with_no_server_a_pull_request_is_judged_against_the_folder(job):
    summary = job.workspace / "summary.md"
    job.run()
    pull = "--pr 1 --base-commit base\n--commit "
    job.run(flags=pull + "same")
    job.run(flags=pull + "slow", command=report(2), env={"GITHUB_STEP_SUMMARY": summary}, status=1)
    assert "regression" in summary.read_text().lower()
    assert len(job.saved("history")) == 3


def test_reads_files_by_pattern_or_as_the_command_writes_them(job):
    for name in ("one 1", "two", "three"):
        (job.workspace / f"{name}.csv").write_text(f"benchmark,value\n{name},1\n")
    job.run(command="", results="one 1.csv\nt*.csv\n", flags="--commit c --label 'k=a $b'")
    (run,) = job.saved("history")
    assert {m["benchmark"] for m in run["measurements"]} == {"one 1", "two", "three"}
    assert run["labels"] == {"k": "a $b"}
    assert "two" in job.run(command="cp two.csv 'new *.csv'", results="new *.csv").stdout


def test_a_failing_command_fails_the_step_and_is_seen(job):
    assert "its own words" in job.run(command="echo its own' 'words\nfalse\ntrue", status=1).stderr


def test_the_client_must_have_the_expected_checksum(job, address):
    job.run(client=address + "/", sha256=f"{'0' * 64} {job.checksum}")
    assert "not the expected one" in job.run(sha256="0" * 64, status=2).stderr
    assert "could not get" in job.run(client=address + "/elsewhere", status=2).stderr
    (job.dist / CLIENT_NAME).write_text("#!/bin/sh\n")
    assert "not the expected one" in job.run(client=address, status=2).stderr


@pytest.mark.parametrize(
    "fork",
    [
        FORK,
        {"CHANGE_FORK": "someone"},
        {"CI_MERGE_REQUEST_SOURCE_PROJECT_ID": "2", "CI_MERGE_REQUEST_PROJECT_ID": "1"},
        FORK | {"BENCHWATCH_AUDIENCE": "https://bench.example"},
        {
            "CI_MERGE_REQUEST_SOURCE_PROJECT_ID": "2",
            "CI_MERGE_REQUEST_PROJECT_ID": "1",
            "CI_PROJECT_ID": "2",
            "BENCHWATCH_TOKEN": "the.forks.token",
        },
    ],
)
def test_a_fork_saves_its_run_without_trying_the_server(job, dead_server, fork):
    job.run(server=dead_server, env=fork)
    assert len(job.saved("unsent")) == 1


def test_a_forks_run_is_not_judged_without_a_baseline(job, dead_server):
    done = job.run(server=dead_server, env=FORK, flags="--commit c --strict --confirm 2")
    assert "Not judged" not in done.stdout and len(job.saved("unsent")) == 1


def test_a_job_that_can_get_no_oidc_token_fails_before_it_measures(job, dead_server):
    done = job.run(server=dead_server, audience="https://bench.example", status=2)
    assert "id-token: write" in done.stderr


def test_an_outage_leaves_the_run_where_the_artifact_is_taken(job, dead_server):
    job.run(server=dead_server, flags="--commit c --retry-for 0", status=3)
    assert len(job.saved("unsent")) == 1


def test_a_trusted_job_sends_a_forks_run_only_as_its_pull_request(job, online):
    server = {
        name: online.environment[name] for name in ("BENCHWATCH_SERVER", "BENCHWATCH_PROJECT")
    }
    job.run(env=server)
    # The fork claims to have measured the default branch.
    job.run(env=server | FORK, command=report(2), flags="--commit head --parent base")

    template = load("github-action/examples/forks.yml")["jobs"]["send"]["steps"][-1]["with"][
        "flags"
    ]

    def send(commit, status):
        values = iter(["7", commit])
        flags = re.sub(r"\$\{\{.*?}}", lambda _: next(values), template)
        job.run(
            env=server, command="", results="benchwatch-data/unsent", flags=flags, status=status
        )

    send("another", status=2)
    send("head", status=1)
    (series,) = online.json("history", "a")["series"]
    assert [point["commit"] for point in series["points"]] == ["base"]


def test_the_actions_steps_keep_the_jobs_of_a_matrix_apart(job):
    steps = {step.get("id"): step for step in load("github-action/action.yml")["runs"]["steps"]}
    output = job.workspace / "output"
    runner = {"GITHUB_ACTION_PATH": ACTION, "GITHUB_OUTPUT": output}
    for name in ('CI / bench  {\n  "cc": "gcc"\n}', "CI / bench  "):
        job.run(steps["job"]["run"], job=name, env=runner)
    names, keys = (re.findall(f"^{key}=(.+)", output.read_text(), re.M) for key in ("name", "key"))
    assert names == ["CI / bench { cc: gcc }", "CI / bench"]
    assert len(set(keys)) == 2
    job.run(steps["judge"]["run"], job=names[0], env=runner)
    assert job.saved("history")[0]["job"] == names[0]


@pytest.mark.parametrize("source", ["address", "folder"])
def test_the_gitlab_template_fills_the_folder_that_it_caches(job, address, source):
    template = load("gitlab/benchwatch.yml")
    script = "\n".join(template[".benchwatch"]["script"])
    job.run(script, client=address if source == "address" else job.dist)
    (cached,) = template[".benchwatch-no-server"]["cache"]["paths"]
    assert len(list((job.workspace / cached).iterdir())) == 1


def test_the_gitlab_template_brings_all_jobs_into_merge_request_pipelines():
    first = load("gitlab/benchwatch.yml")["workflow"]["rules"][0]
    assert first == {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'}


def test_the_action_uploads_artifacts_only_where_its_version_works():
    steps = load("github-action/action.yml")["runs"]["steps"]
    # github.com fails a job that so much as mentions the version for Enterprise Server.
    (upload,) = (step for step in steps if "-artifact@" in step.get("uses", ""))
    assert "github.server_url == 'https://github.com'" in upload["if"]


def test_the_jenkins_example_names_its_job_after_the_axis(job, address):
    script = (ROOT / "clients/jenkins/Jenkinsfile").read_text().split("'''")[1]
    job.run(script, client=address, env={"ARCHITECTURE": "arm64"})
    assert job.saved("history")[0]["job"] == "benchmarks (arm64)"
