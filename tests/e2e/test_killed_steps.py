"""A CI step that is recorded only when it does not finish."""

import json

from posting import write_runs
from servers import drain

PULL = ("--commit", "p1", "--pr", 7, "--wait")


def submit(client, ending, *place, **options):
    """One line for every outcome, with the report that the step left."""
    report = [{"benchmark": name, "unit": "s", "value": 1} for name in ("a", "b")]
    file = write_runs(client.folder / "report.json", [{"measurements": report}])
    flags = ("--status", ending, "--limit", "150m", "--name", "tests", "--environment", "lab")
    return client.run("submit", file, *flags, *place, **options)


def build_main(client, commits, killed):
    for index in commits:
        place = ("--commit", f"c{index}", "--parent", f"c{index - 1}", "--branch", "main")
        submit(client, "timed_out" if index in killed else "ok", *place)
    drain(client)


def test_only_a_time_out_of_the_base_itself_excuses_a_pull_requests(online):
    build_main(online, range(8), killed={2})
    flags = (*PULL, "--base-commit", "c7", "--parent", "c7", "--output", "json")
    row = json.loads(submit(online, "timed_out", *flags, status=1).stdout)["rows"][0]
    assert (row["benchmark"], row["verdict"]) == ("tests", "VERDICT_FAILED")
    assert row["failures"]["base_trial_count"] == 8
    excused = submit(
        online, "timed_out", "--commit", "p2", "--pr", 8, "--base-commit", "c2", "--wait"
    )
    assert "times out on the base too" in excused.stdout


def test_time_outs_on_a_branch_are_an_incident_that_recovers(online):
    def incidents():
        found = online.json("findings", "--all")
        assert {finding["kind"] for finding in found["findings"]} == {"KIND_FAILURE"}
        return [(one["commit"], one["state"]) for one in found["incidents"]]

    build_main(online, range(12), killed=range(6, 12))
    assert incidents() == [("c6", "STATE_OPEN")]
    build_main(online, range(12, 20), killed=())
    assert incidents() == [("c6", "STATE_RECOVERED")]
