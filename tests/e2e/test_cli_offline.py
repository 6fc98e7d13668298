"""The client with no server: its command line, its output, and saved runs."""

import fcntl
import json
import os
import pty
import re
import shlex
import struct
import subprocess
import termios

import pytest
from cli_inputs import write_history, write_rows, write_trials
from harness import CLIENT, DEADLINE


@pytest.fixture
def slower(tmp_path):
    """A base, and a head in which `sort` takes half as long again."""
    return (
        write_trials(tmp_path / "base.csv", {"sort": 10, "hash": 5}, seed=1),
        write_trials(tmp_path / "head.csv", {"sort": 15, "hash": 5}, seed=2),
    )


def on_terminal(client, *words, columns, **variables):
    """All that the command writes to a terminal of that width."""
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    environment = client.environment | variables
    with subprocess.Popen([CLIENT, *words], stdout=writer, stderr=writer, env=environment):
        os.close(writer)
        output = b""
        with pytest.raises(OSError):  # How Linux says that the other end has closed.
            while True:
                output += os.read(reader, 65536)
    os.close(reader)
    return output.decode()


def test_every_command_has_help_whose_examples_use_its_flags(client):
    commands = re.findall(r"^  (\w+)  +[A-Z]", client.run("--help").stdout, re.M)
    assert {"submit", "compare", "history"} <= set(commands)
    for command in commands:
        text = client.run(command, "--help").stdout
        examples = re.findall(r"^    benchwatch (.*)", text, re.M)
        assert examples, command
        for example in examples:
            assert client.run("--help", *shlex.split(example)).stdout == text
    assert re.fullmatch(r"benchwatch \d+\.\d+\.\d+\n", client.run("--version").stdout)


@pytest.mark.parametrize(
    "words, message",
    [
        ("comprae", "did you mean compare?"),
        ("compare --strct", "did you mean --strict?"),
        ("compare base.csv", "two files"),
        ("compare base.csv head.csv --pr 1", "two files"),
        ("parse", "at least one file"),
        ("parse absent.csv", "absent.csv: No such file"),
        ("parse base.csv --unit", "--unit needs a value"),
        ("parse base.csv --output yaml", "expected one of text, json"),
        ("detect base.csv", "base.csv: not a history"),
        ("submit base.csv --save out --commit --wait", "--commit needs a value"),
        ("submit base.csv --save out", "Pass --commit"),
        ("submit base.csv --save out --commit c --shard 3/2", "from 1 to N"),
        ("submit base.csv --save out --commit c --param size", "KEY=VALUE"),
        ("submit base.csv --save out --commit c --name one", "these results have 2"),
        ("submit base.csv absent.csv --save out --commit c", "absent.csv"),
        ("submit history.csv --save out", "benchwatch import"),
    ],
)
def test_bad_usage_says_why_and_stores_nothing(client, slower, tmp_path, words, message):
    write_history(tmp_path / "history.csv")
    done = client.run(*words.split(), status=2)
    assert message in done.stderr
    assert done.stdout == ""
    assert not (tmp_path / "out").exists()


def test_flags_stand_anywhere_and_an_empty_value_takes_no_word(client, slower):
    before = client.run("--output", "json", "parse", "--unit=", slower[0]).stdout
    after = client.run("parse", "--output=json", "--", slower[0]).stdout
    assert before == after
    assert client.json("parse", "-", stdin=slower[0].read_text()) == json.loads(before)


def test_files_that_repeat_a_series_become_its_trials(client, slower):
    (run,) = client.json("parse", *slower)["runs"]
    assert [len(m["trials"]) for m in run["measurements"]] == [12, 12]


def test_exit_status_follows_the_verdict_and_the_flags(client, slower, tmp_path):
    base, head = slower
    assert client.run("compare", base, head, status=1).stdout.startswith("✗ Regression: 1 of 2")
    assert "Regression" in client.run("compare", base, head, "--advisory").stdout
    assert "Improvement" in client.run("compare", head, base, "--strict").stdout
    fewer = write_trials(tmp_path / "fewer.csv", {"sort": 10})
    client.run("compare", base, fewer)
    assert "missing" in client.run("compare", base, fewer, "--strict", status=1).stderr
    single = write_trials(tmp_path / "single.csv", {"sort": 10}, trials=1)
    other = write_trials(tmp_path / "other.csv", {"sort": 11}, trials=1)
    assert "Not judged" in client.run("compare", single, other).stdout
    client.run("compare", single, other, "--strict", status=1)


