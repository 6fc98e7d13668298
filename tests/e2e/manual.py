"""Runs the commands of a page of the manual, as they stand there.

An `sh` block is run by bash, with the built programs on PATH. A command that ends in the comment
`# exits with N` must do so, and any other must succeed. A `text` block right after it shows what
its last command prints: those lines must appear in that order, apart from spacing, with `…` for
any text. A block of another language whose first line is a comment that names a file is written
to that file.
"""

import re
import subprocess
from collections import deque

from harness import CLIENT, DEADLINE, ROOT

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|--|//) (\w[\w.-]*\.\w+)\n")
EXIT_STATUS = re.compile(r"# exits with (\d+)$")


def assert_shows(shown, printed):
    lines = iter(" ".join(line.split()) for line in printed.splitlines())
    for line in filter(str.strip, shown.splitlines()):
        pattern = ".*".join(re.escape(part.strip()) for part in " ".join(line.split()).split("…"))
        found = pattern == ".*" or any(re.fullmatch(pattern, other) for other in lines)
        assert found, f"the page shows\n{line}\nbut the command printed\n{printed}"


class Page:
    """A page, run in the folder and with the server of `client`. Leaving it checks that all ran."""

    def __init__(self, name, client):
        self.client = client
        self.blocks = deque(BLOCK.findall((ROOT / "docs" / name).read_text()))

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        left = [text for language, text in self.blocks if language in ("sh", "text")]
        assert error or not left, f"never reached:\n{left[0]}"

    def run_next(self, **variables):
        """Runs the next `sh` block with these variables, and returns what its last command did."""
        language, text = self.blocks.popleft()
        while language != "sh":
            assert language != "text", f"no command prints:\n{text}"
            if named := FILE_NAME.match(text):
                (self.client.folder / named[1]).write_text(text)
            language, text = self.blocks.popleft()
        # A command goes on after a backslash, and for as long as lines are indented.
        for command in re.split(r"(?<!\\)\n(?=\S)(?!done\b|fi\b)", text.strip()):
            done = self._run(command, variables)
        if self.blocks and self.blocks[0][0] == "text":
            assert_shows(self.blocks.popleft()[1], done.stdout)
        return done

    def run_rest(self):
        while any(language == "sh" for language, _ in self.blocks):
            self.run_next()

    def _run(self, command, variables):
        environment = self.client.environment | {"COLUMNS": "100"} | variables
        environment["PATH"] = f"{CLIENT.parent}:{environment['PATH']}"
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", command],
            cwd=self.client.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
        print(f"$ {command}\n{done.stdout}{done.stderr}")
        expected = EXIT_STATUS.search(command)
        assert done.returncode == (int(expected[1]) if expected else 0), (
            f"{command}\nexit {done.returncode}\n{done.stdout}\n{done.stderr}"
        )
        return done
