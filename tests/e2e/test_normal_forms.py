"""A name is one series, however its accents are encoded."""

import json
import re
from urllib.parse import urlencode

import pytest
from posting import levels, post
from stores import Store, pull_of, renamed, row_of

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"


def named(runs, name):
    return [renamed(run, benchmark=name, suite=name, parameters={name: name}) for run in runs]


def check_history_goes_on(store):
    """`store` has 20 runs."""
    (head,) = named([pull_of(1, "c19", 200)], COMPOSED)
    assert row_of(store.judge(head), COMPOSED)["verdict"] == "VERDICT_REGRESSION"
    store.post(named(levels((5, 100), start=20), COMPOSED))
    for name in (COMPOSED, DECOMPOSED):
        found = [(one["benchmark"], len(one["points"])) for one in store.series(name)]
        assert found == [(COMPOSED, 25)]


def test_both_forms_are_one_series(store):
    store.post(named(levels((20, 100)), DECOMPOSED))
    check_history_goes_on(store)


@pytest.fixture
def stored_decomposed(server, online, tmp_path_factory):
    """Gives `online` 20 runs as release 0.1.0 stored them, and returns them."""
    source = server.client(
        tmp_path_factory.mktemp("forms"), online.environment["BENCHWATCH_PROJECT"] + "-source"
    )
    runs = [run | {"request_id": run["commit"]} for run in named(levels((20, 100)), COMPOSED)]
    post(source, runs)
    archive = source.run("export").stdout
    # An archive's names are stored as they are, and digested so if it has no digests.
    archive = re.sub(r'"content_digest": ?"\w+"', '"content_digest": ""', archive)
    (online.folder / "old.jsonl").write_text(archive.replace(COMPOSED, DECOMPOSED))
    online.run("import", "old.jsonl")
    assert DECOMPOSED in online.run("export").stdout
    return runs


def test_a_history_that_was_stored_decomposed_goes_on(online, stored_decomposed):
    check_history_goes_on(Store(online))


def test_a_run_that_was_stored_decomposed_is_known_when_it_comes_again(online, stored_decomposed):
    receipts = json.loads(post(online, stored_decomposed, "--output", "json").stdout)["receipts"]
    assert [receipt["duplicate"] for receipt in receipts] == [True] * 20
    other = renamed(stored_decomposed[0], value=7)
    assert "other content" in post(online, [other], status=2).stderr
    twins = [run | {"request_id": "new"} for run in (stored_decomposed[0], other)]
    assert "other content" in post(online, twins, status=2).stderr


def test_a_link_with_decomposed_names_goes_on(server, online, stored_decomposed):
    query = {
        "project": online.environment["BENCHWATCH_PROJECT"],
        "benchmark": DECOMPOSED,
        "suite": DECOMPOSED,
        "param": f"{DECOMPOSED}={DECOMPOSED}",
    }
    assert COMPOSED in server.get(f"/series?{urlencode(query)}")
