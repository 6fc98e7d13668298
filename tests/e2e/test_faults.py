"""Nothing that was acknowledged is lost or doubled, whatever breaks."""

import contextlib
import errno
import json
import os
import random
import subprocess
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest
from cutter import Cutter
from harness import Client, clean_environment, wait_for
from old_layout import old_database
from posting import levels, post, run_at
from servers import ANY_PORTS, DAEMON, SERVICES, Postgres, Server, drain, refusal
from stand_ins import Webhook
from whole_project import exported

CLIENTS, RUNS_A_FAULT = 16, 4
# A statement of the transaction in which each service does its work.
WORK = {
    "ingestion": b"INSERT INTO runs",
    "statistics": b"DELETE FROM unanalyzed_runs",
    "alerting": b"outbox",
}
# A round is 20 faults. BENCHWATCH_FAULT_ROUNDS=10 is the thorough test.
ROUNDS = int(os.environ.get("BENCHWATCH_FAULT_ROUNDS", "4"))
# What happens, at a COMMIT of which service, and whether that got through.
FAULTS = ROUNDS * [
    *product(("kill", "cut"), SERVICES, (False, True)),
    ("fast", "ingestion", True),
    ("immediate", "ingestion", False),
]
MIGRATION_FAULTS = ROUNDS * [*product(("kill", "cut", "immediate"), (False, True))]
# The commit at which each benchmark doubles.
STEPS = {f"bench{n}": 25 * n for n in range(1, 9)}


def stepping_run(index):
    noise = random.Random(index)
    measurements = [
        {"benchmark": name, "unit": "ms", "value": noise.uniform(99, 101) * (1 + (index >= step))}
        for name, step in STEPS.items()
    ]
    return run_at(index, 0) | {"measurements": measurements}


class Deployment(contextlib.ExitStack):
    """A process for each service, each behind a proxy to the database, and one for clients."""

    def __init__(self, folder, hook):
        super().__init__()
        self.folder, self.servers = folder, {}
        (folder / "alerts.toml").write_text(hook.notify_table())
        home = self.enter_context(tempfile.TemporaryDirectory(prefix="benchwatch-"))
        self.postgres = Postgres(Path(home))
        self.callback(self.postgres.stop)
        self.front = self.enter_context(Cutter())
        self.cutters = {
            service: self.enter_context(Cutter(f"{home}/.s.PGSQL.5432")) for service in SERVICES
        }
        for service in SERVICES:
            self.start(service)

    def start(self, service):
        url = f"postgresql://test@127.0.0.1:{self.cutters[service].port}/postgres?sslmode=disable"
        flags = ("--database", url, "--services", service, "--config", self.folder / "alerts.toml")
        self.servers[service] = self.enter_context(Server(self.folder, *flags))
        if service == "ingestion":
            self.front.target = ("127.0.0.1", int(self.servers[service].address.split(":")[1]))

    def client(self, name):
        (self.folder / name).mkdir()
        address = f"127.0.0.1:{self.front.port}"
        return Client(self.folder / name, BENCHWATCH_SERVER=address, BENCHWATCH_PROJECT="demo")

    def suffer(self, kind, service, committed, let_runs_in):
        """Returns once the fault has struck in the middle of the service's work."""
        cutter, before = self.cutters[service], self.cutters[service].cuts
        strike = {"kill": self.servers[service].kill, "cut": lambda: None}.get(
            kind, lambda: self.postgres.stop(kind)
        )
        cutter.cut_next(WORK[service], committed, strike)
        let_runs_in()
        wait_for(lambda: cutter.cuts > before, f"a commit of {service}")
        if kind == "kill":
            self.start(service)
        elif kind != "cut":
            self.postgres.start()

    def sql(self, statement):
        return self.postgres.sql(self.postgres.url("postgres"), statement)


def settled(client):
    """The findings without their ids, which depend on the order of discovery."""
    drain(client)
    findings = client.json("findings", "--limit", "1000")["findings"]
    bare = ({k: v for k, v in each.items() if k not in ("id", "incident_id")} for each in findings)
    return sorted(json.dumps(each, sort_keys=True) for each in bare)


