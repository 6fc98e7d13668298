"""What has one name does one thing, in every command that has it."""

import re

import pytest
from checkouts import Checkout
from pages import Document
from posting import levels, post, run_at
from survey_inputs import run_of, save, timed


def test_a_flag_calls_its_value_by_one_name(client):
    listed = client.run("--help").stdout.split("Commands\n")[1].split("\n\n")[0]
    values = {}
    for command in re.findall(r"^  (\w+)", listed, re.M):
        said = client.run(command, "--help").stdout
        for flag, value in re.findall(r"^  (--[\w-]+)(?: (\S+))?  ", said, re.M):
            values.setdefault(flag, set()).add(value)
    assert values["--pr"] == {"NUMBER"}
    # docs/cli.md tells of these.
    differing = {flag for flag in values if len(values[flag]) > 1}
    assert differing == {"--benchmark", "--by", "--limit", "--since", "--sort"}


@pytest.mark.parametrize("command", ["runs", "tasks", "token", "triage"])
def test_list_is_what_a_command_does_with_no_verb(online, command):
    post(online, levels((2, 100)), "--wait")
    assert online.json(command, "list").keys() == online.json(command).keys()


def test_a_matrix_is_reported_from_the_server_as_from_files(online):
    def variants(index, slow, **fields):
        on = timed("fib", 1, 1.01, 1.02, parameters={"jit": "on"})
        off = timed("fib", slow, slow + 0.01, slow + 0.02, parameters={"jit": "off"})
        return run_of(index, on, off, **fields)

    def report(*words):
        return Document(online.run("report", "--out", "-", "--by", "jit", *words).stdout)

    runs = [variants(0, 3), variants(1, 5, pull_request={"number": 7, "base_commit": "c0"})]
    post(online, runs)
    for source in ([], [save(online, *runs)]):
        assert report(*source).drawings("off: from 3.000 s")
        assert report(*source, "--pr", 7).drawings("off: from 5.000 s")
    assert online.environment["BENCHWATCH_PROJECT"] in report().text
    assert "takes none of" in online.run("report", "--by", "jit", "--run", 1, status=2).stderr


def test_report_names_a_head_as_compare_does(online):
    checkout = Checkout(online)
    checkout.commit(2, parse=1)
    base, head = checkout.hashes
    pull = {"number": 7, "base_commit": base, "head_commit": "p"}
    runs = [run_at(0, 100, commit=base), run_at(1, 100, commit=head)]
    post(online, [run | {"ancestry": []} for run in runs])
    post(online, [run_at(2, 100, commit="p", ancestry=[], pull_request=pull)])
    for words in (["--head", "HEAD", "--base", "HEAD~1"], ["--pr", 7, "--head", "p"]):
        assert base[:10] in online.run("compare", *words).stdout
        assert base[:10] in online.run("report", "--out", "-", *words).stdout


@pytest.mark.parametrize("command", [["compare"], ["report", "--out", "-"]])
def test_a_file_that_names_no_environment_is_of_any(client, command):
    plain = save(client, {"measurements": [timed("fib", 1, 1.1)]})
    assert "fib" in client.run(*command, plain, plain, "--environment", "lab").stdout
