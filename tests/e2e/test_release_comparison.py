"""Comparing releases and unstored results, release notes, and the badge."""

import csv
import io
import json
import random
import re

from harness import git
from loopback import answer_of
from posting import levels, run_at, write_runs
from pulls import rows, verdicts

pytest_plugins = ["alerting_fixtures"]


def history():
    """60 commits with 3% of noise. v1 is c15, and v2 is c45."""
    noise = random.Random(1)

    def measured(i):
        truth = {
            ("core", "slower"): 100 if i < 30 else 107,
            ("core", "spiked"): 160 if i == 45 else 100,
            ("core", "lucky"): 60 if i == 15 else 100,
            ("io", "=later"): 100 if i < 46 else 200,
            ("io", "faster"): 100 if i < 25 else 50,
            ("io", "early"): 100 if i < 8 else 150,
            ("io", "mended"): 200 if 20 <= i < 32 else 100,
        }
        return [
            {"suite": suite, "benchmark": name, "unit": "ms"}
            | {"value": level * noise.uniform(0.95, 1.05)}
            for (suite, name), level in truth.items()
        ]

    return [run_at(i, 0) | {"measurements": measured(i)} for i in range(60)]


def test_releases_are_compared_by_their_levels_under_tags_that_came_later(site, forge):
    site.start(forge.notify_table())
    site.settle(*history())
    forge.refs |= {"refs/tags/v1": "c15", "refs/heads/release/2": "c45", "refs/tags/v9": "c99"}
    client, sides = site.client, ("--base", "v1", "--head", "release/2")

    report = client.json("compare", *sides, status=1)
    assert verdicts(report) == {"slower": "regression", "faster": "improvement"} | dict.fromkeys(
        ("spiked", "lucky", "=later", "early", "mended"), "unchanged"
    )
    assert {row["method"] for row in report["rows"]} == {"levels"}
    assert "head's own run" in rows(report)["spiked"]["reason"]
    unknown = client.run("compare", "--base", "v9", "--head", "main", status=2).stderr
    assert "v9" in unknown and "c99" not in unknown

    assert client.json("compare", *sides, "--suite", "io")["verdict"] == "VERDICT_IMPROVEMENT"
    assert '"core", "io"' in client.run("compare", *sides, "--suite", "i", status=2).stderr
    markdown = client.run("compare", *sides, "--output", "markdown", status=1).stdout
    assert re.search(r"^\| regression \+.* \| `core/slower` \|", markdown, re.M)

    def table(command, *words, **options):
        printed = client.run(command, *words, "--output", "csv", **options).stdout
        return list(csv.DictReader(io.StringIO(printed)))

    by_name = {row["benchmark"]: row for row in table("compare", *sides, status=1)}
    assert 0.05 < float(by_name["slower"]["change"]) < 0.09
    assert by_name["'=later"]["verdict"] == "unchanged"

    since = ("--since", "v1", "--suite", "io")
    found = [(row["benchmark"], row["commit"]) for row in table("findings", *since)]
    assert found == [("mended", "c20"), ("faster", "c25"), ("mended", "c32"), ("'=later", "c46")]
    assert len(table("findings", "--since", "c25", "--suite", "io")) == 2
    notes = client.run("findings", *since, "--output", "markdown").stdout
    assert notes.index("Improvements") < notes.index("io/faster") < notes.index("Regressions")
    assert "mended" not in notes and "Not listed: 2 changes" in notes
    client.run("findings", "--suite", "i", status=2)
    client.run("findings", "--since", "v9", status=2)

    form = site.server.get("/compare?project=demo")
    assert 'action="comparison"' in form and 'value="main"' in form
    assert "compare?project=demo" in site.server.get("/project?project=demo")
    page = site.server.get("/comparison?project=demo&base=v1+&head=release/2&suite=core")
    assert "slower" in page and "faster" not in page


def test_anyone_can_judge_a_file_and_see_the_badge_of_a_public_project_only(site, tmp_path):
    operator = {"BENCHWATCH_TOKEN": "o" * 20}
    site.start("", BENCHWATCH_OPERATOR_TOKEN=operator["BENCHWATCH_TOKEN"])
    admin, guest = site.client, site.server.client(tmp_path)
    admin.environment |= operator
    clone = tmp_path / "clone"
    git(tmp_path, "init", "-qb", "main", "clone")
    git(clone, "commit", "-qm", "Measured", "--allow-empty")
    git(clone, "tag", "unpushed")
    runs = json.dumps(levels((20, 100), (10, 200)))
    site.settle(*json.loads(runs.replace('"c19"', f'"{git(clone, "rev-parse", "HEAD")}"')))
    git(clone, "commit", "-qm", "Mine", "--allow-empty")
    mine = tmp_path / "mine.csv"
    mine.write_text("benchmark,value,unit\nparse,200,ms\nextra,1,ms\n")

    def badge(project="demo"):
        status, headers, body = answer_of(f"http://{site.server.http}/badge.svg?project={project}")
        return status, headers["Content-Type"], headers["Cache-Control"], body

    assert "token" in guest.run("compare", mine, status=3).stderr
    assert badge() == badge("other") and "unknown" in badge()[-1]
    admin.run("token", "public")

    assert verdicts(guest.json("compare", mine)) == {"parse": "unchanged", "extra": "new"}
    # In a checkout, the base is where it left the branch.
    assert verdicts(guest.json("compare", mine, cwd=clone, status=1))["parse"] == "regression"
    guest.run("compare", mine, "--base", "c10", status=1)
    guest.run("compare", mine, "--base", "unpushed", cwd=clone, status=1)
    assert len(guest.json("findings", "--since", "unpushed", cwd=clone)["findings"]) == 1
    many = write_runs(tmp_path / "many.json", [run_at(1, 100 + i) for i in range(21)])
    assert "20 runs" in guest.run("compare", many, status=2).stderr
    assert site.sql("SELECT count(*) FROM runs").strip() == "30"

    assert "1 open incident" in badge()[-1]
    admin.run("triage", "accept", "1", "--reason", "intended", "--author", "Ada")
    assert "no regression" in badge()[-1]