@pytest.mark.outside
def test_fifty_faults_lose_and_double_nothing(online, tmp_path):
    faults = random.Random(7).sample(FAULTS, len(FAULTS))
    runs = [stepping_run(index) for index in range(len(faults) * RUNS_A_FAULT)]
    assert len(faults) >= 50
    turns = threading.Semaphore(0)

    def keep_posting(client, own_runs):
        for run in own_runs:
            turns.acquire()
            # As a CI job that is started again until the client says that the run is stored.
            wait_for(lambda r=run: not post(client, [r], status=(0, 3)).returncode, "a receipt")

    with Webhook() as hook, Deployment(tmp_path, hook) as deployment:
        with ThreadPoolExecutor(CLIENTS) as pool:
            posters = [
                pool.submit(keep_posting, deployment.client(f"client{n}"), runs[n::CLIENTS])
                for n in range(CLIENTS)
            ]
            try:
                for fault in faults:
                    deployment.suffer(*fault, lambda: turns.release(RUNS_A_FAULT))
            finally:
                turns.release(len(runs))
            for poster in posters:
                poster.result()

        reader = deployment.client("reader")
        wait_for(lambda: deployment.sql("SELECT count(*) FROM outbox") == "0", "the outbox")
        disturbed = settled(reader)
        stored = reader.json("runs", "--limit", "1000")["runs"]
        assert Counter(run["commit"] for run in stored) == Counter(run["commit"] for run in runs)
        assert deployment.sql("SELECT count(s) FROM measurements, unnest(statuses) s") == str(
            len(runs) * len(STEPS)
        )
        assert reader.json("findings").get("pending_run_count", 0) == 0

    post(online, runs)
    assert disturbed == settled(online)
    assert {f"c{step}" for step in STEPS.values()} <= {json.loads(f)["commit"] for f in disturbed}
    last_told = {
        finding["benchmark"]: body["event"]
        for body in hook.accepted
        if body["event"] != "incident.withdrawn"
        for finding in body["incident"]["findings"]
    }
    assert last_told.keys() == STEPS.keys()
    assert set(last_told.values()) <= {"incident.opened", "incident.reopened"}


def sampled_run(index):
    noise = random.Random(index)
    names = [f"b{n}" for n in range(300 if index % 500 == 0 else 3) if noise.random() < 0.9]
    measurements = [
        {"benchmark": name, "unit": "s", "trials": [{"samples": [noise.random(), noise.random()]}]}
        for name in ["always", *names]
    ]
    return run_at(index, 0) | {"measurements": measurements}


def measured(server, folder):
    return [each for each in exported(server.client(folder)) if {"run", "measurement"} & {*each}]


def interrupt_migration(postgres, cutter, database, statement, kind, committed):
    """Starts a server, and returns once the fault has struck at the COMMIT of `statement`."""
    url = f"postgresql://test@127.0.0.1:{cutter.port}/{database}?sslmode=disable"
    before, started = cutter.cuts, threading.Event()

    def strike():
        started.wait()
        if kind == "kill":
            server.kill()
        elif kind != "cut":
            postgres.stop(kind)

    cutter.cut_next(statement, committed, strike)
    with subprocess.Popen(
        [DAEMON, *ANY_PORTS, "--database", url], env=clean_environment()
    ) as server:
        started.set()
        try:
            wait_for(lambda: cutter.cuts > before, "a commit of the migration")
            wait_for(lambda: server.poll() is not None, "the server to give up")
        finally:
            server.kill()
    if kind == "immediate":
        postgres.start()


