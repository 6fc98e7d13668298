"""Made-up histories, so that the model also knows kinds of noise that the real ones lack."""

from pathlib import Path

import numpy as np
from cases import History
from examples import Examples, gather, log_uniform

HISTORIES, LENGTH, CASES = 60, 120, 144


def simulate(random: np.random.Generator) -> History:
    """Bell-shaped noise, one-sided spikes, and a machine that some benchmarks feel more."""
    size = int(log_uniform(3, 60, random))
    shape = (size, LENGTH)
    noise = log_uniform(0.004, 0.06, random) * np.exp(random.uniform(-0.7, 0.7, (size, 1)))
    is_spike = random.random(shape) < log_uniform(0.003, 0.06, random)
    spikes = is_spike * random.exponential(log_uniform(0.03, 0.25, random), shape)
    machine = random.normal(0, log_uniform(0.003, 0.3, random), LENGTH)
    loadings = 1 + random.uniform(0, 0.8) * random.uniform(-1, 1, (size, 1))
    values = noise * random.normal(size=shape) + spikes + loadings * machine
    return History("simulated", np.arange(LENGTH), values.astype(np.float32))


def simulated_examples(program: Path) -> Examples:
    random = np.random.default_rng(1)
    return Examples.join([gather(program, simulate(random), CASES, i) for i in range(HISTORIES)])
