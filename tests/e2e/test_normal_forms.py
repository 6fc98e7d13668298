"""A name is one series, however its accents are encoded."""

from posting import levels, post
from stores import Store, pull_of, renamed, row_of

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"


def named(runs, name):
    return [renamed(run, benchmark=name) for run in runs]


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


def test_a_history_that_was_stored_decomposed_goes_on(server, online, tmp_path_factory):
    source = server.client(tmp_path_factory.mktemp("forms"), "decomposed")
    post(source, named(levels((20, 100)), COMPOSED))
    archive = source.run("export").stdout
    assert COMPOSED in archive
    # An archive's names are stored as they are, as release 0.1.0 stored all.
    (online.folder / "old.jsonl").write_text(archive.replace(COMPOSED, DECOMPOSED))
    online.run("import", "old.jsonl")
    assert DECOMPOSED in online.run("export").stdout
    check_history_goes_on(Store(online))
