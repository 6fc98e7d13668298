"""`ab` and `bisect` on a repository whose measured code is in a submodule."""

import pytest
from checkouts import MEASURE, Checkout

LIBRARY = "third party/lib"
USE_LIBRARY = f"cp '{LIBRARY}/levels' levels"
# Git clones a submodule from a folder only when told to.
FROM_FOLDERS = "-c protocol.file.allow=always"
FETCH_LIBRARY = f"git {FROM_FOLDERS} submodule update --init && {USE_LIBRARY}"


@pytest.fixture
def checkout(client):
    """At a commit whose submodule has level 100. The library's later commit has 120."""
    made = Checkout(client)
    for name, levels in (("inner", [7]), ("library", [100, 120])):
        folder = made.folder.parent / name
        made.git("init", "--quiet", folder)
        if name == "library":
            made.git("-C", folder, *FROM_FOLDERS.split(), "submodule", "add", "../inner")
        for level in levels:
            (folder / "levels").write_text(f"parse {level}\n")
            made.git("-C", folder, "add", ".")
            made.git("-C", folder, "commit", "-m", f"Level {level}")
            made.git("-C", folder, "tag", f"level-{level}")
    made.git(*FROM_FOLDERS.split(), "submodule", "add", "../library", LIBRARY)
    made.git("-C", LIBRARY, *FROM_FOLDERS.split(), "submodule", "update", "--init")
    made.git("-C", LIBRARY, "checkout", "level-100")
    return made


def bump(checkout):
    checkout.git("-C", LIBRARY, "checkout", "level-120")


def test_bisect_finds_the_commit_that_moved_a_submodule_and_touches_nothing(checkout):
    prepare = f"test -f '{LIBRARY}/inner/levels' && {USE_LIBRARY} || exit 1"
    first = checkout.commit(2, prepare=prepare)
    bump(checkout)
    culprit = checkout.commit(prepare=prepare)
    checkout.commit(prepare=prepare)
    before = checkout.state()
    found = checkout.client.json("bisect", f"{first}^..", *MEASURE)
    assert found["culprits"][0]["candidates"][0]["revision"] == culprit
    assert checkout.state() == before


@pytest.mark.parametrize("prepare", [USE_LIBRARY, FETCH_LIBRARY], ids=["used", "fetched"])
@pytest.mark.parametrize("change", ["moved", "edited"])
def test_ab_judges_uncommitted_changes_to_a_submodule(checkout, prepare, change):
    checkout.commit(prepare=prepare)
    if change == "moved":
        bump(checkout)
    else:
        (checkout.folder / LIBRARY / "levels").write_text("parse 120\n")
    done = checkout.client.run("ab", "--base", "HEAD", *MEASURE, status=1)
    assert "Regression" in done.stdout and "includes your uncommitted changes" in done.stderr


def test_a_submodule_that_is_not_here_is_left_for_the_build_to_fetch(checkout):
    checkout.commit(prepare=FETCH_LIBRARY)
    bump(checkout)
    checkout.commit(prepare=FETCH_LIBRARY)
    checkout.git("submodule", "deinit", "--force", "--all")
    done = checkout.client.run("ab", "--base", "HEAD^", *MEASURE, status=1)
    assert "Regression" in done.stdout and "uncommitted" not in done.stderr


def test_works_from_a_folder_that_no_commit_has(checkout):
    checkout.commit(prepare=USE_LIBRARY)
    bump(checkout)
    (checkout.folder / "out").mkdir()
    words = ("--build", "cd .. && ./build", "--", "sh", "-c", "cd .. && ./bench")
    done = checkout.client.run(
        "ab", "--base", "HEAD", *words, cwd=checkout.folder / "out", status=1
    )
    assert "Regression" in done.stdout
