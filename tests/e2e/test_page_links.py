"""Where the pages lead, and the stretches, overlays and sweeps of a series."""

import hashlib
import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from harness import git
from pages import Document, fetch, measured
from posting import levels, post, run_at, write_runs
from servers import drain

pytest_plugins = ["alerting_fixtures"]

REPOSITORY = "https://github.com/acme/engine"
SERIES = "series?project=linked&benchmark=parse&environment=lab"


def sha(index):
    return hashlib.sha1(str(index).encode()).hexdigest()


def hashed_run(index, level, parent=None, **fields):
    """It also describes its parent, which may have no run."""
    run = run_at(index, level, **fields)
    parent = index - 1 if parent is None else parent
    own = {"revision": sha(index), "parents": [sha(parent)], "subject": f"Change {index}"}
    before = {"revision": sha(parent), "parents": [sha(parent - 1)], "author": "Bo"}
    return run | {
        "commit": sha(index),
        "ancestry": [run["ancestry"][0] | own | {"author": "Ada"}, before],
        "job": "bench",
        "links": {"job": f"{REPOSITORY}/actions/runs/{index}"},
        "measurements": [
            measured("parse", level, index),
            measured("rate", 1e4 / level, index, unit="MB/s"),
            *(
                measured("copy", size, index, parameters={"size": str(size)})
                for size in (16, 2, 128)
            ),
        ],
    }


def every_other_commit():
    """`parse` and `rate` get worse at commit 39 or 40."""
    return [hashed_run(i, 100 if i < 40 else 150) for i in range(2, 62, 2)]


@pytest.fixture(scope="module")
def linked(server, tmp_path_factory):
    client = server.client(tmp_path_factory.mktemp("linked"), "linked")
    pull = {"number": 7, "base_commit": sha(60), "head_commit": sha(61)}
    from_fork = {"links": {"job": "https://evil.example/a/b/actions/runs/1"}}
    others = [hashed_run(i, 70, environment="arm") for i in (58, 60)]
    others += [hashed_run(70, 222, parent=50, branch="topic")]
    others += [hashed_run(61, 300, pull_request=pull) | from_fork]
    post(client, every_other_commit() + others)
    drain(client)
    incident = client.json("findings")["incidents"][0]["id"]
    client.run("triage", "acknowledge", incident, "--author", "ops", "--bug", "12")
    return client


def unlinked_text(page):
    """What the page's body says outside links, drawings, forms, headings and dots' readouts."""
    rest = page.markup.split("<main>")[1]
    for tag in ("label", "a", "svg", "form", "h1"):
        rest = re.sub(rf"<{tag}\b.*?</{tag}>", "", rest, flags=re.S)
    return Document(rest).text


def test_every_fact_on_every_kind_of_page_is_a_link(server, linked):
    waiting, seen, outside = ["project?project=linked"], set(), set()
    while waiting:
        address = waiting.pop()
        page = fetch(server, address)
        assert page.status == 200, address
        text = unlinked_text(page)
        assert not re.findall(r"\b[0-9a-f]{10}\b|(?i:pull request|incident|\brun) \d+", text), text
        for link in page.links():
            parts = urlsplit(link)
            kind = (parts.path, *sorted(parse_qs(parts.query)))
            if parts.scheme:
                outside.add(link)
            elif parts.query and kind not in seen:
                seen.add(kind)
                waiting.append(link)
    assert {kind[0] for kind in seen} >= {"incident", "series", "sweep", "run", "comparison"}
    assert outside >= {
        f"{REPOSITORY}/commit/{sha(39)}",
        f"{REPOSITORY}/compare/{sha(38)}...{sha(40)}",
        f"{REPOSITORY}/pull/7",
        f"{REPOSITORY}/issues/12",
        f"{REPOSITORY}/actions/runs/40",
    }


def test_a_range_lists_its_commits_and_the_runs_of_its_head(server, linked):
    page = fetch(server, f"commits?project=linked&base={sha(36)[:8]}&head={sha(40)[:8]}")
    assert page.links(f"{REPOSITORY}/commit/")[:4] == [
        f"{REPOSITORY}/commit/{sha(i)}" for i in (40, 39, 38, 37)
    ]
    assert "Change 40 Ada" in page.text and len(page.links("run?")) == 1


def test_a_report_from_files_links_to_the_repository_of_its_runs(linked):
    def report(*lists):
        files = [write_runs(linked.folder / f"{n}.json", runs) for n, runs in enumerate(lists)]
        return Document(linked.run("report", *files, "--out", "-").stdout)

    runs = every_other_commit()
    assert f"{REPOSITORY}/compare/{sha(38)}...{sha(40)}" in report(runs).links()
    for page in (report(runs[-1:]), report(runs[:-1], runs[-1:])):
        assert f"{REPOSITORY}/commit/{sha(60)}" in page.links() and "Change 60" in page.text


def saved_run(client):
    (client.folder / "r.csv").write_text("benchmark,value,unit\nparse,1,s\n")
    client.run("submit", "r.csv", "--save", "saved")
    [saved] = (client.folder / "saved").rglob("*.json")
    [run] = json.loads(saved.read_text())["runs"]
    return run


def test_git_tells_the_author_and_the_repository(client):
    git(client.folder, "init", "-q")
    author = "--author=Ada <ada@example.invalid>"
    git(client.folder, "commit", author, "-q", "--allow-empty", "-m", "One")
    git(client.folder, "remote", "add", "origin", "https://me:pw@gitlab.com/a/b/r.git")
    run = saved_run(client)
    assert run["links"] == {"repository": "https://gitlab.com/a/b/r"}
    assert run["ancestry"][0]["author"] == "Ada"


