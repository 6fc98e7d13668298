"""The queue and the forms. test_triage_browser.py has how they behave in a browser."""

import base64
import re

import pytest
from forms import own_page, submit, typed
from loopback import answer_of
from pages import HOSTILE, Document, fetch
from posting import levels, post, run_at
from pulls import pull_run, timed
from servers import Server, drain

pytest_plugins = ["alerting_fixtures"]

OPERATOR = "an-operators-long-secret"
SIZES = [190, 20, *range(180, 20, -10)]
INCIDENT = "incident?project=demo&id=1"
ACCEPT = {"form": "decide", "incident": 1, "decision": "accept", "reason": "why", "author": "Ada"}


def address_of(client, page, query=""):
    return f"{page}?project={client.environment['BENCHWATCH_PROJECT']}{query}"


def changes(page):
    """The changes that a page lists, to the nearest 10%."""
    return [round(float(size), -1) for size in re.findall(r"\+([\d.]+)%", page.text)]


@pytest.fixture(scope="module")
def queue(server, tmp_path_factory):
    """One benchmark after another slows down, by each percentage of SIZES."""
    client = server.client(tmp_path_factory.mktemp("queue"), "queue")

    def run(index):
        slowed = {f"b{n}": 100 + size * (index >= 8 + 4 * n) for n, size in enumerate(SIZES, 1)}
        return run_at(index, 0) | {"measurements": timed(index, **slowed)}

    post(client, [run(index) for index in range(90)])
    drain(client)
    return client


def listed(server, query):
    page = fetch(server, f"project?project=queue{query}")
    page.text = page.text.split("Benchmarks")[0]
    return page


def test_the_queue_counts_sorts_and_pages_all_incidents(server, queue):
    first = listed(server, "")
    assert "18 open incidents · 18 need a decision" in first.text
    assert "1\N{EN DASH}15 of 18" in first.text and " lab " in first.text
    [more] = first.links("project?project=queue&state=undecided")
    rest = fetch(server, more)
    assert "16\N{EN DASH}18 of 18" in rest.text
    assert changes(first) + changes(rest) == sorted(SIZES, reverse=True)
    assert changes(listed(server, "&state=open&sort=age")) == SIZES
    assert changes(listed(server, "&state=open&sort=newest")) == SIZES[::-1]

    by_size = [one["id"] for one in queue.json("triage", "--sort", "size")["incidents"]]
    queue.run("triage", "assign", by_size[-1], "--assignee", "ada", "--author", "ops")
    queue.run("triage", "assign", by_size[-2], "--assignee", "Bob", "--author", "ops")
    queue.run("triage", "acknowledge", by_size[0], "--assignee", "Ada", "--author", "ops")
    page = listed(server, "&sort=assignee")
    assert "18 open incidents · 17 need a decision" in page.text
    assert changes(page)[:3] == [20, 30, 180] and changes(page)[-1] == 190
    assert changes(listed(server, "&assignee=ADA")) == [20, 190]
    assert "no incidents assigned to Eve" in listed(server, "&assignee=Eve").text
    assert len(queue.json("triage", "--all", "--assignee", "ada")["incidents"]) == 2
    assert fetch(server, "project?project=queue&sort=odd").status == 400


def test_pull_requests_have_their_present_verdicts_with_the_undecided_first(server, online):
    pulls = [pull_run(f"h{n}", 200 if n == 5 else 100, number=n) for n in range(1, 11)]
    post(online, levels((20, 100)) + pulls)
    home = address_of(online, "project")
    page = fetch(server, home)
    assert "#5 ✗ Regression" in page.text and "needs a decision" in page.text
    assert page.links("comparison")[0].endswith("pr=5") and "8 of 10" in page.text
    [more] = page.links(home + "&state=pull-requests")
    assert [link[-4:] for link in fetch(server, more).links("comparison")] == ["pr=2", "pr=1"]

    online.run("triage", "accept", "--pr", 5, "--author", "ops", "--reason", "why")
    assert "#5 ✓ Accepted" in fetch(server, home).text
    post(online, [pull_run("later", 400, number=5)])
    assert "#5 ✗ Regression" in fetch(server, home).text


def test_a_failing_newest_run_is_not_called_healthy(server, online):
    home = address_of(online, "project")
    post(online, levels((20, 100)))
    drain(online)
    assert "✓ No open incidents" in fetch(server, home).text
    crashed = [{"benchmark": "parse", "unit": "ms", "status": "STATUS_FAILED"}]
    post(online, [run_at(20, 0) | {"measurements": crashed}])
    drain(online)
    page = fetch(server, home)
    assert "No open incidents" not in page.text and "The newest run on lab" in page.text

    run = online.json("runs")["runs"][0]["id"]
    answer = submit(server, home, form="exclude", run=run, reason="a full disk", author="Ada")
    assert answer.status == 303 and "✓ No open incidents" in fetch(server, home).text
    assert submit(server, home, form="restore", run=run).status == 303
    assert "No open incidents" not in fetch(server, home).text


def test_a_benchmark_that_never_ran_is_not_called_healthy(server, online):
    crashed = {"benchmark": "link", "unit": "ms", "status": "STATUS_FAILED"}
    runs = levels((5, 100))
    post(online, [run | {"measurements": [*run["measurements"], crashed]} for run in runs])
    drain(online)
    page = fetch(server, address_of(online, "project"))
    assert "No open incidents" not in page.text and "Still failing: 1 benchmark" in page.text


