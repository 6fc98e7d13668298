"""CI jobs that authenticate with their OIDC token, against a local issuer."""

import hmac
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from harness import wait_for
from loopback import answer_of, bearer
from posting import levels, post, run_at
from pulls import pull_run
from signing import Key, encode
from stand_ins import StandIn

pytest_plugins = ["alerting_fixtures", "installation"]

AUDIENCE = "https://bench.example"
OPERATOR = "an-operator's-long-secret"
HEAD = "a1" * 20
ON_GITHUB = {
    "repository": "team/engine",
    "repository_id": "3",
    "event_name": "push",
    "ref": "refs/heads/main",
}
ON_GITLAB = {
    "project_path": "team/core/engine",
    "project_id": "3",
    "pipeline_source": "push",
    "ref": "main",
    "ref_path": "refs/heads/main",
}
PULL_REQUEST = {"event_name": "pull_request", "ref": "refs/pull/7/merge"}
TOPIC = {"ref": "topic", "ref_path": "refs/heads/topic"}


class Issuer(StandIn):
    """Also hands out tokens, as GitHub's runners do."""

    root = "/issuer"

    def __init__(self, key):
        super().__init__()
        self.key, self.published, self.job, self.discovery = key, [key.jwk()], ON_GITHUB, {}

    def claims(self, **changes):
        now = int(time.time())
        usual = {"iss": self.url, "aud": AUDIENCE, "nbf": now, "exp": now + 300, "sha": HEAD}
        return {k: v for k, v in (usual | self.job | changes).items() if v is not None}

    def token(self, **changes):
        return self.key.sign(self.claims(**changes))

    def fetches(self):
        return sum(request.path == "/keys" for request in self.requests)

    def serve(self, request):
        if request.path == "/.well-known/openid-configuration":
            return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys"} | self.discovery
        if request.path == "/keys":
            return 200, {"keys": self.published}
        if request.headers["authorization"] != "Bearer runner" or request.query["version"] != "2":
            return 401, {}
        return 200, {"value": self.token(aud=request.query["audience"])}


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return Key(folder, "first"), Key(folder, "second"), Key(folder, "short", bits=1024)


@pytest.fixture
def issuer(keys):
    with Issuer(keys[0]) as running:
        yield running


def start(site, forge, issuer, services='"ingestion", "statistics", "alerting"', **keys):
    settings = f'public_url = "{AUDIENCE}/"\nservices = [{services}]\n'
    table = forge.forge_table(oidc_issuer=issuer.url, **keys)
    site.start(settings + table, BENCHWATCH_OPERATOR_TOKEN=OPERATOR)
    site.client.environment["BENCHWATCH_TOKEN"] = OPERATOR


def start_bound(site, forge, issuer):
    forge.heads = {7: HEAD, 8: HEAD}
    issuer.job = ON_GITLAB if forge.kind == "gitlab" else ON_GITHUB
    start(site, forge, issuer)
    assert site.client.json("bind", forge.repository)["oidc_audience"] == AUDIENCE


def accepted(site, token, *runs):
    post(site.client, runs, env={"BENCHWATCH_TOKEN": token})


def refused(site, token, *runs):
    env = {"BENCHWATCH_TOKEN": token}
    return post(site.client, runs or [run_at(0, 100)], "--retry-for", "0", env=env, status=3).stderr


def page_status(site, token):
    return answer_of(f"http://{site.server.http}/project?project=demo", bearer(token))[0]


def test_jobs_report_with_no_stored_secret(site, forge, issuer):
    start_bound(site, forge, issuer)
    accepted(site, issuer.token(), *levels((20, 100)))
    job = TOPIC | {"pipeline_source": "merge_request_event"}
    token = issuer.token(**(job if forge.kind == "gitlab" else PULL_REQUEST))
    accepted(site, token, pull_run(HEAD, 200))
    wait_for(forge.ours, "the comment")
    assert page_status(site, token) == 200
    as_job = {"env": {"BENCHWATCH_TOKEN": token}, "status": 3}
    assert "admin rights" in site.client.run("bind", "--remove", **as_job).stderr
    assert "is for the project" in site.client.run("runs", "--project", "other", **as_job).stderr
    assert issuer.fetches() == 1
    assert token not in site.server.log_path.read_text()


