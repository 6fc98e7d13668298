"""Measurements as release 0.1.0 stored them: in the tables points, observations and samples."""

import subprocess

from harness import ROOT
from servers import postgres_program

TABLES = ("points", "observations", "samples")
_POINTS = """measurements, generate_subscripts(statuses, 1) AS slot,
    LATERAL (SELECT {little_endian} AS bytes FROM float8send(point_values[slot]) AS big) AS number
    WHERE statuses[slot] IS NOT NULL AND {{runs}}""".format(
    little_endian=" || ".join(f"substr(big, {place}, 1)" for place in range(8, 0, -1))
)
# The old rows of the runs that meet the condition `runs`. Each of their measurements must be a
# time with one OK trial.
ROWS = {
    "points": rf"""
        SELECT project_id, run_id, block * 128 + slot AS series_id, point_values[slot] AS value,
          1::smallint AS status, 1::smallint AS direction, false AS auxiliary,
          '\x3001400149'::bytea || bytes || '\x520b080119'::bytea || bytes AS body
        FROM {_POINTS} ORDER BY 1, 2, 3""",
    "observations": rf"""
        SELECT project_id, run_id, block,
          string_agg(set_byte('\x00010102', 0, slot) || bytes, '' ORDER BY slot) AS body
        FROM {_POINTS} GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""",
    "samples": "SELECT * FROM samples WHERE {runs} ORDER BY 1, 2, 3",
}
_RUN_COLUMNS = """project_id, id, request_id, content_digest, environment, revision, branch,
    pull_request, job, imported, enters_history, excluded, start_time, receive_time, body"""
_OTHER_ROWS = {
    "projects": "SELECT id, name, default_branch, is_public, settings_version FROM projects",
    "commits": "SELECT project_id, revision, commit_time, body FROM commit_claims",
    "runs": f"SELECT {_RUN_COLUMNS} FROM runs",
    "series": "SELECT * FROM series",
}


def _psql(url, *words, data=None):
    command = [postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", *words, url]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def old_database(postgres, source, runs="true"):
    """A new database with release 0.1.0's schema and the runs of `source`. Returns its URL."""
    url = postgres.new_database()
    scripts = sorted((ROOT / "storage/migrations").glob("000?_*.sql"))
    versions = """
        CREATE TABLE migrations (version integer PRIMARY KEY, name text NOT NULL);
        INSERT INTO migrations SELECT generate_series(1, 9), ''"""
    _psql(url, *(f"--file={script}" for script in scripts), "-c", versions)
    for table, rows in (_OTHER_ROWS | ROWS).items():
        data = _psql(source, "-c", f"COPY ({rows.format(runs=runs)}) TO STDOUT")
        _psql(url, "-c", f"COPY {table} FROM STDIN", data=data)
    postgres.sql(url, "SELECT setval('runs_id_seq', max(id)) FROM runs")
    return url
