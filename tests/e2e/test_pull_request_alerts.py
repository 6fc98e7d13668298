"""What a pull request is told, on stand-ins for GitHub and GitLab."""

import pytest
from posting import levels
from pulls import named, pull_run
from servers import drain
from stand_ins import US

pytest_plugins = ["alerting_fixtures"]


def test_one_comment_follows_pushes_and_a_worse_verdict_adds_one_note(site, forge):
    site.start_with_history('public_url = "http://127.0.0.1/bw"\n' + forge.notify_table())

    def push(head, level):
        forge.heads[7] = head
        site.settle(pull_run(head, level))

    push("a", 100)
    assert len(forge.ours()) == 1
    push("b", 200)
    push("c", 200)
    report, note = forge.ours()
    assert "### ✗ Regression" in report
    assert "head c" in report
    assert "(<http://127.0.0.1/bw/comparison?project=demo&pr=7&head=c>)" in report
    assert "got worse** at `b`" in note

    push("d", 100)
    site.settle(pull_run("late", 200), pull_run("c", 200))
    assert "### ✓ No regression" in forge.ours()[0]

    # A force push back to an earlier commit.
    push("b", 200)
    assert "head b" in forge.ours()[0]
    assert forge.ours()[1:] == [note]
    red = forge.failure
    assert forge.states() == [
        ("a", "success"),
        ("b", red),
        ("c", red),
        ("d", "success"),
        ("b", red),
    ]
    last = forge.statuses[-1]
    assert last.get("context", last.get("name")) == "benchwatch/demo"
    assert last["description"] == "Regression: the benchmark got worse"

    # The head has moved on, and an old one's result changes no more than that.
    forge.heads[7] = "unmeasured"
    site.settle(pull_run("later", 100))
    assert "**Outdated:** the head is now `unmeasured`" in forge.ours()[0]
    assert "head b" in forge.ours()[0]
    assert forge.statuses[-1] == last
    counted = [line for line in site.server.get("/metrics").split("\n") if "deliveries" in line]
    assert any(forge.kind in line and "delivered" in line and line[-2:] != " 0" for line in counted)


def test_a_failure_is_worse_than_a_regression_and_a_hash_may_be_abbreviated(site, github):
    site.start_with_history(github.notify_table())
    github.heads[7] = "1234567" + "a" * 33
    site.settle(pull_run("1234567", 200))
    assert github.states() == [(github.heads[7], "failure")]
    github.heads[7] = "b"
    crashed = [{"benchmark": "parse", "unit": "ms", "status": "STATUS_FAILED"}]
    site.settle(pull_run("b", 100, measurements=crashed))
    report, note = github.ours()
    assert "### ✗ Failed" in report
    assert "got worse** at `b`. Failed" in note


def test_a_status_whose_answer_was_lost_is_not_left_standing(site, github):
    site.start_with_history(github.notify_table())
    github.heads |= {7: "a"}
    site.settle(pull_run("a", 200))

    def lose_the_answer(sent):
        github.serve(sent)
        github.once("GET", (401, {}))

    github.once("POST", lose_the_answer)
    for policy in ('[[rule]]\nthreshold = "500%"', ""):
        (site.folder / "benchwatch.toml").write_text(policy)
        site.client.run("apply")
        if policy:
            site.only_task(lambda task: task["parked"])
    drain(site.client)
    assert [state for _, state in github.states()] == ["failure", "success", "failure"]


def test_the_status_is_pending_until_all_shards_and_environments_report(site, forge):
    site.start_with_history(forge.notify_table())
    (site.folder / "benchwatch.toml").write_text('expected_environments = ["lab", "arm"]')
    site.client.run("apply")
    forge.heads[7] = "a"
    site.settle(pull_run("a", 100, shard=1, shard_count=2))
    assert "**Pending:** waiting for 1 shard and 1 environment" in forge.ours()[0]
    site.settle(named(pull_run("a", 100, shard=2, shard_count=2), ["other"]))
    assert {state for _, state in forge.states()} == {"pending"}
    site.settle(pull_run("a", 100, environment="arm"))
    assert forge.states()[-1] == ("a", "success")
    (report,) = forge.ours()
    assert "Pending" not in report
    assert "on arm" in report
    assert "other" in report


def test_late_base_results_policy_exclusion_and_acceptance_renew_the_verdict(site, github):
    site.start(github.notify_table())
    github.heads[7] = "a"
    site.settle(pull_run("a", 200))
    assert github.states() == [("a", "success")]
    assert github.statuses[0]["description"].startswith("Not judged")
    site.settle(*levels((20, 100)))
    assert github.states()[-1] == ("a", "failure")

    def state_after(*command):
        site.client.run(*command)
        drain(site.client)
        return github.statuses[-1]["state"]

    (site.folder / "loose.toml").write_text('[[rule]]\nthreshold = "500%"')
    (site.folder / "empty.toml").write_text("")
    assert state_after("apply", "loose.toml") == "success"
    assert state_after("apply", "empty.toml") == "failure"
    why = ("--reason", "as @all agreed", "--author", "release-team")
    assert state_after("runs", "exclude", 1, *why) != "failure"
    assert state_after("runs", "restore", 1) == "failure"
    assert state_after("triage", "accept", "--pr", 7, *why) == "success"
    assert "release-team" in github.ours()[0]
    assert "@all" not in github.ours()[0]
    assert len(github.ours()) == 2


