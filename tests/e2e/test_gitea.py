"""A pull request on a real Gitea."""

import json
import subprocess

import pytest
from gitea_server import REPOSITORY
from harness import ROOT, wait_for
from posting import levels
from profiles import profiled
from pulls import named, pull_run
from servers import drain

pytest_plugins = ["alerting_fixtures"]
pytestmark = pytest.mark.outside

HOSTILE_NAMES = [
    "@bystander and #1",
    "a|b \\| c",
    "` @bystander `` [link](http://127.0.0.1/)",
    "</td></table><img src=x> <!--",
    "/close :+1: $x$ **bold** http://127.0.0.1/",
]


def assert_names_stay_text(gitea, comment):
    page = gitea.rendered(comment)
    table = page.find(".//table")
    assert {element.tag for element in table.iter()}.isdisjoint({"img", "em", "strong", "span"})
    assert all("/commit/" in link.get("href") for link in page.iter("a"))
    rows = page.findall(".//tbody/tr")
    shown = {"".join(row.find(".//code").itertext()).replace("\u2060", "") for row in rows}
    assert shown >= set(HOSTILE_NAMES)


def test_a_pull_request_goes_from_red_to_green_with_one_comment(site, gitea):
    gitea.call("POST", "/user/repos", name="engine", auto_init=True, default_branch="main")
    gitea.call("PUT", f"{REPOSITORY}/collaborators/benchwatch", permission="write")
    rule = {"enable_status_check": True, "status_check_contexts": ["benchwatch/demo"]}
    gitea.call("POST", f"{REPOSITORY}/branch_protections", rule_name="main", **rule)
    slow = gitea.commit("slow", new_branch="topic")
    gitea.call("POST", f"{REPOSITORY}/pulls", title="Rewrite the parser", head="topic", base="main")
    table = f'[[notify]]\nproject = "demo"\nkind = "gitea"\nurl = "{gitea.url}"\n'
    site.start(table + 'repository = "developer/engine"\ntoken_env = "BOT"', BOT=gitea.bot_token)

    def hostile(run, level):
        return profiled(named(run, HOSTILE_NAMES), level, " ".join(HOSTILE_NAMES), HOSTILE_NAMES[0])

    site.settle(*(hostile(run, 100) for run in levels((20, 100))))
    site.settle(hostile(pull_run(slow, 200, number=1), 200))
    (red,) = gitea.comments()
    assert "### ✗ Regression" in red["body"]
    assert gitea.status(slow) == ("benchwatch/demo", "failure")
    assert_names_stay_text(gitea, red)
    assert gitea.rendered(red).find(".//li/code").text == " ".join(HOSTILE_NAMES)

    # With no record of its comment, the server finds it again.
    site.sql("DELETE FROM forge_comments")
    fixed = gitea.commit("fixed", branch="topic")
    wait_for(lambda: gitea.call("GET", f"{REPOSITORY}/pulls/1")["head"]["sha"] == fixed, "the push")
    assert not gitea.attempt("POST", f"{REPOSITORY}/pulls/1/merge", Do="squash")
    site.settle(named(pull_run(fixed, 100, number=1), HOSTILE_NAMES))
    (green,) = gitea.comments()
    assert green["id"] == red["id"]
    assert "### ✓ No regression" in green["body"]
    assert gitea.status(fixed) == ("benchwatch/demo", "success")

    # After the merge, the branch turns out slower all the same.
    wait_for(lambda: gitea.attempt("POST", f"{REPOSITORY}/pulls/1/merge", Do="squash"), "the merge")
    merged = gitea.call("GET", f"{REPOSITORY}/pulls/1")["merge_commit_sha"]
    later = json.dumps(levels((8, 150), start=20)).replace('"c20"', f'"{merged}"')
    site.settle(*(named(run, HOSTILE_NAMES) for run in json.loads(later)))
    _, incident = gitea.comments()
    assert "### ✗ Regression: incident 1" in incident["body"]
    assert_names_stay_text(gitea, incident)

    unescaped = gitea.call("POST", f"{REPOSITORY}/issues/1/comments", body=HOSTILE_NAMES[0])
    assert len(gitea.rendered(unescaped).findall(".//a")) == 2


def test_repositories_are_bound_with_no_change_to_the_server(site, gitea):
    table = f'[[forge]]\nkind = "gitea"\nurl = "{gitea.url}"\nowners = ["Developer"]\n'
    site.start(table + 'token_env = "BOT"', BOT=gitea.bot_token)
    client = site.client

    def check():
        (found,) = client.json("bind")["repositories"]
        return found

    def open_pull_request(branch):
        head = gitea.commit(branch, new_branch=branch)
        gitea.call("POST", f"{REPOSITORY}/pulls", title=branch, head=branch, base="main")
        return head

    gitea.call("POST", "/user/repos", name="engine", auto_init=True, private=True)
    assert "the token can see it" in client.run("bind", "developer/engine", status=3).stderr
    gitea.call("PUT", f"{REPOSITORY}/collaborators/benchwatch", permission="read")
    client.run("bind", "DEVELOPER/Engine")
    assert check()["repository"]["name"] == "developer/engine"
    assert "a collaborator who may write" in check()["problem"]
    gitea.call("PUT", f"{REPOSITORY}/collaborators/benchwatch", permission="write")
    assert check()["writable"]

    slow, later = open_pull_request("slow"), open_pull_request("later")
    site.settle(*levels((20, 100)), pull_run(slow, 200, number=1))
    (comment,) = gitea.comments()
    assert "### ✗ Regression" in comment["body"]
    assert gitea.status(slow) == ("benchwatch/demo", "failure")

    # The binding follows a rename, and the old name is then free for a second repository.
    gitea.call("PATCH", REPOSITORY, name="motor")
    for name in ("developer/engine", "developer/motor"):
        assert "another project" in client.run("bind", name, "--project", "b", status=2).stderr
    site.settle(pull_run(later, 200, number=2))
    assert len(gitea.call("GET", "/repos/developer/motor/issues/2/comments")) == 1
    gitea.call("POST", "/user/repos", name="engine", auto_init=True)
    gitea.call("PUT", f"{REPOSITORY}/collaborators/benchwatch", permission="write")
    assert check()["repository"]["name"] == "developer/motor"
    site.client = site.server.client(site.folder, "second")
    site.client.run("bind", "developer/engine")
    head = open_pull_request("topic")
    site.settle(*levels((20, 100)), pull_run(head, 100, number=1))
    assert len(gitea.comments()) == 1
    assert gitea.status(head) == ("benchwatch/second", "success")


