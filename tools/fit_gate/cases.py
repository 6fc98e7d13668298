"""Cuts real histories into pull requests whose answer is known."""

import csv
import fnmatch
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indexes = NDArray[np.int64]

# A benchmark counts as unchanged by comparing this many runs before the head and after it.
BEFORE, AFTER = 15, 9


@dataclass(frozen=True)
class History:
    name: str
    # Equal for the runs of one commit.
    commits: Indexes
    # Logarithms, by benchmark and then by run. More is worse, and NaN did not run.
    values: Floats

    @property
    def project(self) -> str:
        return self.name.partition("-")[0]


def read_history(path: Path, higher_is_better: Sequence[str]) -> History:
    """Reads a table whose columns are the commit, its time, and a benchmark each."""
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    table = np.array([[float(cell or "nan") for cell in row[2:]] for row in rows]).T
    values = np.log(np.where(table > 0, table, np.nan))
    for column, name in zip(values, header[2:], strict=True):
        if any(fnmatch.fnmatch(f"{path.stem}:{name}", glob) for glob in higher_is_better):
            column *= -1
    names = np.array([row[0] for row in rows])
    commits = np.concatenate([[0], np.cumsum(names[1:] != names[:-1])])
    return History(path.stem, commits, values.astype(np.float32))


@dataclass(frozen=True)
class Case:
    """A baseline and a head, whose runs are the last `runs` columns."""

    values: Floats
    runs: int
    commits: Indexes
    machines: Indexes
    share: float = 1

    def __len__(self) -> int:
        return len(self.values)

    @property
    def past(self) -> int:
        return int(self.values.shape[1]) - self.runs

    def slowed(self, rows: slice, factor: float) -> "Case":
        values = self.values.copy()
        values[rows, self.past :] += np.log(factor)
        return replace(self, values=values)

    def part(self, count: int, random: np.random.Generator) -> "Case":
        return replace(self, values=self.values[neighbours(len(self), count, random)])

    def ticks(self) -> Floats:
        """The smallest change of each series that mostly repeats itself, as a coarse timer does."""
        gaps = np.abs(np.diff(self.values[:, : self.past]))
        coarse = (4 * (gaps == 0).sum(axis=1) >= self.past) & (gaps > 0).any(axis=1)
        return np.where(coarse, np.where(gaps > 0, gaps, np.inf).min(axis=1), 0).astype(np.float32)

    def to_bytes(self) -> bytes:
        header = np.array([len(self), self.past, self.runs, self.share])
        parts = [header, self.commits, self.machines, self.ticks(), self.values.ravel()]
        return b"".join(np.asarray(part, dtype=np.float32).tobytes() for part in parts)


def neighbours(size: int, count: int, random: np.random.Generator) -> slice:
    """Adjacent benchmarks, which tend to exercise the same code."""
    first = int(random.integers(max(size - count, 0) + 1))
    return slice(first, first + count)


def cut(history: History, at: int, past: int, runs: int, rows: NDArray[np.bool_]) -> Case:
    window = slice(max(at - past, 0), at + runs)
    values = history.values[:, window]
    known = ~np.isnan(values)
    rows = rows & known[:, -runs:].all(axis=1) & (known[:, :-runs].sum(axis=1) >= 2)
    commits = history.commits[window]
    return Case(values[rows], runs, commits, np.zeros_like(commits))


def unchanged_head(history: History, at: int, past: int, runs: int, *, settled: bool) -> Case:
    """Takes the runs from `at` as reruns of a head, in the benchmarks that they did not change.

    The head itself has no say in that: the runs after it must lie at the level of those before.
    Unless the benchmarks must be `settled`, the level may be that of the last three runs alone, and
    their past may have gaps. A model that never saw such a step would learn that steps do not last.
    """
    before = history.values[:, at - BEFORE : at]
    after = np.median(history.values[:, at + runs : at + runs + AFTER], axis=1)
    noise = np.median(np.abs(np.diff(before)), axis=1) / 0.954
    tolerance = np.maximum(noise, 0.01)
    rows = np.abs(after - np.median(before, axis=1)) <= tolerance
    if settled:
        rows &= ~np.isnan(history.values[:, max(at - past, 0) : at]).any(axis=1)
    else:
        rows |= np.abs(after - np.median(before[:, -3:], axis=1)) <= tolerance
    return cut(history, at, past, runs, rows)


def repeated_commits(history: History, past: int) -> Iterator[Case]:
    """Each second run of a commit as a head, with every benchmark that both runs have."""
    for at in np.flatnonzero(np.diff(history.commits) == 0) + 1:
        case = cut(history, at, past, 1, ~np.isnan(history.values[:, at - 1]))
        if at >= BEFORE and len(case):
            yield case


def run_gate(program: Path, words: Sequence[str], cases: Sequence[Case]) -> list[Floats]:
    """For each case, what main.cc writes: a row for each series, and one for their group."""
    if not cases:
        return []
    given = b"".join(case.to_bytes() for case in cases)
    answer = subprocess.run([program, *words], input=given, stdout=subprocess.PIPE, check=True)
    ends = np.cumsum([len(case) + 1 for case in cases])
    return np.split(np.frombuffer(answer.stdout, np.float32).reshape(ends[-1], -1), ends[:-1])
