"""A project that a test asks in the same words, whether a folder or a server keeps it."""

import json

from posting import post, run_at
from servers import drain


class Store:
    def __init__(self, client, folder=None):
        self.client, self.folder = client, folder
        self.files = [folder] if folder else []
        self.save = ["--save", folder] if folder else []

    def post(self, runs):
        post(self.client, runs, *self.save)

    def judge(self, *runs, status=(0, 1)):
        """The report of `submit --wait`."""
        flags = [*self.save, "--wait", "--output", "json"]
        return json.loads(post(self.client, list(runs), *flags, status=status).stdout)

    def _findings(self, *flags):
        if not self.folder:
            drain(self.client)
        return self.client.run("detect" if self.folder else "findings", *self.files, *flags).stdout

    def findings_text(self):
        return self._findings("--all")

    def incidents(self):
        return json.loads(self._findings("--output", "json"))["incidents"]

    def series(self, name):
        return self.client.json("history", name, *self.files)["series"]


def child_of(parent, name, level, hour=500, **fields):
    """A run of a commit that is not one of run_at's, from a depth-1 clone."""
    run = run_at(hour, level, commit=name, **fields)
    parents = [parent] if isinstance(parent, str) else parent
    run["ancestry"][0] |= {"revision": name, "parents": parents}
    return run


def pull_of(number, base, level, target="main", **fields):
    """A run of the merge that CI makes of the head h<number> into `base`."""
    pull = {"number": number, "base_commit": base, "head_commit": f"h{number}"}
    return child_of(
        [base, f"h{number}"],
        f"m{number}",
        level,
        hour=500 + number,
        branch=f"pull-{number}",
        pull_request=pull | {"target_branch": target},
        **fields,
    )


def measuring(run, **levels):
    """`run` with these benchmarks in place of its own, each with that one's noise."""
    noise = run["measurements"][0]["value"] / 100
    return run | {
        "measurements": [
            {"benchmark": name, "unit": "ms", "value": level * noise}
            for name, level in levels.items()
        ]
    }


def renamed(run, **fields):
    return run | {"measurements": [one | fields for one in run["measurements"]]}


def row_of(report, benchmark="parse"):
    (row,) = (row for row in report["rows"] if row["benchmark"] == benchmark)
    return row
