"""The small files that flags name are read whole, or refused with the cause."""

import pytest


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"a = 1\0", "it is not text"), (b"#" * (2**20 + 1), "it may have at most 1 MiB")],
    ids=["binary", "large"],
)
def test_a_policy_that_is_no_small_text_is_refused(client, content, cause):
    (client.folder / "odd.toml").write_bytes(content)
    assert f"odd.toml: {cause}" in client.run("apply", "--dry-run", "odd.toml", status=2).stderr


def test_an_absent_ca_file_is_told_from_one_without_a_certificate(online):
    (online.folder / "empty.pem").touch()
    for name, cause in (("absent.pem", "No such file"), ("empty.pem", "holds no PEM certificate")):
        assert f"{name}: {cause}" in online.run("runs", "--ca-file", name, status=2).stderr