def test_lost_output_is_an_error(client, slower):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [CLIENT, "parse", slower[0]],
            stdout=full,
            stderr=subprocess.PIPE,
            env=client.environment,
            timeout=DEADLINE,
        )
    assert done.returncode == 2
    assert b"standard output" in done.stderr


def test_detect_and_history_show_the_step(client, tmp_path):
    history = write_history(tmp_path / "history.csv")
    found = client.run("detect", history).stdout
    assert re.search(r"● open  c40\n(.+\n)?  sort .* \+(29|30)\.\d%", found)
    assert client.json("detect", history, "--benchmark", "hash")["incidents"] == []
    assert re.search(r"^A  c40 ", client.run("history", "SOR", history).stdout, re.M)
    (series,) = client.json("history", "sort", history, "--limit", 3)["series"]
    assert [point["commit"] for point in series["points"]] == ["c57", "c58", "c59"]
    assert "  sort" in client.run("history", "srot", history, status=2).stderr
    assert '"next"' in client.run("detect", history, "--branch", "next", status=2).stderr


def test_a_terminal_gets_colour_progress_and_lines_that_fit(client, tmp_path):
    history = write_history(tmp_path / "history.csv")
    output = on_terminal(client, "history", "sort", history, columns=50)
    assert "\x1b[1;31m" in output
    assert "Looking for changes" in output
    shown = re.sub(r"\x1b\[\d[\d;]*m", "", output.rpartition("\x1b[K")[2])
    assert max(map(len, shown.splitlines())) == 50
    plain = on_terminal(client, "history", "sort", history, columns=50, NO_COLOR="1")
    assert plain.rpartition("\x1b[K")[2] == shown
    piped = client.run("history", "sort", history)
    assert "\x1b" not in piped.stdout
    assert piped.stderr == ""


def test_names_stay_text_on_the_terminal_and_in_the_step_summary(client, tmp_path):
    name = "\x1b]0;title\x07 @team|x"
    files = []
    for level in (1, 2):
        trials = [{"value": level + i / 1000} for i in range(6)]
        run = {"measurements": [{"benchmark": name, "unit": "s", "trials": trials}]}
        files.append(tmp_path / f"{level}.json")
        files[-1].write_text(json.dumps({"runs": [run]}))
    summary = tmp_path / "summary.md"
    summary.write_text("earlier")
    actions = {"GITHUB_STEP_SUMMARY": str(summary)}
    done = client.run("compare", *files, status=1, env=actions)
    assert r"\x1b]0;title\x07 @team|x" in done.stdout
    assert summary.read_text().startswith("earlier\n\n### ✗ Regression")
    assert r"| `\x1b]0;title\x07 @team\|x` |" in summary.read_text()

    summary.write_text("x" * (2**20 - 50))
    assert "full" in client.run("compare", *files, status=1, env=actions).stderr
    assert summary.stat().st_size <= 2**20


def test_dry_run_shows_the_run_with_its_flags_applied(client, slower, dead_server):
    flags = ["--commit", "c1", "--suite", "io", "--param", "cc=clang", "--label", "disk=ssd"]
    flags += ["--shard", "2/3", "--dry-run", "--server", dead_server]
    (run,) = client.json("submit", slower[0], *flags)["runs"]
    assert (run["commit"], run["shard"], run["labels"]) == ("c1", 2, {"disk": "ssd"})
    text = client.run("submit", slower[0], *flags).stdout
    assert re.search(r"commit +c1 +from --commit", text)
    assert "io/sort {cc=clang}" in text
    (other,) = client.json("submit", slower[0], *flags, "--param", "cc=gcc")["runs"]
    assert other["request_id"] != run["request_id"]


