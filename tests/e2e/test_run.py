"""`benchwatch run`, with real processes."""

import json
import os
import pty
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from harness import CLIENT, DEADLINE, git, wait_for

HEADER = "echo benchmark,value,unit"
# Sets $n to the number of this call, from 1.
COUNT = "echo >>calls; n=$(wc -l <calls)"


def measure(client, *flags, script, **options):
    """The measurements of a shell script by benchmark, and its own by metric."""
    answer = client.json("run", "--name", "it", *flags, "--", "sh", "-c", script, **options)
    (run,) = answer["runs"]
    found = {m["metric" if m["benchmark"] == "it" else "benchmark"]: m for m in run["measurements"]}
    return found, " ".join(answer.get("warnings", []))


def of_trials(measurement, field):
    return [trial.get(field) for trial in measurement["trials"]]


def calls(client):
    return len((client.folder / "calls").read_text())


def lives(pid_file):
    return Path("/proc", pid_file.read_text().strip()).exists()


def test_times_a_command_and_only_wall_time_gates(client):
    found, warnings = measure(client, "--trials", 3, "--warmup", 2, script=f"{COUNT}; sleep 0.02")
    assert calls(client) == 5
    assert {name: m.get("auxiliary", False) for name, m in found.items()} == {
        "wall_time": False,
        "cpu_time": True,
        "peak_memory": True,
    }
    assert [value >= 0.02 for value in of_trials(found["wall_time"], "value")] == [True] * 3
    assert found["peak_memory"]["unit"] == "B"
    assert not warnings


def test_prints_a_table_under_the_commands_own_name(client):
    done = client.run("run", "--suite", "s", "--param", "k=v", "--", "echo", "a b")
    assert "s/echo 'a b' {k=v}" in done.stdout
    assert "wall_time" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_warns_of_a_command_that_is_too_short(client):
    assert "too short to trust" in client.run("run", "--trials", 21, "--", "true").stderr


def test_each_trial_gets_its_own_seed_and_records_it(client):
    script = f'{HEADER}; echo "seed,$BENCHWATCH_SEED,count"'
    found, _ = measure(client, "--trials", 3, script=script)
    seeds = [int(seed) for seed in of_trials(found["seed"], "seed")]
    assert len(set(seeds)) == 3
    assert of_trials(found["seed"], "value") == seeds
    again, _ = measure(client, "--seed", seeds[1], script=script)
    assert again["seed"]["value"] == seeds[1]


def test_failed_trials_are_kept_with_their_cause_and_last_output(client):
    script = f"{COUNT}; echo call $n >&2; case $n in 2) exit 3;; 3) kill -TERM $$;; esac"
    wall = measure(client, "--trials", 3, script=script, status=1)[0]["wall_time"]
    assert wall["status"] == "STATUS_FAILED"
    assert of_trials(wall, "status") == ["STATUS_OK", "STATUS_FAILED", "STATUS_FAILED"]
    assert wall["trials"][1]["exit_code"] == 3
    assert wall["trials"][1]["output"] == "call 2\n"
    assert wall["trials"][2]["signal"] == signal.SIGTERM
    assert wall["value"] == wall["trials"][0]["value"]


def test_a_failure_is_shown_as_text(client):
    script = r"printf 'bad \033]0;title\007 \377 news'; exit 4"
    done = client.run("run", "--advisory", "--name", "it", "--", "sh", "-c", script)
    assert "exit status 4" in done.stderr
    assert "news" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize("stream", [1, 2])
def test_printed_results_are_judged_in_place_of_the_commands_time(client, stream):
    script = f"{COUNT}; {HEADER} >&{stream}; echo noise >&{3 - stream}; echo a,$n,ms >&{stream}"
    found, warnings = measure(client, "--trials", 3, script=script)
    assert of_trials(found["a"], "value") == [0.001, 0.002, 0.003]
    assert found["wall_time"]["auxiliary"]
    assert not warnings
    assert "a" not in measure(client, "--time-only", script=script)[0]


def test_a_stale_file_is_never_read_and_never_lost(client):
    stale = client.folder / "out.csv"
    stale.write_text("benchmark,value\nold,1\n")
    done = client.run("run", "--results", "out.csv", "--", "true", status=2)
    assert 'did not write "out.csv"' in done.stderr
    assert [path.read_text() for path in client.folder.iterdir()] == ["benchmark,value\nold,1\n"]

    script = f"{COUNT}; [ $n = 2 ] || ({HEADER}; echo a,$n,s) >>out.csv"
    found, warnings = measure(
        client, "--trials", 3, "--results", "out.csv", script=script, status=1
    )
    assert of_trials(found["a"], "value") == [1, 3]
    assert of_trials(found["wall_time"], "status")[1] == "STATUS_FAILED"
    assert "did not write" in warnings
    assert sorted(path.name for path in client.folder.iterdir()) == ["calls", "out.csv"]


