"""What a comparison on the server says beyond its verdict."""

import json
import subprocess

import pytest
from harness import DEADLINE, clean_environment, git, need
from posting import post
from pulls import branch, policy, pull, rows, timed, verdicts
from servers import drain


def test_a_fix_on_the_release_branch_wins_back_part_of_the_loss(online):
    trunk = branch(20, ring=100, other=50)
    trunk[-1]["ancestry"][0]["tags"] = ["v1.10.3"]
    release = branch(15, start=20, fields={"branch": "v2.x"}, ring=200, other=50)
    post(online, trunk + release)
    online.run("apply", policy(online, 'tracked_branches = ["v2.*"]'))
    drain(online)
    post(online, [pull(7, "fix", "c34", timed(0, ring=125, other=50), target="v2.x")])

    report = online.json("compare", "--pr", 7)
    assert (report["verdict"], report["base_branch"]) == ("VERDICT_IMPROVEMENT", "v2.x")
    [regain] = rows(report)["ring"]["regains"]
    assert (regain["incident_id"], regain["since"]) == ("1", "c19")
    assert regain["share"] == pytest.approx(0.75, abs=0.02)
    assert "% of incident 1: " in online.run("compare", "--pr", 7).stdout

    since = ("compare", "--pr", 7, "--base", "v1.10.3")
    report = online.json(*since, status=1)
    [regain] = rows(report)["ring"]["regains"]
    assert [regain[key] for key in ("before", "after", "share")] == pytest.approx(
        [0.1, 0.2, 0.75], rel=0.03
    )
    assert rows(report)["other"]["regains"] == []
    assert "% of the loss since v1.10.3: " in online.run(*since, status=1).stdout


def test_tags_are_sent_and_git_resolves_what_the_server_cannot(online):
    git(online.folder, "init", "-qb", "main")
    for size in (100, 200, 200):
        git(online.folder, "commit", "-q", "--allow-empty", "-m", "work")
        if size == 100:
            git(online.folder, "tag", "-am", "release", "v1,0")
        online.run("submit", "-", stdin=f"benchmark,value,unit\nsize,{size},B\n")
    git(online.folder, "tag", "later", "HEAD~2")
    elsewhere = online.folder.parent
    online.run("compare", "--head", "main", "--base", "v1,0", cwd=elsewhere, status=1)
    online.run("compare", "--head", "main", "--base", "later", cwd=elsewhere, status=(2, 3))
    online.run("compare", "--head", "HEAD", "--base", "later", status=1)


def test_an_unmeasured_base_is_unknown(online):
    hang = [{"benchmark": "ring", "unit": "s", "status": "STATUS_TIMED_OUT"}]
    post(online, [*branch(5, ring=1), pull(1, "h", "c5", hang)])
    text = online.run("compare", "--pr", 1, status=1).stdout
    assert "timed out: 1 of 1 trial here, unknown on the base" in text


def test_expected_environments_are_pending_for_each_head(online):
    post(online, branch(5, parse=100))
    online.run("apply", policy(online, 'expected_environments = ["lab", "arm"]'))

    def pending(head, hour, environment):
        run = pull(1, head, "c4", timed(0, parse=100), hour, environment=environment)
        report = json.loads(post(online, [run], "--wait", "--output", "json").stdout)
        return report["pending_environments"]

    assert pending("h1", 1000, "lab") == ["arm"]
    assert pending("h1", 1000, "arm") == []
    assert pending("h2", 1001, "arm") == ["lab"]
    assert "Still to report: lab." in online.run("compare", "--pr", 1).stdout


def test_the_api_judges_an_older_head_and_gives_its_values(online, server):
    heads = [pull(1, f"h{i}", "c24", timed(0, parse=100 * i), 1000 + i) for i in (1, 2)]
    post(online, branch(25, parse=100) + heads)
    request = {
        "project": online.environment["BENCHWATCH_PROJECT"],
        "pull_request": 1,
        "pull_request_head": "h1",
        "with_values": True,
    }
    call = [server.address, "benchwatch.v1.StatisticsService/Compare"]
    answer = subprocess.check_output(
        [need("grpcurl"), "-plaintext", "-d", json.dumps(request), *call],
        env=clean_environment(),
        timeout=DEADLINE,
    )
    report = json.loads(answer)["comparison"]
    assert report["verdict"] == "VERDICT_UNCHANGED"
    assert [len(report["rows"][0][side]["values"]) for side in ("base", "head")] == [25, 1]
    assert online.json("compare", "--pr", 1, status=1)["rows"][0]["base"]["values"] == []


def test_excluded_runs_are_left_out_of_a_head(online):
    post(online, branch(25, parse=100))
    bad = post(online, [pull(1, "h", "c24", timed(0, parse=900))], "--output", "json")
    online.run("compare", "--pr", 1, status=1)
    online.run(
        "runs",
        "exclude",
        json.loads(bad.stdout)["receipts"][0]["run_id"],
        "--author",
        "lab",
        "--reason",
        "a backup ran",
    )
    report = online.json("compare", "--pr", 1)
    assert (report["verdict"], report["head_commit"]) == ("VERDICT_INCONCLUSIVE", "h")
    post(online, [pull(1, "h", "c24", timed(0, parse=100))])
    report = online.json("compare", "--pr", 1)
    assert (verdicts(report), report["head_run_count"]) == ({"parse": "unchanged"}, 1)


def test_two_profiles_show_which_methods_grew_and_how_their_settings_differ(client):
    def profile(name, setting, lookup):
        tiny = lookup**2 // 10**5
        lines = [
            "Sampling Histogram. Recorded 1000 samples with period 10ms.",
            " Name     ||  Total Time     ||  Self Time      || Location",
            f" Hash#fetch ||  {lookup}ms  50.0% ||  {lookup}ms  50.0% || hash.rb~1:0-9",
            " Array#each ||  2000ms  20.0% ||  2000ms  20.0% || array.rb~1:0-9",
            f" Tiny#call ||  {tiny}ms  0.1% ||  {tiny}ms  0.1% || t.rb~1:0",
        ]
        (client.folder / "profile.txt").write_text("\n".join(lines) + "\n")
        flags = ("--commit", name, "--save", name, "--record-env", "OMPI_*")
        client.run("submit", "profile.txt", *flags, env={"OMPI_MCA_btl": setting})

    profile("old", "vader", 1000)
    profile("new", "tcp", 5000)
    text = client.run("compare", "old", "new").stdout
    assert text.index("Hash#fetch") < text.index("Tiny#call") < text.index("Array#each")
    assert "+400%" in text
    assert "OMPI_MCA_btl: vader → tcp" in text
