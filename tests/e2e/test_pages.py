"""What the server's pages say. test_pages_browser.py has how they behave in a browser."""

import pytest
from pages import HOSTILE, Document, fetch, fill, measured, suite_at
from posting import levels, post, run_at
from servers import drain

HOME = "project?project=shown"


@pytest.fixture(scope="module")
def shown(server, tmp_path_factory):
    client = server.client(tmp_path_factory.mktemp("shown"), "shown")
    fill(client)
    return client


def home_of(client):
    return "project?project=" + client.environment["BENCHWATCH_PROJECT"]


def test_a_project_leads_with_its_open_incidents(server, shown):
    assert HOME in fetch(server, "").links()
    page = fetch(server, HOME)
    parts = ["1 open incident", "Recent pull requests", "Benchmarks", "Recent runs"]
    assert sorted(parts, key=page.text.index) == parts
    assert "comparison?project=shown&pr=7" in page.links()
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_a_branch_without_findings_does_not_look_healthy(server, shown):
    [link] = fetch(server, HOME).links(HOME + "&branch=")
    page = fetch(server, link)
    assert "topic/<b>" in page.text and "Not examined" in page.text
    assert "No open incidents" not in page.text


def test_an_incident_draws_the_trials_on_both_sides(server, shown):
    link = fetch(server, HOME).links("incident")[0]
    shown.run("triage", "acknowledge", link.split("id=")[1], "--author", "ops", "--reason", "<i>")
    page = fetch(server, link)
    assert "2 benchmarks got worse at c20" in page.text and "by ops" in page.text
    assert len(page.drawings("before: from 9")) == len(page.drawings("after: from 14")) == 2
    assert "60 values · trials of 12 commits" in page.text


def test_a_history_marks_changes_failures_and_budgets(server, shown):
    parse = fetch(server, "series?project=shown&benchmark=parse")
    assert parse.drawings("The history of parse over 32 commits, with 1 change")
    assert "budget 500.0 ms" in parse.text and parse.links("incident")
    assert "failed · c7" in fetch(server, "series?project=shown&benchmark=link").text
    assert "· 5 commits" in fetch(server, "series?project=shown&benchmark=link&commits=5").text


def test_an_address_that_fits_several_series_lists_them(server, shown):
    links = fetch(server, "series?project=shown&benchmark=sort").links("series")
    assert [link.split("param=")[1].split("&")[0] for link in links] == ["size%3D10", "size%3D100"]
    assert fetch(server, links[0]).drawings("The history of sort {size=10} ")


@pytest.mark.parametrize("head", ["pr=7", "pr=7&head=c32", "pr=7&base=c30"])
def test_a_pull_request_shows_its_verdict_and_distributions(server, shown, head):
    page = fetch(server, f"comparison?project=shown&{head}")
    assert "Regression: 2 of 5 benchmarks got worse" in page.text
    assert len(page.drawings("base: ")) == len(page.drawings("head: ")) == 5


def test_a_comparison_names_its_rule_and_who_accepted_it(server, online):
    pull = {"number": 4, "base_commit": "c11", "head_commit": "c12"}
    post(online, [*levels((12, 100)), run_at(12, 200, pull_request=pull)])
    rule = '[[rule]]\nname = "loose"\nthreshold = "20%"\n'
    (online.folder / "benchwatch.toml").write_text(rule)
    online.run("apply")
    online.run("triage", "accept", "--pr", 4, "--author", "ops", "--reason", "more checks")
    page = fetch(server, home_of(online).replace("project?", "comparison?pr=4&"))
    assert all(words in page.text for words in ("accepted", "loose", "by ops", "more checks"))


def test_any_two_revisions_can_be_compared(server, shown):
    assert "✓ Improvement" in fetch(server, "comparison?project=shown&base=c31&head=c3").text


def test_names_stay_text(server, shown):
    home = fetch(server, HOME)
    [series] = [link for link in home.links("series") if "script" in link]
    for link in [HOME, series, home.links("incident")[0], "comparison?project=shown&pr=7"]:
        page = fetch(server, link)
        assert HOSTILE in page.text
        assert not {tag for tag, _ in page.elements} & {"script", "img", "b"}
    assert '"><b>' in fetch(server, HOME + "&find=%22%3E%3Cb%3E").values("value", "input")


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("project", 400, "add project=NAME"),
        ("project?project=%3Cb%3E", 400, "project"),
        ("project?project=absent", 404, "absent"),
        (HOME + "&branch=absent", 404, "absent"),
        (HOME + "&find=%FF", 400, "not UTF-8"),
        (HOME + "&state=odd", 400, "Choose open, undecided"),
        (HOME + "&page=odd", 400, "token"),
        ("incident?project=shown", 400, "add id=NUMBER"),
        ("incident?project=shown&id=-1", 400, "Give a whole number"),
        ("incident?project=shown&id=987654", 404, "987654"),
        ("series?project=shown&benchmark=pars", 404, "no such series"),
        ("series?project=shown&benchmark=sort&param=size", 400, "param=KEY=VALUE"),
        ("series?project=shown&benchmark=sort&commits=10001", 400, "from 1 to 10000"),
        ("comparison?project=shown&pr=7&run=1", 400, "Choose one thing to compare"),
        ("comparison?project=shown&pr=8", 404, "8"),
    ],
)
def test_a_bad_address_says_what_is_wrong(server, shown, address, status, cause):
    page = fetch(server, address)
    assert page.status == status and cause in page.text


def test_many_benchmarks_are_paged_and_can_be_found(server, online):
    many = [measured(f"case{i:03}", 1, 0) for i in range(130)]
    post(online, [run_at(0, 1) | {"measurements": many}])
    address, seen = [home_of(online)], []
    while address:
        page = fetch(server, address[0])
        assert len(page.links("series")) <= 50
        seen += page.links("series")
        address = [link for link in page.links() if "&page=" in link]
    assert len(seen) == len(set(seen)) == 130
    assert len(fetch(server, home_of(online) + "&find=CASE12").links("series")) == 10


def test_one_of_many_variants_has_its_page(server, online):
    many = [measured("copy", 1, 0, parameters={"size": str(i)}) for i in range(1, 80)]
    post(online, [run_at(0, 1) | {"measurements": many}])
    address = home_of(online).replace("project?", "series?benchmark=copy&")
    assert "only the first" in fetch(server, address).text
    assert fetch(server, address + "&param=size%3D9").drawings("The history of copy {size=9}")


def test_an_old_incident_is_drawn_where_it_happened(server, online):
    post(online, levels((30, 100), (230, 200)))
    drain(online)
    page = fetch(server, fetch(server, home_of(online)).links("incident")[0])
    assert page.drawings("The history of parse over 80 commits")
    assert page.drawings("before: from 99")


def test_a_project_of_only_pull_requests_has_a_page(server, online):
    post(online, [suite_at(1, 100, pull_request={"number": 3, "base_commit": "c0"})])
    page = fetch(server, home_of(online))
    assert "no runs yet" in page.text and page.links("comparison")


def test_a_report_from_the_server_holds_the_same(shown):
    def report(*words):
        return shown.run("report", "--out", "-", *words).stdout

    incident = shown.json("findings")["incidents"][0]["id"]
    assert f'id="incident-{incident}"' in report() and "budget 500.0 ms" in report()
    assert "2 benchmarks got worse at c20" in Document(report("--incident", incident)).text
    assert "2 of 5 benchmarks got worse" in report("--pr", 7)
    assert "The history of parse over 32" in report("--benchmark", "parse")
    assert "no benchmark named" in shown.run("report", "--benchmark", "odd", status=2).stderr
