"""Small result files and histories for the tests of the client's commands."""

import csv
import random


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def write_trials(path, levels, trials=6, seed=0):
    """One run of {benchmark: milliseconds}, with 0.5% noise."""
    rng = random.Random(seed)
    rows = [
        (name, level * rng.gauss(1, 0.005), "ms")
        for name, level in levels.items()
        for _ in range(trials)
    ]
    return write_rows(path, [("benchmark", "value", "unit"), *rows])


def write_history(path, commits=60, step_at=40):
    """`sort` gets 30% slower at commit c40, and `hash` never moves."""
    rng = random.Random(1)
    rows = [
        (f"c{i}", (13 if i >= step_at else 10) * rng.gauss(1, 0.005), rng.gauss(5, 0.02))
        for i in range(commits)
    ]
    return write_rows(path, [("commit", "sort [ms]", "hash [ms]"), *rows])
