"""`benchwatch bisect`, on commits that print seeded numbers."""

import re
import shlex

import pytest
from checkouts import MEASURE, Checkout
from harness import ROOT, wait_for
from posting import post, run_at


@pytest.fixture
def checkout(client):
    return Checkout(client)


def bisect(checkout, *flags, **options):
    return checkout.client.json(
        "bisect", f"{checkout.hashes[0]}..HEAD", *flags, *MEASURE, **options
    )


def culprits(checkout, found):
    """For each benchmark, the numbers of its candidates."""
    return {
        row["benchmark"]: [checkout.hashes.index(c["revision"]) for c in culprit["candidates"]]
        for culprit in found["culprits"]
        for row in culprit["comparison"]["rows"]
    }


def outcomes(found):
    return [step["outcome"].removeprefix("OUTCOME_").lower() for step in found["steps"]]


def test_follows_each_benchmark_to_its_own_culprit_and_touches_nothing(checkout):
    checkout.commit(3, parse=100, emit=100, load=100)
    checkout.commit(4, parse=120, emit=100, load=100)
    checkout.commit(2, parse=120, emit=106, load=100)
    checkout.write(parse=1)
    before = checkout.state()
    found = bisect(checkout)
    assert culprits(checkout, found) == {"parse": [3], "emit": [7]}
    assert all(culprit["confirmed"] for culprit in found["culprits"])
    assert len(found["steps"]) < 7
    assert checkout.state() == before
    assert culprits(checkout, bisect(checkout, "--benchmark", "e*")) == {"emit": [7]}


def test_a_small_earlier_slowdown_is_not_blamed_for_a_large_one(checkout):
    checkout.commit(parse=100)
    checkout.commit(3, parse=105)
    checkout.commit(2, parse=150)
    assert culprits(checkout, bisect(checkout)) == {"parse": [4]}


def test_a_culprit_of_only_part_of_the_loss_solves_nothing(checkout):
    for level in (100, 125, 200):
        checkout.commit(parse=level)
    found = bisect(checkout, status=1)
    (culprit,) = found["culprits"]
    assert culprit["confirmed"] and culprit["partial"] and not found["solved"]
    assert culprit["explained_share"] == pytest.approx(0.68, abs=0.02)
    assert checkout.client.json("bisect", "HEAD^..", *MEASURE)["solved"]


def test_a_share_that_noise_could_hide_is_only_a_warning(checkout):
    checkout.commit(parse=100)
    checkout.commit(parse=112)
    checkout.commit(before="echo parse $((125 + BENCHWATCH_SEED % 5 * 8)) >built")
    done = checkout.client.run("bisect", "HEAD~2..", *MEASURE)
    assert "It may explain only" in done.stdout


def test_passes_over_commits_that_do_not_build_or_run(checkout):
    checkout.commit(2, parse=100)
    checkout.commit(parse=100, before="exit 1")
    checkout.commit(parse=100, prepare="false")
    checkout.commit(parse=100)
    checkout.commit(2, parse=120)
    found = bisect(checkout)
    assert culprits(checkout, found) == {"parse": [5]}
    assert "unbuildable" in outcomes(found)


def test_names_the_candidates_that_remain(checkout):
    checkout.commit(2, parse=100)
    checkout.commit(parse=100, before="exit 1")
    checkout.commit(parse=120, prepare="false")
    checkout.commit(2, parse=120)
    checkout.git("tag", "bad")
    done = checkout.client.run("bisect", "HEAD~5..bad", *MEASURE, status=1)
    assert "The culprit is one of 3 commits" in done.stdout
    assert re.search(
        r"Change 2 +lacks.*\n.*Change 3 +does not build\n.*Change 4 +is bad", done.stdout
    )
    assert re.search(r"is good \(\d+ pairs\); \d candidates left", done.stderr)


def test_never_guesses_on_an_inconclusive_step(checkout):
    checkout.commit(parse=100)
    # As often far better as far worse.
    checkout.commit(before="echo parse $((50 + BENCHWATCH_SEED % 2 * 150)) >built")
    checkout.commit(parse=120)
    found = bisect(checkout, "--max-pairs", 20, status=1)
    assert outcomes(found) == ["inconclusive"]
    assert culprits(checkout, found) == {"parse": [1, 2]}


