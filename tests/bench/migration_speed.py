"""Times the upgrade of a database of release 0.1.0.

Usage: /usr/bin/python3 tests/bench/migration_speed.py [POINTS]     (after a release build)
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workload import SUITE_SERIES, DurablePostgres, Project

# isort: split
from old_layout import old_database
from servers import ANY_PORTS, DAEMON

# Copies the first run, which is far quicker than posting. The upgrade does not touch samples.
GROW = """
    INSERT INTO runs (project_id, request_id, content_digest, environment, revision, branch,
                      job, imported, enters_history, start_time, body)
    SELECT project_id, i, '', environment, revision, branch, job, imported, true, start_time, body
    FROM runs, generate_series(2, {runs}) AS i;
    ALTER TABLE points DROP CONSTRAINT points_pkey;
    CREATE TEMPORARY TABLE first_run AS TABLE points;
    DO $$ BEGIN FOR i IN 2..{runs} LOOP
      INSERT INTO points
      SELECT project_id, i, series_id, value, status, direction, auxiliary, body FROM first_run;
    END LOOP; END $$;
    ALTER TABLE points ADD PRIMARY KEY (project_id, run_id, series_id);
    INSERT INTO observations
    SELECT project_id, i, block, body FROM generate_series(2, {runs}) AS i, observations;
    ANALYZE"""


def main(postgres, folder, points):
    project = Project(postgres, folder)
    project.grow(1)
    url = old_database(postgres, project.url)
    runs = points // SUITE_SERIES
    postgres.sql(url, GROW.format(runs=runs))
    postgres.sql(url, "CHECKPOINT")
    start = time.perf_counter()
    command = [DAEMON, *ANY_PORTS, "--database", url, "--services", "ingestion"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert any('"serving"' in line for line in server.stderr)
        seconds = time.perf_counter() - start
        server.terminate()
    stored = postgres.sql(url, "SELECT sum(cardinality(statuses)) FROM measurements")
    assert int(stored) == runs * SUITE_SERIES
    print(f"{int(stored):,} points in {seconds:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as name:
        database = DurablePostgres(Path(name))
        try:
            main(database, Path(name), int(sys.argv[1]) if sys.argv[1:] else 10_000_000)
        finally:
            database.stop()
