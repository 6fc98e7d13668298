"""Ingest, verdicts, growth and memory of a real server, each against a baseline of the same run.

    cmake --build --preset release --target all benchmarks
    python3 tests/bench/scale.py

docs/performance.md explains the method. The exit status is 1 if a bar is missed.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from workload import SUITE_SERIES, WIDE_SERIES, DurablePostgres, Project, psql, timed

# isort: split
from old_layout import TABLES
from pooler import pgbouncer, replicas

ROUNDS = 15
RUNS_A_ROUND = 8
NARROW_SERIES, NARROW_COMMITS = 100, 10_000
missed = []


def in_turn(**actions):
    """The median of the seconds that each action returns, over rounds in which all take turns."""
    rounds = [{name: action() for name, action in actions.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(times[name] for times in rounds) for name in actions}


def report(what, seconds, baseline, at_most=None):
    ratio = seconds / baseline
    bar = f"  (at most {at_most}: {'met' if ratio <= at_most else 'MISSED'})" if at_most else ""
    print(f"{what:68} {seconds * 1e3:6.0f} ms / {baseline * 1e3:5.0f} ms = {ratio:5.2f}{bar}")
    if at_most and ratio > at_most:
        missed.append(what)


def together(commands):
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert not any([process.wait() for process in processes])


def time_verdict(project, server, on_branch):
    words = project.next_submit(on_branch)
    seconds = timed(server.client(project.folder).run, *words, status=(0, 1))
    project.await_analysis()
    return seconds


def time_history(project, server, *flags):
    words = ("history", "BM_ReadColumn_7", "--environment", "suite", *flags)
    return timed(server.client(project.folder).run, *words)


def time_psql_read(baseline, columns):
    return timed(together, [psql(baseline, "-c", f"SELECT {columns} FROM points")])


def time_copy(project, baseline, form, clients):
    """Writes the baseline's one run again under new ids, each in a transaction of its own."""
    sql = partial(project.postgres.sql, baseline)
    original = sql("SELECT min(run_id) FROM points")
    scripts = [project.folder / f"copy{client}.sql" for client in range(clients)]
    dumps, loads = [], [""] * clients
    for index in range(RUNS_A_ROUND):
        run = sql("SELECT nextval('runs_id_seq')")
        loads[index % clients] += "BEGIN;\n"
        for table in TABLES:
            rest = (
                "series_id, value, status, direction, auxiliary" if table == "points" else "block"
            )
            file = f"'{project.folder}/{table}{index}' (FORMAT {form})"
            rows = (
                f"SELECT project_id, {run}::bigint, {rest}, body FROM {table}"
                f" WHERE project_id = 1 AND run_id = {original} ORDER BY 3"
            )
            dumps += ["-c", f"\\copy ({rows}) TO {file}"]
            loads[index % clients] += f"\\copy {table} FROM {file}\n"
        loads[index % clients] += "COMMIT;\n"
    together([psql(baseline, *dumps)])
    for script, text in zip(scripts, loads, strict=True):
        script.write_text(text)
    # Starting psql is no part of the COPY.
    idle = timed(together, [psql(baseline, "-c", "SELECT") for _ in scripts])
    return (
        timed(together, [psql(baseline, "-f", script) for script in scripts]) - idle
    ) / RUNS_A_ROUND


def time_ingest(project, server, clients):
    return project.load(server, "wide", RUNS_A_ROUND, clients) / RUNS_A_ROUND


def verdicts(project):
    baseline = project.baseline("true")
    with project.serve() as server:
        times = in_turn(
            whole=partial(time_psql_read, baseline, "*"),
            values=partial(time_psql_read, baseline, "run_id, series_id, value"),
            pull=partial(time_verdict, project, server, on_branch=False),
            branch=partial(time_verdict, project, server, on_branch=True),
        )
    for name, what in (("pull", "a pull request"), ("branch", "a run on the branch")):
        report(f"verdict for {what} / psql reading the points", times[name], times["whole"], 2)
        bar = 1.5 if name == "pull" else None
        report(f"  {what} / psql reading only ids and values", times[name], times["values"], bar)


def growth(small, large):
    with small.serve() as short, large.serve() as long:
        for what, action, bar in (
            ("verdict for a pull request", partial(time_verdict, on_branch=False), 1.5),
            ("verdict for a run on the branch", partial(time_verdict, on_branch=True), 1.3),
            ("history", time_history, 1.5),
            ("history of 100 commits", lambda *at: time_history(*at, "--limit", 100), 1.5),
            (
                "history as JSON, all points",
                lambda *at: time_history(*at, "--output", "json"),
                None,
            ),
        ):
            times = in_turn(small=partial(action, small, short), large=partial(action, large, long))
            report(f"{what}: ten times the history / once", times["large"], times["small"], bar)