def test_http_takes_the_same_token_with_the_same_scope(site, github, issuer):
    start_bound(site, github, issuer)

    def send(query):
        url = f"http://{site.server.http}/api/v1/results?project=demo&commit={HEAD}{query}"
        headers = bearer(issuer.token(**PULL_REQUEST))
        return answer_of(url, headers, data=b"benchmark,value,unit\nparse,1,s\n")[0]

    assert [send(query) for query in ("", "&pr=8", "&pr=7&wait=true")] == [403, 403, 200]


def test_a_token_must_pass_every_check(site, github, issuer, keys):
    start_bound(site, github, issuer)
    first, second, short = keys
    issuer.published.append(short.jwk())
    claims, now = issuer.claims(), int(time.time())
    head, _, signature = issuer.token().split(".")
    with_secret = f"{encode({'alg': 'HS256', 'kid': 'first'})}.{encode(claims)}"
    mac = hmac.digest(first.public_pem(), with_secret.encode(), "sha256")
    with Issuer(second) as stranger:
        for token, words in (
            (short.sign(claims), "a key that its issuer does not have"),
            (second.sign(claims, kid="first"), "wrong signature"),
            (second.sign(claims, kid="first", jku=f"{stranger.url}/keys"), "wrong signature"),
            (f"{head}.{encode(claims | {'sha': 'other'})}.{signature}", "wrong signature"),
            (f"{head}.{encode(claims)}.", "wrong signature"),
            (f"{encode({'alg': 'none'})}.{encode(claims)}.", "must be signed with RS256"),
            (f"{with_secret}.{encode(mac)}", "must be signed with RS256"),
            (first.sign(claims, crit=["x"]), "unknown or revoked"),
            ("a.b.c", "unknown or revoked"),
            (f"{head}.{encode(b'[' * 4000)}.{signature}", "not the issuer of any"),
            (stranger.token(), "not the issuer of any"),
            (issuer.token(aud="https://other.example"), f'ask for "{AUDIENCE}"'),
            (issuer.token(aud=[AUDIENCE, "https://other.example"]), "another audience"),
            (issuer.token(aud=None), "another audience"),
            (issuer.token(exp=now - 120), "has expired"),
            (issuer.token(exp=None), "no expiry"),
            (issuer.token(exp="never"), "no expiry"),
            (issuer.token(nbf=now + 600), "not valid yet"),
            (issuer.token(repository_id="4"), "no project is bound"),
            (issuer.token(repository_id=None), "no project is bound"),
            (issuer.token(repository="buyer/engine"), "allows the owner"),
        ):
            assert words in refused(site, token)
        assert stranger.requests == []
    assert page_status(site, issuer.token(exp=now - 120)) == 401
    assert site.client.json("runs")["runs"] == []
    accepted(site, issuer.token(aud=[AUDIENCE], repository="team/renamed"), run_at(0, 100))
    site.client.run("bind", "--remove")
    assert "no project is bound" in refused(site, issuer.token())


def test_a_github_pull_requests_token_writes_only_its_own_runs(site, github, issuer):
    start_bound(site, github, issuer)
    token = issuer.token(**PULL_REQUEST)
    own = pull_run(HEAD, 100)
    assert "not for the pull request 8" in refused(site, token, own, pull_run(HEAD, 1, number=8))
    assert "the run names none" in refused(site, token, run_at(0, 100))
    queue = "gh-readonly-queue/main/pr-7-c19"
    assert "not for the merge queue" in refused(site, token, pull_run(HEAD, 100, branch=queue))
    for event in ("pull_request_target", "issue_comment", "pull_request", "yet_unknown"):
        assert "whose code it runs" in refused(site, issuer.token(event_name=event), own)
    assert site.client.json("runs")["runs"] == []

    queued = issuer.token(event_name="merge_group", ref=f"refs/heads/{queue}")
    accepted(site, queued, pull_run(HEAD, 100, branch=queue))
    refused(site, queued, pull_run("another", 100, branch=queue))
    refused(site, queued, pull_run(HEAD, 100, number=8))
    refused(site, issuer.token(ref=f"refs/heads/{queue}"), pull_run(HEAD, 100, branch=queue))

    for_forks = issuer.token(event_name="workflow_run")
    accepted(site, for_forks, pull_run(HEAD, 100, number=8))
    refused(site, for_forks, run_at(0, 100))