def test_an_interrupted_migration_goes_on_and_keeps_every_value(tmp_path):
    # A batch is 100 runs, and every other fault lets one through.
    runs = [sampled_run(index) for index in range(50 * len(MIGRATION_FAULTS) + 300)]
    alone = ("--services", "ingestion")
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="benchwatch-"))
        postgres = Postgres(Path(home))
        stack.callback(postgres.stop)
        source = postgres.new_database()
        with Server(tmp_path, "--database", source, *alone) as server:
            post(server.client(tmp_path), runs)
            expected = measured(server, tmp_path)
        url = old_database(postgres, source)
        database = postgres.sql(url, "SELECT current_database()")
        cutter = stack.enter_context(Cutter(f"{home}/.s.PGSQL.5432"))
        for index, fault in enumerate(MIGRATION_FAULTS):
            statement = b"RENAME TO unconverted_points" if index < 2 else b"INTO measurements"
            interrupt_migration(postgres, cutter, database, statement, *fault)
        assert 0 < int(postgres.sql(url, "SELECT count(*) FROM unconverted_runs")) < len(runs)

        with ThreadPoolExecutor(2) as pool:
            starts = [pool.submit(Server, tmp_path, "--database", url, *alone) for _ in range(2)]
            servers = [stack.enter_context(start.result()) for start in starts]
        assert any(server.logged("converting stored runs") for server in servers)
        found = measured(servers[0], tmp_path)
        # Release 0.1.0 did not record which run made which claim about a commit.
        for record in expected:
            record.get("run", {}).pop("claims", None)
        assert found == expected
        ranges = "SELECT series_ranges FROM runs ORDER BY id"
        assert postgres.sql(url, ranges) == postgres.sql(source, ranges)
        assert postgres.sql(url, "SELECT to_regclass('unconverted_points')") == ""


def test_replicas_migrate_and_first_uploads_arrive_all_at_once(postgres, tmp_path):
    url = postgres.new_database()
    with ThreadPoolExecutor(8) as pool, contextlib.ExitStack() as running:
        starts = [pool.submit(Server, tmp_path, "--database", url) for _ in range(3)]
        servers = [running.enter_context(start.result()) for start in starts]

        def upload(index):
            (tmp_path / str(index)).mkdir()
            # Each run is sent twice, to different replicas.
            post(servers[index % 3].client(tmp_path / str(index)), [stepping_run(index // 2)])

        list(pool.map(upload, range(8)))
        drain(servers[0].client(tmp_path))
    counts = ", ".join(f"(SELECT count(*) FROM {t})" for t in ("projects", "series", "runs"))
    assert postgres.sql(url, f"SELECT {counts}") == f"1|{len(STEPS)}|4"

    postgres.sql(url, "INSERT INTO migrations SELECT max(version) + 1, 'later' FROM migrations")
    assert "upgrade benchwatchd" in refusal("--database", url, status=1)


def test_no_call_goes_to_a_killed_replica_while_another_runs(postgres, tmp_path):
    url = postgres.new_database()

    def start(services):
        return Server(tmp_path, "--database", url, "--services", services)

    for _ in range(4):
        start("statistics").kill()
    with start("statistics,alerting"), start("ingestion") as entry:
        client = entry.client(tmp_path)
        post(client, levels((1, 100)))
        for _ in range(10):
            assert client.json("findings")["findings"] == []
        # The client would hide a failure by trying again.
        assert entry.logged("call failed") == []


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(path):
    with pytest.raises(OSError) as full, path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 16))
    assert full.value.errno == errno.ENOSPC


def test_a_full_disk_refuses_clearly_and_loses_nothing(small_disk, tmp_path):
    noise = random.Random(1)
    samples = [noise.uniform(99, 101) for _ in range(50_000)]
    large = run_at(3, 0) | {
        "measurements": [{"benchmark": "parse", "unit": "ms", "trials": [{"samples": samples}]}]
    }
    with Server(tmp_path, "--data-dir", small_disk / "data") as server:
        client = server.client(tmp_path)
        post(client, levels((3, 100)))
        drain(client)
        fill(small_disk / "ballast")
        assert "No space left on device" in post(client, [large], status=3).stderr
        assert len(client.json("runs")["runs"]) == 3

        (small_disk / "ballast").unlink()
        post(client, [large])
        drain(client)
        assert len(client.json("history", "parse")["series"][0]["points"]) == 4