def test_a_form_acts_once_and_a_refusal_keeps_what_was_typed(server, online):
    post(online, levels((20, 100), (12, 150)))
    drain(online)
    address = address_of(online, "incident", "&id=1")
    for mistake, why in [
        ({"reason": " "}, "needs a reason"),
        ({"author": ""}, "needs an author"),
        ({"assignee": "x" * 300}, "at most 255 bytes"),
        ({"incident": 9}, "no incident 9"),
    ]:
        fields = ACCEPT | {"bug": HOSTILE} | mistake
        page = submit(server, address, **fields)
        assert page.status in (400, 404) and why in page.text
        kept = typed(page)
        assert (kept["decision"], kept["bug"]) == ("accept", HOSTILE)
        assert "script" not in {tag for tag, _ in page.elements}
    assert "not UTF-8" in submit(server, address, **ACCEPT | {"bug": b"\xff"}).text
    assert "Choose a decision" in submit(server, address, **ACCEPT | {"decision": "none"}).text
    assert submit(server, address, **ACCEPT | {"reason": "x" * 70_000}).status == 413
    lost = submit(server, "incident?project=absent&id=1", **ACCEPT)
    assert "What you typed" in lost.text and "why" in lost.text

    for _ in range(2):
        answer = submit(server, address, **ACCEPT, assignee="Bob")
        assert answer.status == 303 and answer.headers["Location"].startswith("./incident?")
    # This form was opened before Bob was assigned.
    submit(server, address, **ACCEPT | {"decision": "reopen"})
    [incident] = online.json("triage")["incidents"]
    assert (len(incident["triage"]), incident["assignee"]) == (2, "Bob")
    submit(server, address, **ACCEPT | {"decision": "none"}, assigned="Bob")
    assert "Unassigned by Ada" in fetch(server, address).text


def test_accepting_in_the_form_renews_the_comment_and_the_status(site, github):
    site.start_with_history(github.notify_table())
    github.heads[7] = "a"
    site.settle(pull_run("a", 200))
    address = "comparison?project=demo&pr=7"
    assert "decision" not in fetch(site.server, address + "&environment=lab").values("name")
    form = typed(fetch(site.server, address)) | {"reason": "more checks", "author": "Ada"}
    for decision, state in [("accept", "success"), ("reopen", "failure")]:
        assert submit(site.server, address, **form, decision=decision).status == 303
        drain(site.client)
        assert github.states()[-1] == ("a", state)
        assert "more checks" in github.ours()[0]


def test_only_the_servers_own_pages_can_post_a_form(site):
    site.start('public_url = "https://bench.test:443/bw/"')
    site.settle(*levels((20, 100), (12, 150)))
    own = f"http://{site.server.http}"
    for headers in [
        {},
        {"Origin": "null"},
        {"Origin": "http://other.test"},
        {"Origin": "http://bench.test"},
        {"Origin": "https://bench.test.other.test"},
        {"Origin": own, "Sec-Fetch-Site": "same-site"},
        {"Origin": own, "Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.test", "Origin": "http://rebound.test", "Sec-Fetch-Site": "same-origin"},
    ]:
        assert submit(site.server, INCIDENT, headers, **ACCEPT).status == 403, headers
    assert not site.client.json("triage")["incidents"][0]["triage"]
    # As through a proxy that sends its own Host.
    answer = submit(site.server, INCIDENT, {"Origin": "https://bench.test"}, **ACCEPT)
    assert answer.status == 303 and answer.headers["Set-Cookie"].endswith("; Secure")


def test_forms_need_the_triage_right_and_record_the_token(postgres, tmp_path):
    env = {"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}
    with Server(tmp_path, "--database", postgres.new_database(), env=env) as server:
        admin = server.client(tmp_path)
        admin.environment["BENCHWATCH_TOKEN"] = OPERATOR
        post(admin, levels((20, 100), (12, 150)))
        drain(admin)
        admin.run("token", "public")

        def new_token(name, rights, *flags):
            return admin.run("token", "create", name, "--rights", rights, *flags).stdout.strip()

        def signed_in(token):
            cookie = submit(server, INCIDENT, form="sign-in", token=token).headers["Set-Cookie"]
            assert "HttpOnly; SameSite=Lax" in cookie
            return own_page(server, Cookie=cookie.split(";")[0])

        stranger = new_token("eve", "admin", "--project", "other")
        for token, why in [("bw_made_up", "unknown or revoked"), (stranger, "for the project")]:
            page = submit(server, INCIDENT, form="sign-in", token=token)
            assert page.status == 403 and why in page.text and token not in page.markup
        for headers in (own_page(server), signed_in(new_token("ci", "write"))):
            page = submit(server, INCIDENT, headers, **ACCEPT)
            assert page.status == 403 and "triage rights" in page.text
            assert typed(page)["reason"] == "why"
            assert submit(server, INCIDENT, headers, form="restore", run=1).status == 403

        duty = new_token("duty", "triage")
        cookie = signed_in(duty)
        password = base64.b64encode(f"me:{duty}".encode()).decode()
        basic = own_page(server, Authorization=f"Basic {password}")
        assert submit(server, INCIDENT, cookie, **ACCEPT).status == 303
        fields = {"form": "exclude", "run": 1, "reason": "busy", "author": "Ada"}
        assert submit(server, INCIDENT, basic, **fields).status == 303
        [decision] = admin.json("triage", "--all")["incidents"][0]["triage"]
        assert (decision["author"], decision["token_name"]) == ("Ada", "duty")
        assert admin.json("runs", "--commit", "c0")["runs"][0]["exclusion"]["token_name"] == "duty"

        admin.run("token", "revoke", "duty")
        assert submit(server, INCIDENT, cookie, **ACCEPT).status == 403
        status, _, body = answer_of(f"http://{server.http}/{INCIDENT}", cookie)
        assert status == 200 and "sign in with a token" in Document(body).text
