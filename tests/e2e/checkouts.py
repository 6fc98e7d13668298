"""A repository whose commits report seeded numbers, for `ab` and `bisect`."""

import signal
import subprocess

from harness import CLIENT, DEADLINE, git, wait_for

BUILD = "#!/bin/sh -e\nsh -e prepare\ncp levels built\n"
# Each line of `built` is a benchmark and its level. Noise of up to 1% follows from the seed and
# from the commit's `salt`.
BENCH = """#!/bin/sh
. ./before
read -r salt <salt
echo benchmark,value,unit
while read -r name level; do
  echo "$name,$((level * (1000 + BENCHWATCH_SEED * salt * 7919 % 11))),us"
done <built
"""
MEASURE = ("--seed", 1, "--build", "./build", "--", "./bench")


class Checkout:
    def __init__(self, client):
        self.client = client
        self.folder = client.folder / "repository"
        self.scratch = client.folder / "scratch"
        self.folder.mkdir()
        self.scratch.mkdir()
        client.folder = self.folder
        client.environment["TMPDIR"] = str(self.scratch)
        self.hashes = []
        self.git("init", "--initial-branch=main")
        for name, text in {"build": BUILD, "bench": BENCH}.items():
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o755)

    def git(self, *words):
        return git(self.folder, *words)

    def write(self, prepare="", before="", **levels):
        """`prepare` runs in the build, and `before` in each trial."""
        lines = "".join(f"{name} {level}\n" for name, level in levels.items())
        for name, text in {"prepare": prepare, "before": before, "levels": lines}.items():
            (self.folder / name).write_text(text)

    def commit(self, count=1, **contents):
        for _ in range(count):
            self.write(**contents)
            (self.folder / "salt").write_text(f"{len(self.hashes) + 1}\n")
            self.git("add", ".")
            self.git("commit", "-m", f"Change {len(self.hashes)}")
            self.hashes.append(self.git("rev-parse", "HEAD"))
        return self.hashes[-1]

    def state(self):
        """Every file of the checkout and of .git, and whatever is left in TMPDIR."""
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for folder in (self.folder, self.scratch)
            for path in folder.rglob("*")
        }

    def interrupt(self, words, when):
        """Runs the client, and presses Ctrl-C once the file `when` exists."""
        with subprocess.Popen(
            [CLIENT, *map(str, words)],
            cwd=self.folder,
            env=self.client.environment,
            # A shell's background job would inherit that SIGINT is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                wait_for(when.exists, when)
                assert list(self.scratch.iterdir())
            finally:
                process.send_signal(signal.SIGINT)
            assert process.wait(DEADLINE) == -signal.SIGINT
