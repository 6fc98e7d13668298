"""Deleting and renaming, as an admin does it."""

import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from harness import CLIENT, DEADLINE, wait_for
from posting import levels, post, run_at
from servers import Server, drain, postgres_program
from stand_ins import Webhook
from whole_project import POLICY, check_answers, exported, fill, pull_request_run

LEAK = "zq7leaked"


@pytest.fixture
def site(postgres, tmp_path):
    """A server of its own, whose webhook is down until `hook.failures` is cleared."""
    url = postgres.new_database()

    def tables_with(text):
        words = [postgres_program("pg_dump"), "--data-only", url]
        parts = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        return {
            part.split()[0].removeprefix("public.")
            for part in parts.split("\nCOPY ")[1:]
            if text in part or text.encode().hex() in part
        }

    with Webhook([503] * 1000) as hook:
        (tmp_path / "alerts.toml").write_text(hook.notify_table("alerted"))
        with Server(tmp_path, "--database", url, "--config", tmp_path / "alerts.toml") as server:
            yield SimpleNamespace(
                client=lambda project="demo": server.client(tmp_path, project),
                hook=hook,
                page=server.get,
                sql=lambda statement: postgres.sql(url, statement),
                tables_with=tables_with,
            )


def with_series(run, *names):
    """`run` with more series of the same value, before its own."""
    more = [run["measurements"][0] | {"benchmark": name} for name in names]
    return run | {"measurements": more + run["measurements"]}


def names(client):
    return sorted((s["environment"], s["benchmark"]) for s in client.json("history")["series"])


def await_delivery(client):
    def is_queued():
        tasks = client.json("tasks")["tasks"]
        return tasks and all(task["topic"].startswith("deliver") for task in tasks)

    wait_for(is_queued, "a delivery to be queued")


def deliver(site, client):
    site.hook.failures.clear()
    client.run("tasks", "retry")
    drain(client)


def test_a_deleted_series_is_in_no_table_and_the_others_keep_their_triage(site):
    client = site.client("alerted")
    history = [with_series(run, f"get {LEAK}") for run in levels((15, 100), (15, 200))]
    history[3]["renames"] = [{"from_benchmark": "get", "to_benchmark": f"get {LEAK}"}]
    post(client, [*history, with_series(pull_request_run(7, 400, "c29"), f"get {LEAK}")])
    await_delivery(client)
    client.run("triage", "acknowledge", 1, "--bug", "4711", "--author", "team")
    client.run("triage", "accept", "--pr", 7, "--author", "team", "--reason", "needed")
    before = client.json("history", "parse")
    holders = {"series", "runs", "findings", "incident_states", "analyzed_windows"}
    assert site.tables_with(LEAK) >= holders | {"triage", "outbox"}

    said = client.run("delete", "series", "get *", "--yes").stdout
    assert "Deleted 0 runs, 1 series, 31 measurements and 1 finding" in said
    assert site.tables_with(LEAK) == set()
    assert client.json("history", "parse") == before
    (incident,) = client.json("findings")["incidents"]
    assert (incident["id"], incident["bug"], incident["finding_count"]) == ("1", "4711", 1)
    assert client.json("compare", "--pr", 7)["rows"][0]["accepted"]
    assert "30 already known" in post(client, history).stdout
    deliver(site, client)
    assert site.hook.accepted
    assert LEAK not in str(site.hook.accepted)
    client.run("export", "rest.jsonl")
    site.client("copy").run("import", "rest.jsonl")
    assert exported(site.client("copy")) == exported(client)


def test_a_deleted_run_takes_its_texts_and_findings_with_it(site):
    client = site.client()
    post(client, levels((15, 100)))
    bad = run_at(15, 900, labels={"key": LEAK}, hardware={"cpu_model": LEAK}, job=LEAK)
    bad["ancestry"][0]["subject"] = LEAK
    failure = {"status": "STATUS_FAILED", "output": LEAK}
    bad["measurements"].append({"benchmark": LEAK, "trials": [failure]})
    post(client, [bad])
    first_id = client.json("runs")["runs"][0]["id"]
    drain(client)
    assert client.json("findings")["findings"]
    client.run("delete", "run", first_id, "--yes")
    assert site.tables_with(LEAK) == set()
    assert client.json("findings")["findings"] == []
    assert "no run" in client.run("delete", "run", first_id, "--yes", status=2).stderr
    assert "Stored run" in post(client, [bad]).stdout
    assert len(client.json("history", "parse")["series"][0]["points"]) == 16


def test_a_deleted_environment_withdraws_the_incident_that_was_announced(site):
    client = site.client("alerted")
    site.hook.failures.clear()
    post(client, levels((25, 100)))
    post(client, [run_at(i, 100 if i < 15 else 200, environment=LEAK) for i in range(25)])
    drain(client)
    assert "25 runs, 1 series" in client.run("delete", "environment", LEAK, "--yes").stdout
    drain(client)
    assert site.tables_with(LEAK) == set()
    assert names(client) == [("lab", "parse")]
    assert site.hook.accepted[-1]["incident"]["state"] == "STATE_WITHDRAWN"
    assert "deleted its results" in site.page("/incident?project=alerted&id=1")
    assert 'it has "lab"' in client.run("delete", "environment", LEAK, status=2).stderr