def test_a_maintainers_reply_turns_the_status_green_and_a_strangers_does_not(site, gitea):
    table = f'[[forge]]\nkind = "gitea"\nurl = "{gitea.url}"\nowners = ["developer"]\n'
    site.start_for_replies(table + 'token_env = "BOT"', BOT=gitea.bot_token)
    gitea.call("POST", "/user/repos", name="engine", auto_init=True, default_branch="main")

    def grant(name, permission):
        gitea.call("PUT", f"{REPOSITORY}/collaborators/{name}", permission=permission)

    # Only an admin may add a webhook, but the server needs no such right afterwards.
    grant("benchwatch", "write")
    assert "Secret: " in site.client.run("bind", "developer/engine", "--webhook").stdout
    grant("benchwatch", "admin")
    assert "has the webhook" in site.client.run("bind", "--webhook").stdout
    grant("benchwatch", "write")
    grant("bystander", "read")
    head = gitea.commit("slow", new_branch="topic")
    gitea.call("POST", f"{REPOSITORY}/pulls", title="Check the bounds", head="topic", base="main")
    site.settle(*levels((20, 100)), pull_run(head, 200, number=1))
    wait_for(lambda: "/benchwatch accept REASON" in gitea.comments()[0]["body"], "the offer")

    def answer_to(token):
        count = len(gitea.comments())
        text = "/benchwatch accept it checks every bound"
        gitea.call("POST", f"{REPOSITORY}/issues/1/comments", token, body=text)
        (answer,) = wait_for(lambda: gitea.comments()[count + 1 :], "the answer")
        drain(site.client)
        return answer["body"]

    assert "only those who may write" in answer_to(gitea.bystander_token)
    assert gitea.status(head) == ("benchwatch/demo", "failure")
    assert "**Accepted** for `developer`" in answer_to(gitea.token)
    assert gitea.status(head) == ("benchwatch/demo", "success")

    gitea.call("POST", f"{REPOSITORY}/tags", tag_name="rc/1", message="Annotated", target=head)
    assert site.client.json("compare", "--head", "rc/1")["head_commit"] == head

    # A team that only reads is among the assignees, so only an admin can tell it from writers.
    gitea.call("POST", "/orgs", username="acme")
    units = {"repo.code": "read", "repo.pulls": "read", "repo.issues": "read"}
    team = gitea.call(
        "POST", "/orgs/acme/teams", name="readers", permission="read", units_map=units
    )
    gitea.call("PUT", f"/teams/{team['id']}/members/bystander")
    gitea.call("POST", f"{REPOSITORY}/transfer", new_owner="acme", team_ids=[team["id"]])
    site.server.stop()
    site.start_for_replies(
        table.replace('"]', '", "acme"]') + 'token_env = "BOT"', BOT=gitea.bot_token
    )
    moved = "/repos/acme/engine"
    for right, refusal in (("write", "an admin of it"), ("admin", "only those who may write")):
        gitea.call("PUT", f"{moved}/collaborators/benchwatch", permission=right)
        text = "/benchwatch accept as a reader"
        gitea.call("POST", f"{moved}/issues/1/comments", gitea.bystander_token, body=text)
        wait_for(lambda r=refusal: r in gitea.comments()[-1]["body"], refusal)


def test_the_comment_names_the_function_that_the_quick_start_slows_down(site, gitea):
    gitea.call("POST", "/user/repos", name="engine", auto_init=True, default_branch="main")
    gitea.call("PUT", f"{REPOSITORY}/collaborators/benchwatch", permission="write")
    head = gitea.commit("fewer", new_branch="topic")
    gitea.call("POST", f"{REPOSITORY}/pulls", title="Save memory", head="topic", base="main")
    table = f'[[notify]]\nproject = "demo"\nkind = "gitea"\nurl = "{gitea.url}"\n'
    site.start(table + 'repository = "developer/engine"\ntoken_env = "BOT"', BOT=gitea.bot_token)

    def measure(buckets, *place):
        source = (ROOT / "deploy/demo/main.cc").read_text()
        source = source.replace("2048", str(buckets)).replace("6'000'000", "100'000")
        compiler = ["g++", "-O1", "-xc++", "-o", site.folder / "distinct", "-"]
        subprocess.run(compiler, input=source, text=True, check=True)
        site.client.run("run", "--count", "--profile", *place, "--", "./distinct")
        drain(site.client)

    measure(512, "--commit", "base")
    measure(256, "--commit", head, "--pr", 1, "--base-commit", "base")
    (comment,) = gitea.comments()
    assert "### ✗ Regression" in comment["body"]
    sentence = "".join(gitea.rendered(comment).find(".//li").itertext())
    assert sentence.endswith("instructions is in ChainHas, called from CountDistinct.")
