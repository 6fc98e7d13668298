"""Triage in headless Chromium."""

from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import Browser
from harness import wait_for
from loopback import Background
from posting import levels, post
from pulls import pull_run
from servers import Server, drain

pytestmark = pytest.mark.outside

OPERATOR = "an-operators-long-secret"
FORGED = """<form method="post" action="{}/incident?project={}&id=1">
<input name="form" value="decide"><input name="incident" value="1"><input name="author" value="x">
<input name="decision" value="noise"><input name="reason" value="forged"><button>Win</button>"""


class Front(BaseHTTPRequestHandler):
    """A proxy that serves `upstream` under /bw/ with its own Host, and else shows `page`."""

    upstream, page = "", ""

    def do_GET(self):
        if not self.path.startswith("/bw/"):
            return self.answer(200, [("Content-Type", "text/html")], self.page.encode())
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = dict(self.headers) | {"Host": self.upstream}
        with closing(HTTPConnection(self.upstream)) as connection:
            connection.request(self.command, self.path[3:], body or None, headers)
            response = connection.getresponse()
            return self.answer(response.status, response.getheaders(), response.read())

    def do_POST(self):
        self.do_GET()

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture(scope="module")
def front():
    with Background(ThreadingHTTPServer(("127.0.0.1", 0), Front)) as running:
        yield running


@pytest.fixture(scope="module")
def guarded(postgres, front, tmp_path_factory):
    """A server that checks tokens, behind the proxy."""
    flags = ("--database", postgres.new_database())
    flags += ("--public-url", f"http://bench.test:{front.port}/bw/")
    env = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}
    with Server(tmp_path_factory.mktemp("guarded"), *flags, env=env) as running:
        Front.upstream = running.http
        yield running


def click(browser, selector, words):
    browser.select(selector).click()
    wait_for(lambda: words in browser.text(), f"{words} after a click on {selector}")
    assert browser.overflow() == 0 and browser.lowest_contrast() >= 4.5


def type_into(browser, part, **fields):
    for name, value in fields.items():
        field = browser.select(f"{part} input[name={name}]")
        field.clear()
        field.send_keys(value)


def decide(browser, decision, words, **fields):
    if not browser.select("#triage details").get_attribute("open"):
        browser.select("#triage summary").click()
    browser.select(f"#triage input[value={decision}]").click()
    type_into(browser, "#triage", **fields)
    click(browser, "#triage button", words)


def post_from_another_site(browser, front, target, project):
    Front.page = FORGED.format(target, project)
    # The second shares the server's cookies, as they do not tell ports apart.
    for host in ("other.test", "127.0.0.1"):
        browser.get(f"http://{host}:{front.port}/")
        browser.select("button").click()
        wait_for(lambda: "did not come from one of this server's" in browser.text(), "the refusal")


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_a_decision_is_recorded_and_found_again(browser, front, guarded, tmp_path, width, scheme):
    client = guarded.client(tmp_path, scheme)
    client.environment["BENCHWATCH_TOKEN"] = OPERATOR
    post(client, [*levels((20, 100), (12, 150)), pull_run("h", 300, base="c31")])
    drain(client)
    client.run("token", "public")
    token = client.run("token", "create", "duty", "--rights", "triage").stdout.strip()
    # One goes through the proxy, where the browser sends no Sec-Fetch-Site.
    root = f"http://bench.test:{front.port}/bw" if width > 800 else f"http://{guarded.http}"
    home = f"header a[href$='project={scheme}']"
    browser.emulate(width, scheme)
    browser.get(f"{root}/project?project={scheme}")
    click(browser, "a[href^=incident]", "sign in with a token that has triage rights")
    type_into(browser, "#triage", token=token)
    click(browser, "#triage button", "Your name")

    decide(browser, "accept", "needs a reason", bug="4711", assignee="Bob", author="Ada")
    type_into(browser, "#triage", reason="checks every bound")
    click(browser, "#triage button", "Accepted, linked to 4711 and assigned to Bob by Ada")
    browser.refresh()
    post_from_another_site(browser, front, root, scheme)
    [decision] = client.json("triage", "--all")["incidents"][0]["triage"]
    assert (decision["reason"], decision["token_name"]) == ("checks every bound", "duty")

    browser.get(f"{root}/project?project={scheme}")
    assert "none needs a decision" in browser.text()
    click(browser, "a[href$='assignee=Bob']", "Only the incidents assigned to Bob")
    click(browser, "a[href^=incident]", "checks every bound")
    decide(browser, "reopen", "Reopened by Ada")
    click(browser, home, "1 needs a decision")

    click(browser, "a[href$='pr=7']", "✗ Regression")
    decide(browser, "accept", "✓ Accepted", reason="the price of the fix")
    click(browser, "#runs a[href^=run]", "Exclude this run")
    browser.select("#exclude summary").click()
    type_into(browser, "#exclude", reason="a busy machine")
    click(browser, "#exclude button", "Excluded by Ada")
    click(browser, "#exclude button", "Exclude this run")
    click(browser, ".account summary", "You are signed in with the token duty")
    browser.select(".account input[value=sign-out] + button").click()
    wait_for(lambda: "duty" not in browser.text(), "the end of the session")


def test_without_tokens_only_the_own_pages_can_decide(browser, front, server, online):
    post(online, levels((20, 100), (12, 150)))
    drain(online)
    project = online.environment["BENCHWATCH_PROJECT"]
    post_from_another_site(browser, front, f"http://{server.http}", project)
    browser.get(f"http://{server.http}/incident?project={project}&id=1")
    assert "forged" not in browser.text() and "Sign in" not in browser.text()
    decide(browser, "acknowledge", "Acknowledged by Ada", author="Ada")
