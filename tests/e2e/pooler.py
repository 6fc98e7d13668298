"""A real PgBouncer in transaction mode, and replicas of each service behind it."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from harness import clean_environment, wait_for
from servers import SERVICES, Server


@contextmanager
def pgbouncer(postgres, url):
    """Yields the pooled address of the database at `url`. Its few connections are shared."""
    database = urlsplit(url).path.lstrip("/")
    # A socket beside PostgreSQL's own, whose name the port only tells apart.
    settings = postgres.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n{database} = host={postgres.folder} user=test\n"
        f"[pgbouncer]\nunix_socket_dir = {postgres.folder}\nlisten_port = 6432\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 8\nmax_client_conn = 200\n"
        "server_round_robin = 1\n"
        # Whatever outlived a transaction would be gone in the next.
        "server_reset_query_always = 1\n"
    )
    process = subprocess.Popen(
        ["/usr/sbin/pgbouncer", "--quiet", settings],
        env=clean_environment(),
        user="postgres" if os.geteuid() == 0 else None,
        cwd="/",
    )
    try:
        wait_for((postgres.folder / ".s.PGSQL.6432").exists, "PgBouncer to start")
        yield f"{url}&port=6432"
    finally:
        process.terminate()
        process.wait()


@contextmanager
def replicas(folder, url):
    """Yields two servers for each service, by its name."""
    with ExitStack() as running:
        yield {
            service: [
                running.enter_context(Server(folder, "--database", url, "--services", service))
                for _ in range(2)
            ]
            for service in SERVICES
        }
