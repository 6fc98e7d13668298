"""`benchwatch init`, the workflows that it writes, and the clients that they download."""

import subprocess

import pytest
import yaml
from harness import clean_environment, git, need
from installation import CLIENT_NAME, COMMAND, NAME, contents, write_clients
from loopback import answer_of
from stand_ins import GitLab

pytest_plugins = ["installation"]

# No job runs in the tests that name it, so it is never asked.
ISSUER = "https://issuer.invalid"


def test_a_github_workflow_runs_the_command_as_it_was_typed_also_after_an_upgrade(install):
    site = install()
    runner = site.runner(site.init("--build", "touch 'built: ${{ x }}'").stdout)
    assert runner.run(".github/workflows/benchwatch.yml"), runner.log
    assert (runner.workspace / "built: ${{ x }}").exists()
    assert NAME in site.measured()

    site.server.stop()
    checksum = write_clients(site.folder / "clients", 2)
    site.start()
    assert runner.run(".github/workflows/benchwatch.yml") and "version 1" in runner.log
    site.init("--force")
    assert checksum in (site.clone / ".github/workflows/benchwatch-forks.yml").read_text()


@pytest.mark.parametrize("oidc", [False, True])
def test_actionlint_accepts_the_workflows(install, oidc):
    site = install(issuer=ISSUER if oidc else "")
    shown = site.init("--build", "make", "--results", "a b.json", "--results", "c").stdout
    text = (site.clone / ".github/workflows/benchwatch.yml").read_text()
    assert ("BENCHWATCH_TOKEN=" in shown, "secrets." in text) == (not oidc, not oidc)
    assert ("id-token: write" in text) == oidc
    done = subprocess.run([need("actionlint")], cwd=site.clone, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_gitlab_pipeline_gains_the_job_and_keeps_its_own(install):
    site = install(GitLab)
    own = "stages: [check]\nlint:\n  stage: check\n  script: make lint"
    (site.clone / ".gitlab-ci.yml").write_text(own)
    shown = site.init().stdout
    text = (site.clone / ".gitlab-ci.yml").read_text()
    (included,) = yaml.safe_load(text)["include"]
    assert text.startswith(own) and "Wrote .gitlab-ci.yml" in shown
    pipeline = yaml.safe_load((site.clone / included["local"]).read_text())
    assert ".benchwatch:" in (site.clone / pipeline["include"][0]["local"]).read_text()
    job = pipeline["benchwatch"]
    assert job["stage"] == ".post"
    assert job["variables"].pop("BENCHWATCH_COMMAND") == {"value": COMMAND, "expand": False}
    variables = job["variables"] | site.runner(shown).secrets | {"BENCHWATCH_COMMAND": COMMAND}
    script = ["sh", "-ec", "\n".join(job["script"])]
    subprocess.run(script, cwd=site.clone, env=clean_environment() | variables, check=True)
    assert NAME in site.measured()

    assert "Wrote" not in site.init().stdout
    (site.clone / ".gitlab-ci.yml").write_text("include: other.yml\n")
    assert "- local: .gitlab/benchwatch/job.yml" in site.init("--force").stderr
    assert (site.clone / ".gitlab-ci.yml").read_text() == "include: other.yml\n"


def test_a_gitlab_job_with_oidc_needs_no_secret(install):
    site = install(GitLab, issuer=ISSUER)
    assert "BENCHWATCH_TOKEN=" not in site.init().stdout
    job = yaml.safe_load((site.clone / ".gitlab/benchwatch/job.yml").read_text())["benchwatch"]
    assert job["id_tokens"] == {"BENCHWATCH_TOKEN": {"aud": f"https://{site.http}"}}
    assert "stage" not in job


def test_init_replaces_no_file_token_or_binding_unasked(install):
    site = install()
    site.init()
    assert "BENCHWATCH_TOKEN=" not in site.init().stdout
    (site.clone / ".github/workflows/benchwatch.yml").write_text("mine")
    (site.clone / ".github/workflows/benchwatch-forks.yml").unlink()
    before = contents(site.clone)
    assert "workflows/benchwatch.yml" in site.init(status=2).stderr
    site.forge.known["team/other"] = {"id": 4, "name": "team/other"}
    other = ("--repository", "team/other", "--project", "team/engine")
    assert "comments on team/engine" in site.init(*other, status=2).stderr
    assert contents(site.clone) == before


def test_init_reads_each_form_of_remote(install):
    site = install()
    for url in (
        f"https://me:hunter2@127.0.0.1:{site.forge.port}/team/engine/",
        "ssh://git@127.0.0.1:2222/team/engine.git",
        "127.0.0.1:team/engine",
    ):
        git(site.clone, "remote", "set-url", "origin", url)
        assert "project team/engine " in site.init().stdout
    git(site.clone, "remote", "set-url", "origin", "git@alias:team/engine.git")
    assert "--repository" in site.init(status=3).stderr
    git(site.clone, "remote", "set-url", "origin", "/srv/git/engine")
    assert "git remote add" in site.init(status=2).stderr


def test_a_server_is_trusted_only_by_its_fingerprint_or_its_certificate(install):
    site = install()
    assert "another fingerprint" in site.init("--fingerprint", "0" * 64, status=3).stderr
    assert "64 hexadecimal" in site.init("--fingerprint", "00", status=2).stderr
    site.init_words = ["init", "--server", f"https://{site.address}"]
    assert "certificate" in site.init(status=3).stderr
    assert contents(site.clone) == {}
    certificate = (site.etc / "cert.pem").read_text()
    (site.folder / "both.pem").write_text((site.etc / "key.pem").read_text() + certificate)
    site.init("--ca-file", site.folder / "both.pem")
    assert (site.clone / ".github/actions/benchwatch/server.pem").read_text() == certificate


def test_anyone_gets_the_clients_and_no_other_file(install):
    site = install()

    def get(path):
        status, _, body = answer_of(f"https://{site.http}/client/{path}", {}, site.etc / "cert.pem")
        return status, body

    assert get("SHA256SUMS") == (200, (site.folder / "clients/SHA256SUMS").read_text())
    client = (200, (site.folder / "clients" / CLIENT_NAME).read_text())
    assert get(CLIENT_NAME) == get(f"{CLIENT_NAME}?sha256=/../../../etc/key.pem") == client
    assert get("../etc/key.pem")[0] == 404
    status, text = get("benchwatch-ci")
    assert status == 404 and "--client-dir" in text
