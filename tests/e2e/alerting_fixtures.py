"""Fixtures for the tests of alerts."""

from urllib.parse import urlsplit

import pytest
from github_description import validate_request
from harness import wait_for
from loopback import free_port
from posting import levels, post
from servers import Server, drain
from stand_ins import TOKEN, GitHub, GitLab

WEBHOOK_SECRET = "for-all-repositories-at-once"


class Site:
    """Servers on one database, and a client of the one that was started last."""

    def __init__(self, postgres, folder):
        self.postgres, self.folder, self.url = postgres, folder, postgres.new_database()
        self.servers, self.http = [], None

    def start(self, config, *more_flags, **variables):
        path = self.folder / "benchwatchd.toml"
        path.write_text(config)
        flags = ("--database", self.url, "--config", path, *more_flags)
        self.server = Server(self.folder, *flags, env={"FORGE_TOKEN": TOKEN} | variables)
        self.servers.append(self.server)
        self.client = self.server.client(self.folder)

    def start_for_replies(self, config, **variables):
        """On one port, however often it is started, and with a secret for webhooks."""
        self.http = self.http or f"127.0.0.1:{free_port()}"
        flags = ("--http", self.http, "--public-url", f"http://{self.http}/")
        self.start(config, *flags, BENCHWATCH_WEBHOOK_SECRET=WEBHOOK_SECRET, **variables)

    def start_with_history(self, config, **variables):
        self.start(config, **variables)
        self.settle(*levels((20, 100)))

    def post(self, *runs):
        post(self.client, runs)

    def settle(self, *runs):
        self.post(*runs)
        drain(self.client)

    def sql(self, statement):
        return self.postgres.sql(self.url, statement)

    def only_task(self, condition):
        """Waits until one task is left, and meets the condition."""

        def found():
            tasks = self.client.json("tasks")["tasks"]
            return len(tasks) == 1 and condition(tasks[0]) and tasks[0]

        return wait_for(found, "the task")

    def retry(self):
        self.client.run("tasks", "retry")
        drain(self.client)


@pytest.fixture
def site(postgres, tmp_path):
    made = Site(postgres, tmp_path)
    yield made
    for server in made.servers:
        server.stop()
        log = server.log_path.read_text()
        assert TOKEN not in log
        assert WEBHOOK_SECRET not in log
        assert "secret-path" not in log
    # Files are deleted much faster before they have reached the disk.
    postgres.sql(postgres.url("postgres"), f"DROP DATABASE {urlsplit(made.url).path[1:]} (FORCE)")


@pytest.fixture
def github():
    """Every request that it receives must agree with GitHub's description of its API."""
    with GitHub() as running:
        yield running
    for request in running.requests:
        validate_request(request)


@pytest.fixture
def gitlab():
    with GitLab() as running:
        yield running


@pytest.fixture(params=["github", "gitlab"])
def forge(request):
    return request.getfixturevalue(request.param)
