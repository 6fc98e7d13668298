"""Merge queues, forks and merged results, from a CI's variables through the client to the forge."""

import json
from itertools import count

import pytest
from harness import git
from servers import drain

pytest_plugins = ["alerting_fixtures"]


class Project:
    """A repository with ten measured commits on main, and the head of pull request 7."""

    def __init__(self, site, forge):
        site.start(forge.notify_table())
        self.site, self.builds = site, count(1)
        self.git("init", "--initial-branch=main")
        for index in range(10):
            self.git("commit", "--allow-empty", "-m", f"Change {index}")
            self.submit(100)
        self.base = self.git("rev-parse", "HEAD")
        self.head = forge.heads[7] = self.check_out_new("Head", self.base)

    def git(self, *words):
        return git(self.site.folder, *words)

    def check_out_new(self, subject, *parents):
        flags = [word for parent in parents for word in ("-p", parent)]
        commit = self.git("commit-tree", "HEAD^{tree}", "-m", subject, *flags)
        self.git("checkout", "--detach", commit)
        return commit

    def submit(self, level, **variables):
        results = f"benchmark,value,unit\nparse,{level + next(self.builds) % 3 / 10},ms\n"
        self.site.client.run("submit", "-", stdin=results, env=variables)
        drain(self.site.client)

    def on_github(self, level, name, ref, event):
        path = self.site.folder / "event.json"
        path.write_text(json.dumps(event))
        self.submit(
            level,
            GITHUB_ACTIONS="true",
            GITHUB_EVENT_NAME=name,
            GITHUB_EVENT_PATH=str(path),
            GITHUB_REF=ref,
            GITHUB_SHA=self.git("rev-parse", "HEAD"),
        )

    def on_gitlab(self, level):
        self.submit(
            level,
            GITLAB_CI="true",
            CI_COMMIT_SHA=self.git("rev-parse", "HEAD"),
            CI_MERGE_REQUEST_IID="7",
            CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=self.head,
            CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main",
        )


@pytest.mark.parametrize("head_is_measured", [True, False])
def test_a_merge_queue_gets_a_status_on_each_of_its_commits(site, github, head_is_measured):
    project = Project(site, github)

    def queue(level, *parents):
        commit = project.check_out_new(f"Queued at {level}", *parents)
        ref = f"refs/heads/gh-readonly-queue/main/pr-7-{project.base}"
        group = {"base_sha": project.base, "base_ref": "refs/heads/main", "head_sha": commit}
        project.on_github(level, "merge_group", ref, {"merge_group": group})
        return commit

    if head_is_measured:
        pull = {"number": 7, "head": {"sha": project.head}, "base": {"sha": project.base}}
        project.on_github(100, "pull_request", "refs/pull/7/merge", {"pull_request": pull})
    report, before = github.ours(), github.states()
    merged = queue(200, project.base, project.head)
    squashed = queue(100, project.base)
    assert github.states() == [*before, (merged, "failure"), (squashed, "success")]
    assert {status["context"] for status in github.statuses} == {"benchwatch/demo"}
    if head_is_measured:
        assert github.ours() == report


def test_a_merged_results_pipeline_gets_the_status_of_the_head_that_it_merged(site, gitlab):
    project = Project(site, gitlab)
    merge = project.check_out_new("Merge", project.base, project.head)
    pipeline = {"id": 55, "sha": merge, "project_id": 3, "ref": "refs/merge-requests/7/merge"}
    gitlab.details = {"head_pipeline": pipeline}
    project.on_gitlab(200)
    assert gitlab.states() == [(merge, "failed")]
    project.head = gitlab.heads[7] = project.check_out_new("Newer head", project.head)
    project.on_gitlab(100)
    assert gitlab.states() == [(merge, "failed")]


def test_a_forks_pipeline_gets_no_status_in_the_target_project(site, gitlab):
    project = Project(site, gitlab)
    pipeline = {"id": 56, "sha": project.head, "project_id": 4}
    gitlab.details = {"source_project_id": 4, "source_branch": "main", "head_pipeline": pipeline}
    project.on_gitlab(200)
    assert [request.path.rsplit("/", 1)[1] for request in gitlab.writes()] == ["notes"]


def test_a_refused_status_does_not_keep_back_the_comment(site, gitlab):
    project = Project(site, gitlab)
    gitlab.once("POST .*/statuses/", (403, {"message": "403 Forbidden"}))
    results = "benchmark,value,unit\nparse,200,ms\n"
    site.client.run("submit", "-", "--pr", 7, "--base-commit", project.base, stdin=results)
    site.only_task(lambda task: task["parked"])
    assert "Regression" in gitlab.ours()[0]
    site.retry()
    assert gitlab.states() == [(project.head, "failed")]
    assert len(gitlab.ours()) == 1
