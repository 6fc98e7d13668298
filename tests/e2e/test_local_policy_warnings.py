"""A rule of `--policy` that does nothing is pointed out, by every command that takes it."""

import pytest
from posting import levels, write_runs
from survey_inputs import results, timed

POLICY = """
rename = [{from = "parse", to = "read"}]
rule = [
  {name = "right", benchmark = "read", threshold = "5%"},
  {name = "mistyped", benchmark = "raed", ignore = true},
]
"""
PRINTS = "echo benchmark,value,unit; echo parse,1,s"


@pytest.mark.parametrize(
    "words",
    [
        ["compare", "runs.json", "head.json"],
        ["detect", "runs.json"],
        ["history", "read", "runs.json"],
        ["report", "runs.json"],
        ["report", "other.json", "head.json"],
        ["top", "runs.json"],
        ["matrix", "--by", "file", "other.json", "head.json"],
        ["submit", "runs.json", "--save", "saved", "--wait"],
        ["ab", "--warmup", "0", PRINTS, PRINTS],
    ],
    ids=lambda words: " ".join(words[:3]),
)
def test_only_the_idle_rule_is_named_and_once(client, words):
    (client.folder / "policy.toml").write_text(POLICY)
    write_runs(client.folder / "runs.json", levels((3, 100)))
    results(client, timed("parse", 0.1), name="head.json")
    results(client, timed("emit", 0.1), name="other.json")
    said = client.run(*words, "--policy", "policy.toml").stderr
    assert said.count("matches no series") == 1 and '"mistyped" matches no series' in said
