"""What the statistics service makes of stored runs."""

import json
import random

from posting import levels, post, run_at
from servers import drain

# What only a server knows of a finding.
IDENTITY = ("id", "incident_id", "branch")


def facts(findings):
    kept = ({k: v for k, v in finding.items() if k not in IDENTITY} for finding in findings)
    return sorted(kept, key=lambda finding: int(finding["commit"][1:]))


def test_any_order_of_arrival_gives_the_findings_of_detect(server, client, tmp_path):
    runs = levels((150, 100), (105, 120), (200, 90), (60, 140), (185, 100))
    (tmp_path / "all.json").write_text(json.dumps({"runs": runs}))
    offline = facts(client.json("detect", "all.json")["changes"])
    assert [finding["commit"] for finding in offline] == ["c150", "c255", "c455", "c515"]

    for seed in (1, 2):
        online = server.client(tmp_path, f"shuffled{seed}")
        shuffled = random.Random(seed).sample(runs, len(runs))
        for start in range(0, len(runs), 175):
            post(online, shuffled[start : start + 175])
            drain(online)
        assert facts(online.json("findings")["findings"]) == offline


def test_a_new_run_costs_only_the_windows_that_it_touches(server, tmp_path):
    online = server.client(tmp_path, "windows")

    def windows_after(runs):
        post(online, runs)
        drain(online)
        return [e for e in server.logged("runs analysed") if e["project"] == "windows"][-1][
            "windows"
        ]

    assert windows_after(levels((1400, 100))) >= 5
    assert 1 <= windows_after([run_at(1400, 100)]) <= 2
    assert 1 <= windows_after([run_at(3, 100, attempt=2)]) <= 2
    assert windows_after([run_at(1401, 100, pull_request={"number": 1})]) == 0


def pull_run(index, level, head, base):
    pull = {"number": 7, "base_commit": base, "head_commit": head}
    ancestry = [{"revision": head, "parents": [base]}]
    return run_at(index, level, commit=head, ancestry=ancestry, pull_request=pull)


def test_late_base_results_renew_the_verdict(online):
    runs = levels((20, 100), (10, 200))
    post(online, [*runs[:20], pull_run(40, 200, "head", base="c29")])
    early = online.json("compare", "--pr", 7, status=1)
    assert early["base_commit"] == "c19"
    assert any("c29" in note for note in early["notes"])

    post(online, runs[20:])
    late = online.json("compare", "--pr", 7)
    assert (late["base_commit"], late["verdict"]) == ("c29", "VERDICT_UNCHANGED")


def test_a_rerun_of_an_old_head_does_not_replace_the_new_one(online):
    post(online, levels((20, 100)))
    post(online, [pull_run(30, 200, "old", "c19"), pull_run(31, 100, "new", "c19")])
    post(online, [pull_run(32, 200, "old", "c19"), pull_run(33, 100, "new", "c19")])
    report = online.json("compare", "--pr", 7)
    assert (report["head_commit"], report["head_run_count"]) == ("new", 2)


def test_two_revisions_compare_and_a_branch_run_is_judged_against_its_parent(online):
    post(online, levels((20, 100), (10, 200)))
    assert (
        online.json("compare", "--base", "c19", "--head", "main", status=1)["head_commit"] == "c29"
    )
    assert online.json("compare", "--base", "c28", "--head", "c29")["base_commit"] == "c28"
    waited = json.loads(post(online, [run_at(30, 400)], "--wait", "--output=json", status=1).stdout)
    assert (waited["base_commit"], waited["verdict"]) == ("c29", "VERDICT_REGRESSION")


def test_what_was_never_examined_is_not_reported_as_clean(online):
    post(online, [run_at(0, 100, branch="master")])
    assert 'there are runs on "master"' in online.run("findings", status=2).stderr
    assert "not tracked" in online.run("findings", "--branch", "master", status=2).stderr
    assert "pull request 9 has no results" in online.run("compare", "--pr", 9, status=2).stderr
