"""Every command and page at a usual size and at ten times that, along each way a project grows.

    cmake --build --preset release --target all
    python3 tests/bench/commands.py [--only AXIS...] [--earlier FOLDER]

A cost is the CPU time of client, server and database together. docs/performance.md explains the
method. The exit status is 1 if a bar is missed.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))

from harness import BUILD, clean_environment
from servers import Postgres, Server

MOST_GROWTH = 12


@dataclass(frozen=True)
class Shape:
    series: int = 20
    commits: int = 30
    environments: int = 1
    branches: int = 1
    # How many series step, each at a commit of its own.
    findings: int = 1
    # Of the newest commit.
    reruns: int = 1
    # Whether each run has names of its own.
    new_names: bool = False


# The usual shape, and the field that grows.
AXES = {
    "series": (Shape(series=7000, commits=12), "series"),
    "commits": (Shape(commits=1000), "commits"),
    "environments": (Shape(series=100, environments=5), "environments"),
    "branches": (Shape(branches=30), "branches"),
    "findings": (Shape(series=500, commits=120, findings=50), "findings"),
    "reruns": (Shape(series=100, reruns=500), "reruns"),
    "names": (Shape(commits=100, new_names=True), "commits"),
    "saved": (Shape(series=100, commits=100), "commits"),
}
# Bars below MOST_GROWTH, by axis and command.
TIGHTER = {("saved", "submit --save --wait"): 2}
# How many times as fast as 0.1.0 the usual size must be.
SPEEDUPS = {
    ("commits", "export CSV"): 20,
    ("commits", "export and import"): 5,
    ("reruns", "top"): 10,
    ("reruns", "matrix"): 10,
}


def make_run(shape, number, environment, **fields):
    noise = random.Random(f"{number} {environment} {fields}")
    when = f"{datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=number):%FT%TZ}"
    commit = fields.pop("commit", f"c{number}")
    measurements = []
    for index in range(shape.series):
        stepped = index < shape.findings and number > 4 + index * 7 % (shape.commits - 9)
        measurements.append(
            {
                "suite": f"suite{index // 50}",
                "benchmark": f"op{index // 2}" + (f"_{number}" if shape.new_names else ""),
                "parameters": {"size": str(64 << index % 2)},
                "unit": "s",
                "value": (1 + index % 9) * (1.5 if stepped else 1) * noise.gauss(1, 0.01),
            }
        )
    return {
        "request_id": f"{commit} {environment} {fields}",
        "commit": commit,
        "ancestry": [{"revision": commit, "parents": [f"c{number - 1}"], "time": when}],
        "environment": f"e{environment}",
        "branch": "main",
        "start_time": when,
        "measurements": measurements,
    } | fields


def make_runs(shape):
    tip = shape.commits
    for number in range(1, tip + 1):
        for environment in range(shape.environments):
            yield make_run(shape, number, environment)
    for branch in range(1, shape.branches):
        yield make_run(shape, tip + 1, 0, commit=f"b{branch}", branch=f"topic{branch}")
    for attempt in range(1, shape.reruns):
        yield make_run(shape, tip, 0, attempt=attempt)


def cpu_of(pid):
    try:
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0


class Bench:
    """One project of some shape on a server of its own."""

    def __init__(self, shape, programs, postgres, folder):
        self.shape, self.programs, self.postgres = shape, programs, postgres
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.url = postgres.new_database()
        program = programs / "benchwatchd"
        self.server = Server(self.folder, "--database", self.url, program=program)
        self.serial = count(1)
        self.history = self.write("history.json", make_runs(shape))

    def write(self, name, runs):
        (self.folder / name).write_text(json.dumps({"runs": list(runs)}))
        return name

    def run(self, *words, project="demo"):
        place = {"BENCHWATCH_SERVER": self.server.address, "BENCHWATCH_PROJECT": project}
        done = subprocess.run(
            [self.programs / "benchwatch", *map(str, words)],
            cwd=self.folder,
            env=clean_environment() | place,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert done.returncode in (0, 1), done.stderr

    def page(self, path):
        self.server.get(path.replace("?", "?project=demo&"))

    def await_analysis(self):
        while self.postgres.sql(self.url, "SELECT count(*) FROM outbox") != "0":
            time.sleep(0.1)

    def cpu(self):
        master = int((self.postgres.folder / "data/postmaster.pid").read_text().split()[0])
        backends = Path(f"/proc/{master}/task/{master}/children").read_text().split()
        client = resource.getrusage(resource.RUSAGE_CHILDREN)
        times = {pid: cpu_of(int(pid)) for pid in (self.server.process.pid, *backends)}
        return times | {"client": client.ru_utime + client.ru_stime}

    def cost(self, action):
        """The median of three calls after a first, or of fewer if they are slow."""
        costs = []
        while len(costs) < (4 if sum(costs) < 3 else 2):
            before = self.cpu()
            action()
            costs.append(sum(max(0, now - before.get(who, 0)) for who, now in self.cpu().items()))
            self.await_analysis()
        return statistics.median(costs[1:])

    def submit(self, *flags):
        number = next(self.serial)
        pull = {"number": number, "base_commit": f"c{self.shape.commits}"}
        run = make_run(
            self.shape, self.shape.commits + 1, 0, commit=f"p{number}", pull_request=pull
        )
        self.run("submit", self.write("head.json", [run]), "--wait", *flags)

    def copy(self):
        self.run("export", "all.jsonl")
        self.run("import", "all.jsonl", project=f"copy{next(self.serial)}")

    def costs(self, axis, only=None):
        run, page = self.run, self.page
        if axis == "saved":
            run("submit", self.history, "--save", "saved")
            return {"submit --save --wait": self.cost(lambda: self.submit("--save", "saved"))}
        run("import", self.history)
        self.await_analysis()
        self.postgres.sql(self.url, "VACUUM ANALYZE")
        name = "op0" + (f"_{self.shape.commits}" if self.shape.new_names else "")
        own = self.write("own.json", [make_run(self.shape, self.shape.commits + 1, 0)])
        actions = {
            "history": lambda: run("history"),
            "history NAME": lambda: run("history", name),
            "findings": lambda: run("findings"),
            "triage": lambda: run("triage"),
            "runs": lambda: run("runs"),
            "findings --since": lambda: run("findings", "--since", "c3", "--output", "markdown"),
            "compare --base": lambda: run("compare", "--base", "c3", "--head", "main"),
            "compare FILE": lambda: run("compare", own),
            "page /badge.svg": lambda: page("/badge.svg?"),
            "compare --head": lambda: run("compare", "--head", "main"),
            "top": lambda: run("top", "--environment", "e0"),
            "matrix": lambda: run("matrix", "--by", "size", "--environment", "e0"),
            "matrix --by branch": lambda: run("matrix", "--by", "branch", "--environment", "e0"),
            "report": lambda: run("report"),
            "apply --dry-run": lambda: run("apply", "--dry-run"),
            "export CSV": lambda: run("export", "--output", "csv"),
            "page /project": lambda: page("/project?"),
            "page /project?sort": lambda: page("/project?state=open&sort=assignee"),
            "page /series": lambda: page(f"/series?benchmark={name}"),
            "page /project?find": lambda: page("/project?find=op+1"),
            "page /run": lambda: page("/run?id=1"),
            "page /commits": lambda: page("/commits?head=main"),
            "page /comparison": lambda: page("/comparison?head=main"),
            "page /incident": lambda: page("/incident?id=1"),
            "detect FILE": lambda: run("detect", self.history),
            "submit --wait": self.submit,
            "import": lambda: run("import", self.history, project=f"new{next(self.serial)}"),
            "export and import": self.copy,
        }
        if axis == "commits":
            actions["backtest"] = lambda: run("backtest")
            actions["backtest FILE"] = lambda: run("backtest", self.history)
        if self.shape.new_names:
            del actions["page /incident"]
        (self.folder / "benchwatch.toml").write_text('[[rule]]\nbenchmark = "op1*"\ngate = false\n')
        return {
            what: self.cost(action) for what, action in actions.items() if not only or what in only
        }


def measure(axis, shape, programs, postgres, folder, only=None):
    bench = Bench(shape, programs, postgres, folder)
    with bench.server:
        return bench.costs(axis, only)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=AXES, default=list(AXES))
    parser.add_argument("--earlier", type=Path, help="a folder with the programs of 0.1.0")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    missed = 0
    with tempfile.TemporaryDirectory(prefix="benchwatch-") as name:
        place = Postgres(Path(name)), Path(name)
        try:
            for axis in options.only:
                shape, field = AXES[axis]
                large = replace(shape, **{field: 10 * getattr(shape, field)})
                usual, tenfold = (
                    measure(axis, one, BUILD / "bin", *place) for one in (shape, large)
                )
                bars = {what: bar for (own, what), bar in SPEEDUPS.items() if own == axis}
                earlier = (
                    options.earlier and bars and measure(axis, shape, options.earlier, *place, bars)
                )
                print(f"{axis}: {getattr(shape, field)} {field}, and ten times as many")
                for what, cost in usual.items():
                    growth = tenfold[what] / cost
                    line = f"  {what:22} {cost:7.3f} s {tenfold[what]:7.3f} s {growth:5.1f} times"
                    met = growth <= TIGHTER.get((axis, what), MOST_GROWTH)
                    if earlier and what in earlier:
                        line += f"; {earlier[what] / cost:.1f} times as fast as before"
                        met &= earlier[what] / cost >= bars[what]
                    print(line + ("" if met else "  MISSED"))
                    missed += not met
        finally:
            place[0].stop()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
