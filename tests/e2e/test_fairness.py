"""One project's waiting calls hold up no other project, and none of them is lost."""

import subprocess

from harness import CLIENT, DEADLINE, wait_for
from posting import post, run_at, write_runs
from servers import Server, postgres_program


def test_uploads_beyond_the_cap_wait_in_their_clients(postgres, tmp_path):
    url = postgres.new_database()
    with Server(tmp_path, "--database", url) as server:
        busy, small = server.client(tmp_path, "busy"), server.client(tmp_path, "small")
        post(busy, [run_at(0, 1)], "--wait")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([postgres_program("psql"), "-XAtq", url], **pipes) as holder:
            # No run of the project can be stored while its row is locked.
            print("BEGIN; SELECT 1 FROM projects FOR UPDATE;", file=holder.stdin, flush=True)
            holder.stdout.readline()
            files = [write_runs(tmp_path / f"{i}.json", [run_at(i, 1)]) for i in range(1, 37)]
            uploads = [
                subprocess.Popen(
                    [CLIENT, "submit", file, "--retry-for", "1ms"],
                    cwd=tmp_path,
                    env=busy.environment,
                )
                for file in files
            ]

            def refusals():
                return [e for e in server.logged("call failed") if "too many uploads" in e["error"]]

            wait_for(lambda: len(refusals()) > 8, "the last four to be refused more than twice")
            post(small, [run_at(0, 1)], "--wait")
            assert server.get("/healthz") == "ok\n"
        assert {upload.wait(DEADLINE) for upload in uploads} == {0}
    assert postgres.sql(url, "SELECT count(*) FROM runs") == "38"