@pytest.mark.parametrize("bound", [False, True])
def test_a_destination_or_a_binding_names_the_repository(site, forge, bound):
    site.start(forge.forge_table() if bound else forge.notify_table())
    if bound:
        site.client.run("bind", forge.repository)
    site.post(hashed_run(2, 100))
    [link] = {link for link in fetch(site.server, "run?project=demo&id=1").links("http://")}
    separator = "/-/" if forge.kind == "gitlab" else "/"
    assert (
        link == f"{forge.url.removesuffix(forge.root)}/{forge.repository}{separator}commit/{sha(2)}"
    )


@pytest.mark.parametrize(
    ("stretch", "commits"),
    [
        (f"from={sha(9)[:7]}&to={sha(20)}", range(10, 22, 2)),
        (f"from={sha(56)}", range(56, 62, 2)),
        ("to=2024-01-01", range(2, 24, 2)),
        ("from=2024-01-02&to=2024-01-02&commits=2", (44, 46)),
        ("from=2030-01-01", ()),
    ],
)
def test_a_history_can_be_narrowed(server, linked, stretch, commits):
    page = fetch(server, f"{SERIES}&{stretch}")
    plot = "".join(re.findall(r'class="picker columns">(.*?)</div>', page.markup))
    assert re.findall(r" · ([0-9a-f]{10}) · ", plot) == [sha(i)[:10] for i in commits]
    assert commits or "Nothing was measured in this stretch" in page.text


def test_a_series_lies_over_its_other_environments_and_branches(server, linked):
    page = fetch(server, SERIES)
    for wanted in ("with_environment=arm", "with_branch=topic"):
        page = fetch(server, next(link for link in page.links("series") if wanted in link))
    assert len(re.findall(r"\d ms on arm", page.text)) == 2
    assert re.findall(rf"22\d\.\d ms on topic · {sha(70)[:10]}", page.text)
    assert page.text.count(" on topic") == 1


def test_a_sweep_is_reached_and_sizes_sort_as_numbers(server, linked):
    [link] = set(fetch(server, "project?project=linked").links("sweep"))
    sweep = fetch(server, link)
    assert list(dict.fromkeys(re.findall(r"\{size=(\d+)\}", sweep.text))) == ["2", "16", "128"]
    assert link in fetch(server, sweep.links("series")[0]).links()
    listed = linked.run("history", "copy size=1").stdout
    assert list(dict.fromkeys(re.findall(r"size=(\d+)", listed))) == ["16", "128"]
    compared = fetch(server, "comparison?project=linked&pr=7").text
    assert re.findall(r"\{size=(\d+)\}", compared)[:3] == ["2", "16", "128"]
    assert compared.index("Sweeps") < compared.index("Before and after")


def test_a_search_takes_any_words_of_the_shown_name(server, linked):
    def found(words):
        text = fetch(server, f"project?project=linked&find={words}").text
        return set(re.findall(r"(copy \{size=\d+\}|parse|rate)(?: on (\w+))? \d", text))

    assert found("128+COPY+arm") == {("copy {size=128}", "")}
    assert found("copy+%7Bsize%3D16%7D") == {("copy {size=16}", "arm"), ("copy {size=16}", "lab")}


def test_findings_are_found_by_the_words_of_a_whole_name(online):
    runs = levels((20, 100), (10, 150))
    for run in runs:
        run["measurements"][0] |= {"suite": "json", "parameters": {"size": "8"}}
    post(online, runs)
    drain(online)
    assert online.json("findings", "--benchmark", "size=8 JSON/parse")["findings"]


def test_a_loss_of_a_rate_says_so(server, linked):
    incident = fetch(server, fetch(server, "project?project=linked").links("incident")[0])
    assert re.search(r"-3\d\.\d% \(worse\)", incident.text)
    assert "higher is better" in linked.run("findings").stdout
    assert "higher is better" in fetch(server, "comparison?project=linked&pr=7").text


@pytest.mark.parametrize(
    ("address", "status", "cause", "way_out"),
    [
        ("no/such/page", 404, '"/no/such/page"', "./../../"),
        ("run?project=linked", 400, "add id=NUMBER", "./project?project=linked"),
        ("run?project=linked&id=987654", 404, "987654", "./project?project=linked"),
        ("commits?project=linked&head=absent", 404, "absent", "./"),
        ("sweep?project=linked&benchmark=absent", 404, "absent", "./"),
        (f"{SERIES}&from={sha(20)}&to={sha(10)}", 400, "an earlier commit", "./"),
    ],
)
def test_a_wrong_address_gets_a_page(server, linked, address, status, cause, way_out):
    page = fetch(server, address)
    assert page.status == status and cause in page.text and way_out in page.links()


def test_a_job_on_gitea_is_linked_by_its_number(client):
    variables = {"GITHUB_ACTIONS": "true", "GITEA_ACTIONS": "true", "GITHUB_SHA": sha(1)}
    variables |= {"GITHUB_SERVER_URL": "https://code.example", "GITHUB_REPOSITORY": "o/r"}
    variables |= {"GITHUB_RUN_ID": "272", "GITHUB_RUN_NUMBER": "43", "GITHUB_RUN_ATTEMPT": "2"}
    client.environment |= variables
    assert saved_run(client)["links"] == {"job": "https://code.example/o/r/actions/runs/43"}
