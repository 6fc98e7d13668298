"""Fits the network of core/stats/gate/limit_model.h, with PyTorch."""

from dataclasses import dataclass

import numpy as np
import torch
from cases import Floats
from examples import (
    CHANGE,
    CLEAN,
    GROUP,
    INPUTS,
    NOISE,
    OFFSETS,
    SINGLE,
    SUMMARIES,
    TOGETHER,
    Examples,
)
from torch import Tensor
from torch.nn.functional import softplus, softsign


@dataclass(frozen=True)
class Settings:
    # More units or steps fit the given histories better, and raise false alarms in all others.
    units: int = 32
    steps: int = 2000
    batch: int = 384
    learning_rate: float = 0.01
    weight_decay: float = 0.2
    # The deviation of the noise that is added to the standardised inputs while fitting.
    jitter: float = 0.15
    # The loss is generalised cross-entropy. Towards 1, hopeless cases count for less.
    robustness: float = 0.4
    # Against missing the slowdown of one benchmark, which costs 1.
    false_alarm_cost: float = 3.5
    whole_suite_cost: float = 0.15
    several_cost: float = 0.2
    # One run cannot tell those two from a slow machine, and need only ask for a rerun.
    one_run_discount: float = 0.3
    # Slowdowns are log-uniform between these logarithms; a few are small.
    smallest: float = 0.02
    small: float = 0.08
    largest: float = 0.8
    small_share: float = 0.08
    # The shares of unchanged reports that may be red, or at least suspect, by number of runs.
    alarm_rates: tuple[float, ...] = (0.029, 0.015, 0.0108)
    suspect_rates: tuple[float, ...] = (0.147, 0.07, 0.04)
    # They are those of histories of at least this many runs.
    long_past: int = 50
    # The default threshold. A smaller change raises no alarm.
    min_change: float = 0.02


class Network(torch.nn.Module):
    def __init__(self, rows: Tensor, units: int) -> None:
        super().__init__()
        inputs = rows[:, INPUTS].numpy()
        lowest, highest = np.quantile(inputs, [0.002, 0.998], axis=0).astype(np.float32)
        self.lowest, self.highest = torch.tensor(lowest), torch.tensor(highest)
        self.mean = rows[:, INPUTS].mean(dim=0)
        self.scale = rows[:, INPUTS].std(dim=0) + 0.02
        self.hidden = torch.nn.Linear(inputs.shape[1], units)
        # The width, the tail weight, and a weight in the column of each summary and offset.
        self.output = torch.nn.Linear(units, OFFSETS.stop)
        with torch.no_grad():
            self.output.weight *= 0.1
            self.output.bias.zero_()

    def standardise(self, rows: Tensor) -> Tensor:
        """Missing rows become zeros, with a noise of 1."""
        rows = rows.nan_to_num()
        rows[..., NOISE] += rows[..., NOISE] == 0
        inputs = rows[..., INPUTS].clamp(self.lowest, self.highest)
        rows[..., INPUTS] = (inputs - self.mean) / self.scale
        return rows

    def forward(self, rows: Tensor, slowdowns: Tensor) -> Tensor:
        """The log-odds of standardised rows, if they were slower by `slowdowns`."""
        outputs = self.output(self.hidden(rows[..., INPUTS]).relu())
        centre = (softsign(outputs[..., OFFSETS]) * rows[..., OFFSETS]).sum(dim=-1)
        weights = outputs[..., SUMMARIES].exp()
        blend = (weights * rows[..., SUMMARIES]).sum(dim=-1) / weights.sum(dim=-1)
        score = (blend + slowdowns) / rows[..., NOISE] - centre
        tail = 0.4 + 0.3 * softsign(outputs[..., 1])
        odds: Tensor = (torch.asinh(score / outputs[..., 0].exp()) - 2) / tail
        return odds

    def members(self) -> dict[str, Floats]:
        """As in LimitModel, whose inputs are not standardised."""
        weights = self.hidden.weight / self.scale
        members = {
            "lowest": self.lowest,
            "highest": self.highest,
            "hidden_weights": weights.T,
            "hidden_biases": self.hidden.bias - weights @ self.mean,
            "output_weights": self.output.weight,
            "output_biases": self.output.bias,
        }
        return {name: values.detach().numpy().ravel() for name, values in members.items()}