def test_gitlab_says_whose_merge_request_it_is(site, gitlab, issuer):
    start_bound(site, gitlab, issuer)
    job = TOPIC | {"pipeline_source": "merge_request_event"}
    own = pull_run(HEAD, 100)
    refused(site, issuer.token(**job), run_at(0, 100, commit=HEAD, branch="topic"))
    assert "comes from another" in refused(site, issuer.token(**job | {"ref": "other"}), own)
    assert "HTTP 404" in refused(site, issuer.token(**job), pull_run(HEAD, 100, number=9))

    # A fork's branch has the same name as ours, or as our default branch.
    gitlab.details = {"source_project_id": 4}
    assert "comes from another" in refused(site, issuer.token(**job), own)
    in_fork = job | {"project_id": "4", "project_path": "someone/engine"}
    assert "no project is bound" in refused(site, issuer.token(**in_fork), own)
    in_parent = in_fork | {"job_project_id": "3", "job_project_path": "team/core/engine"}
    accepted(site, issuer.token(**in_parent), own)
    child = {"pipeline_source": "parent_pipeline", "ref": "main", "ref_path": "refs/heads/main"}
    refused(site, issuer.token(**in_parent | child))
    refused(site, issuer.token(**child))
    accepted(site, issuer.token(**child, job_project_id="3"), run_at(0, 100))
    refused(site, issuer.token(pipeline_source="external_pull_request_event"))


def test_a_branchs_job_stays_out_of_other_histories(site, forge, issuer):
    start_bound(site, forge, issuer)
    # The server has not seen c1, so nothing contradicts a claim about its parent.
    accepted(site, issuer.token(), run_at(2, 100))
    refused(site, issuer.token(), run_at(3, 100, branch="topic"))
    token = issuer.token(ref="refs/heads/topic", ref_path="refs/heads/topic")
    assert 'the branch "topic", not "main"' in refused(site, token, run_at(3, 1, branch="main"))
    assert "is for the commit" in refused(site, token, run_at(2, 1, branch="topic"))
    ancestry = [{"revision": "c1", "parents": [HEAD]}]
    for hour in range(3, 9):
        accepted(
            site, token, run_at(hour, 1, commit=HEAD, ancestry=ancestry, default_branch="topic")
        )
    tag = issuer.token(ref="refs/tags/main", ref_path="refs/tags/main")
    refused(site, tag, run_at(9, 1, commit=HEAD, branch="main"))
    accepted(site, tag, run_at(9, 1, commit=HEAD, ancestry=[]))
    (series,) = site.client.json("history", "parse")["series"]
    assert [point["commit"] for point in series["points"]] == ["c2"]
    runs = site.client.json("runs")["runs"]
    assert {run["branch"] for run in runs} == {"main", "topic", "tags/main"}
    accepted(site, token, pull_run(HEAD, 100))


def test_the_forge_settles_a_new_default_branch(site, github, issuer):
    start_bound(site, github, issuer)
    token = issuer.token(ref="refs/heads/trunk")
    run = run_at(0, 100, branch="trunk", default_branch="trunk")
    assert "is for the commit" in refused(site, token, run)
    github.known["team/engine"]["default_branch"] = "trunk"
    accepted(site, token, run)
    (series,) = site.client.json("history", "parse")["series"]
    assert len(series["points"]) == 1


def test_the_scope_reaches_ingestion_in_another_process(site, gitlab, issuer):
    start_bound(site, gitlab, issuer)
    site.server.stop()
    start(site, gitlab, issuer, services='"alerting"')
    start(site, gitlab, issuer, services='"ingestion"', token_env="")
    start(site, gitlab, issuer, services='"statistics"', token_env="")
    token = issuer.token(**TOPIC, pipeline_source="merge_request_event")
    assert "the run names none" in refused(site, token)
    accepted(site, token, pull_run(HEAD, 100))


