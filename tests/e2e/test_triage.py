"""Decisions about incidents and about the slowdowns of pull requests."""

import json

import pytest
from posting import post
from pulls import branch, policy, pull, rows, timed, verdicts
from servers import drain

WHY = ("--author", "release-team", "--reason", "checks bounds now")


def waiting(client, *flags):
    return [incident["id"] for incident in client.json("triage", *flags)["incidents"]]


def test_an_incident_keeps_its_triage_through_reanalysis_and_on_other_branches(online):
    post(online, branch(20, parse=100) + branch(12, start=20, parse=150))
    drain(online)
    assert waiting(online) == ["1"]
    online.run("triage", "acknowledge", 1, env={"GITLAB_USER_LOGIN": "on-call"})
    online.run("triage", "link", 1, "--bug", "BUG-7", env={"USER": "on-call"})
    assert (waiting(online), waiting(online, "--all")) == ([], ["1"])
    online.run("triage", "reopen", 1, *WHY)
    assert waiting(online) == ["1"]
    first, again = (online.json("triage", "accept", 1, *WHY) for _ in range(2))
    assert first == again

    post(online, branch(3, start=32, fields={"branch": "stable"}, parse=150))
    online.run("apply", policy(online, 'tracked_branches = ["stable"]'))
    drain(online)
    for name in ("main", "stable"):
        [incident] = online.json("findings", "--branch", name)["incidents"]
        assert (incident["disposition"], incident["bug"]) == ("DISPOSITION_ACCEPTED", "BUG-7")
        assert [entry["author"] for entry in incident["triage"]][1:3] == ["on-call", "release-team"]
    text = online.run("findings").stdout
    assert "Linked to BUG-7 by on-call" in text
    assert "checks bounds now" in text


def test_a_merge_keeps_the_decisions_about_both_incidents(online):
    before, after = branch(20, a=100, b=100), branch(12, start=22, a=150, b=150)
    between = branch(2, start=20, a=150, b=100)
    post(online, before + after)
    stored = post(online, between, "--output", "json").stdout
    drain(online)
    ids = sorted(waiting(online))
    assert len(ids) == 2
    for incident in ids:
        online.run("triage", "acknowledge", incident, "--bug", f"BUG-{incident}", *WHY)
    online.run("triage", "assign", ids[1], "--assignee", " Ada ", *WHY)
    for receipt in json.loads(stored)["receipts"]:
        online.run("runs", "exclude", receipt["run_id"], *WHY)
    drain(online)
    [merged] = online.json("triage", "--all")["incidents"]
    assert [entry["bug"] for entry in merged["triage"]][:2] == [f"BUG-{one}" for one in ids]
    assert merged["assignee"] == "Ada"
    assert len(online.json("triage", "noise", ids[1], *WHY)["triage"]) == 4
    assert "Unassigned by release-team" in online.run("triage", "unassign", ids[1], *WHY).stdout
    assert waiting(online, "--all", "--assignee", "Ada") == []


@pytest.fixture
def push(online):
    """Posts a head of pull request 1, and checks the exit status of its `submit --wait`."""
    post(online, branch(25, parse=100, draw=100))
    hours = iter(range(1000, 2000))

    def push(head, status, **levels):
        hour = next(hours)
        run = pull(1, head, "c24", timed(hour, **levels), hour)
        return post(online, [run], "--wait", status=status).stdout

    return push


def test_an_acceptance_covers_only_the_slowdowns_that_it_saw(online, push):
    push("h1", 1, parse=130, draw=100)
    assert online.json("triage", "accept", "--pr", 1, *WHY)["row_count"] == 1
    report = online.json("compare", "--pr", 1)
    assert (report["verdict"], rows(report)["parse"]["accepted"]) == ("VERDICT_CHANGED", True)
    assert "Accepted by release-team" in push("h1", 0, parse=130, draw=100)
    assert "✓ Accepted: 1 of 2 benchmarks got worse" in push("h2", 0, parse=131, draw=100)
    assert "worse than what was accepted" in push("h3", 1, parse=170, draw=100)
    push("h4", 1, parse=130, draw=130)
    report = online.json("compare", "--pr", 1, status=1)
    assert verdicts(report) == {"parse": "changed", "draw": "regression"}
    post(online, [pull(2, "other", "c24", timed(0, parse=130))], "--wait", status=1)

    online.run("triage", "accept", "--pr", 1, *WHY)
    online.run("compare", "--pr", 1, "--strict")
    online.run("triage", "reopen", "--pr", 1, *WHY)
    online.run("compare", "--pr", 1, status=1)


