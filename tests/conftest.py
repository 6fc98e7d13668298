"""Fixtures for tests that run the built programs, found through BENCHWATCH_BUILD."""

import socket
import tempfile
from itertools import count
from pathlib import Path

import pytest
from gitea_server import Gitea
from harness import Client, wait_for
from servers import Postgres, Server
from stores import Store

_projects = count(1)


@pytest.fixture
def client(tmp_path):
    """The client, run in an empty folder with no server and no CI around it."""
    return Client(tmp_path)


@pytest.fixture
def dead_server():
    """A loopback port that is held, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session")
def postgres():
    # Not under tmp_path, which is closed to PostgreSQL's user when the tests run as root.
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as folder:
        running = Postgres(Path(folder))
        yield running
        running.stop()


@pytest.fixture(scope="session")
def server(postgres, tmp_path_factory):
    """One server with all three services. Tests keep apart by using projects of their own."""
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, "--database", postgres.new_database()) as running:
        yield running


@pytest.fixture
def online(server, tmp_path):
    """As `client`, with the server and a new project set in its environment."""
    return server.client(tmp_path, f"project{next(_projects)}")


@pytest.fixture(params=["folder", "server"])
def store(request):
    """Runs a test twice, as files and a server must give the same answers."""
    if request.param == "server":
        return Store(request.getfixturevalue("online"))
    return Store(request.getfixturevalue("client"), "saved")


@pytest.fixture
def gitea():
    # Not under tmp_path, which is closed to Gitea's user when the tests run as root.
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as folder:
        running = Gitea(Path(folder))
        try:
            wait_for(running.is_up, "Gitea to start")
            yield running
        finally:
            running.process.kill()
            running.process.wait()
