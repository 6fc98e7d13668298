"""Runs a command on a terminal, and answers its questions."""

import contextlib
import os
import pty
import select
import subprocess

from harness import DEADLINE


def converse(words, answers=(), status=0, **options):
    """Types each (question, answer) once the question is shown, and returns all that was shown."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(list(map(str, words)), start_new_session=True, **streams, **options)
    os.close(theirs)
    shown, answers, since = b"", list(answers), 0
    try:
        # Reading fails once the command has ended.
        with contextlib.suppress(OSError):
            while True:
                assert select.select([ours], [], [], DEADLINE)[0], f"it waits after: {shown}"
                shown += os.read(ours, 4096)
                if answers and answers[0][0].encode() in shown[since:]:
                    os.write(ours, answers.pop(0)[1].encode() + b"\n")
                    since = len(shown)
        assert (process.wait(DEADLINE), answers) == (status, []), shown.decode()
    finally:
        process.kill()
        os.close(ours)
    return shown.decode().replace("\r\n", "\n")
