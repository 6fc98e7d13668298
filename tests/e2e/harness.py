"""Runs the client as a user would, and waits on conditions."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BENCHWATCH_BUILD", ROOT / "build/release")).resolve()
CLIENT = BUILD / "bin/benchwatch"
DEADLINE = 60


def clean_environment():
    """No CI variables, proxies or git settings of the machine that runs the tests."""
    kept = ("PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS")
    return {name: os.environ[name] for name in kept if name in os.environ} | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "test",
        "GIT_AUTHOR_EMAIL": "test@example.invalid",
        "GIT_COMMITTER_NAME": "test",
        "GIT_COMMITTER_EMAIL": "test@example.invalid",
    }


def need(program):
    """The path of a program that Debian does not package. Only CI insists on having it."""
    path = shutil.which(program)
    if not path:
        assert not os.environ.get("BENCHWATCH_ALL_TESTS"), f"{program} is not installed"
        pytest.skip(f"{program} is not installed")
    return path


def git(folder, *words):
    words = ["git", *map(str, words)]
    return subprocess.check_output(words, cwd=folder, env=clean_environment(), text=True).strip()


def wait_for(condition, what):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Client:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.environment = clean_environment() | variables

    def run(self, *words, status=0, stdin="", cwd=None, env=None):
        """Runs one command. `status` is its expected exit status, or a tuple of them."""
        done = subprocess.run(
            [CLIENT, *map(str, words)],
            cwd=cwd or self.folder,
            env=self.environment | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
        allowed = status if isinstance(status, tuple) else (status,)
        assert done.returncode in allowed, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, command, *words, **options):
        return json.loads(self.run(command, "--output", "json", *words, **options).stdout)
