"""`/benchwatch accept` and `--status-gate`, on stand-ins for GitHub and GitLab."""

from harness import wait_for
from loopback import answer_of
from posting import levels, post
from pulls import pull_run
from servers import drain
from stand_ins import MAINTAINER, SOMEONE

pytest_plugins = ["alerting_fixtures"]

OFFER = "reply `/benchwatch accept REASON`"


class RedPullRequest:
    """Pull request 7 of a bound repository, which has the webhook."""

    def __init__(self, site, forge):
        self.site, self.forge = site, forge
        site.start_for_replies(forge.forge_table())
        webhook = site.client.json("bind", forge.repository, "--webhook")
        self.url, self.secret = webhook["url"], webhook["secret"]
        site.settle(*levels((20, 100)))
        self.push("a", 200)

    def push(self, head, level):
        self.forge.heads[7] = head
        self.site.settle(pull_run(head, level))

    def report(self, comment, **options):
        assert self.forge.report(comment, self.url, self.secret, **options) == 200

    def answers_to(self, comment, **options):
        """Reports the comment, and returns what the server then posts."""
        before = len(self.forge.ours())
        self.report(comment, **options)
        drain(self.site.client)
        return "".join(self.forge.ours()[before:])

    def reply(self, text, author=MAINTAINER):
        return self.answers_to(self.forge.add_comment(text, author))

    def is_green(self):
        return self.forge.states()[-1] == (self.forge.heads[7], "success")

    def decisions(self):
        return self.site.client.json("compare", "--pr", "7", status=(0, 1))["triage"]


def test_only_a_signed_reply_of_someone_who_may_write_turns_the_status_green(site, forge):
    pull = RedPullRequest(site, forge)
    site.client.run("bind", "--webhook")
    assert len(forge.webhooks) == 1 and pull.secret in str(forge.webhooks)

    # The reply is offered once the webhook has reported a comment, such as our own.
    assert "benchwatch triage accept --project demo --pr 7" in forge.ours()[0]
    assert "no webhook has reported" in site.client.run("bind").stdout
    assert not pull.answers_to(next(iter(forge.comments.values())))
    assert OFFER in forge.ours()[0]
    assert "A reply can accept" in site.client.run("bind").stdout

    reply = forge.add_comment("Fine by me.\r\n/benchwatch accept checks @all bounds", MAINTAINER)
    for url, secret in [
        (pull.url, None),
        (pull.url, ""),
        (pull.url, "wrong"),
        (pull.url + "4", pull.secret),
        (pull.url.partition("?")[0], pull.secret),
    ]:
        assert forge.report(reply, url, secret) == 403
    assert answer_of(pull.url)[0] == 400

    assert "may write to this repository" in pull.reply("/benchwatch accept mine", SOMEONE)
    assert [bool(pull.reply("/benchwatch x", SOMEONE)) for _ in range(3)] == [True, True, False]
    assert "write `/benchwatch accept REASON`" in pull.reply("/benchwatch accept")
    assert not pull.reply("> /benchwatch accept mine\n\nNo.")
    edited = forge.add_comment("Hello", MAINTAINER)
    forge.edit(edited["id"], "/benchwatch accept edited")
    assert not pull.answers_to(edited, new=False)
    # An event's word counts for nothing against the forge's.
    assert not pull.answers_to(forge.add_comment("Hello", MAINTAINER) | {"body": reply["body"]})
    assert not pull.is_green() and not pull.decisions()

    assert "**Accepted** for `user13`: 1 slowdown at `a`" in pull.answers_to(reply)
    assert pull.is_green() and OFFER not in forge.ours()[0]
    (decision,) = pull.decisions()
    assert (decision["author"], decision["reason"]) == ("user13", "checks @all bounds")

    site.client.run("triage", "reopen", "--pr", "7", "--author", "Ada")
    drain(site.client)
    assert not pull.answers_to(reply)
    assert not pull.is_green()


