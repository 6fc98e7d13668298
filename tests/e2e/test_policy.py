"""What policy and exclusions do to histories and findings, offline and on the server alike."""

import json
import re

import pytest
from harness import ROOT
from posting import levels, post, run_at
from servers import Server, drain


def apply(client, text):
    (client.folder / "benchwatch.toml").write_text(text)
    return client.run("apply")


def named(runs, benchmark, **fields):
    for run in runs:
        run["measurements"][0] |= {"benchmark": benchmark} | fields
    return runs


def findings(online, *flags):
    found = online.json("findings", *flags)["findings"]
    return sorted(found, key=lambda finding: int(finding["commit"][1:]))


def states(online, *flags):
    return {i["id"]: i["state"] for i in online.json("findings", *flags)["incidents"]}


def judge(online, runs, policy):
    """The findings, which `detect` and the server must agree on."""
    post(online, runs)
    drain(online)
    apply(online, policy)
    offline = online.json("detect", "posted.json", "--policy", "benchwatch.toml")["changes"]

    def facts(found):
        own = ("id", "incident_id", "branch")
        return sorted(json.dumps({k: f[k] for k in f if k not in own}) for f in found)

    assert facts(offline) == facts(findings(online))
    return findings(online)


def budgets(found):
    return [finding for finding in found if finding["kind"] == "KIND_BUDGET"]


def test_the_last_rule_decides_and_is_named(online):
    policy = '[[rule]]\nthreshold = "50%"\n[[rule]]\nbenchmark = "p?r*"\nthreshold = "15%"'
    found = judge(online, levels((20, 100), (20, 110), (20, 140)), policy)
    assert [(f["commit"], f["rule"]) for f in found] == [("c40", "line 3")]
    assert "rule: line 3" in online.run("findings").stdout


@pytest.mark.parametrize(
    ("setting", "effects"),
    [
        ('better = "higher"', ["EFFECT_IMPROVEMENT"]),
        ("gate = false", ["EFFECT_REGRESSION"]),
        ("ignore = true", []),
    ],
)
def test_a_setting_takes_an_incident_away_and_its_removal_brings_it_back(online, setting, effects):
    found = judge(online, levels((20, 100), (20, 140)), f"[[rule]]\n{setting}")
    assert [finding["effect"] for finding in found] == effects
    assert states(online) == {}
    assert len(online.json("history", "parse")["series"][0]["points"]) == 40
    apply(online, "")
    assert states(online) == {"1": "STATE_OPEN"}


def test_history_follows_a_rename(online):
    runs = named(levels((30, 100)), "sort_a") + named(levels((30, 130), start=30), "sort_ints_a")
    runs[30]["measurements"].append({"benchmark": "sort_a", "unit": "ms", "value": 999})
    policy = 'rename = [{from = "sort*", to = "sort_ints*"}]\nrule = [{budget = "5s"}]'
    found = judge(online, runs, policy)
    assert [(f["benchmark"], f["kind"], f["commit"]) for f in found] == [
        ("sort_ints_a", "KIND_STEP", "c30")
    ]
    for source in ([], ["posted.json", "--policy", "benchwatch.toml"]):
        (series,) = online.json("history", "sort_ints_a", *source)["series"]
        assert (len(series["points"]), series["budget"]) == (60, 5)
        assert series["points"][30]["value"] == pytest.approx(0.13, rel=0.01)
    apply(online, "")
    assert "KIND_SILENCE" in [finding["kind"] for finding in findings(online)]


def test_sql_knows_the_new_names_of_series_that_arrive_later(postgres, tmp_path):
    url = postgres.new_database()
    with Server(tmp_path, "--database", url) as own:
        client = own.client(tmp_path)
        apply(client, 'rename = [{from = "parse", to = "read", to_suite = "io"}]')
        post(client, levels((1, 100)))
        drain(client)
        names = "SELECT string_agg(suite || '/' || benchmark, ',') FROM renamed_series"
        assert postgres.sql(url, names).strip() == "io/read"
        apply(client, "")
        assert postgres.sql(url, names).strip() == ""


@pytest.mark.parametrize("revision", ["c40", "v2"])
def test_a_fresh_baseline_hides_the_jump_and_what_came_before(online, revision):
    runs = levels((20, 100), (20, 130), (20, 300), (20, 400))
    runs[40]["ancestry"][0]["tags"] = ["v2"]
    policy = f'rule = [{{baseline_from = "{revision}"}}, {{baseline_from = "elsewhere"}}]'
    assert [finding["commit"] for finding in judge(online, runs, policy)] == ["c60"]


def test_a_baseline_may_be_abbreviated(client):
    rows = [f"{i:04}abcdef,{100 if i < 20 else 200}\n" for i in range(40)]
    (client.folder / "history.csv").write_text("commit,parse [s]\n" + "".join(rows))
    for revision, count in (("0020a", 0), ("002", 1)):
        (client.folder / "p.toml").write_text(f'rule = [{{baseline_from = "{revision}"}}]')
        assert len(client.json("detect", "history.csv", "--policy", "p.toml")["changes"]) == count


