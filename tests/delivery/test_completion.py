"""The completion scripts, in the real shells."""

import contextlib
import os
import pty
import re
import subprocess

import pytest
from harness import DEADLINE, Client, clean_environment, wait_for

SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source ./script"),
    "zsh": (["zsh", "-fi"], "autoload compinit; compinit -uD; source ./script"),
}
COMPLETED = {
    "subm": "submit",
    "--project demo hist": "--project demo history",
    "submit --base-c": "submit --base-commit",
    "submit res": "submit results.json",
    "submit --ca-file res": "submit --ca-file results.json",
    "submit --project res": "submit --project res",
    "parse --base-c": "parse --base-c",
    "history --output mark": "history --output markdown",
    "token rev": "token revoke",
    "completion z": "completion zsh",
}


def write_script(folder, shell):
    (folder / "script").write_text(Client(folder).run("completion", shell).stdout)
    (folder / "results.json").touch()


@pytest.mark.parametrize("shell", SHELLS)
def test_the_tab_key_completes(tmp_path, shell):
    write_script(tmp_path, shell)
    command, load = SHELLS[shell]
    keyboard, terminal = pty.openpty()
    os.set_blocking(keyboard, False)
    process = subprocess.Popen(
        ["setsid", "--ctty", *command],
        cwd=tmp_path,
        env=clean_environment() | {"TERM": "xterm", "HOME": str(tmp_path)},
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    )
    typed = tmp_path / "typed"
    typed.touch()
    lines = [load, 'benchwatch() { echo "$*" >>typed; }', *(f"benchwatch {t}\t" for t in COMPLETED)]
    os.write(keyboard, "".join(f"{line}\n" for line in lines).encode())

    def all_ran():
        with contextlib.suppress(BlockingIOError):
            os.read(keyboard, 1 << 16)
        return typed.read_text().count("\n") == len(COMPLETED)

    try:
        wait_for(all_ran, "the shell")
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)
    assert [line.rstrip("=") for line in typed.read_text().splitlines()] == list(COMPLETED.values())


def fish_offers(folder, line):
    done = subprocess.run(
        ["fish", "--no-config", "-c", "source script; complete -C $argv[1]", f"benchwatch {line}"],
        cwd=folder,
        env=clean_environment() | {"HOME": str(folder)},
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert not done.stderr
    return [offer.split("\t")[0] for offer in done.stdout.splitlines()]


def test_fish_completes(tmp_path):
    write_script(tmp_path, "fish")
    for typed, completed in COMPLETED.items():
        expected = [] if typed == completed else completed.split()[-1:]
        assert fish_offers(tmp_path, typed) == expected, typed


def test_just_the_flags_of_the_help_are_offered(tmp_path):
    write_script(tmp_path, "fish")
    commands = fish_offers(tmp_path, "")
    assert {"submit", "completion"} <= set(commands)
    for command in commands:
        flags = re.findall(r"^  (--[\w-]+)", Client(tmp_path).run(command, "--help").stdout, re.M)
        assert set(fish_offers(tmp_path, f"{command} --")) == set(flags)


def test_another_shell_is_refused(tmp_path):
    assert "bash, zsh or fish" in Client(tmp_path).run("completion", "csh", status=2).stderr
