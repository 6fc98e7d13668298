"""The made-up project that scale.py measures, and a durable PostgreSQL to hold it."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))

from harness import BUILD
from old_layout import old_database
from servers import Postgres, Server, postgres_program

SUITE_SERIES = 3500
WIDE_SERIES = 10_000
SERIES = {"suite": SUITE_SERIES, "wide": WIDE_SERIES, "huge": 100_000}


def timed(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def psql(url, *words):
    """The command that runs psql on that database."""
    return [postgres_program("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", *words, url]


class DurablePostgres(Postgres):
    """With every setting at its default, fsync among them."""

    def start(self):
        options = f"-k {self.folder} -c listen_addresses="
        data, log = self.folder / "data", self.folder / "log"
        self._run("pg_ctl", "start", "-D", data, "-l", log, "-o", options)


def measurement(series, commit, noise):
    """As load.cc makes it."""
    level = 1e-3 * (1 + series % 97) * (1.1 if commit > series * 7919 % 5000 else 1)
    value = level * noise.gauss(1, 0.01)
    return {
        "suite": f"suite{series // 500}",
        "benchmark": f"BM_ReadColumn_{series // 4}",
        "parameters": {"size": str(64 << series % 4)},
        "metric": "real_time",
        "unit": "s",
        "trials": [{"samples": [value * noise.uniform(0.995, 1.005) for _ in range(10)]}],
    }


class Project:
    """One project in a database of its own. Its environment `suite` has the long history."""

    def __init__(self, postgres, folder, suite_series=SUITE_SERIES):
        self.postgres, self.folder, self.url = postgres, folder, postgres.new_database()
        self.series = SERIES | {"suite": suite_series}
        self.commits = dict.fromkeys(SERIES, 0)
        self.pull_requests = 0

    def serve(self, *flags):
        return Server(self.folder, "--database", self.url, *flags)

    def sql(self, statement):
        return self.postgres.sql(self.url, statement)

    def baseline(self, runs):
        """A copy of the runs that meet this condition, as a row for each measurement."""
        url = old_database(self.postgres, self.url, runs)
        self.postgres.sql(url, "VACUUM ANALYZE")
        self.postgres.sql(url, "CHECKPOINT")
        return url

    def load_command(self, server, environment, runs, clients):
        """The command that posts runs of the environment's next commits."""
        series = self.series[environment]
        words = (server.address, "demo", environment, series, self.commits[environment], runs)
        self.commits[environment] += runs
        return [BUILD / "test-bin/bench_load", *map(str, (*words, clients))]

    def load(self, *arguments):
        """Runs that command, and returns the seconds that the posting took."""
        return float(subprocess.check_output(self.load_command(*arguments)))

    def await_analysis(self):
        while self.sql("SELECT count(*) FROM outbox") != "0":
            time.sleep(0.2)

    def grow(self, commits):
        """Brings the history to that length, and leaves it analysed, vacuumed and on disk."""
        with self.serve("--services", "ingestion") as server:
            self.load(server, "suite", commits - self.commits["suite"], 2)
        self.sql("UPDATE outbox SET due_time = now()")
        with self.serve():
            self.await_analysis()
        self.sql("VACUUM ANALYZE")
        self.sql("CHECKPOINT")

    def next_submit(self, on_branch):
        """Writes the results of a commit on top of the branch; returns the command's words."""
        number = self.commits["suite"]
        if on_branch:
            self.commits["suite"] += 1
            name, place = f"c{number}", ["--branch", "main"]
        else:
            self.pull_requests += 1
            name = f"p{self.pull_requests}"
            place = ["--pr", self.pull_requests, "--base-commit", f"c{number - 1}"]
        noise = random.Random(name)
        results = [measurement(series, number, noise) for series in range(self.series["suite"])]
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps({"runs": [{"measurements": results}]}))
        origin = ["--commit", name, "--parent", f"c{number - 1}", "--environment", "suite"]
        return ["submit", path, "--wait", *origin, *place]
