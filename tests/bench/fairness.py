"""A small project's verdict beside the load of others, against an idle server in the same run.

    cmake --build --preset release --target all benchmarks
    python3 tests/bench/fairness.py [uploads] [reanalyses] [exports] [http] [memory]

/healthz is polled throughout. The exit status is 1 if a bar is missed.
"""

import re
import select
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from workload import DurablePostgres, timed

# isort: split
from harness import BUILD, CLIENT, wait_for
from posting import levels, post, run_at
from servers import Server

MOST_TIMES_IDLE = 20
MOST_HEALTH_SECONDS = 2
MOST_MEGABYTES = 500
VERDICTS = 5
LARGE_PROJECTS = [f"large{number}" for number in range(4)]


def report(what, figures, met):
    print(f"{what:36} {figures}: {'met' if met else 'MISSED'}")
    return met


class Bench:
    """A server with the project `small`. Each load is a context, which yields a function that
    tells whether the load still lasts."""

    def __init__(self, postgres, url, server, folder):
        self.postgres, self.url, self.server, self.folder = postgres, url, server, folder
        self.small = server.client(folder, "small")
        post(self.small, levels((30, 100)), "--wait")
        self.commits = count(30)

    def number(self, statement):
        return int(self.postgres.sql(self.url, statement))

    def settle(self):
        while self.number("SELECT count(*) FROM outbox"):
            time.sleep(0.2)

    def time_verdict(self):
        return timed(post, self.small, [run_at(next(self.commits), 100)], "--wait", status=(0, 1))

    def load_command(self, project, series, runs, clients):
        words = (self.server.address, project, "suite", series, 0, runs, clients)
        return [BUILD / "test-bin/bench_load", *map(str, words)]

    def count_runs(self, project):
        projects = f"SELECT id FROM projects WHERE name = '{project}'"
        return self.number(f"SELECT count(*) FROM runs WHERE project_id IN ({projects})")

    def fill(self, project):
        if self.count_runs(project) == 0:
            subprocess.check_output(self.load_command(project, 3500, 750, 2))
        self.settle()

    @contextmanager
    def uploads(self):
        """200 waiting uploads"""
        command = self.load_command("crowd", 5000, 400, 200)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as clients:
            wait_for(lambda: self.count_runs("crowd"), "the first upload")
            yield lambda: self.count_runs("crowd") <= 200
        assert clients.returncode == 0 and self.count_runs("crowd") == 400, "an upload was lost"

    @contextmanager
    def reanalyses(self):
        """four reanalyses"""
        for project in LARGE_PROJECTS:
            self.fill(project)
        policy = self.folder / "policy.toml"
        policy.write_text('[[rule]]\nbenchmark = "*"\nthreshold = "3%"\n')
        claimed = "SELECT count(lease_end) FROM outbox WHERE subject LIKE 'large%'"
        with ExitStack() as stack:
            for project in LARGE_PROJECTS:
                stack.enter_context(self.start(project, "apply", policy))
            wait_for(lambda: self.number(claimed) == 4, "the reanalyses to start")
            yield lambda: self.number(claimed) == 4

    @contextmanager
    def exports(self):
        """16 exports that nobody reads"""
        self.fill(LARGE_PROJECTS[0])
        with ExitStack() as stack:
            exports = [
                stack.enter_context(self.start(LARGE_PROJECTS[0], "export")) for _ in range(16)
            ]
            for export in exports:
                stack.callback(export.kill)
            select.select([export.stdout for export in exports], [], [])
            yield lambda: all(export.poll() is None for export in exports)

    @contextmanager
    def http(self):
        """eight slow HTTP clients"""
        host, port = self.server.http.split(":")
        with ExitStack() as stack:
            slow = [stack.enter_context(socket.create_connection((host, port))) for _ in range(8)]
            for client in slow:
                client.sendall(b"GET / HTTP/1.1\r\nHost: local")
            yield lambda: not select.select(slow, [], [], 0)[0]

    def start(self, project, *words):
        environment = self.server.client(self.folder, project).environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([CLIENT, *words], cwd=self.folder, env=environment, **pipes)

    def measure(self, load):
        """The slowest verdict counts, against the median of an idle server's."""
        self.settle()
        idle = statistics.median(self.time_verdict() for _ in range(2 * VERDICTS + 1))
        with polling_health(self.server) as health, load() as lasts:
            times = [self.time_verdict()]
            while len(times) < VERDICTS and lasts():
                times.append(self.time_verdict())
        ratio = max(times) / idle
        figures = f"slowest of {len(times)}: {max(times) * 1e3:.0f} ms / {idle * 1e3:.0f} ms"
        return report(
            load.__doc__,
            f"{figures} = {ratio:.1f}, at most {MOST_TIMES_IDLE}",
            ratio <= MOST_TIMES_IDLE,
        ) & report(
            "  /healthz",
            f"slowest of {len(health)}: {max(health) * 1e3:.0f} ms",
            max(health) <= MOST_HEALTH_SECONDS,
        )


@contextmanager
def polling_health(server):
    """Yields a growing list of the seconds that /healthz took. A failure is infinitely long."""
    seconds, done = [], threading.Event()

    def poll():
        while not done.is_set():
            try:
                seconds.append(timed(server.get, "/healthz"))
            except OSError:
                seconds.append(float("inf"))
            done.wait(0.05)

    poller = threading.Thread(target=poll)
    poller.start()
    try:
        yield seconds
    finally:
        done.set()
        poller.join()


def measure_memory(postgres, folder):
    """The first commit has no baseline, so the second costs more. Each gets a new server."""
    url, path, met = postgres.new_database(), folder / "wide.csv", True
    path.write_text("benchmark,value\n" + "".join(f"b{i},{i + 1}\n" for i in range(250_000)))
    for commit in (["a"], ["b", "--parent", "a"]):
        with Server(folder, "--database", url) as server:
            words = [CLIENT, "submit", path, "--unit", "s", "--wait", "--commit", *commit]
            subprocess.check_output(words, cwd=folder, env=server.client(folder).environment)
            status = Path(f"/proc/{server.process.pid}/status").read_text()
        megabytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
        figures = f"{megabytes:.0f} MB, at most {MOST_MEGABYTES}"
        met &= report(f"250,000 series, commit {commit[0]}", figures, megabytes <= MOST_MEGABYTES)
    return met


def main():
    chosen = sys.argv[1:] or ["uploads", "reanalyses", "exports", "http", "memory"]
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as name:
        folder = Path(name)
        postgres = DurablePostgres(folder)
        try:
            url = postgres.new_database()
            with Server(folder, "--database", url) as server:
                bench = Bench(postgres, url, server, folder)
                met = [bench.measure(getattr(bench, load)) for load in chosen if load != "memory"]
            if "memory" in chosen:
                met.append(measure_memory(postgres, folder))
        finally:
            postgres.stop()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