def test_noise_is_of_one_head(online, push):
    push("h1", 1, parse=130, draw=100)
    online.run("triage", "noise", "--pr", 1, *WHY)
    online.run("compare", "--pr", 1)
    push("h2", 1, parse=130, draw=100)


def test_a_slower_suite_and_a_passed_budget_can_be_accepted(online):
    def suite(level):
        return timed(level, **{f"b{i}": level for i in range(12)})

    post(online, branch(25, **{f"b{i}": 100 for i in range(12)}))
    post(online, [pull(1, "h1", "c24", suite(150))], "--wait", status=1)
    online.run("triage", "accept", "--pr", 1, *WHY)
    assert online.json("compare", "--pr", 1)["suite_rows"][0]["accepted"]
    online.run("apply", policy(online, '[[rule]]\nbenchmark = "b0"\nbudget = "120ms"'))
    online.run("compare", "--pr", 1, status=1)
    online.run("triage", "accept", "--pr", 1, *WHY)
    post(online, [pull(1, "h2", "c24", suite(151), hour=1001)], "--wait")
    post(online, [pull(1, "h3", "c24", suite(250), hour=1002)], "--wait", status=1)


def test_accepting_a_slower_suite_does_not_cover_a_benchmark_that_had_held(online):
    def suite(level, last):
        return {f"b{i}": level for i in range(11)} | {"last": last}

    post(online, branch(25, **suite(100, 100)))
    post(online, [pull(1, "h1", "c24", timed(0, **suite(150, 101)))], "--wait", status=1)
    online.run("triage", "accept", "--pr", 1, *WHY)
    post(online, [pull(1, "h2", "c24", timed(1, **suite(150, 150)), hour=1001)])
    report = online.json("compare", "--pr", 1, status=1)
    assert [row["benchmark"] for row in report["rows"] if not row["accepted"]] == ["last"]


@pytest.mark.parametrize(
    ("landing", "level", "accepted"),
    [
        ({"parents": ["c24", "h1"]}, 130, True),
        ({"subject": "Check bounds (#1)"}, 130, True),
        ({"subject": "Check bounds (#1)"}, 200, False),
        ({"subject": "Something else (#11)"}, 130, False),
    ],
)
def test_an_accepted_slowdown_lands_as_accepted(online, push, landing, level, accepted):
    push("h1", 1, parse=130, draw=100)
    online.run("triage", "accept", "--pr", 1, *WHY)
    landed = branch(12, start=25, parse=level, draw=100)
    landed[0]["ancestry"][0] |= landing
    post(online, landed)
    drain(online)
    [incident] = online.json("triage", "--all")["incidents"]
    reasons = [entry["reason"] for entry in incident["triage"]]
    assert reasons == (["checks bounds now (on pull request 1)"] if accepted else [])


def test_mistakes_are_named(online, push):
    push("h1", 0, parse=100, draw=100)
    for words, cause in (
        (("accept", "--pr", 1, *WHY), "has no slowdown"),
        (("accept", "--pr", 2, *WHY), "pull request 2 has no results"),
        (("accept", 9, *WHY), "there is no incident 9"),
        (("accept", 9, "--pr", 1, *WHY), "either one incident"),
        (("accept", 9, "--author", "a"), "needs --reason"),
        (("acknowledge", 9), "--author"),
        (("acknowledge", 9, "--author", "a" * 300), "at most 255 bytes"),
        (("link", 9, *WHY), "needs --bug"),
        (("approve", 9), "is not a decision"),
    ):
        assert cause in online.run("triage", *words, status=(2, 3)).stderr


def test_an_assignee_is_exported_and_imported(online):
    post(online, branch(20, parse=100) + branch(12, start=20, parse=150))
    drain(online)
    online.run("triage", "assign", 1, "--assignee", "Ada", *WHY)
    (online.folder / "archive.jsonl").write_text(online.run("export").stdout)
    copy = ("--project", online.environment["BENCHWATCH_PROJECT"] + "-copy")
    online.run("import", "archive.jsonl", *copy)
    assert waiting(online, "--assignee", "Ada", *copy) == ["1"]
