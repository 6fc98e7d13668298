"""A renewed certificate needs no restart, on either port."""

import shutil

from harness import wait_for
from loopback import self_signed
from posting import levels, post
from servers import Server


def test_a_renewed_certificate_is_served_once_it_is_whole(postgres, tmp_path):
    live, old, new = (self_signed(tmp_path, name) for name in ("live", "old", "new"))
    for source, target in zip(old, live, strict=True):
        shutil.copy(source, target)
    flags = ("--database", postgres.new_database(), "--tls-cert", live[0], "--tls-key", live[1])
    with Server(tmp_path, *flags) as server:

        def assert_serves(pair):
            assert server.get("/healthz", ca_file=pair[0]) == "ok\n"
            client = server.client(tmp_path)
            client.environment["BENCHWATCH_CA_FILE"] = str(pair[0])
            post(client, levels((1, 100)))

        def renew(path, text, message):
            before = len(server.logged(message))
            path.write_text(text) if text else path.unlink()
            wait_for(lambda: len(server.logged(message)) > before, message)

        chain, key = (path.read_text() for path in new)
        renew(live[0], chain, "still serving the previous certificate")
        assert_serves(old)
        renew(live[1], None, "still serving the previous certificate")
        live[0].write_text(chain + chain[:100])
        renew(live[1], key, "still serving the previous certificate")
        assert_serves(old)
        renew(live[0], chain, "serving a renewed certificate")
        assert_serves(new)
