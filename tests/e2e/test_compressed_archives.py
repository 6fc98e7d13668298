"""`export` and `import` with gzip."""

import gzip
import random

import pytest
from posting import post, run_at
from whole_project import exported


@pytest.fixture(scope="module")
def source(server, tmp_path_factory):
    """A project whose archive takes several buffers and several parts."""
    client = server.client(tmp_path_factory.mktemp("gzip"), "compressed")
    noise = random.Random(1)

    def measured(name):
        samples = [1 + noise.random() for _ in range(35_000)]
        return {"benchmark": name, "unit": "s", "trials": [{"samples": samples}]}

    post(client, [run_at(0, 1) | {"measurements": [measured(name) for name in "abcde"]}], "--wait")
    client.run("export", "project.jsonl.gz")
    return client


def test_what_is_exported_as_gzip_is_imported(source, online):
    path = source.folder / "project.jsonl.gz"
    plain = gzip.decompress(path.read_bytes())
    assert plain.decode() == source.run("export").stdout
    assert path.stat().st_size < len(plain) * 0.6
    online.run("import", path)
    assert exported(online) == exported(source)


def test_csv_is_compressed_too(source):
    source.run("export", "numbers.csv.gz")
    plain = gzip.decompress((source.folder / "numbers.csv.gz").read_bytes())
    assert plain.decode() == source.run("export", "--output", "csv").stdout


def test_gzip_that_is_cut_off_or_damaged_stores_nothing(source, online):
    whole = (source.folder / "project.jsonl.gz").read_bytes()
    for data, cause in ((whole[:-4], "cut off"), (whole[:-8] + bytes(8), "damaged")):
        (online.folder / "bad.gz").write_bytes(data)
        assert (
            f"bad.gz: its gzip data is {cause}" in online.run("import", "bad.gz", status=2).stderr
        )
        assert "has no project" in online.run("runs", status=2).stderr


def test_a_full_disk_is_an_error(source):
    (source.folder / "full.gz").symlink_to("/dev/full")
    assert "cannot be written" in source.run("export", "full.gz", status=2).stderr