def test_a_creep_is_not_pinned_on_one_commit(checkout):
    for level in range(1000, 1040, 5):
        checkout.commit(parse=level, before="BENCHWATCH_SEED=0")
    assert not bisect(checkout, status=1)["culprits"][0].get("confirmed")


def test_finds_a_crash_that_comes_and_goes_and_not_another_failure(checkout):
    checkout.commit(3, parse=100)
    checkout.commit(parse=100, before="exit 3")
    checkout.commit(parse=100)
    checkout.commit(2, parse=100, before="[ $((BENCHWATCH_SEED % 2)) = 0 ] || kill -SEGV $$")
    assert culprits(checkout, bisect(checkout)) == {"./bench": [5]}


@pytest.mark.parametrize(
    ("level", "flags", "answer"),
    [
        (100, [], "the ends do not differ"),
        (50, [], "worse in nothing"),
        (150, ["--max-pairs", 3], "could not be told apart"),
    ],
)
def test_says_so_when_the_bad_end_is_not_worse(checkout, level, flags, answer):
    checkout.commit(2, parse=100)
    checkout.commit(parse=level)
    assert answer in checkout.client.run("bisect", "HEAD~2..", *flags, *MEASURE, status=1).stdout


def test_names_a_merge_and_can_then_search_its_branch(checkout):
    root = checkout.commit(parse=100)
    checkout.git("checkout", "-b", "topic")
    checkout.commit(parse=100)
    culprit = checkout.commit(parse=120)
    checkout.git("checkout", "main")
    checkout.git("merge", "--no-ff", "-m", "Merge topic", "topic")
    said = checkout.client.run("bisect", f"{root}..main", *MEASURE).stdout
    assert re.search("Culprit: .* Merge topic", said)
    assert "It is a merge" in said
    found = checkout.client.json("bisect", f"{root}..main^2", *MEASURE)
    assert found["culprits"][0]["candidates"][0]["revision"] == culprit


def test_refuses_misuse(checkout):
    checkout.commit(2, parse=100)
    checkout.commit(parse=100, prepare="false")
    for words, complaint in [
        (["HEAD"], "GOOD..BAD"),
        (["HEAD^...HEAD"], "GOOD..BAD"),
        (["HEAD..HEAD"], "same commit"),
        (["HEAD..HEAD^"], "not an ancestor"),
        (["nowhere..HEAD"], "no commit"),
        (["HEAD^..HEAD"], "the bad end"),
        (["HEAD~2..HEAD^", "--benchmark", "emit"], "It reports parse"),
    ]:
        assert complaint in checkout.client.run("bisect", *words, *MEASURE, status=2).stderr
    assert not list(checkout.scratch.iterdir())


@pytest.mark.parametrize("stage", ["prepare", "before"])
def test_ctrl_c_leaves_nothing_behind(checkout, tmp_path, stage):
    checkout.commit(parse=100)
    checkout.commit(parse=100, **{stage: f"touch {tmp_path}/started; sleep 100"})
    checkout.commit(parse=120)
    before = checkout.state()
    checkout.interrupt(["bisect", "HEAD~2..HEAD", *MEASURE], when=tmp_path / "started")
    assert checkout.state() == before


def test_takes_the_range_and_the_benchmarks_from_an_incident(online):
    checkout = Checkout(online)
    checkout.commit(13, parse=100, emit=100)
    checkout.commit(parse=100, emit=200)
    checkout.commit(9, parse=150, emit=200)
    hashes = checkout.hashes
    ancestry = [{"revision": c, "parents": hashes[:i][-1:]} for i, c in enumerate(hashes)]
    measured = [*range(12), *range(16, len(hashes))]
    runs = [
        run_at(i, 100 if i < 14 else 150, commit=hashes[i], ancestry=ancestry[: i + 1])
        for i in measured
    ]
    post(online, runs, "--suite", "nightly", "--param", "compiler=gcc")
    (incident,) = wait_for(lambda: online.json("findings").get("incidents"), "the incident")
    (example,) = re.findall(
        r"^benchwatch (.*--incident.*)", (ROOT / "docs/ab.md").read_text(), re.M
    )
    words = shlex.split(example.replace("12", str(incident["id"])))
    assert culprits(checkout, online.json(*words)) == {"parse": [14]}
    wrong = online.run("bisect", "--incident", incident["id"], "--", "true", status=2).stderr
    assert "nightly/parse" in wrong