def narrow_growth(postgres, folder):
    """Few series and many commits, so that what grows with the commits stands out."""
    print(f"{NARROW_SERIES} series with {NARROW_COMMITS} commits")
    small, large = (Project(postgres, folder, NARROW_SERIES) for _ in range(2))
    small.grow(NARROW_COMMITS // 10)
    large.grow(NARROW_COMMITS)
    growth(small, large)


def ingest(small, large):
    alone = ("--services", "ingestion")
    with small.serve(*alone) as short, large.serve(*alone) as long:
        # The first run creates the series.
        small.load(short, "wide", 1, 1)
        large.load(long, "wide", 1, 1)
        baseline = small.baseline("run_id = (SELECT max(id) FROM runs)")
        for clients in (1, 4):
            times = in_turn(
                small=partial(time_ingest, small, short, clients),
                large=partial(time_ingest, large, long, clients),
                text=partial(time_copy, small, baseline, "text", clients),
                binary=partial(time_copy, small, baseline, "binary", clients),
            )
            what = f"ingest of a run, {clients} at a time"
            report(f"{what} / COPY, text", times["small"], times["text"], 0.75)
            report(f"{what} / COPY, binary", times["small"], times["binary"], 2)
            report(f"{what}: ten times the history / once", times["large"], times["small"], 1.5)
    small.sql("UPDATE outbox SET due_time = now()")
    with small.serve() as server:
        small.await_analysis()
        seconds = small.load(server, "wide", 40, 4) / 40
        small.await_analysis()
    report("ingest, 4 at a time, analysis on the same cores / COPY, text", seconds, times["text"])


def crowd(project, servers):
    """32 clients post wide runs, and then 32 others each wait for a verdict."""
    together(
        project.load_command(at, "wide", 64 // len(servers), 32 // len(servers)) for at in servers
    )
    jobs = [project.next_submit(on_branch=False) for _ in range(32)]
    clients = [servers[index % len(servers)].client(project.folder) for index in range(32)]
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda client, words: client.run(*words, status=(0, 1)), clients, jobs))
    project.await_analysis()


def report_memory(what, server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    megabytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
    print(f"{what:68} {megabytes:6.0f} MB  (under 500: {'met' if megabytes < 500 else 'MISSED'})")
    if megabytes >= 500:
        missed.append(what)


def memory(project):
    project.sql("UPDATE outbox SET due_time = now()")
    with project.serve() as server:
        crowd(project, [server])
        time_verdict(project, server, on_branch=True)
        report_memory("peak memory with 32 clients, all services in one process", server)
    with project.serve("--services", "ingestion") as server:
        project.load(server, "huge", 32, 32)
        report_memory("peak memory with 32 uploads of 100,000 series, ingestion alone", server)


def pooled(project):
    with project.serve() as server:
        direct = in_turn(pull=partial(time_verdict, project, server, on_branch=False))
    with (
        pgbouncer(project.postgres, project.url) as url,
        replicas(project.folder, url) as servers,
    ):
        entry = servers["ingestion"][0]
        times = in_turn(pull=partial(time_verdict, project, entry, on_branch=False))
        report(
            "verdict, two replicas through PgBouncer / one process", times["pull"], direct["pull"]
        )
        crowd(project, servers["ingestion"])
        for service, pair in servers.items():
            for number, server in enumerate(pair, 1):
                report_memory(f"  peak memory with 32 clients, {service} {number}", server)
    assert project.sql("SELECT count(*) FROM unanalyzed_runs") == "0"


def sizes(project):
    points = int(project.sql("SELECT count(s) FROM measurements, unnest(statuses) s"))
    whole = int(project.sql("SELECT pg_database_size(current_database())"))
    samples = int(project.sql("SELECT pg_total_relation_size('samples')"))
    for kind, size, bar in (("with ten", whole, 150), ("without", whole - samples, 50)):
        what = f"bytes a point {kind} samples, at {points:,} points"
        met = size / points <= bar
        print(f"{what:68} {size / points:6.0f}     (at most {bar}: {'met' if met else 'MISSED'})")
        if not met:
            missed.append(what)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, default=10_000_000, help="of the long history")
    commits = parser.parse_args().points // SUITE_SERIES
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{SUITE_SERIES} series with {commits} commits; ingest of {WIDE_SERIES} series a run")
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as name:
        postgres = DurablePostgres(Path(name))
        try:
            small, large = Project(postgres, Path(name)), Project(postgres, Path(name))
            small.grow(100)
            verdicts(small)
            small.grow(max(commits // 10, small.commits["suite"] + 1))
            large.grow(commits)
            sizes(large)
            growth(small, large)
            ingest(small, large)
            memory(large)
            pooled(small)
            narrow_growth(postgres, Path(name))
        finally:
            postgres.stop()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