def draw_slowdowns(shape: torch.Size, settings: Settings) -> Tensor:
    """For the rows of a batch, several times over; zero for those that stay as they are."""
    small = torch.rand(shape) < settings.small_share
    low = torch.where(small, settings.smallest, settings.small)
    high = torch.where(small, settings.small, settings.largest)
    slowdowns = low * (high / low) ** torch.rand(shape)
    slowdowns[..., TOGETHER] = 0
    slowdowns[0] = 0
    return slowdowns


def loss_of(
    network: Network, rows: Tensor, exists: Tensor, runs: Tensor, settings: Settings
) -> Tensor:
    def cost(wrong_odds: Tensor) -> Tensor:
        return -torch.expm1(-settings.robustness * softplus(wrong_odds)) / settings.robustness

    rows[..., INPUTS] += settings.jitter * torch.randn(len(rows), 1, network.hidden.in_features)
    odds = network(rows, draw_slowdowns(torch.Size([3, *exists.shape]), settings))
    report = odds[0].masked_fill(~exists, -50)[:, CLEAN].logsumexp(dim=1)
    missed = cost(-odds[1:]).mean(dim=0) * exists
    together = torch.where(runs == 1, settings.one_run_discount, 1)
    return (
        settings.false_alarm_cost * cost(report).mean()
        + missed[:, SINGLE].mean()
        + settings.whole_suite_cost * (together * missed[:, GROUP]).mean()
        + settings.several_cost * (together * missed[:, TOGETHER]).mean()
    )


def train(examples: Examples, settings: Settings) -> Network:
    torch.manual_seed(1)
    rows = torch.from_numpy(examples.rows)
    runs = torch.from_numpy(examples.runs)
    exists = ~rows[..., NOISE].isnan()
    network = Network(rows[::7][exists[::7]], settings.units)
    rows = network.standardise(rows)
    weights = [network.hidden.weight, network.output.weight]
    biases = [network.hidden.bias, network.output.bias]
    optimiser = torch.optim.AdamW(
        [{"params": weights}, {"params": biases, "weight_decay": 0}],
        lr=settings.learning_rate,
        weight_decay=settings.weight_decay,
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, settings.steps)
    for _ in range(settings.steps):
        batch = torch.randint(len(rows), [settings.batch])
        optimiser.zero_grad()
        loss_of(network, rows[batch], exists[batch], runs[batch], settings).backward()
        optimiser.step()
        schedule.step()
    return network


def highest_odds(network: Network, examples: Examples, settings: Settings) -> Floats:
    """The log-odds of each unchanged report's worst row."""
    rows = torch.from_numpy(examples.rows[:, CLEAN])
    with torch.no_grad():
        odds = network(network.standardise(rows), torch.zeros(1))
    highest: Floats = (
        odds.where(rows[..., CHANGE] > settings.min_change, torch.tensor(-50.0)).amax(dim=1).numpy()
    )
    return highest


def thresholds(network: Network, examples: Examples, settings: Settings) -> dict[str, Floats]:
    odds = highest_odds(network, examples, settings)
    long = examples.past >= settings.long_past
    by_runs = [odds[long & (np.minimum(examples.runs, 3) == runs)] for runs in (1, 2, 3)]

    def at(rates: tuple[float, ...], part: float = 1) -> Floats:
        pairs = zip(by_runs, rates, strict=True)
        return np.array([np.quantile(own, 1 - part * rate) for own, rate in pairs], np.float32)

    alarm = at(settings.alarm_rates)
    per_rarity = (at(settings.alarm_rates, 1 / 4) - alarm).mean(keepdims=True) / np.log(4)
    return {
        "alarm_odds": alarm,
        "suspect_odds": at(settings.suspect_rates),
        "odds_per_rarity": per_rarity.astype(np.float32),
    }


def fit(examples: Examples, settings: Settings) -> dict[str, Floats]:
    """The members of a LimitModel, in order."""
    network = train(examples, settings)
    return network.members() | thresholds(network, examples, settings)