def test_a_budget_warns_with_a_forecast_then_is_exceeded_then_recovers(online):
    def growing(start, stop):
        return [run_at(i, 60 + i / 10) for i in range(start, stop)]

    policy = 'rule = [{name = "lane", budget = "100ms", warn_at = "80%"}]'
    (warning,) = budgets(judge(online, growing(0, 330), policy))
    assert abs(int(warning["commit"][1:]) - 200) <= 8
    assert (warning["rule"], warning["budget"]["exceeded"]) == ("lane", False)
    # The level is 100 at c400, and a commit comes every hour.
    assert warning["budget"]["commits_left"] == pytest.approx(71, abs=8)
    assert warning["budget"]["reach_time"].startswith("2024-01-17")
    assert re.search("near budget.*about 2024-01-17", online.run("findings").stdout)
    assert states(online)[warning["incident_id"]] == "STATE_OPEN"

    post(online, growing(330, 440))
    drain(online)
    same, over = budgets(findings(online))
    assert same["id"] == warning["id"]
    assert "commits_left" not in same["budget"]
    assert over["budget"]["exceeded"]
    assert states(online)[over["incident_id"]] == "STATE_OPEN"

    post(online, levels((10, 50), start=440))
    drain(online)
    for finding in budgets(findings(online)):
        assert finding["recovery"]["commit"] == "c440"
        assert states(online)[finding["incident_id"]] == "STATE_RECOVERED"


def test_a_step_or_a_spike_is_no_trend(online):
    runs = levels((10, 50), (1, 500), (19, 50), (30, 95))
    (warning,) = budgets(judge(online, runs, 'rule = [{budget = "100ms"}]'))
    assert warning["commit"] == "c30"
    assert warning["budget"] == {"limit": 0.1, "exceeded": False}


def test_a_series_that_was_never_within_its_floor_has_one_finding(online):
    runs = named(levels((600, 10)), "copy", unit="MB/s", metric="rate", auxiliary=True)
    (found,) = judge(online, runs, 'rule = [{metric = "rate", budget = "20 MB/s"}]')
    assert (found["commit"], found["last_good_commit"], found["points_after"]) == ("c0", "", 600)
    assert found["budget"]["exceeded"]
    assert states(online) == {"1": "STATE_OPEN"}


def release(*stretches, fork):
    runs = levels(*stretches, start=1000)
    runs[0]["ancestry"][0]["parents"] = [fork]
    return [run | {"branch": "release/1"} for run in runs]


def test_branches_share_an_incident_and_each_has_its_state(online):
    trunk = levels((20, 100), (20, 150), (20, 100))
    post(online, trunk + release((15, 150), (15, 200), fork="c30"))
    drain(online)
    assert "not tracked" in online.run("findings", "--branch", "release/1", status=(2, 3)).stderr

    apply(online, 'tracked_branches = ["release/*"]')
    assert states(online) == {"1": "STATE_RECOVERED"}
    assert states(online, "--branch", "release/1") == {"1": "STATE_OPEN", "2": "STATE_OPEN"}
    apply(online, "")
    apply(online, 'tracked_branches = ["release/1"]')
    assert states(online, "--branch", "release/1") == {"1": "STATE_OPEN", "2": "STATE_OPEN"}


def test_a_merge_of_incidents_on_one_branch_leaves_the_other_its_own(online):
    def two(index, first, second, **fields):
        run = run_at(index, first, **fields)
        run["measurements"] += named([run_at(index, second)], "print")[0]["measurements"]
        return run

    apply(online, 'tracked_branches = ["release/*"]')
    trunk = [two(i, 150 if i >= 20 else 100, 150 if i >= 21 else 100) for i in range(40)]
    post(
        online,
        [
            *trunk,
            two(
                1000,
                150,
                150,
                branch="release/1",
                ancestry=[{"revision": "c1000", "parents": ["c39"]}],
            ),
        ],
    )
    drain(online)
    assert len(states(online)) == len(states(online, "--branch", "release/1")) == 2
    (between,) = online.json("runs", "--commit", "c20")["runs"]
    online.run("runs", "exclude", between["id"], "--reason", "test", "--author", "release-team")
    assert states(online) == states(online, "--branch", "release/1") == {"1": "STATE_OPEN"}


def test_findings_follow_the_exclusion_of_a_run(online):
    post(online, levels((20, 100), (1, 300)))
    drain(online)
    assert len(findings(online)) == 1
    bad = online.json("runs")["runs"][0]["id"]
    assert "--reason" in online.run("runs", "exclude", bad, status=2).stderr
    online.run("runs", "exclude", bad, "--reason", "a backup ran", env={"USER": "release-team"})
    assert findings(online) == []
    assert len(online.json("history", "parse")["series"][0]["points"]) == 20
    for words in ([], [bad]):
        assert re.search("by release-team on .*: a backup ran", online.run("runs", *words).stdout)

    post(online, levels((20, 100), (1, 300)))
    assert "exclusion" in online.json("runs", bad)
    assert "exclusion" not in online.json("runs", "restore", bad)
    assert len(findings(online)) == 1
    assert "no run 999999" in online.run("runs", "restore", 999999, status=(2, 3)).stderr


def test_the_manual_s_example_does_what_it_says(online):
    (example,) = re.findall("```toml\n(.*?)```", (ROOT / "docs/policy.md").read_text(), re.S)
    runs = levels((40, 100))
    runs[20]["ancestry"][0]["tags"] = ["v2.0"]
    for index, run in enumerate(runs):
        late = index >= 20
        run["environment"] = "linux-arm64"
        run["measurements"] = [
            {"benchmark": "io/read", "unit": "s", "value": 1.1 if late else 1},
            {"benchmark": "scratch/x", "unit": "s", "value": 2 if late else 1},
            {"benchmark": "index/all", "unit": "s", "value": 2 if late else 1},
            {"benchmark": "parse/Json" if late else "BM_ParseJson", "unit": "s", "value": 1},
            {"benchmark": "cache", "metric": "hit_rate", "value": 0.5 if late else 0.9},
            {"benchmark": "tests", "metric": "wall_time", "unit": "min", "value": 75},
        ]
    assert [(f["benchmark"], f["kind"], f["effect"]) for f in judge(online, runs, example)] == [
        ("tests", "KIND_BUDGET", "EFFECT_REGRESSION"),
        ("cache", "KIND_STEP", "EFFECT_REGRESSION"),
    ]
