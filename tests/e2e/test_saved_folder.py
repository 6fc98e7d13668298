"""A large folder of saved runs keeps an index, which never changes an answer."""

import json
import os

import pytest
from posting import levels
from stores import Store, pull_of


@pytest.fixture
def saved(client):
    store = Store(client, "saved")
    store.post(levels((130, 100)))
    return store


def base_of_next_verdict(store):
    report = store.judge(pull_of(1, "c129", 150), status=1)
    return report["base_commit"], report["baseline_commit_count"]


def test_a_verdict_reads_only_its_baseline(saved):
    (oldest,) = saved.client.folder.glob("saved/c0-*")
    facts = oldest.stat()
    oldest.write_bytes(b"?" * facts.st_size)
    os.utime(oldest, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert base_of_next_verdict(saved) == ("c129", 100)


def test_a_file_that_goes_or_changes_counts(saved):
    next(saved.client.folder.glob("saved/c129-*")).unlink()
    assert base_of_next_verdict(saved) == ("c128", 100)
    (file,) = saved.client.folder.glob("saved/c128-*")
    results = json.loads(file.read_text())
    results["runs"][0]["dirty"] = True
    file.write_text(json.dumps(results))
    assert base_of_next_verdict(saved) == ("c127", 100)


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"<html>"])
def test_a_damaged_index_is_made_again(saved, damage):
    index = saved.client.folder / "saved/.index"
    index.write_bytes(damage(index.read_bytes()))
    assert base_of_next_verdict(saved) == ("c129", 100)
