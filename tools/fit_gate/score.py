"""Measures the gate, as it ships, on the situations that the manual has figures for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from cases import (
    AFTER,
    BEFORE,
    Case,
    Floats,
    History,
    neighbours,
    repeated_commits,
    run_gate,
    unchanged_head,
)

# As in the enum Conclusion.
SUSPECT, WORSE = 2, 3
SLOWDOWNS = (1.1, 1.25, 1.5, 2)
SUITE_SLOWDOWN = MODEL_GAP = 1.25
FEWEST_BENCHMARKS = 4

# A true or false for each case, by figure.
Outcomes = dict[str, list[bool]]


@dataclass(frozen=True)
class Situation:
    name: str
    past: int = 50
    runs: tuple[int, ...] = (1, 3)
    share: float = 1
    benchmarks: int | None = None
    # Whether each run is on one of two CPU models, and whether that is recorded.
    two_models: bool = False
    recorded: bool = True


USUAL = Situation("50 commits of history")
SITUATIONS = [
    USUAL,
    Situation("Two and six runs", runs=(2, 6)),
    Situation("Two CPU models 25% apart", two_models=True),
    Situation("The same, not recorded", two_models=True, recorded=False),
    *(Situation(f"{past} commits", past) for past in (100, 20, 12, 5, 3, 2)),
    Situation("12 commits, one benchmark", 12, benchmarks=1),
    Situation("One shard of four", share=1 / 4),
]


def draw(
    history: History, situation: Situation, runs: int, count: int, random: np.random.Generator
) -> list[Case]:
    places = np.arange(max(situation.past, BEFORE), len(history.commits) - runs - AFTER)
    cases = []
    for at in random.permutation(places)[:count]:
        case = unchanged_head(history, at, situation.past, runs, settled=True)
        if len(case) < FEWEST_BENCHMARKS:
            continue
        case = replace(case, share=situation.share, commits=np.arange(len(case.commits)))
        if situation.benchmarks:
            case = case.part(situation.benchmarks, random)
        if situation.two_models:
            models = random.integers(2, size=len(case.commits))
            models[:2] = (0, 1)
            values = case.values + (models * np.log(MODEL_GAP)).astype(np.float32)
            case = replace(case, values=values, machines=models * situation.recorded)
        cases.append(case)
    return cases


def measure(
    program: Path, model: Sequence[str], history: History, situation: Situation, count: int
) -> Outcomes:
    """`model` is the name of a file with a LimitModel, or empty for the one that is built in."""

    def judge(cases: Sequence[Case]) -> list[Floats]:
        return run_gate(program, ["judge", *model], cases)

    def worst(cases: Sequence[Case]) -> list[float]:
        return [float(np.nanmax(rows)) for rows in judge(cases)]

    outcomes: Outcomes = defaultdict(list)
    for runs in situation.runs:
        random = np.random.default_rng(runs)
        cases = draw(history, situation, runs, count, random)
        victims = [neighbours(len(case), 1, random) for case in cases]
        factors = random.choice(SLOWDOWNS, len(cases))
        slowed = judge([c.slowed(v, f) for c, v, f in zip(cases, victims, factors, strict=True)])
        found = [rows[victim].item() for rows, victim in zip(slowed, victims, strict=True)]
        clean = worst(cases)
        outcomes[f"{runs}: false alarms"] = [c == WORSE for c in clean]
        outcomes[f"{runs}: caught"] = [c == WORSE for c in found]
        if runs == 1:
            outcomes["1: clean but suspect"] = [c == SUSPECT for c in clean]
            outcomes["1: caught or suspect"] = [c >= SUSPECT for c in found]
        if runs == 3:
            whole = worst([case.slowed(slice(None), SUITE_SLOWDOWN) for case in cases])
            outcomes["3: whole suite caught"] = [c == WORSE for c in whole]
        if situation == USUAL:
            four = [neighbours(len(case), 4, random) for case in cases]
            several = worst([c.slowed(v, f) for c, v, f in zip(cases, four, factors, strict=True)])
            outcomes[f"{runs}: four neighbours caught"] = [c == WORSE for c in several]
    if situation == USUAL:
        again = worst(list(repeated_commits(history, 100))[:count])
        outcomes["same commit red"] = [c == WORSE for c in again]
    return outcomes


def summarise(parts: Sequence[Outcomes]) -> str:
    pooled: Outcomes = defaultdict(list)
    for part in parts:
        for name, flags in part.items():
            pooled[name] += flags
    return ", ".join(f"{name} {np.mean(flags):.1%}" for name, flags in pooled.items() if flags)