def test_keys_rotate_and_unknown_ones_cause_few_fetches(site, github, issuer, keys):
    start_bound(site, github, issuer)
    old = issuer.token()
    began = time.monotonic()
    assert page_status(site, old) == 200
    for serial in range(30):
        assert page_status(site, issuer.key.sign(issuer.claims(), kid=f"k{serial}")) in (401, 503)
    assert issuer.fetches() <= 2 + (time.monotonic() - began) / 3
    issuer.key, issuer.published = keys[1], [keys[1].jwk()]
    post(
        site.client,
        levels((1, 100)),
        "--retry-for",
        "50s",
        env={"BENCHWATCH_TOKEN": issuer.token()},
    )
    assert page_status(site, old) in (401, 503)


def test_an_issuer_that_hangs_holds_up_no_known_key(site, github, issuer):
    start_bound(site, github, issuer)
    known, unknown = issuer.token(), issuer.key.sign(issuer.claims(), kid="unknown")
    assert page_status(site, known) == 200
    asked, released = threading.Event(), threading.Event()

    def hang(_):
        asked.set()
        released.wait()

    def ask_until_it_hangs():
        wait_for(lambda: page_status(site, unknown) and asked.is_set(), "a fetch")

    issuer.once("openid-configuration", hang)
    with ThreadPoolExecutor(13) as pool:
        try:
            pool.submit(ask_until_it_hangs)
            wait_for(asked.is_set, "a fetch")
            answers = as_completed(pool.submit(page_status, site, unknown) for _ in range(12))
            assert {next(answers).result() for _ in range(10)} == {503}
            assert page_status(site, known) == 200
        finally:
            released.set()


@pytest.mark.parametrize("field", ["issuer", "jwks_uri"])
def test_discovery_cannot_lead_to_another_issuer(site, github, issuer, field):
    start_bound(site, github, issuer)
    with Issuer(issuer.key) as other:
        issuer.discovery = {field: f"{other.url}/keys"}
        assert "could not be fetched" in refused(site, issuer.token())
        assert other.requests == []


def test_the_client_gets_its_token_after_the_benchmarks(site, github, issuer):
    start_bound(site, github, issuer)
    job = {"BENCHWATCH_TOKEN": "", "BENCHWATCH_AUDIENCE": AUDIENCE}
    assert "id-token: write" in site.client.run("runs", env=job, status=3).stderr
    job["ACTIONS_ID_TOKEN_REQUEST_URL"] = f"{issuer.url}/token?version=2"
    job["ACTIONS_ID_TOKEN_REQUEST_TOKEN"] = "runner"
    marker, measured_first = site.folder / "measured", []

    def hand_out(request):
        measured_first.append(marker.exists())
        return issuer.serve(request)

    issuer.once("/token", hand_out)
    command = ("sh", "-c", 'echo "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" >measured')
    site.client.run("run", "--commit", "c0", "--wait", "--", *command, env=job)
    assert marker.read_text() == "\n"
    assert measured_first == [True]
    assert len(site.client.json("runs")["runs"]) == 1

    job["ACTIONS_ID_TOKEN_REQUEST_TOKEN"] = "wrong"
    done = site.client.run(
        "run", "--commit", "c1", "--retry-for", "0", "--", "true", env=job, status=3
    )
    assert "could not get the job's OIDC token" in done.stderr
    assert list((site.folder / "benchwatch-unsent").iterdir())


def test_the_workflow_that_init_writes_needs_no_secret(install, issuer):
    made = install(issuer=issuer.url)
    runner = made.runner(made.init().stdout)
    job = {
        "ACTIONS_ID_TOKEN_REQUEST_URL": f"{issuer.url}/token?version=2",
        "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "runner",
    }
    assert runner.run(".github/workflows/benchwatch.yml", env=job), runner.log
    assert not runner.secrets and made.measured()
