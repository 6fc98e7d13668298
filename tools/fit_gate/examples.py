"""What the model is fitted on: the gate's evidence about many kinds of pull request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from cases import (
    AFTER,
    BEFORE,
    Case,
    Floats,
    History,
    Indexes,
    neighbours,
    repeated_commits,
    run_gate,
    unchanged_head,
)

# The columns of a row, as main.cc writes them.
NOISE, CHANGE = 0, 1
SUMMARIES = slice(2, 6)
OFFSETS = slice(6, 15)
INPUTS = slice(15, None)

# The rows that are kept of a case: those that came closest to an alarm, and its group's...
CLEAN = slice(0, 11)
# ...which is also among those that are to be slowed down, with some at random...
GROUP = 10
SINGLE = slice(11, 14)
# ...and one of several neighbours that were slowed down together.
TOGETHER = 14

RUNS = {1: 0.42, 2: 0.1, 3: 0.38, 4: 0.04, 6: 0.04, 9: 0.02}
# Each history weighs the same, unless it has fewer runs than this.
FULL_LENGTH = 200
CASES = 4000


@dataclass(frozen=True)
class Examples:
    # By case, row and column. A row that does not exist is NaN.
    rows: Floats
    runs: Indexes
    past: Indexes

    @staticmethod
    def join(parts: Sequence["Examples"]) -> "Examples":
        names = [field.name for field in fields(Examples)]
        return Examples(*(np.concatenate([getattr(p, name) for p in parts]) for name in names))


def log_uniform(low: float, high: float, random: np.random.Generator) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def draw_cases(history: History, count: int, random: np.random.Generator) -> Iterator[Case]:
    """Unchanged heads with long and short pasts, few and many runs, and small and whole suites."""
    length = len(history.commits)
    backwards = History(history.name, -history.commits[::-1], history.values[:, ::-1])
    for _ in range(count):
        runs = int(random.choice(list(RUNS), p=list(RUNS.values())))
        if length - runs - AFTER <= BEFORE:
            continue
        past = int(random.choice([log_uniform(2, 50, random), 50, 100], p=[0.3, 0.55, 0.15]))
        at = int(random.integers(BEFORE, length - runs - AFTER))
        # Played backwards, or with more or less noise, a history is like another project's.
        source = backwards if random.random() < 0.1 else history
        case = unchanged_head(source, at, past, runs, settled=random.random() < 0.5)
        if random.random() < 0.1:
            case = replace(case, values=case.values * log_uniform(0.4, 2, random))
        if len(case) and random.random() < 0.2:
            case = case.part(int(log_uniform(1, len(case) + 1, random)), random)
        if len(case):
            yield case
    yield from repeated_commits(history, 100)


def case_count(history: History) -> int:
    return round(CASES * min(len(history.commits) / FULL_LENGTH, 1) ** 2)


def gather(program: Path, history: History, count: int, seed: int) -> Examples:
    random = np.random.default_rng(seed)
    cases = list(draw_cases(history, count, random))
    clean = run_gate(program, ["describe"], cases)
    rows = np.full((len(cases), TOGETHER + 1, clean[0].shape[1]), np.nan, np.float32)
    for kept, described in zip(rows, clean, strict=True):
        series = described[:-1]
        highest = np.argsort(-series[:, SUMMARIES].mean(axis=1) / series[:, NOISE])[:GROUP]
        kept[: len(highest)] = series[highest]
        kept[GROUP] = described[-1]
        kept[SINGLE] = series[random.integers(len(series), size=SINGLE.stop - SINGLE.start)]

    # A slowdown changes the evidence about the other series, so these are described again.
    chosen = [i for i in range(0, len(cases), 3) if len(cases[i]) >= 5]
    sizes = [len(cases[i]) for i in chosen]
    families = [neighbours(n, int(log_uniform(2, n / 2 + 1, random)), random) for n in sizes]
    slowed = [
        cases[i].slowed(family, np.exp(log_uniform(0.08, 0.8, random)))
        for i, family in zip(chosen, families, strict=True)
    ]
    for i, family, described in zip(
        chosen, families, run_gate(program, ["describe"], slowed), strict=True
    ):
        rows[i, TOGETHER] = described[random.integers(family.start, family.stop)]
    return Examples(rows, np.array([c.runs for c in cases]), np.array([c.past for c in cases]))
