"""Exports whose client stalls, is killed, or meets another."""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from harness import CLIENT, DEADLINE
from posting import levels, post, run_at
from servers import Server, drain


@contextmanager
def started(client, *words):
    with subprocess.Popen(
        [CLIENT, *words], cwd=client.folder, env=client.environment, stdout=subprocess.PIPE
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("output", ["json", "csv"])
def test_an_unread_export_holds_no_transaction_and_is_of_one_moment(postgres, tmp_path, output):
    url = postgres.new_database()
    # Far more than pipes and gRPC's buffers take.
    wide = [{"benchmark": f"{i:x>4000}", "value": 1} for i in range(500)]
    with Server(tmp_path, "--database", url) as server:
        client = server.client(tmp_path)
        post(client, [run_at(i, 1) | {"measurements": wide} for i in range(16)])
        drain(client)
        with started(client, "export", "--output", output) as export:
            start = export.stdout.read(1)
            # It would wait for any transaction that has read the table.
            postgres.sql(url, "BEGIN; SET LOCAL lock_timeout = '30s'; LOCK runs; COMMIT")
            post(client, [run_at(99, 1)])
            text = start + export.stdout.read()
            assert export.wait(DEADLINE) == 0
    assert text.count(b"x" * 3990) == 16 * 500
    assert b"c99" not in text


def test_exports_to_one_file_do_not_collide(online):
    post(online, levels((20, 100)))
    drain(online)
    with ExitStack() as stack:
        exports = [stack.enter_context(started(online, "export", "all.jsonl")) for _ in range(6)]
        assert [export.wait(DEADLINE) for export in exports] == [0] * 6
    assert sorted(os.listdir(online.folder)) == ["all.jsonl", "posted.json"]
    assert (online.folder / "all.jsonl").read_text() == online.run("export").stdout


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_export_leaves_nothing(client, ending):
    (client.folder / "kept.jsonl").write_text("earlier")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(DEADLINE)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        words = ("export", "kept.jsonl", "--server", address, "--project", "demo")
        with started(client, *words) as export, silent.accept()[0]:
            export.send_signal(ending)
            assert export.wait(DEADLINE) != 0
    assert [path.read_text() for path in client.folder.iterdir()] == ["earlier"]


def test_an_export_keeps_a_link_and_the_mode_of_the_file_that_it_replaces(online):
    post(online, levels((2, 100)))
    private, link = online.folder / "private.jsonl", online.folder / "link.jsonl"
    private.touch(0o600)
    link.symlink_to(private)
    online.run("export", link)
    assert link.is_symlink()
    assert private.stat().st_mode & 0o777 == 0o600
    assert "end" in json.loads(private.read_text().splitlines()[-1])


def test_a_server_without_a_temporary_folder_still_exports(postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database(), env={"TMPDIR": "/proc"}) as server:
        client = server.client(tmp_path)
        post(client, levels((2, 100)))
        client.run("export", "all.jsonl")
        assert "2 runs" in client.run("import", "all.jsonl", "--project", "copy").stdout
