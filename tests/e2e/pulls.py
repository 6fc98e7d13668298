"""Made-up branches and pull requests, for tests of verdicts and alerts."""

import random
import zlib
from itertools import count

from posting import run_at

_hours = count(100)


def timed(seed, **levels):
    """Measurements in milliseconds, with seeded noise about each benchmark's level."""
    noise = random.Random(seed)
    return [
        {"benchmark": name, "unit": "ms", "value": level * noise.uniform(0.994, 1.006)}
        for name, level in levels.items()
    ]


def branch(length, start=0, fields=None, **levels):
    return [
        run_at(i, 0, **(fields or {})) | {"measurements": timed(i, **levels)}
        for i in range(start, start + length)
    ]


def pull(number, head, base, measurements, hour=1000, target="", **fields):
    """A run of a pull request. `hour` orders its heads."""
    run = run_at(hour, 0, **fields) | {"measurements": measurements}
    run["request_id"] += f" {number} {head} {zlib.crc32(str(measurements).encode())}"
    run["commit"] = head
    run["ancestry"][0] |= {"revision": head, "parents": [base]}
    run["pull_request"] = {
        "number": number,
        "base_commit": base,
        "head_commit": head,
        "target_branch": target,
    }
    return run


def pull_run(head, level, base="c19", number=7, **fields):
    """A run of a pull request, which started after all that were made before it."""
    hour = next(_hours)
    about = {"number": number, "base_commit": base, "head_commit": head}
    ancestry = [{"revision": head, "parents": [base]}]
    run = run_at(hour, level, commit=head, ancestry=ancestry, pull_request=about, **fields)
    return run | {"request_id": f"pull {hour}"}


def named(run, names):
    """The run with its one measurement under each of the names."""
    return run | {"measurements": [run["measurements"][0] | {"benchmark": name} for name in names]}


def rows(report):
    return {row["benchmark"]: row for row in report["rows"]}


def verdicts(report):
    return {
        name: row["verdict"].removeprefix("VERDICT_").lower() for name, row in rows(report).items()
    }


def policy(client, text):
    path = client.folder / "benchwatch.toml"
    path.write_text(text)
    return path