def test_a_time_out_ends_the_whole_group_and_keeps_partial_results(client):
    script = f"""
        (trap '' TERM; exec sleep 600) & echo $! >stubborn
        trap 'echo late,2,s; exit' TERM
        {HEADER}; echo early,1,s; wait"""
    found, _ = measure(client, "--timeout", "1s", script=script, status=1)
    assert (found["early"]["value"], found["late"]["value"]) == (1, 2)
    assert found["wall_time"]["status"] == "STATUS_TIMED_OUT"
    assert not found["wall_time"].get("auxiliary")
    assert of_trials(found["wall_time"], "limit") == ["1s"]
    assert not lives(client.folder / "stubborn")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_client_ends_the_commands_group(client, sent):
    pid_file = client.folder / "pid"
    with subprocess.Popen(
        [
            CLIENT,
            "run",
            "--trials",
            "9",
            "--",
            "sh",
            "-c",
            "sleep 600 & echo $! >p; mv p pid; wait",
        ],
        cwd=client.folder,
        env=client.environment,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        wait_for(pid_file.exists, "the command to start")
        os.killpg(running.pid, sent)
        assert running.wait(DEADLINE) == -sent
    if sent == signal.SIGKILL:
        wait_for(lambda: not lives(pid_file), "the supervisor to clean up")
    assert not lives(pid_file)


def test_large_output_does_not_fill_memory(client):
    # The command's parent is the supervisor, whose parent is the client.
    peak = "grep VmHWM /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status; exit 1"

    def peak_kilobytes(megabytes):
        found, warnings = measure(client, script=f"yes | head -c {megabytes}M; {peak}", status=1)
        return int(found["wall_time"]["trials"][0]["output"].split()[-2]), warnings

    (small, _), (large, warnings) = peak_kilobytes(0), peak_kilobytes(100)
    assert large - small < 20_000
    assert "--results -" in warnings


def test_shows_progress_on_a_terminal(client):
    ours, theirs = pty.openpty()
    subprocess.run(
        [CLIENT, "run", "--trials", "2", "--", "sleep", "0.3"],
        env=client.environment | {"TERM": "xterm"},
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        check=True,
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    assert b"trial 2 of 2" in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no command"),
        (["--", "no-such-program"], "No such file"),
        (["--trials", "0", "--", "true"], "--trials"),
        (["--timeout", "0", "--", "true"], "--timeout"),
        (["--results", ".", "--", "true"], "not a regular file"),
        (["--results", "-", "--", "true"], "printed nothing"),
        (["--time-only", "--results", "x", "--", "true"], "--time-only"),
        (["--save", "runs", "--", "touch", "ran"], "which commit"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(client, words, message):
    assert message in client.run("run", *words, status=2).stderr
    assert not list(client.folder.iterdir())


def write_samples(path, level):
    samples = [level * (1 + i / 10_000) for i in range(30)]
    measurement = {"benchmark": "a", "unit": "s", "trials": [{"samples": samples}]}
    path.write_text(json.dumps({"runs": [{"measurements": [measurement]}]}))


@pytest.mark.parametrize(
    ("level", "verdict", "runs"), [(1, "UNCHANGED", 1), (1.06, "SUSPECT", 3), (2, "REGRESSION", 1)]
)
def test_confirm_reruns_only_while_the_verdict_is_suspect(client, level, verdict, runs):
    write_samples(client.folder / "base.json", 1)
    write_samples(client.folder / "head.json", level)
    client.run("submit", "base.json", "--commit", "base", "--save", "runs")
    comparison = client.json(
        *("run", "--save", "runs", "--confirm", 2, "--commit", "head", "--pr", 1),
        *("--base-commit", "base", "--", "sh", "-c", f"{COUNT}; cat head.json"),
        status=int(verdict == "REGRESSION"),
    )
    assert comparison["verdict"] == f"VERDICT_{verdict}"
    assert comparison["head_run_count"] == calls(client) == runs


def test_a_command_that_dirties_the_tree_is_of_the_clean_commit(client):
    (client.folder / "tracked").touch()
    for words in (["init"], ["add", "tracked"], ["commit", "-m", "First"]):
        git(client.folder, *words)
    (run,) = client.json("run", "--dry-run", "--", "sh", "-c", "echo built >tracked")["runs"]
    assert len(run["commit"]) == 40
    assert not run.get("dirty")