def test_an_archive_undoes_the_deletion_of_all_runs(site):
    client = site.client()
    fill(client)
    before = exported(client)
    client.run("export", "all.jsonl")
    for environment in {run["environment"] for run in client.json("runs", "--limit", 1000)["runs"]}:
        client.run("delete", "environment", environment, "--yes")
    drain(client)
    assert "the project has no runs" in client.run("findings", status=2).stderr
    client.run("import", "all.jsonl")
    drain(client)
    check_answers(client)
    assert exported(client)[1:] == before[1:]


def test_a_commits_subject_stays_while_a_later_run_describes_it(site):
    client = site.client()
    own, later = levels((2, 100))
    own["ancestry"][0]["subject"] = LEAK
    later["ancestry"] += own["ancestry"][:1]
    post(client, [own, later])
    client.run("delete", "run", client.json("runs")["runs"][-1]["id"], "--yes")
    assert site.tables_with(LEAK) == {"commit_claims"}
    # The way out that docs/data.md gives.
    (client.folder / "all.jsonl").write_text(client.run("export").stdout.replace(LEAK, "***"))
    client.run("delete", "project", "demo", "--yes")
    client.run("import", "all.jsonl")
    assert site.tables_with(LEAK) == set()
    assert len(client.json("runs")["runs"]) == 1


def test_a_deleted_project_leaves_no_row_and_tokens_are_still_needed(site):
    client, other = site.client(), site.client("other")
    fill(client)
    post(other, levels((2, 100)))
    token = client.run("token", "create", LEAK, "--rights", "admin").stdout.strip()
    own = site.sql("SELECT id FROM projects WHERE name = 'demo'")
    done = other.run("delete", "project", "demo", "--yes", env={"BENCHWATCH_TOKEN": token})
    assert "tokens stop working" in done.stderr
    tables = site.sql(
        "SELECT table_name FROM information_schema.columns"
        " WHERE table_schema = 'public' AND column_name = 'project_id'"
    ).split()
    left = [t for t in tables if site.sql(f"SELECT 1 FROM {t} WHERE project_id = {own}")]
    assert (left, site.tables_with(LEAK)) == (["tokens"], set())
    assert site.sql("SELECT count(*) FROM reporting.history") == "2"
    other.run("runs", status=3)
    client.run("runs", status=3, env={"BENCHWATCH_TOKEN": token})


def test_deleting_series_makes_room_under_the_limit(postgres, tmp_path):
    (tmp_path / "small.toml").write_text("[limits]\nseries_per_project = 4\n")
    flags = ("--database", postgres.new_database(), "--config", tmp_path / "small.toml")
    with Server(tmp_path, *flags) as server:
        client = server.client(tmp_path)
        post(client, [with_series(run_at(0, 1), "a1", "a2", "b")])
        post(client, [with_series(run_at(1, 1), "c")], status=(2, 3))
        client.run("delete", "series", "a?", "--yes")
        post(client, [with_series(run_at(1, 1), "c", "a1")])
        post(client, [with_series(run_at(2, 1), "d")], status=(2, 3))
        # The last id goes to another series.
        client.run("delete", "series", "c", "--yes")
        client.run("delete", "series", "a1", "--yes")
        post(client, [with_series(run_at(2, 1), "d")])
        assert [name for _, name in names(client)] == ["b", "d", "parse"]
        assert [p["commit"] for p in client.json("history", "d")["series"][0]["points"]] == ["c2"]


def test_a_pattern_takes_whole_names_and_is_narrowed_by_flags(online):
    measurements = [
        {"benchmark": "read", "unit": "s", "value": 1},
        {"benchmark": "read", "unit": "B", "value": 1},
        {"suite": "io", "benchmark": "copy", "parameters": {"to": "/tmp/x"}, "value": 1},
    ]
    post(online, [run_at(0, 1) | {"measurements": measurements}])

    def count(*words):
        return int(online.json("delete", "series", *words, "--dry-run")["series_count"])

    assert [count("*"), count("read"), count("read", "--unit", "B"), count("*/tmp/*")] == [
        3,
        2,
        1,
        1,
    ]
    for words in (["rea"], ["read", "--environment", "other"], ["read", "--metric", "x"]):
        assert "no series matches" in online.run("delete", "series", *words, status=2).stderr
    for words in ([], ["series", ""], ["run", "x"], ["environment", "lab", "--unit", "s"]):
        online.run("delete", *words, "--yes", status=2)
    assert count("*") == 3