def test_a_folder_of_saved_runs_is_a_history_and_a_baseline(client, tmp_path):
    def save(number, level, *flags, status=0):
        results = write_trials(tmp_path / "run.csv", {"sort": level}, seed=number)
        place = ["--commit", f"c{number}", "--parent", f"c{number - 1}"]
        return client.run("submit", results, *place, "--save", "runs", *flags, status=status)

    assert "no baseline" in save(1, 10, "--wait").stdout
    for number in (5, 3, 2, 4, 4):
        save(number, 10)
    assert len(list((tmp_path / "runs").iterdir())) == 5
    pull = save(9, 15, "--pr", 7, "--base-commit", "c5", "--wait", status=1)
    assert "base c5, 5 commits of history" in pull.stdout
    (series,) = client.json("history", "sort", "runs")["series"]
    assert [point["commit"] for point in series["points"]] == ["c1", "c2", "c3", "c4", "c5"]
    assert client.json("detect", "runs")["commit_count"] == 5
    client.run("compare", "runs", "run.csv", status=1)


def test_a_saved_run_keeps_its_context_unless_flags_correct_it(client, slower):
    place = ["--commit", "../../abc", "--pr", 7, "--environment", "pi", "--suite", "io"]
    (saved,) = client.json("submit", slower[0], *place, "--save", "runs")["runs"]
    elsewhere = {"GITLAB_CI": "true", "CI_COMMIT_SHA": "other", "CI_JOB_NAME": "upload"}
    assert client.json("submit", "runs", "--dry-run", env=elsewhere)["runs"] == [saved]
    assert client.json("submit", "runs", *place, "--dry-run")["runs"] == [saved]
    (moved,) = client.json("submit", "runs", "--pr", 8, "--dry-run")["runs"]
    assert moved["pull_request"]["number"] == 8
    assert moved["request_id"] != saved["request_id"]
    client.run("submit", "runs", "--commit", "def", "--dry-run", status=2)


def test_a_killed_step_is_recorded_with_whatever_it_left(client, slower, tmp_path):
    empty = write_rows(tmp_path / "empty.csv", [])
    flags = ["--status", "timed_out", "--limit", "150m", "--commit", "c", "--save", "runs"]
    for files, count in ([], 1), ([slower[0], empty, "absent.csv"], 3):
        (run,) = client.json("submit", *files, *flags, "--job", "tests")["runs"]
        step = run["measurements"][-1]
        assert len(run["measurements"]) == count
        assert (step["benchmark"], step["status"]) == ("tests", "STATUS_TIMED_OUT")
        assert step["trials"][0]["limit"] == "9000s"
        assert "value" not in step


def test_an_outage_saves_the_run_and_says_how_to_send_it(client, slower, dead_server, tmp_path):
    flags = ["--server", dead_server, "--retry-for", "100ms"]
    done = client.run("submit", slower[0], "--commit", "c1", *flags, status=3)
    (saved,) = (tmp_path / "benchwatch-unsent").iterdir()
    assert f"cannot reach the server at {dead_server}" in done.stderr
    assert f"benchwatch submit {saved.relative_to(tmp_path)} --server {dead_server}" in done.stderr
    assert "Repeat this command" in client.run("submit", saved, *flags, status=3).stderr
    advisory = client.run("submit", slower[0], "--commit", "c1", *flags, "--advisory")
    assert advisory.stderr.startswith("warning: cannot reach")
    assert list((tmp_path / "benchwatch-unsent").iterdir()) == [saved]
    assert "benchwatchd" in client.run("findings", "--server", dead_server, status=3).stderr


def test_an_advisory_matrix_outlasts_an_outage(client, dead_server):
    words = ("matrix", "--by", "branch", "--server", dead_server)
    client.run(*words, status=3)
    assert "cannot reach" in client.run(*words, "--advisory").stderr


def test_top_says_when_its_files_are_of_several_formats(client, slower):
    (client.folder / "go.txt").write_text("BenchmarkScan-8 \t 100\t 250 ns/op\n")
    assert "several formats" in client.run("top", slower[0], "go.txt").stdout
    assert "several formats" not in client.run("top", *slower).stdout
