"""`benchwatchd init`."""

import hashlib
import os
import pwd
import shutil
import ssl

import pytest
import tomllib
from harness import clean_environment
from installation import (
    contents,
    forge_flags,
    init_server,
)
from loopback import self_signed
from servers import DAEMON
from stand_ins import TOKEN, GitHub
from terminal import converse


@pytest.fixture
def forge():
    with GitHub() as running:
        yield running


def test_the_server_is_set_up_once_and_keeps_what_it_has(tmp_path, forge):
    own = '# Mine.\n\nlisten = "0.0.0.0:99"\n[limits]\nrequests_per_second = 5'
    (tmp_path / "benchwatchd.toml").write_text(own)
    shown = init_server(tmp_path, *forge_flags(forge, "Team"), host="bench.example.invalid")
    assert "benchwatch init --server bench.example.invalid:99 --fingerprint" in shown
    first = contents(tmp_path)
    config = tomllib.loads(first["benchwatchd.toml"])
    assert first["benchwatchd.toml"].startswith("# Mine.\n")
    assert config["limits"] == {"requests_per_second": 5}
    assert (config["listen"], config["http"]) == ("0.0.0.0:99", "0.0.0.0:7461")
    assert config["public_url"] == "https://bench.example.invalid:7461/"
    der = ssl.PEM_cert_to_DER_cert(first["cert.pem"])
    assert hashlib.sha256(der).hexdigest() in shown

    def again(*flags, host="bench.example.invalid", **options):
        return init_server(tmp_path, *flags, host=host, **options)

    again()
    again(*forge_flags(forge), "--forge-token-file", "-")
    assert "stays" in again(*forge_flags(forge), "--forge-token-file", "-", stdin="new", status=2)
    assert "public_url" in again(host="other.invalid", status=2)
    assert "401" in again(*forge_flags(forge, "guests"), stdin="wrong", status=1)
    assert contents(tmp_path) == first

    again(*forge_flags(forge), "--owner", "guests")
    tables = tomllib.loads((tmp_path / "benchwatchd.toml").read_text())["forge"]
    assert [table["owners"] for table in tables] == [["team"], ["guests"]]


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (("--forge", "gitea", "--owner", "team"), "--forge-url"),
        (("--forge", "gitlab"), "--owner"),
        (("--forge", "svn", "--owner", "team"), "gitea"),
        (("--owner", 'a"]\nx'), "is no owner"),
        (("--app-id", "1"), "--app-key-file"),
        ((TOKEN,), "never an argument"),
    ],
)
def test_bad_flags_leave_no_file(tmp_path, flags, advice):
    assert advice in init_server(tmp_path, *flags, status=2)
    assert contents(tmp_path) == {}


def test_the_host_must_fit_the_certificate(tmp_path):
    assert "--host takes" in init_server(tmp_path, host="https://a.invalid", status=2)
    _, key = self_signed(tmp_path, "cert", "DNS:a.invalid")
    assert "delete both" in init_server(tmp_path, host="a.invalid", status=2)
    key.rename(tmp_path / "key.pem")
    assert "not for b.invalid" in init_server(tmp_path, host="b.invalid", status=2)
    assert "kept" in init_server(tmp_path, host="a.invalid")


def test_only_root_and_the_service_can_read_the_secrets(tmp_path, forge):
    etc, data = tmp_path / "etc", tmp_path / "data"
    etc.mkdir()
    data.mkdir()
    (etc / "benchwatchd.toml").write_text(f'data_dir = "{data}"\n')
    (etc / "benchwatchd.toml").chmod(0o604)
    expected = (0o600, os.getuid(), os.getgid())
    if os.getuid() == 0:
        shutil.chown(data, "nobody")
        expected = (0o640, 0, pwd.getpwnam("nobody").pw_gid)
    init_server(etc, *forge_flags(forge))
    stats = {path.name: path.stat() for path in etc.iterdir()}
    assert stats.pop("benchwatchd.toml").st_mode & 0o777 == 0o604
    assert [(s.st_mode & 0o777, s.st_uid, s.st_gid) for s in stats.values()] == [expected] * 5


def test_the_operators_token_in_the_services_environment_stays_in_force(tmp_path):
    (tmp_path / "environment").write_text('BENCHWATCH_OPERATOR_TOKEN="a-long-secret-of-the-past"\n')
    init_server(tmp_path)
    assert "operator_token_file" not in (tmp_path / "benchwatchd.toml").read_text()


def test_on_a_terminal_the_host_is_enough(tmp_path, forge):
    answers = [("organisation", "team"), ("gitea", ""), ("address", forge.url), ("Token", TOKEN)]
    words = [DAEMON, "init", "--host", "localhost", "--config", tmp_path / "new/settings.toml"]
    shown = converse(words, answers, env=clean_environment())
    assert "benchwatch init --server localhost:7460" in shown and TOKEN not in shown
