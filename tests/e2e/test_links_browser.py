"""Choosing dots, and following an alert to its diff, in headless Chromium."""

import pytest
from browser import Browser
from gitea_server import REPOSITORY
from harness import wait_for
from loopback import free_port
from posting import levels, post, run_at
from selenium.webdriver import ActionChains, Keys
from stand_ins import Webhook

pytest_plugins = ["alerting_fixtures"]
pytestmark = pytest.mark.outside

DESKTOP, PHONE = 1280, 390


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture(scope="module")
def plotted(server, tmp_path_factory):
    """The address of 600 commits at about 100 ms, of which c250 took 101.5."""
    runs = levels((600, 100))
    runs[250]["measurements"][0]["value"] = 101.5
    post(server.client(tmp_path_factory.mktemp("plotted"), "plotted"), runs)
    return f"http://{server.http}/series?project=plotted&benchmark=parse"


def readout(browser):
    return browser.select(".picker.columns :checked + a")


def arrive(browser, words):
    wait_for(lambda: words in browser.text(), words)


def test_the_pointer_and_the_keyboard_read_a_dot_and_reach_its_run(browser, plotted):
    browser.emulate(DESKTOP, "light")
    browser.get(plotted)
    ActionChains(browser).move_to_element(browser.select(".lone input")).click().perform()
    assert readout(browser).text == "101.5 ms · c250 · 2024-01-11"
    ActionChains(browser).send_keys(Keys.RIGHT).perform()
    assert " · c251 · " in readout(browser).text
    ActionChains(browser).send_keys(Keys.TAB, Keys.ENTER).perform()
    arrive(browser, "Compare with its baseline")
    assert "c251" in browser.select("dl").text


def test_a_finger_reads_a_lone_dot_and_zooms_in(browser, plotted):
    browser.emulate(PHONE, "dark")
    browser.get(plotted)
    # Four pixels beside the dot lie eight other commits.
    browser.tap(browser.select(".lone input"), beside=4)
    wait_for(lambda: readout(browser).text.startswith("101.5 ms · c250"), "the dot's value")
    browser.tap(browser.select(".zoom a:nth-child(3)"))
    arrive(browser, "· 100 commits")
    browser.select("input[name=to]").clear()
    browser.select("input[name=to]").send_keys("c204", Keys.ENTER)
    arrive(browser, "· 5 commits")
    browser.tap(readout(browser))
    arrive(browser, "Compare with its baseline")
    assert "c204" in browser.select("dl").text


def test_an_alert_leads_to_the_culprits_diff_on_gitea(browser, site, gitea):
    gitea.call("POST", "/user/repos", name="engine", auto_init=True, default_branch="main")
    gitea.call("PUT", f"{REPOSITORY}/collaborators/benchwatch", permission="write")
    good, culprit, bad = (gitea.commit(name) for name in ("fine", "slow-parser", "harmless"))
    history = levels((19, 100))
    history += [
        run_at(19, 100) | {"commit": good, "ancestry": [{"revision": good, "parents": ["c18"]}]}
    ]
    ancestry = [
        {"revision": bad, "parents": [culprit]},
        {"revision": culprit, "parents": [good], "subject": "Add slow-parser", "author": "Ada"},
    ]
    history += [
        run_at(20, 150) | {"commit": bad, "ancestry": ancestry},
        *levels((8, 150), start=21),
    ]
    history[21]["ancestry"][0]["parents"] = [bad]

    with Webhook() as webhook:
        address = f"127.0.0.1:{free_port()}"
        forge = f'[[forge]]\nkind = "gitea"\nurl = "{gitea.url}"\nowners = ["developer"]\n'
        settings = f'public_url = "http://{address}/"\n{webhook.notify_table()}\n{forge}'
        site.start(settings + 'token_env = "BOT"', "--http", address, BOT=gitea.bot_token)
        site.client.run("bind", "developer/engine")
        site.settle(*history)
        link = webhook.accepted[0]["link"]

    for width in (DESKTOP, PHONE):
        browser.emulate(width, "light")
        browser.get(link)
        assert "Add slow-parser" in browser.text() and browser.overflow() == 0
        browser.find_element("link text", "See the diff on Gitea").click()
        wait_for(lambda: browser.current_url.endswith(f"/compare/{good}...{bad}"), "the range")
        arrive(browser, "slow-parser")
        browser.get(link)
        browser.select(f"td a[href$='{culprit}']").click()
        wait_for(lambda: browser.current_url.startswith(gitea.url), "the commit")
        wait_for(lambda: "slow-parser" in browser.select(".add-code").text, "the diff")

    # Where runs do not say which forge it is, a pull request's link goes by way of its issue.
    gitea.commit("more", new_branch="topic")
    gitea.call("POST", f"{REPOSITORY}/pulls", title="More", head="topic", base="main")
    browser.get(f"{gitea.url}/developer/engine/issues/1")
    assert browser.current_url == f"{gitea.url}/developer/engine/pulls/1"
