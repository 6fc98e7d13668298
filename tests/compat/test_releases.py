"""What each recorded release stored still opens, and what it offered is still there."""

import gzip
import json
import shutil
import subprocess

import pytest
from harness import ROOT, need
from posting import levels, post
from record import HERE, VIEW_COLUMNS
from servers import Server, postgres_program
from stand_ins import Webhook
from whole_project import check_answers, comparable, exported

RELEASES = sorted(path.parent.name for path in HERE.glob("*/api.binpb"))
each_release = pytest.mark.parametrize("release", RELEASES or [None])
# Later analyses may correct these.
DERIVED = {"incident_state", "finding", "withdrawn_finding", "end"}


def stored(records):
    return [record for record in records if not DERIVED & record.keys()]


def recorded(release):
    lines = (HERE / release / "project.jsonl").read_text().splitlines()
    return stored(comparable([json.loads(line) for line in lines]))


@each_release
def test_its_database_opens_whole(release, postgres, tmp_path):
    url = postgres.new_database()
    dump = gzip.decompress((HERE / release / "database.sql.gz").read_bytes())
    psql = [postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", url]
    subprocess.run(psql, input=dump, check=True, stdout=subprocess.DEVNULL)
    with Webhook() as hook:
        (tmp_path / "alerts.toml").write_text(hook.notify_table() + 'name = "hook"\n')
        with Server(tmp_path, "--database", url, "--config", tmp_path / "alerts.toml") as server:
            client = server.client(tmp_path)
            client.run("runs", status=3)
            client.environment["BENCHWATCH_TOKEN"] = (HERE / release / "token.txt").read_text()
            assert stored(exported(client))[1:] == recorded(release)[1:]
            check_answers(client)

            repeated = [levels((1, 100))[0] | {"branch": "trunk", "default_branch": "trunk"}]
            receipt = json.loads(post(client, repeated, "--output", "json").stdout)["receipts"][0]
            assert receipt["duplicate"]
            post(client, levels((1, 100)), "--environment", "new")
            check_answers(client)
        assert hook.accepted == []
    columns = (HERE / release / "views.txt").read_text().splitlines()
    assert columns and set(columns) <= set(postgres.sql(url, VIEW_COLUMNS).splitlines())


@each_release
def test_its_archive_imports_whole(release, postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        client.run("import", HERE / release / "project.jsonl")
        check_answers(client)
        assert stored(exported(client))[1:] == recorded(release)[1:]


@pytest.mark.parametrize("release", [path.parent.name for path in sorted(HERE.glob("*/saved"))])
def test_its_saved_runs_open_whole(release, postgres, tmp_path):
    saved = shutil.copytree(HERE / release / "saved", tmp_path / "saved")
    runs = [run for file in saved.glob("*.json") for run in json.loads(file.read_text())["runs"]]
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        (series,) = client.json("history", "parse", saved)["series"]
        assert len(series["points"]) == 3
        client.run("submit", saved)
        listed = [client.json("runs", run["id"]) for run in client.json("runs")["runs"]]
    assert len(runs) == 4
    assert {run["request_id"]: run["measurements"] for run in listed} == {
        run["request_id"]: run["measurements"] for run in runs
    }


@each_release
def test_its_api_is_not_broken(release, tmp_path):
    def breaks(folder):
        words = [need("buf"), "breaking", "--against", HERE / release / "api.binpb"]
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        return done.returncode and done.stdout + done.stderr

    assert not breaks(ROOT / "proto")
    changed = shutil.copytree(ROOT / "proto", tmp_path / "proto") / "benchwatch/v1/run.proto"
    changed.write_text(changed.read_text().replace("bool dirty =", "bool clean ="))
    assert "dirty" in breaks(tmp_path / "proto")
