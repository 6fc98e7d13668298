"""`benchwatch run --checksum`: a wrong answer is a failure."""

import hashlib

import pytest

RIGHT = hashlib.sha256(b"42\n").hexdigest()
WRONG = hashlib.sha256(b"41\n").hexdigest()
# Wrong, and reported as fast, for the seed 8.
ANSWER = "$((BENCHWATCH_SEED == 8 ? 41 : 42))"
REPORT = "printf 'benchmark,value,unit\\nsolve,%d,s\\n' $((BENCHWATCH_SEED == 8 ? 1 : 100))"


def statuses(measurement):
    return [trial["status"] for trial in measurement["trials"]]


def test_a_wrong_answer_fails_its_trial_and_names_its_seed(client):
    words = ["--trials", 3, "--seed", 7, "--checksum", RIGHT.upper(), "--"]
    words += ["sh", "-c", f"echo {ANSWER}; echo chatter >&2"]
    said = client.run("run", *words, status=1).stderr
    assert f"(seed 8): wrong output: the SHA-256 of what it printed is {WRONG}" in said
    wall = client.json("run", *words, status=1)["runs"][0]["measurements"][0]
    assert statuses(wall) == ["STATUS_OK", "STATUS_FAILED", "STATUS_OK"]


def test_what_a_wrong_trial_reported_does_not_count(client):
    flags = ["--trials", 2, "--seed", 7, "--checksum", RIGHT, "--checksum-of", "answer"]
    script = f"echo {ANSWER} >answer; {REPORT}"
    answer = client.json("run", *flags, "--", "sh", "-c", script, status=1)
    (solve,) = [m for m in answer["runs"][0]["measurements"] if m["benchmark"] == "solve"]
    assert statuses(solve) == ["STATUS_OK", "STATUS_FAILED"]
    assert solve["value"] == 100


def test_an_old_answer_is_not_checked_in_place_of_a_new_one(client):
    (client.folder / "answer").write_text("42\n")
    done = client.run("run", "--checksum", RIGHT, "--checksum-of", "answer", "--", "true", status=1)
    assert "did not write" in done.stderr
    assert (client.folder / "answer").read_text() == "42\n"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [(["--checksum", "abc"], "64 hexadecimal"), (["--checksum-of", "f"], "needs --checksum")],
)
def test_refuses_bad_flags(client, flags, complaint):
    assert complaint in client.run("run", *flags, "--", "true", status=2).stderr