def test_a_reply_accepts_nothing_that_its_author_could_not_have_seen(site, github):
    pull = RedPullRequest(site, github)
    early, earlier = (github.add_comment("/benchwatch accept so", MAINTAINER) for _ in range(2))
    github.heads[7] = "b"
    assert "the head is now `b`, which has no results" in pull.answers_to(earlier)
    pull.push("b", 200)
    assert "results have changed" in pull.answers_to(early)

    # Results that the comment does not show yet.
    github.once("PATCH", (403, {}))
    site.post(pull_run("b", 100, environment="other"), pull_run("b", 150))
    site.only_task(lambda task: task["parked"])
    pull.report(github.add_comment("/benchwatch accept so", MAINTAINER))
    wait_for(lambda: len(github.ours()) == 4, "the answer")
    assert "results have changed" in github.ours()[-1] and not pull.decisions()
    site.retry()

    # An edit that leaves the slowdowns as they were refuses no reply.
    reply = github.add_comment("/benchwatch accept so", MAINTAINER)
    site.client.run("triage", "link", "--pr", "7", "--bug", "12", "--author", "Ada")
    drain(site.client)
    assert " since " in github.ours()[0]
    assert "**Accepted** for" in pull.answers_to(reply)
    assert "**Accepted** already" in pull.reply("/benchwatch accept again")


def test_no_reply_is_lost_in_an_outage(site, github):
    pull = RedPullRequest(site, github)
    github.once("permission", (502, {}))
    github.once("POST .*comments", lambda sent: github.serve(sent) and None)
    assert pull.reply("/benchwatch accept first").count("**Accepted** for") == 1
    assert pull.is_green()

    # GitHub does not repeat an event that finds the server down.
    pull.push("b", 400)
    site.server.stop()
    github.edit(github.add_comment("Hello", MAINTAINER)["id"], "/benchwatch accept edited")
    github.add_comment("/benchwatch accept second", MAINTAINER)
    site.start_for_replies(github.forge_table())
    drain(site.client)
    assert pull.is_green()
    assert [each["reason"] for each in pull.decisions()] == ["first", "second"]

    # Nor one that could not be stored.
    pull.push("c", 800)
    site.sql("ALTER TABLE forge_webhooks RENAME TO away")
    reply = github.add_comment("/benchwatch accept third", MAINTAINER)
    assert github.report(reply, pull.url, pull.secret) >= 500
    site.sql("ALTER TABLE away RENAME TO forge_webhooks")
    wait_for(pull.is_green, "the search for replies")


def test_one_webhook_serves_all_repositories_and_people_can_add_one(site, github):
    site.start_for_replies(github.notify_table())
    github.heads[7], github.webhooks = "a", None
    site.settle(*levels((20, 100)), pull_run("a", 200))
    shown = site.client.run("bind", "--webhook").stdout
    assert "Issue comments" in shown and "Secret: " in shown

    reply = github.add_comment("/benchwatch accept so", MAINTAINER)
    url = f"http://{site.http}/hooks/forge"
    assert github.report(reply, url, "for-all-repositories-at-once") == 200
    drain(site.client)
    assert github.states()[-1] == ("a", "success")


def test_a_job_passes_only_if_a_status_stands_for_its_regression(site, gitlab):
    def job(run, status):
        return post(site.client, [run], "--wait", "--status-gate", status=status).stderr

    site.start_with_history(gitlab.forge_table())
    gitlab.heads[7] = "a"
    assert "the project has no repository" in job(pull_run("a", 200), 1)
    site.client.run("bind", gitlab.repository)
    gitlab.once("POST .*statuses/a", (502, {}))
    assert "This job passes" in job(pull_run("a", 200), 0)
    assert gitlab.states() == [("a", "failed")]

    gitlab.heads[7], gitlab.details = "b", {"source_project_id": 4, "head_pipeline": None}
    assert "built in a fork" in job(pull_run("b", 200), 1)
    gitlab.heads[7], gitlab.details = "c", {}
    gitlab.once("POST .*statuses/c", (403, {}))
    assert "HTTP 403" in job(pull_run("c", 200), 1)
    # A push has no status.
    job(levels((1, 200), start=20)[0], 1)


def test_a_comment_links_to_the_pages_only_if_its_readers_can_open_them(site, github):
    operator = "o" * 20
    site.start_for_replies(github.notify_table(), BENCHWATCH_OPERATOR_TOKEN=operator)
    site.client.environment["BENCHWATCH_TOKEN"] = operator
    site.settle(*levels((20, 100)))

    def has_link(head, private):
        github.known[github.repository]["private"] = private
        github.heads[7] = head
        site.settle(pull_run(head, 200))
        assert site.http in github.statuses[-1]["target_url"]
        return site.http in github.ours()[0]

    assert has_link("a", private=True)
    assert not has_link("b", private=False)
    assert "Comments have no link" in site.client.run("bind").stdout
    site.client.run("token", "public")
    assert has_link("c" * 40, private=False)
    assert f"/team/engine/commit/{'c' * 40}>)" in github.ours()[0]
