"""Made-up branches and pull requests with several benchmarks, for tests of verdicts."""

import random
import zlib

from posting import run_at


def timed(seed, **levels):
    """Measurements in milliseconds, with seeded noise about each benchmark's level."""
    noise = random.Random(seed)
    return [
        {"benchmark": name, "unit": "ms", "value": level * noise.uniform(0.994, 1.006)}
        for name, level in levels.items()
    ]


def branch(count, start=0, fields=None, **levels):
    return [
        run_at(i, 0, **(fields or {})) | {"measurements": timed(i, **levels)}
        for i in range(start, start + count)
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
