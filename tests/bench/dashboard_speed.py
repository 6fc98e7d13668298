"""Times the dashboards' SQL on a history, and on one that is ten times as long.

Usage: /usr/bin/python3 tests/bench/dashboard_speed.py      (after a release build)
"""

import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from posting import post, run_at
from reporting import DASHBOARDS, choose_variables, fill_in, psql, select, targets
from servers import Server

SERIES, COMMITS = 3500, (100, 1000)
# Copies the first run, which is far quicker than posting.
GROW = """
    WITH added AS (
      INSERT INTO runs (project_id, request_id, content_digest, environment, revision, branch,
                        job, imported, enters_history, start_time, body)
      SELECT project_id, i, '', environment, 'c' || i, branch, job, imported, true,
             start_time + i * interval '1 hour', body
      FROM runs, generate_series((SELECT count(*) FROM runs), {commits} - 1) AS i WHERE id = 1
      RETURNING id)
    INSERT INTO measurements
    SELECT project_id, added.id, block, point_values, statuses, flags, trials, details
    FROM added, measurements WHERE run_id = 1 ORDER BY 2, 3;
    ANALYZE"""


def milliseconds(url, query):
    """The best of three tries."""
    done = psql(url, "-c", r"\timing on", *("-c", query) * 3)
    assert done.returncode == 0, done.stderr
    return min(map(float, re.findall(r"^Time: ([\d.]+) ms", done.stdout, re.M)))


def time_queries(url):
    times = {}
    for name, dashboard in DASHBOARDS.items():
        variables = choose_variables(url, dashboard)
        queries = [(v["label"], v["query"]) for v in dashboard["templating"]["list"]]
        queries += [(title, t["rawSql"]) for title, t in targets(dashboard, "benchwatch-views")]
        for title, query in queries:
            times[f"{name}: {title}"] = milliseconds(url, fill_in(query, variables))
    return times


def main(folder):
    url = f"host={folder}/postgres user=benchwatch dbname=postgres"
    with Server(folder, "--data-dir", folder, "--services", "ingestion") as server:
        measurements = [{"benchmark": f"b{i}", "unit": "s", "value": i + 1} for i in range(SERIES)]
        post(server.client(folder), [run_at(0, 1) | {"measurements": measurements}])
        results = []
        for commits in COMMITS:
            select(url, GROW.format(commits=commits))
            results.append(time_queries(url))
    print(
        f"{SERIES} series; milliseconds at {COMMITS[0]} and {COMMITS[1]} commits, and their ratio"
    )
    for title, short in results[0].items():
        print(f"{title:45} {short:8.1f} {results[1][title]:8.1f} {results[1][title] / short:6.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
