"""A CI job posts results, and benchwatch names the commit that got slower."""

import os
import random
import subprocess
from contextlib import ExitStack

import pytest
from harness import BUILD, git
from servers import Server, drain
from stand_ins import Webhook

COMMITS, PLANTED = 24, 14


def commit(folder, subject):
    git(folder, "commit", "--allow-empty", "-m", subject)
    return git(folder, "rev-parse", "HEAD")


def google_benchmark(path, seed, slow):
    variables = {"WORKLOAD_SEED": str(seed)} | ({"WORKLOAD_SLOW": "1"} if slow else {})
    subprocess.run(
        [BUILD / "test-bin/sort_benchmark", f"--benchmark_out={path}", "--benchmark_repetitions=3"],
        env=os.environ | variables,
        capture_output=True,
        check=True,
    )
    return path


@pytest.fixture
def webhook():
    with Webhook(failures=[500, 503]) as running:
        yield running


@pytest.fixture
def services(postgres, webhook, tmp_path):
    """Each service in a process of its own."""
    config = tmp_path / "benchwatchd.toml"
    config.write_text(webhook.notify_table())
    flags = ("--database", postgres.new_database(), "--config", config)
    with ExitStack() as stack:
        yield {
            name: stack.enter_context(Server(tmp_path, "--services", name, *flags))
            for name in ("ingestion", "statistics", "alerting")
        }


def test_three_processes_name_the_planted_commit_and_announce_it_once(services, webhook, tmp_path):
    git(tmp_path, "init", "--initial-branch=main")
    commits = [commit(tmp_path, f"Change {i}") for i in range(COMMITS)]
    client = services["ingestion"].client(tmp_path)
    for i in random.Random(1).sample(range(COMMITS), COMMITS):
        results = google_benchmark(tmp_path / f"{i}.json", i, slow=i >= PLANTED)
        client.run("submit", results, "--commit", commits[i], "--branch", "main")
        # Each arrival is analysed by itself, so the finding's range has to move.
        drain(client)

    gating = [f for f in client.json("findings")["findings"] if not f["auxiliary"]]
    assert len(gating) == 2
    for finding in gating:
        assert "SortItems" in finding["benchmark"] and "Heap" not in finding["benchmark"]
        assert (finding["kind"], finding["provisional"]) == ("KIND_STEP", False)
        assert finding["commit"] == commits[PLANTED]
        assert finding["last_good_commit"] == commits[PLANTED - 1]
    assert f"Change {PLANTED}" in client.run("findings").stdout

    assert webhook.events() == ["incident.opened"]
    assert {f["incident_id"] for f in gating} == {webhook.accepted[0]["incident"]["id"]}
    tries = webhook.refused + webhook.accepted
    assert len(tries) == 3 and len({body["delivery_id"] for body in tries}) == 1

    series = client.json("history", gating[0]["benchmark"])["series"][0]
    assert [point["commit"] for point in series["points"]] == commits

    # Each process did its own part, and no other's.
    work = {"ingestion": "runs stored", "statistics": "runs analysed", "alerting": "delivered"}
    for name, server in services.items():
        assert [message for message in work.values() if server.logged(message)] == [work[name]]
        assert "secret-path" not in server.log_path.read_text()


def test_a_pull_request_is_judged_against_its_own_base(online, tmp_path):
    git(tmp_path, "init", "--initial-branch=main")
    commits = [commit(tmp_path, f"Change {i}") for i in range(16)]
    for i, revision in enumerate(commits):
        results = google_benchmark(tmp_path / f"{i}.json", i, slow=i >= 11)
        online.run("submit", results, "--commit", revision, "--branch", "main")

    def verdicts(number, base, slow, status):
        git(tmp_path, "checkout", "-b", f"pull-{number}", base)
        commit(tmp_path, f"Pull request {number}")
        results = google_benchmark(tmp_path / "head.json", 100 + number, slow)
        flags = ("--pr", number, "--base-commit", base, "--wait")
        waited = online.json("submit", results, *flags, status=status)
        assert waited["base_commit"] == base
        assert online.json("compare", "--pr", number, status=status)["rows"] == waited["rows"]
        # CPU time, which does not gate, is the machine's own and may move.
        return {row["verdict"] for row in waited["rows"] if not row["auxiliary"]}

    same = {"VERDICT_UNCHANGED"}
    assert verdicts(1, commits[10], slow=True, status=1) == same | {"VERDICT_REGRESSION"}
    assert verdicts(2, commits[15], slow=False, status=0) == same | {"VERDICT_IMPROVEMENT"}
    assert verdicts(3, commits[10], slow=False, status=0) == same

    points = online.json("history", "Heap")["series"][0]["points"]
    assert [point["commit"] for point in points] == commits