def answer(client, words, text):
    ours, theirs = pty.openpty()
    with open(ours, "wb", buffering=0) as keyboard:
        keyboard.write(text.encode())
        done = subprocess.run(
            [CLIENT, *words],
            env=client.environment,
            stdin=theirs,
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
    os.close(theirs)
    assert "This deletes" in done.stdout
    return done.returncode


def test_deleting_asks_first(online):
    post(online, [with_series(run_at(0, 1), "typo")])
    words = ["delete", "series", "typo"]
    piped = online.run(*words, stdin="y\n", status=2)
    assert ("series typo" in piped.stdout, "--yes" in piped.stderr) == (True, True)
    assert [answer(online, words, text) for text in ("\n", "no\n", "\x04")] == [2, 2, 2]
    assert len(names(online)) == 2
    assert answer(online, words, "y\n") == 0
    assert len(names(online)) == 1
    project = online.environment["BENCHWATCH_PROJECT"]
    assert answer(online, ["delete", "project", project], "y\n") == 2
    assert answer(online, ["delete", "project", project], project + "\n") == 0
    assert "has no project" in online.run("runs", status=2).stderr


def test_a_renamed_environment_keeps_history_triage_policy_and_tokens(site):
    client = site.client()
    fill(client)
    post(client, [run_at(i, 100, request_id=str(i), environment=LEAK) for i in range(2)])
    (client.folder / "benchwatch.toml").write_text(
        POLICY + f'[[rule]]\nname = "loose"\nenvironment = "{LEAK}"\nthreshold = "9%"\n'
    )
    client.run("apply")
    admin = client.run("token", "create", "admin", "--rights", "admin").stdout.strip()
    client.environment["BENCHWATCH_TOKEN"] = admin
    tied = client.run("token", "create", "ci", "--rights", "write", "--environment", LEAK)

    assert "policy's file" in client.run("rename", "environment", LEAK, "new").stderr
    assert site.tables_with(LEAK) == set()
    as_job = {"env": {"BENCHWATCH_TOKEN": tied.stdout.strip()}}
    post(client, [run_at(2, 100, environment="new")], **as_job)
    client.run("delete", "environment", "new", "--yes")

    before = client.json("findings")
    client.run("rename", "environment", "lab", "bench")
    assert str(client.json("findings")) == str(before).replace("'lab'", "'bench'")
    assert client.json("compare", "--pr", 7)["rows"][0]["accepted"]
    client.run("rename", "environment", "bench", "lab")
    check_answers(client)


def test_a_mistyped_environment_is_merged_and_its_runs_are_known_under_the_new_name(online):
    for name, commits in (("early.csv", range(3)), ("late.csv", range(2, 5))):
        (online.folder / name).write_text("commit,parse\n" + "".join(f"c{i},1\n" for i in commits))
    online.run("import", "early.csv", "--unit", "s", "--environment", "lba")
    online.run("import", "late.csv", "--unit", "s", "--environment", "lab")
    assert "--merge" in online.run("rename", "environment", "lba", "lab", status=2).stderr
    online.run("rename", "environment", "lba", "lab", "--merge")
    (series,) = online.json("history", "parse")["series"]
    assert (series["environment"], len(series["points"])) == ("lab", 5)
    again = online.run("import", "early.csv", "--unit", "s", "--environment", "lab")
    assert "0 new" in again.stdout


def test_a_renamed_project_keeps_its_tokens_and_queued_deliveries(site):
    client, renamed = site.client("alerted"), site.client("renamed")
    post(client, levels((15, 100), (15, 200)))
    post(site.client("taken"), levels((1, 100)))
    await_delivery(client)
    token = client.run("token", "create", "admin", "--rights", "admin").stdout.strip()
    client.environment["BENCHWATCH_TOKEN"] = renamed.environment["BENCHWATCH_TOKEN"] = token
    for name in ("taken", "not plain", ""):
        client.run("rename", "project", "alerted", name, status=2)
    assert "[[notify]]" in client.run("rename", "project", "alerted", "renamed").stderr
    assert len(renamed.json("findings")["incidents"]) == 1
    payloads = site.sql("SELECT encode(payload, 'escape') FROM outbox")
    assert "alerted" not in payloads
    client.run("runs", status=3)
    # That name has the operator's destination.
    assert "operator" in renamed.run("rename", "project", "renamed", "alerted", status=3).stderr


def test_uploads_beside_deletions_and_renames_stay_whole(online, server, tmp_path_factory):
    post(online, [with_series(run_at(0, 100), "junk")])
    poster = server.client(tmp_path_factory.mktemp("poster"))
    poster.environment = online.environment

    def upload():
        for i in range(1, 25):
            post(poster, [with_series(run_at(i, 100), "junk")])

    with ThreadPoolExecutor() as pool:
        uploads = pool.submit(upload)
        while not uploads.done():
            online.run("delete", "series", "junk", "--yes", status=(0, 2))
            online.run("rename", "environment", "lab", "all", "--merge", status=(0, 2))
        uploads.result()
    online.run("rename", "environment", "lab", "all", "--merge", status=(0, 2))
    drain(online)
    assert len(online.json("history", "parse")["series"][0]["points"]) == 25
    assert sum("run" in record for record in exported(online)) == 25
