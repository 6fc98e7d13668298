"""`benchwatchd --database-only`, into which a backup is restored."""

import subprocess

from harness import DEADLINE, clean_environment, wait_for
from reporting import select
from servers import DAEMON


def test_it_starts_the_database_and_makes_no_table(tmp_path):
    log = tmp_path / "log"
    with log.open("w") as file:
        words = [DAEMON, "--database-only", "--data-dir", tmp_path]
        process = subprocess.Popen(words, stderr=file, env=clean_environment())
    try:
        wait_for(lambda: '"serving"' in log.read_text(), "the database")
        url = f"host={tmp_path}/postgres user=benchwatch dbname=postgres"
        assert select(url, "SELECT count(*) FROM pg_stat_user_tables") == [{"count": "0"}]
    finally:
        process.terminate()
    assert process.wait(DEADLINE) == 0


def test_it_refuses_another_database(tmp_path):
    env = clean_environment() | {"BENCHWATCH_DATABASE": f"host={tmp_path}"}
    done = subprocess.run([DAEMON, "--database-only"], capture_output=True, text=True, env=env)
    assert done.returncode == 2 and "--data-dir" in done.stderr
