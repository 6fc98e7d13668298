"""benchwatch.toml: what it may say, and storing it with `apply`."""

import pytest
from posting import levels, post

EVERY_KEY = r"""
tracked_branches = ["release/*"]
expected_environments = ["lab"]

[[rule]]
name = "a \"quoted\" \\ name\u001b"
suite = "core"
benchmark = "parse*"
metric = "time"
environment = "lab"
parameters = {"odd key" = "1*", size = "8"}
threshold = "7%"
better = "higher"
gate = false
ignore = false
baseline_from = "v2"
budget = "50us"
warn_at = "80%"
ratio = {against = {variant = "1n2p"}, limit = 100}

[[rule]]
budget = 12

[[rename]]
from = "old_*"
to = "new_*"
from_suite = "a"
to_suite = "b"
"""


def apply(client, text, *flags, **options):
    (client.folder / "benchwatch.toml").write_text(text)
    return client.run("apply", *flags, **options)


def stored(client):
    return client.json("apply", "--show")["policy"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[[rule]]\nbenchmark = "a"\nthreshhold = "5%"', 'line 3: unknown key "threshhold"'),
        ("\n[[rules]]\ngate = true", 'line 2: unknown key "rules"'),
        ("[rule]\ngate = true", "line 1: rule must be written as [[rule]]"),
        ("[[rule]]\ngate = yes", "line 2: "),
        ("[[rule]]\nthreshold = 0.05", "line 2: threshold must be a percentage"),
        ('[[rule]]\nthreshold = "nan%"', "line 2: threshold must be finite"),
        ('[[rule]]\nbetter = "faster"', 'line 2: better must be "lower" or "higher"'),
        ('[[rule]]\nbudget = "soon"', "line 2: budget must be an amount"),
        ('[[rule]]\nbudget = "1,500 ms"', "line 2: budget must be an amount"),
        ('[[rule]]\ngate = true\nwarn_at = "80%"', "line 3: warn_at needs a budget"),
        ("[[rule]]\nratio = {limit = 2}", "line 2: ratio needs the other variant"),
        ("[[rule]]\ngate = true\nparameters = {n = 8}", "line 3: n must be text"),
        ('[[rule]]\nignore = true\nbenchmark = ""', "line 3: benchmark is empty"),
        ('\n[[rule]]\nbenchmark = "a"', "line 2: the rule sets nothing"),
        ('[[rename]]\nto = "b"', "line 2: to needs from"),
        ('[[rename]]\nfrom = "a"\nto = "b*"', "line 3: to has more *"),
        ('\ntracked_branches = [""]', "line 2: tracked_branches holds an empty name"),
    ],
)
def test_a_mistake_is_an_error_with_its_line(client, text, complaint):
    assert f"benchwatch.toml: {complaint}" in apply(client, text, "--dry-run", status=2).stderr


def test_a_file_that_cannot_be_read_is_no_empty_policy(client):
    assert "benchwatch.toml: No such file" in client.run("apply", "--dry-run", status=2).stderr
    assert "Is a directory" in client.run("apply", "--dry-run", ".", status=2).stderr


def test_budgets_are_converted_as_measurements_are(online):
    amounts = {
        "90m": (5400, "s"),
        "1h 30m": (5400, "s"),
        "0.23us": (0.23e-6, "s"),
        "2 MB": (2e6, "B"),
        "3 ops/ms": (3000, "1/s"),
        "7 lines": (7, "lines"),
    }
    apply(online, "".join(f'[[rule]]\nbudget = "{amount}"\n' for amount in amounts))
    budgets = [rule["budget"] for rule in stored(online)["rules"]]
    assert [(b["value"], b["unit"]) for b in budgets] == [
        (pytest.approx(value), unit) for value, unit in amounts.values()
    ]


def test_the_stored_policy_is_shown_as_a_file_and_replaced_whole(online):
    assert "now the project's policy" in apply(online, EVERY_KEY).stdout
    assert [rule["name"] for rule in stored(online)["rules"]][1] == "line 21"
    shown = online.run("apply", "--show").stdout
    assert "stored policy already" in apply(online, shown).stdout

    assert "would replace" in apply(online, "", "--dry-run").stdout
    assert len(stored(online)["rules"]) == 2
    apply(online, "")
    assert stored(online)["rules"] == []


def test_parts_that_do_nothing_are_pointed_out(online):
    post(online, levels((2, 100)))
    text = """
        expected_environments = ["lab", "moon"]
        rule = [
          {benchmark = "prase", ignore = true},
          {budget = "90 mn"},
          {baseline_from = "v9"},
          {benchmark = "read", budget = "1s", baseline_from = "c1"},
        ]
        rename = [{from = "parse", to = "read"}, {from = "gone", to = "here"}]
    """
    warnings = apply(online, text, "--dry-run").stderr.splitlines()
    expected = ['"gone"', '"line 4" matches no', 'unit, "mn"', '"v9"', '"moon"']
    assert len(warnings) == len(expected)
    assert all(part in warning for part, warning in zip(expected, warnings, strict=True))
