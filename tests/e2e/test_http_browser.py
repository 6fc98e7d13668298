"""In headless Chromium, a page of another site cannot post to the API."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import Browser
from harness import wait_for
from http_api import call, go_log, post_results, refusal_of, send
from loopback import Background
from posting import run_at
from servers import Server

pytestmark = pytest.mark.outside

OPERATOR = "an-operators-long-secret"
RESULTS = "/api/v1/results?project=p&commit=forged"
SUBMIT = "/api/benchwatch.v1.IngestionService/SubmitRun"
POSTS = ((RESULTS, go_log(1)), (SUBMIT, json.dumps({"project": "p", "run": run_at(5, 1)})))

FETCH = """
const [url, body, options, done] = arguments;
fetch(url, {method: "POST", body, credentials: "include", ...options})
  .then(r => done(r.status), () => done("failed"));
"""
FORM = """
const form = Object.assign(document.createElement("form"),
  {action: arguments[0], method: "POST", enctype: "text/plain"});
form.append(Object.assign(document.createElement("textarea"),
  {name: "x", value: "\\n" + arguments[1]}));
document.body.append(form);
form.submit();
"""


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<body>another site</body>")

    def log_message(self, *_):
        pass


@pytest.fixture
def browser(tmp_path):
    with Browser(tmp_path / "profile") as running:
        yield running


@pytest.fixture
def site():
    with Background(ThreadingHTTPServer(("127.0.0.1", 0), BlankPage)) as running:
        yield running


def try_to_post(browser, page, target):
    browser.get(page)
    for path, body in POSTS:
        for options in (
            {"mode": "no-cors"},
            {"mode": "no-cors", "referrerPolicy": "no-referrer"},
            {"mode": "cors"},
            {"headers": {"Content-Type": "application/json"}},
        ):
            assert browser.execute_async_script(FETCH, target + path, body, options) in (
                0,
                "failed",
            )
    browser.execute_script(FORM, target + RESULTS, go_log(1))
    wait_for(lambda: browser.current_url == target + RESULTS and browser.text(), "the answer")
    assert "CROSS_SITE_REQUEST" in browser.text()


def commits(server, token=None):
    runs = call(server, "IngestionService/ListRuns", token, project="p")[1]["runs"]
    return [run["commit"] for run in runs]


def test_without_tokens_no_other_site_posts_and_no_rebound_name(postgres, tmp_path, browser, site):
    flags = ("--database", postgres.new_database(), "--public-url", "http://bench.test")
    with Server(tmp_path, *flags) as server:
        post_results(server, go_log(1), project="p", commit="own")
        port = server.http.split(":")[1]
        # The browser sends Sec-Fetch-Site to the first target, and only Origin to the second.
        for target in (f"http://127.0.0.1:{port}", f"http://bench.test:{port}"):
            for host in ("other.test", "127.0.0.1", "bench.test"):
                try_to_post(browser, f"http://{host}:{site.port}/", target)

        # After DNS rebinding, the site's page has the server as its own origin.
        browser.get(f"http://rebound.test:{port}/")
        for path, body in POSTS:
            assert browser.execute_async_script(FETCH, path, body, {}) == 403
        assert commits(server) == ["own"]

        # The same requests do store runs from the server's own origin.
        browser.get(f"http://bench.test:{port}/healthz")
        for path, body in POSTS:
            assert browser.execute_async_script(FETCH, path, body, {}) == 200


def test_a_remembered_password_posts_nothing(postgres, tmp_path, browser, site):
    env = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}
    with Server(tmp_path, "--database", postgres.new_database(), env=env) as server:
        post_results(server, go_log(1), OPERATOR, project="p", commit="own")
        for prefix in (f"me:{OPERATOR}@", ""):
            browser.get(f"http://{prefix}{server.http}/project?project=p")
            assert "BenchmarkParse" in browser.text()
        try_to_post(browser, f"http://other.test:{site.port}/", f"http://{server.http}")
        browser.get(f"http://{server.http}/healthz")
        assert browser.execute_async_script(FETCH, *POSTS[0], {}) == 401
        assert commits(server, OPERATOR) == ["own"]


def test_an_origin_that_the_browser_hides_is_another_site(server):
    answer = send(server, "v1/results?commit=c", go_log(1), headers={"Origin": "null"})
    assert refusal_of(answer) == (403, "CROSS_SITE_REQUEST")
