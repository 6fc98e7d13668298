"""A project with something of every kind that is stored, and how to tell two copies apart."""

import json

from posting import levels, post, run_at
from servers import drain

POLICY = """
tracked_branches = ["release/*"]

[[rule]]
name = "size"
benchmark = "binary"
budget = "2 MB"

[[rename]]
from = "old name"
to = "new name"
"""
HOSTILE = '=HYPERLINK("x"),\u00e9\n@all'


def detailed_run(index):
    trials = [
        {"samples": [0.1 + 0.2, 1e-300, 2.0**63], "seed": 2**64 - 1, "exit_code": 0},
        {"status": "STATUS_FAILED", "signal": 11, "output": "a\tb\n"},
        {"status": "STATUS_TIMED_OUT", "limit": "1.500s"},
    ]
    return run_at(
        index,
        0,
        environment="other",
        labels={"runner": "-1+1"},
        variables={"OMP_NUM_THREADS": "4"},
        links={"job": "https://ci.example.invalid/1"},
        hardware={"cpu_model": "model", "cores": 4},
    ) | {
        "measurements": [
            {"benchmark": HOSTILE, "parameters": {"n": "1"}, "unit": "s", "trials": trials},
            {"benchmark": "binary", "unit": "B", "value": 1_000_000},
            {"benchmark": "old name", "unit": "count", "value": 0},
        ]
    }


def pull_request_run(number, level, base):
    run = run_at(1000 + number, level, pull_request={"number": number, "base_commit": base})
    run["ancestry"][0]["parents"] = [base]
    return run


def fill(client):
    (client.folder / "benchwatch.toml").write_text(POLICY)
    client.run("apply")
    history = levels((15, 100), (15, 200))
    history[3]["ancestry"][0]["tags"] = ["v1"]
    post(client, [run | {"branch": "trunk", "default_branch": "trunk"} for run in history])
    post(client, [detailed_run(28), detailed_run(29)])
    post(client, [run_at(i, 200, branch="release/1") for i in range(30, 33)])
    post(client, [pull_request_run(7, 400, "c29")])
    drain(client)

    # A finding that is withdrawn again, with the run that caused it.
    post(client, [run_at(40, 900) | {"ancestry": [{"revision": "c40", "parents": ["c29"]}]}])
    drain(client)
    bad_run = client.json("runs", "--commit", "c40")["runs"][0]["id"]
    client.run("runs", "exclude", bad_run, "--reason", "a busy machine", "--author", "ci-team")
    decision = ("--author", "release-team", "--reason", "checks every bound")
    client.run("triage", "acknowledge", 1, "--bug", "4711", *decision)
    client.run("triage", "accept", "--pr", 7, *decision)
    drain(client)


def exported(client):
    """The archive's records, without what a server assigns: its name for it, and run ids."""
    records = [json.loads(line) for line in client.run("export").stdout.splitlines()]
    return comparable(records)


def comparable(records):
    del records[0]["archive"]["project"]
    for record in records:
        record.get("run", {}).get("run", {}).pop("id", None)
    return records


def check_answers(client):
    """What people would ask of the project that `fill` made."""
    drain(client)
    incident = client.json("findings")["incidents"][0]
    assert (incident["id"], incident["commit"], incident["bug"]) == ("1", "c15", "4711")
    assert incident["triage"][0]["author"] == "release-team"
    assert client.json("findings", "--branch", "release/1")["incidents"][0]["id"] == "1"
    assert client.json("compare", "--pr", 7)["rows"][0]["accepted"]
    assert len(client.json("history", "parse")["series"][0]["points"]) == 30
    assert len(client.json("history", "new name")["series"][0]["points"]) == 2
    client.run("compare", "--base", "v1", "--head", "c29", "--environment", "lab", status=1)
