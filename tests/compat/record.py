"""Records what this version stores: PYTHONPATH=tests/e2e python3 tests/compat/record.py VERSION

Run it once for a release that changed the API, the schema or the archive, after building.
What it wrote for an earlier release never changes.
"""

import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT
from posting import levels, post
from profiles import profiled
from servers import Postgres, Server, drain, postgres_program
from stand_ins import Webhook
from whole_project import fill, pull_request_run

HERE = Path(__file__).resolve().parent
VIEW_COLUMNS = """
    SELECT table_schema || '.' || table_name || ' ' || column_name || ' ' || data_type
    FROM information_schema.columns JOIN information_schema.views USING (table_schema, table_name)
    WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1"""
SAVED_RUNS = [*levels((3, 100)), profiled(pull_request_run(8, 200, "c2"), 200)]


def add_newer_kinds(client):
    """What the first release could not store. The tests compare it record by record."""
    post(client, [profiled(pull_request_run(8, 200, "c29"), 200)])
    client.run("triage", "assign", "--pr", 8, "--assignee", "parser-team", "--author", "ci-team")
    drain(client)


def record(out, scratch, postgres):
    url = postgres.new_database()
    with Webhook() as hook:
        (scratch / "alerts.toml").write_text(hook.notify_table() + 'name = "hook"\n')
        with Server(scratch, "--database", url, "--config", scratch / "alerts.toml") as server:
            client = server.client(scratch)
            fill(client)
            add_newer_kinds(client)
            client.run("export", out / "project.jsonl")
            post(client, SAVED_RUNS, "--save", out / "saved")
            secret = client.run("token", "create", "admin", "--rights", "admin").stdout
    # It opens nothing but this dump.
    (out / "token.txt").write_text(secret)
    (out / "views.txt").write_text(postgres.sql(url, VIEW_COLUMNS) + "\n")
    words = [postgres_program("pg_dump"), "--no-owner", "--no-privileges", url]
    dump = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    # Older psql programs do not know these commands.
    dump = re.sub(r"^\\(un)?restrict .*\n", "", dump, flags=re.MULTILINE)
    (out / "database.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))
    words = ["buf", "build", "--exclude-source-info", "--output", out / "api.binpb"]
    subprocess.run(words, cwd=ROOT / "proto", check=True)


if __name__ == "__main__":
    (HERE / sys.argv[1]).mkdir()
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work:
        running = Postgres(Path(home))
        try:
            record(HERE / sys.argv[1], Path(work), running)
        finally:
            running.stop()