def test_only_what_may_have_changed_is_read_and_only_what_did_is_written(site, github):
    site.start_with_history(github.notify_table())
    github.heads |= {7: "a", 8: "b"}
    github.closed.add(8)
    site.settle(pull_run("a", 100), pull_run("b", 200, number=8))
    assert github.ours(8) == []

    def methods_after(step):
        github.requests.clear()
        step()
        drain(site.client)
        return {request.method for request in github.requests}

    def apply(branch):
        (site.folder / "benchwatch.toml").write_text(f'tracked_branches = ["{branch}"]')
        site.client.run("apply")

    assert methods_after(lambda: apply("one")) == {"GET"}
    assert methods_after(lambda: site.post(*levels((1, 100), start=20))) == set()
    (site.folder / "old.csv").write_text("commit,parse [ms]\nc18,100\nc19,100")
    assert methods_after(lambda: site.client.run("import", "old.csv", "--environment=lab")) == set()
    site.sql("UPDATE runs SET receive_time = now() - interval '15 days'")
    assert methods_after(lambda: apply("two")) == set()


def test_a_huge_report_is_trimmed_and_keeps_its_worst_row(site, github):
    names = [f"{index}-{'長' * 90}" for index in range(260)]
    site.start(github.notify_table())
    site.post(*(named(run, ["slow", *names]) for run in levels((12, 100), start=8)))
    head = named(pull_run("a", 100), names)
    head["measurements"].append({"benchmark": "slow", "unit": "ms", "value": 500})
    github.heads[7] = "a"
    site.settle(head)
    (report,) = github.ours()
    assert 55_000 < len(report.encode()) < 60_000
    assert report.index("`slow`") < report.index("<details>") < report.index("did not fit")


@pytest.mark.parametrize("kind", ["github", "app", "gitlab"])
def test_a_lost_or_deleted_comment_is_never_doubled_nor_taken_from_others(site, kind, request):
    forge = request.getfixturevalue("gitlab" if kind == "gitlab" else "github")
    forge.is_app = kind == "app"
    site.start_with_history(forge.notify_table())
    for _ in range(205):
        forge.add_comment("Looks good.")

    def lose_the_answer(sent):
        marker = sent.json["body"].split("\n")[0]
        # All but the nonce can be known beforehand.
        forge.add_comment(marker.rsplit(" ", 2)[0] + " 0 -->\nmine")
        forge.serve(sent)
        forge.add_comment(sent.json["body"])
        forge.add_comment("> " + sent.json["body"])

    def of_others():
        return [each["body"] for each in forge.comments.values() if each["by"] != US]

    forge.once("POST .*/(comments|notes)", lose_the_answer)
    forge.heads[7] = "a"
    site.settle(pull_run("a", 200))
    assert len(forge.ours()) == 1
    assert any(each.query.get("page") == "3" for each in forge.requests)
    theirs = of_others()

    forge.comments = {key: each for key, each in forge.comments.items() if each["by"] != US}
    forge.heads[7] = "b"
    site.settle(pull_run("b", 100))
    (report,) = forge.ours()
    assert "head b" in report
    assert of_others() == theirs


def test_a_crash_between_sending_and_recording_leaves_one_comment_and_one_note(site, github):
    config = github.notify_table()
    site.start_with_history(config)

    def crash(sent):
        github.serve(sent)
        site.server.kill()

    for head, level, comments in (("a", 100, 1), ("b", 200, 2)):
        github.heads[7] = head
        github.once("GET .*/pulls/7", (401, {}))
        site.post(pull_run(head, level))
        site.only_task(lambda task: task["parked"])
        github.once("POST .*/comments", crash)
        site.sql("UPDATE outbox SET parked = false")
        site.server.process.wait(60)
        assert len(github.ours()) == comments
        site.sql("UPDATE outbox SET lease_end = now()")
        site.start(config)
        drain(site.client)
        assert len(github.ours()) == comments
    assert "got worse**" in github.ours()[1]


def test_an_incident_is_commented_on_the_pull_request_that_brought_it_in(site, forge):
    site.start(forge.notify_table())
    runs = levels((20, 100), (12, 150), (12, 300), (8, 150))
    # Neither c20 nor c32 is measured, so that both incidents have two suspects.
    for gap in (32, 20):
        skipped = runs.pop(gap)
        runs[gap]["ancestry"] += skipped["ancestry"]
    forge.merged = {"c20": 3, "c21": 4, "c32": 5, "c33": 5}
    site.settle(*runs[:31])
    assert {"c20", "c21"} == {each.path.split("/")[-2] for each in forge.requests}
    assert forge.comments == {}
    site.settle(*runs[31:42])
    (comment,) = forge.ours(5)
    assert "✗ Regression: incident 2" in comment
    assert "| `parse` | +" in comment
    site.settle(*runs[42:])
    (comment,) = forge.ours(5)
    assert "✓ Recovered: incident 2" in comment


def test_the_comments_of_merged_incidents_all_tell_of_the_recovery(site, github):
    site.start(github.notify_table())
    runs = levels((20, 100), (12, 150), (8, 100))
    later = levels((21, 100), (11, 150), (8, 100))
    for run, other in zip(runs, later, strict=True):
        run["measurements"] += named(other, ["link"])["measurements"]
    github.merged = {"c20": 3, "c21": 4}
    site.settle(*runs[:32])
    assert all("✗ Regression" in github.ours(number)[0] for number in (3, 4))
    # Without the run of c20, nothing tells the two causes apart.
    site.client.run("runs", "exclude", 21, "--reason", "busy machine", "--author", "release-team")
    site.settle(*runs[32:])
    for number in (3, 4):
        (comment,) = github.ours(number)
        assert "✓ Recovered: incident 1" in comment
