"""Fixtures for tests that run the built programs, found through BENCHWATCH_BUILD."""

import pytest
from harness import Client


@pytest.fixture
def client(tmp_path):
    """The client, run in an empty folder with no server and no CI around it."""
    return Client(tmp_path)
