"""`ab`, `bisect` and `run --confirm` rerun only the benchmarks that are undecided."""

import json
import shlex
from collections import Counter

from checkouts import MEASURE, Checkout

ODD_NAME = "it's $(x) a.b*"

# Its arguments are triples of name, level and noise. It logs each benchmark that it runs.
HARNESS = """#!/bin/sh
[ -n "$BENCHWATCH_FILTER" ] && [ -e breaks ] && exit 3
echo benchmark,value,unit
while [ $# -gt 0 ]; do
  if echo "$1" | grep -Eq "${BENCHWATCH_FILTER:-.}"; then
    echo "$1" >>log
    echo "$1,$(($2 + BENCHWATCH_SEED * 7919 % $3)),us"
  fi
  shift 3
done
"""


def harness(client, *triples):
    (client.folder / "harness").write_text(HARNESS)
    return shlex.join(["sh", "harness", *map(str, triples)])


def runs(folder):
    return Counter((folder / "log").read_text().splitlines())


def ab(client, *flags):
    old = harness(client, "steady", 1000, 1, ODD_NAME, 1000, 1)
    new = harness(client, "steady", 1000, 1, ODD_NAME, 990, 100)
    found = client.json(
        "ab", "--seed", 1, "--warmup", 0, "--no-profile", *flags, old, new, status=1
    )
    return {row["benchmark"]: row for row in found["rows"] if not row["auxiliary"]}


def test_ab_spends_its_pairs_on_the_benchmark_that_seems_slower(client):
    rows = ab(client)
    assert rows[ODD_NAME]["verdict"] == "VERDICT_REGRESSION"
    counted = runs(client.folder)
    assert counted[ODD_NAME] == 2 * rows[ODD_NAME]["head"]["trial_count"]
    assert counted["steady"] == 2 * rows["steady"]["head"]["trial_count"] <= 16 < counted[ODD_NAME]


def test_no_filter_runs_all_in_every_pair(client):
    assert ab(client, "--no-filter")["steady"]["verdict"] == "VERDICT_UNCHANGED"
    assert len(set(runs(client.folder).values())) == 1


def test_a_harness_that_its_filter_breaks_runs_whole_and_has_not_failed(client):
    (client.folder / "breaks").touch()
    verdicts = {name: row["verdict"] for name, row in ab(client).items()}
    assert verdicts == {"steady": "VERDICT_UNCHANGED", ODD_NAME: "VERDICT_REGRESSION"}


def test_bisect_asks_only_for_the_benchmark_that_it_follows(client):
    checkout = Checkout(client)
    before = f'echo "$BENCHWATCH_BENCHMARKS" >>{checkout.scratch.parent}/log'
    checkout.commit(1, before=before, parse=100, emit=100)
    checkout.commit(2, before=before, parse=120, emit=100)
    client.run("bisect", f"{checkout.hashes[0]}..HEAD", "--no-profile", *MEASURE)
    asked = runs(checkout.scratch.parent)
    assert asked["parse"] > asked[""] and "emit" not in asked


def test_confirm_reruns_only_the_suspects_and_misses_nothing(store):
    client = store.client

    def write(name, **levels):
        measurements = [
            {"benchmark": key, "unit": "s", "trials": [{"samples": [level, level * 1.001] * 15}]}
            for key, level in levels.items()
        ]
        (client.folder / name).write_text(json.dumps({"runs": [{"measurements": measurements}]}))

    write("base.json", a=1, b=1)
    write("only-.json", a=1.06, b=1)
    write("only-a.json", a=1.06)
    client.run("submit", "base.json", "--commit", "base", *store.save)
    found = client.json(
        *("run", *store.save, "--confirm", 1, "--name", "suite", "--commit", "head", "--pr", 1),
        *("--base-commit", "base", "--", "sh", "-c", "cat only-$BENCHWATCH_BENCHMARKS.json"),
    )
    rows = {(row["benchmark"], row["verdict"], row["head"]["run_count"]) for row in found["rows"]}
    assert rows == {
        ("a", "VERDICT_SUSPECT", 2),
        ("b", "VERDICT_UNCHANGED", 1),
        ("suite", "VERDICT_NEW", 1),
    }
