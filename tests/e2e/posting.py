"""Made-up histories, posted as benchwatch's own JSON."""

import json
import random
from datetime import datetime, timedelta


def run_at(index, level, **fields):
    """A saved run of commit c<index> from a depth-1 clone, with seeded noise about `level`."""
    noise = random.Random(f"{index} {fields}").uniform(0.994, 1.006)
    parents = [f"c{index - 1}"] if index else []
    time = f"{datetime(2024, 1, 1) + timedelta(hours=index):%FT%TZ}"
    return {
        "request_id": f"{index} {level} {fields}"[:255],
        "commit": f"c{index}",
        "ancestry": [{"revision": f"c{index}", "parents": parents, "time": time}],
        "environment": "lab",
        "start_time": time,
        "measurements": [{"benchmark": "parse", "unit": "ms", "value": level * noise}],
    } | fields


def write_runs(path, runs):
    path.write_text(json.dumps({"runs": runs}))
    return path


def post(client, runs, *flags, **options):
    return client.run("submit", write_runs(client.folder / "posted.json", runs), *flags, **options)


def levels(*stretches, start=0):
    """Runs of successive commits: levels((10, 100), (5, 200)) is ten at 100 and five at 200."""
    values = [level for count, level in stretches for _ in range(count)]
    return [run_at(start + i, level) for i, level in enumerate(values)]
