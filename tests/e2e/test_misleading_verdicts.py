"""Reports that could pass for better news than they are."""

import json
import re
import shlex

import pytest
from checkouts import MEASURE, Checkout
from posting import levels, post
from pulls import branch, policy, pull, pull_run, timed
from servers import Server, drain

pytest_plugins = ["alerting_fixtures"]

WHY = ("--author", "release-team", "--reason", "a backup ran")


def test_the_headline_tells_of_noise_and_of_a_dropped_benchmark(online):
    post(online, branch(25, parse=100, draw=100))
    post(online, [pull(1, "h1", "c24", timed(0, parse=150, draw=100))])
    online.run("triage", "noise", "--pr", 1, *WHY)
    excused = online.run("compare", "--pr", 1).stdout
    assert excused.startswith("✓ Marked as noise: 1 of 2 benchmarks got worse\n")
    assert "No decision above" not in excused
    post(online, [pull(1, "h2", "c24", timed(1, draw=100), hour=1001)])
    dropped = online.run("compare", "--pr", 1).stdout
    assert dropped.split("\n")[0].endswith("; 1 benchmark is missing")
    assert "No decision above covers a row" in dropped


def test_excluding_the_only_run_of_a_head_leaves_its_status_pending(site, gitlab):
    site.start_with_history(gitlab.notify_table())
    gitlab.heads[7] = "a"
    stored = post(site.client, [pull_run("a", 200)], "--output", "json").stdout
    drain(site.client)
    site.client.run("runs", "exclude", json.loads(stored)["receipts"][0]["run_id"], *WHY)
    drain(site.client)
    assert gitlab.states()[-1] == ("a", "pending")
    assert "all runs of the head are excluded" in gitlab.statuses[-1]["description"]
    site.settle(pull_run("a", 100))
    assert gitlab.states()[-1] == ("a", "success")


def test_a_base_that_cannot_start_is_no_improvement(client):
    assert "cannot run the old command" in client.run("ab", "./nope", "true", status=2).stderr
    checkout = Checkout(client)
    checkout.commit(parse=100, prepare="rm bench")
    checkout.commit(parse=100)
    said = client.run("ab", "--base", "HEAD^", *MEASURE).stdout
    assert said.startswith("? Not judged: the base fails")


@pytest.mark.parametrize(
    ("old", "new", "cause", "status"),
    [
        ("false", "false", "both sides fail", 1),
        ("echo BenchmarkA 1 5 ns/op", "echo BenchmarkB 1 5 ns/op", "no benchmark has a value", 0),
    ],
)
def test_what_more_data_cannot_cure_is_not_blamed_on_too_little(client, old, new, cause, status):
    assert f"Not judged: {cause}" in client.run("ab", old, new, status=status).stdout


def test_bisect_takes_part_of_a_name_and_tells_of_the_loss_that_remains(client):
    checkout = Checkout(client)
    first = checkout.commit(parse=100)
    checkout.commit(parse=140)
    checkout.commit(parse=200)
    said = client.run("bisect", f"{first}..", "--benchmark", "ars", *MEASURE, status=1).stdout
    assert "It explains only" in said
    assert "It explains only" not in client.run("bisect", "HEAD^..", *MEASURE).stdout


def test_a_write_token_can_check_a_policy_and_is_told_how_to_resend(postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        post(client, levels((2, 100)))

        def token(name, *flags, **options):
            made = client.run("token", "create", name, "--rights", name, *flags, **options)
            return {"BENCHWATCH_TOKEN": made.stdout.strip()}

        job = token("write", "--environment", "pi", env=token("admin"))
        policy(client, '[[rule]]\nthreshold = "5%"')
        said = " ".join(client.run("apply", "--dry-run", env=job).stdout.split())
        assert "It is valid" in said
        assert "needs admin rights" in said
        client.run("apply", env=job, status=3)
        policy(client, "[[rule]]\nthreshhold = 1")
        client.run("apply", "--dry-run", env=job, status=2)

        (tmp_path / "result.txt").write_text("BenchmarkA 1 5 ns/op\n")
        refused = client.run("submit", "result.txt", "--commit", "c1", env=job, status=3)
        _, *words, name = shlex.split(refused.stderr.strip().split("\n")[-1])
        assert name == "NAME"
        client.run(*words, "pi", env=job)


def test_times_of_one_iteration_are_no_parts_of_the_command(online):
    measurements = [
        {"benchmark": "BenchmarkA", "metric": "time", "unit": "ns", "value": 300},
        {"benchmark": "BenchmarkB", "metric": "time", "unit": "ns", "value": 100},
        {"benchmark": "./bench", "metric": "wall_time", "unit": "s", "value": 2},
    ]
    post(online, [run | {"measurements": measurements} for run in levels((1, 0))])
    ranking = online.json("top")
    assert [item["name"] for item in ranking["items"]] == ["BenchmarkA", "BenchmarkB"]
    assert ranking["wholes"] == [] and "total" not in ranking


def test_a_report_calls_an_accepted_row_accepted_on_its_plot_too(online, server):
    post(online, [*branch(25, parse=100), pull(1, "h", "c24", timed(0, parse=150))])
    online.run("triage", "accept", "--pr", 1, *WHY)
    page = server.get(f"/comparison?project={online.environment['BENCHWATCH_PROJECT']}&pr=1")
    assert ">accepted<" in page
    assert ">changed<" not in page


def test_a_change_within_a_threshold_is_not_called_noise(online):
    (online.folder / "benchwatch.toml").write_text(
        '[[rule]]\nbenchmark = "parse"\nthreshold = "90%"\n'
    )
    online.run("apply")
    post(online, branch(25, parse=100))
    said = post(online, [pull(1, "h1", "c24", timed(0, parse=170))], "--wait").stdout
    assert "got worse within" in said and "no change" not in said
    assert re.search(r"unchanged +parse .* \+(69|70)\.\d% ", said)


def test_doubled_memory_fails_a_pull_request_and_opens_an_incident(online):
    def submit(index, factor, *flags, **options):
        file = online.folder / "go.txt"
        file.write_text(
            f"BenchmarkScan-2 500 {9000 + index % 5 * 20} ns/op"
            f" {640 * factor} B/op {5 * factor} allocs/op\n"
        )
        return online.run("submit", file, "--parent", f"c{index - 1}", *flags, **options)

    for index in range(10):
        submit(index, 1, "--commit", f"c{index}", "--branch", "main")
    pull_flags = ("--commit", "h", "--pr", 1, "--base-commit", "c9", "--wait")
    assert "✗ Regression: the benchmark got worse" in submit(10, 2, *pull_flags, status=1).stdout
    for index in range(10, 15):
        submit(index, 2, "--commit", f"c{index}", "--branch", "main")
    drain(online)
    incidents = online.json("findings")["incidents"]
    assert [(one["commit"], one["state"]) for one in incidents] == [("c10", "STATE_OPEN")]
