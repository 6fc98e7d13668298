"""Pages and reports in headless Chromium."""

import pytest
from browser import Browser
from harness import wait_for
from pages import HOSTILE, fetch, fill, history, osu_log
from posting import levels, post, write_runs
from profiles import profiled_history, profiled_pull
from servers import Server

pytestmark = pytest.mark.outside


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture(scope="module")
def addresses(server, tmp_path_factory):
    """One of each kind of page and report, by name."""
    folder = tmp_path_factory.mktemp("browsed")
    client = server.client(folder, "browsed")
    fill(client)
    home = fetch(server, "project?project=browsed")
    post(server.client(folder, "profiled"), [*profiled_history(), profiled_pull()])
    served = {
        "flame graph": "comparison?project=profiled&pr=7",
        "projects": "",
        "project": "project?project=browsed",
        "incident": home.links("incident")[0],
        "series": next(link for link in home.links("series") if "script" in link),
        "comparison": "comparison?project=browsed&pr=7",
        "run": home.links("run?")[0],
        "commits": "commits?project=browsed&base=c10&head=c20",
    }
    runs = write_runs(folder / "runs.json", history())
    reports = {
        "history": [runs],
        "sweep": [osu_log(folder / "osu.log")],
        "matrix": [runs, "--by", "size"],
    }
    for name, words in reports.items():
        client.run("report", *words, "--out", f"{name}.html")
    return {name: f"http://{server.http}/{link}" for name, link in served.items()} | {
        name: (folder / f"{name}.html").as_uri() for name in reports
    }


def follow(browser, selector, words):
    browser.select(selector).click()
    wait_for(lambda: words in browser.text(), f"{words} after a click on {selector}")


@pytest.mark.parametrize(
    "name",
    [
        "projects",
        "project",
        "incident",
        "series",
        "comparison",
        "run",
        "commits",
        "history",
        "sweep",
        "matrix",
        "flame graph",
    ],
)
def test_a_page_stands_alone_fits_a_phone_and_has_contrast(browser, addresses, name):
    browser.requested()
    browser.get_log("browser")
    browser.get(addresses[name])
    backgrounds = set()
    for width, scheme in [(1200, "light"), (768, "light"), (360, "dark")]:
        browser.emulate(width, scheme)
        assert browser.overflow() == 0
        assert browser.lowest_contrast() >= 4.5
        backgrounds.add(browser.select("body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2
    assert {url for url in browser.requested() if not url.startswith("data:")} == {addresses[name]}
    assert browser.get_log("browser") == []


def test_links_and_the_search_lead_through_a_project(browser, addresses):
    browser.emulate(1200, "light")
    browser.get(addresses["projects"])
    follow(browser, "a[href$='project=browsed']", "1 open incident")
    follow(browser, "a[href^=incident]", "All findings")
    follow(browser, "h3 a[href*=script]", "Newest commits")
    assert HOSTILE in browser.select("h1").text
    follow(browser, "td a[href^=run]", "Compare with its baseline")
    follow(browser, "a[href^=comparison]", "No regression")
    follow(browser, "header a[href^=project]", "Recent runs")
    browser.select("input[name=find]").send_keys("SOR")
    follow(browser, "button", 'Benchmarks named like "SOR"')
    assert "sort {size=100}" in browser.text() and "parse" not in browser.text()


def test_a_phone_keeps_the_interval_and_the_detectable_change(browser, addresses):
    browser.emulate(360, "light")
    browser.get(addresses["comparison"])
    for column in ("95% interval", "detects"):
        assert "%" in browser.select(f"td[data-label='{column}']").text


def test_a_report_shows_one_page_at_a_time(browser, addresses):
    browser.emulate(360, "light")
    browser.get(addresses["history"])
    assert "All findings" not in browser.text()
    follow(browser, "a[href^='#incident']", "All findings")
    assert "Open incidents" not in browser.text() and browser.overflow() == 0
    follow(browser, ".page:target h3 a", "Newest commits")
    follow(browser, "header a", "Open incidents")


def test_only_a_private_project_asks_for_a_password(browser, postgres, tmp_path):
    operator = {"BENCHWATCH_OPERATOR_TOKEN": "o" * 40}
    with Server(tmp_path, "--database", postgres.new_database(), env=operator) as server:
        tokens = {}
        for project in ("open", "closed"):
            client = server.client(tmp_path, project)
            client.environment["BENCHWATCH_TOKEN"] = "o" * 40
            post(client, levels((2, 100)))
            tokens[project] = client.run("token", "create", "a", "--rights", "read").stdout.strip()
            client.run("token", "public" if project == "open" else "private")

        for page in ("project?", "incident?id=1&", "series?benchmark=parse&", "comparison?run=1&"):
            refused = fetch(server, page + "project=closed")
            assert refused.status == 401 and "Basic" in refused.headers["WWW-Authenticate"]
            assert fetch(server, page + "project=closed", tokens["open"]).status == 403
        assert "closed" not in fetch(server, "").text
        assert fetch(server, "?sign_in=1").status == 401
        assert "closed" in fetch(server, "?sign_in=1", tokens["closed"]).text

        browser.get(f"http://{server.http}/project?project=open")
        assert "parse" in browser.text()
        browser.get(f"http://{server.http}/project?project=closed")
        assert "parse" not in browser.text()
        browser.get(f"http://anyone:{tokens['closed']}@{server.http}/project?project=closed")
        follow(browser, "a[href^=series]", "Newest commits")
