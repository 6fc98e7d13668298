"""Secrets reach no measured command, no stored run and no log."""

import json

import pytest
from checkouts import Checkout
from posting import levels
from servers import refusal
from stand_ins import Slack

pytest_plugins = ["alerting_fixtures"]

TOKEN, KEY, PASSWORD = "Tk1-qwertyuiop-made-up", "Ky2-asdfghjkl-made-up", "Pw3-zxcvbnm"
SECRETS = {"BENCHWATCH_TOKEN": TOKEN, "AWS_SECRET_ACCESS_KEY": KEY}
SAVE = ("--commit", "c", "--save", "saved")


def stored(client):
    (path,) = (client.folder / "saved").iterdir()
    text = path.read_text()
    assert not any(secret[4:10] in text for secret in (TOKEN, KEY, PASSWORD)), text
    return json.loads(text)["runs"][0]


def wall_time(run):
    return next(each for each in run["measurements"] if each["trials"][0].get("output"))


def test_a_failed_command_has_no_token_and_leaves_no_secret(client):
    script = 'env; echo "[$1]"; exit 1'
    client.run(
        "run", *SAVE, "--", "sh", "-c", script, "--password", PASSWORD, env=SECRETS, status=1
    )
    measurement = wall_time(stored(client))
    assert measurement["benchmark"].endswith("--password '***'")
    output = measurement["trials"][0]["output"]
    assert "AWS_SECRET_ACCESS_KEY=***\n" in output and "[***]" in output
    assert "BENCHWATCH_TOKEN" not in output


def test_a_secret_that_the_outputs_limit_cuts_is_masked(client):
    script = f"printf %s%{4096 - len(KEY) + 2}s $AWS_SECRET_ACCESS_KEY .; exit 1"
    client.run("run", *SAVE, "--", "sh", "-c", script, env=SECRETS, status=1)
    assert wall_time(stored(client))["trials"][0]["output"].startswith("*** ")


def test_a_tools_errors_and_names_and_the_jobs_link_are_masked(client):
    case = f'<testcase name="login {KEY}" time="1"><failure message="bad {TOKEN}"/></testcase>'
    (client.folder / "report.xml").write_text(f'<testsuite name="s">{case}</testsuite>')
    ci = {"JENKINS_URL": "x", "BUILD_URL": f"https://me:{PASSWORD}@ci.example/1?token=abc"}
    client.run("submit", "report.xml", *SAVE, "--label", f"k={KEY}", env=SECRETS | ci)
    run = stored(client)
    assert run["links"] == {"job": "https://ci.example/1?token=***"}
    assert any("login ***" in each["benchmark"] for each in run["measurements"])


@pytest.mark.parametrize("words", [("ab", "--base", "HEAD^"), ("bisect", "HEAD^..HEAD")])
def test_builds_and_trials_of_commits_get_no_token(client, words):
    checkout, seen = Checkout(client), client.folder.parent / "seen"
    record = f'echo "[$BENCHWATCH_TOKEN]" >>{seen}'
    checkout.commit(prepare=record, before=record, parse=100)
    checkout.commit(prepare=record, before=f"{record}; env; exit 1", parse=100)
    flags = ("--max-pairs", 6, "--build", "./build", "--", "./bench")
    done = client.run(*words, *flags, env=SECRETS, status=(0, 1))
    assert set(seen.read_text().split()) == {"[]"}
    assert "***" in done.stderr and KEY not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://u:100%MADEUP@/db?host=SOCKET",
        "postgresql://u:MADEUP%00@/db?host=SOCKET",
        "postgresql://u:MADE@UP@/db?host=SOCKET&port=MADEUP",
        "postgresql://u:MADE/UP@h/db?host=SOCKET",
        "postgresql://u@/db?host=SOCKET&password=x&MADEUP",
        "postgresql://u:MADEUP@[::1/db",
        "postgresql+driver://u:MADEUP@h/db",
        "postgresql:/u:MADEUP@h/db",
        "host=SOCKET password=x MADEUP",
        "host=SOCKET password=x MADEUP=y",
        "host=SOCKET password='MADEUP",
        "host=SOCKET user= password=MADEUP",
        "host=SOCKET;password=MADEUP",
    ],
)
def test_no_slip_in_a_database_url_logs_its_password(postgres, url):
    folder = str(postgres.folder)
    variables = {"BENCHWATCH_DATABASE": url.replace("SOCKET", folder), "PGHOST": folder}
    log = refusal(env=variables | {"PGUSER": "test"}, status=1)
    assert "database URL" in log and "MADE" not in log and "UP" not in log


def test_a_url_in_the_wrong_place_is_not_repeated(tmp_path):
    url = "postgresql://u:MADEUP@h/db"
    for flags in ([url], [f"--databse={url}"], ["--config", url], ["--database", "a=b", "MADEUP"]):
        assert "MADEUP" not in refusal(*flags, status=2)
    config = tmp_path / "benchwatchd.toml"
    notify = '[[notify]]\nkind = "webhook"\nproject = "*"\n'
    for text in ('database = "password=a\\Q"', notify + 'url_env = "https://h/Q"'):
        config.write_text(text)
        assert "Q" not in refusal("--config", config, status=2).replace(str(config), "")


def test_a_webhooks_error_page_does_not_give_its_address_away(site):
    with Slack() as slack:
        slack.once("POST", (404, f"Cannot POST {slack.root}"))
        site.start(slack.notify_table())
        site.post(*levels((20, 100), (12, 150)))
        task = site.only_task(lambda task: task["parked"])
    assert "404" in task["last_error"] and slack.root not in str(task)
