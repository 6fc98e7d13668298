"""A server that `benchwatchd init` set up, for the tests of what follows."""

import hashlib
import platform
import re
import shlex
import subprocess

import pytest
from harness import CLIENT, DEADLINE, Client, clean_environment, git
from loopback import free_port
from runner import Runner
from servers import DAEMON, Server
from stand_ins import TOKEN, GitHub

CLIENT_NAME = "benchwatch-linux-" + platform.machine().replace("aarch64", "arm64")
# It prints a benchmark with a name that YAML, a shell or a CI might read as something else.
NAME = "a: #b ${{ github.sha }} $HOME @SERVER@ \\ `c` é\u2028."
COMMAND = f"echo benchmark,value\nprintf '%s,1\\n' '{NAME}'"


def init_server(folder, *flags, status=0, stdin=TOKEN, host="localhost"):
    done = subprocess.run(
        [DAEMON, "init", "--config", folder / "benchwatchd.toml", "--host", host, *flags],
        env=clean_environment(),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert TOKEN not in done.stdout + done.stderr
    return done.stdout + done.stderr


def forge_flags(forge, owner="team"):
    return ("--forge", forge.kind, "--forge-url", forge.url, "--owner", owner)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def write_clients(folder, version):
    """Fills the folder as deploy/build-clients does, and returns the client's checksum."""
    folder.mkdir(exist_ok=True)
    wrapper = f'#!/bin/sh\necho version {version} >&2\nexec {shlex.quote(str(CLIENT))} "$@"\n'
    (folder / CLIENT_NAME).write_text(wrapper)
    checksum = hashlib.sha256(wrapper.encode()).hexdigest()
    (folder / "SHA256SUMS").write_text(f"{checksum}  {CLIENT_NAME}\n")
    return checksum


class Installation:
    """A server that `benchwatchd init` set up, and a clone of its forge's repository."""

    def __init__(self, folder, database, forge, issuer):
        self.folder, self.database, self.forge = folder, database, forge
        self.etc, self.clone = folder / "etc", folder / "clone"
        self.address, self.http = (f"127.0.0.1:{free_port()}" for _ in range(2))
        for name in ("etc", "data", "clone"):
            (folder / name).mkdir()
        self.config = self.etc / "benchwatchd.toml"
        self.config.write_text(
            f'listen = "{self.address}"\nhttp = "{self.http}"\n'
            f'data_dir = "{folder}/data"\nclient_dir = "{folder}/clients"\n'
        )
        shown = init_server(self.etc, *forge_flags(forge), host="127.0.0.1")
        self.init_words = re.search(r"benchwatch (init .*)", shown)[1].split()
        with self.config.open("a") as config:
            config.write(f'write_interval_seconds = 0\noidc_issuer = "{issuer}"\n')
        write_clients(folder / "clients", 1)
        self.start()
        git(self.clone, "init", "-qb", "main")
        git(self.clone, "commit", "-qm", "Start", "--allow-empty")
        git(self.clone, "remote", "add", "origin", f"git@127.0.0.1:{forge.repository}.git")
        operator = (self.etc / "operator-token").read_text().strip()
        self.user = Client(self.clone, BENCHWATCH_TOKEN=operator)
        self.job = {
            "BENCHWATCH_SERVER": self.address,
            "BENCHWATCH_PROJECT": forge.repository,
            "BENCHWATCH_CA_FILE": str(self.etc / "cert.pem"),
        }

    def start(self):
        flags = ("--config", self.config, "--listen", self.address, "--http", self.http)
        variables = {"BENCHWATCH_DATABASE": self.database}
        self.server = Server(self.folder, *flags, env=variables)

    def init(self, *flags, **options):
        return self.user.run(*self.init_words, "--command", COMMAND, *flags, **options)

    def runner(self, shown):
        git(self.clone, "add", ".")
        git(self.clone, "commit", "-qm", "Watch")
        secrets = dict(re.findall(r"(BENCHWATCH_TOKEN)=(\w+)", shown))
        return Runner(self.folder, self.clone, self.forge.repository, secrets)

    def measured(self):
        return [each["benchmark"] for each in self.user.json("history", env=self.job)["series"]]

    def troubles(self, **variables):
        """The links that are not fine, each with its state, detail and remedy."""
        env = self.job | {f"BENCHWATCH_{key.upper()}": value for key, value in variables.items()}
        checks = self.user.json("doctor", env=env, status=(0, 1))["checks"]
        found = [each for each in checks if each["state"] in ("STATE_BROKEN", "STATE_WARNING")]
        assert all(each["remedy"] for each in found)
        return {each["link"]: " ".join(each.values()) for each in found}


@pytest.fixture
def install(postgres, tmp_path):
    made = []

    def start(kind=GitHub, issuer=""):
        made.append(Installation(tmp_path, postgres.new_database(), kind(), issuer))
        return made[-1]

    yield start
    for each in made:
        each.server.stop()
        each.forge.__exit__()
