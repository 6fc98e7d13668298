"""Real benchwatchd processes and a real PostgreSQL, on loopback."""

import json
import os
import signal
import subprocess
from itertools import count
from pathlib import Path

from harness import BUILD, DEADLINE, Client, clean_environment, wait_for
from loopback import read_url

DAEMON = BUILD / "bin/benchwatchd"
SERVICES = ("ingestion", "statistics", "alerting")
ANY_PORTS = ("--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
_serial = count(1)


class Server:
    """One benchwatchd. Leaving its `with` block stops it, and checks that it stopped cleanly."""

    def __init__(self, folder, *flags, env=None, program=DAEMON, **process_options):
        self.log_path = folder / f"benchwatchd-{next(_serial)}.log"
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [program, *ANY_PORTS, *map(str, flags)],
                stderr=log,
                env=clean_environment() | (env or {}),
                **process_options,
            )
        serving = wait_for(self._serving, "the server to start")
        self.address, self.http = serving["listen"], serving["http"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def _serving(self):
        assert self.process.poll() is None, self.log_path.read_text()
        return next(iter(self.logged("serving")), None)

    def logged(self, message):
        """The log's entries with that message. Every complete line must be JSON."""
        lines = self.log_path.read_text().split("\n")[:-1]
        return [entry for entry in map(json.loads, lines) if entry["message"] == message]

    def client(self, folder, project="demo"):
        return Client(folder, BENCHWATCH_SERVER=self.address, BENCHWATCH_PROJECT=project)

    def get(self, path, headers=None, ca_file=None):
        return read_url(f"{'https' if ca_file else 'http'}://{self.http}{path}", headers, ca_file)

    def stop(self):
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGTERM)
            assert self.process.wait(DEADLINE) == 0, self.log_path.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()


def refusal(*flags, status, env=None):
    """What benchwatchd logs as it refuses to start."""
    done = subprocess.run(
        [DAEMON, *ANY_PORTS, *map(str, flags)],
        env=clean_environment() | (env or {}),
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def postgres_program(name):
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return max(installed, key=lambda path: int(path.parents[1].name))


class Postgres:
    """A PostgreSQL of its own in `folder`, for servers that are given --database."""

    def __init__(self, folder):
        self.folder = folder
        self._as_owner = {"cwd": "/", "env": clean_environment()}
        if os.geteuid() == 0:
            subprocess.run(["chown", "postgres", folder], check=True)
            self._as_owner["user"] = "postgres"
        self._run("initdb", "-D", folder / "data", "-U", "test", "-E", "UTF8", "--no-sync")
        self.start()

    def _run(self, name, *words):
        done = subprocess.run(
            [postgres_program(name), *words], capture_output=True, text=True, **self._as_owner
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c fsync=off"
        data, log = self.folder / "data", self.folder / "log"
        self._run("pg_ctl", "start", "-D", data, "-l", log, "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-D", self.folder / "data", "-m", mode)

    def url(self, database):
        return f"postgresql://test@/{database}?host={self.folder}"

    def new_database(self):
        name = f"test{next(_serial)}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def sql(self, url, statement):
        return self._run("psql", "-XAt", "-c", statement, url)


def drain(client):
    """Waits until the project's runs are analysed, and all that follows is delivered."""
    wait_for(lambda: not client.json("tasks")["tasks"], "the outbox to drain")
