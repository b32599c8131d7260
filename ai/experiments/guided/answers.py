"""An experiment's answer, from the runs that the person has made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ai.agents.bot import load_bot
from ai.experiments.guided.questions import Experiment
from ai.experiments.sweeps.statistics import compare
from ai.training.run_folder import Run
from game.core.evaluation import evaluate
from game.core.intervals import interval
from game.core.kernel import Array
from game.core.players import Script
from game.core.rng import game_seeds
from game.options.formatting import counted, figure, label

TEST_GAMES = 300
FEWEST_SEEDS = 3  # for a test of significance


@dataclass(frozen=True, eq=False)
class Outcome:
    """One seed's two bots: each one's measure in the same fresh games."""

    control: Array
    changed: Array


@dataclass(frozen=True)
class Answer:
    verdict: str
    figures: str
    caution: str


def measure(experiment: Experiment, run: Run) -> Array:
    settings = experiment.settings
    seeds = game_seeds("guided", 0, TEST_GAMES)
    results = evaluate(settings, load_bot(run.newest), [Script(settings, "scripted")], seeds)
    return results.measures[experiment.measure].astype(float)


def _direction_in_one_seed(outcome: Outcome) -> int:
    """0 if the luck of the test games could account for the gap."""
    low, high = interval(outcome.changed - outcome.control) or (0, 0)
    return int(low > 0) - int(high < 0)


def _figures(experiment: Experiment, control: Array, changed: Array) -> str:
    def shown(means: Array) -> str:
        mean = float(means.mean())
        return f"{mean:.0%}" if experiment.measure.endswith("rate") else figure(mean, 2)

    games = f"{TEST_GAMES} fresh games" + (f" for each of {len(control)} seeds" if len(control) > 1 else "")
    return (
        f"{label(experiment.measure).capitalize()} in {games}. "
        f"{experiment.control.title}: {shown(control)}. {experiment.changed.title}: {shown(changed)}."
    )


def _verdict(experiment: Experiment, direction: int) -> str:
    no_difference = "No clear difference. These runs cannot tell the two apart."
    return {-1: experiment.if_lower, 0: no_difference, 1: experiment.if_higher}[direction]


def _early_answer(experiment: Experiment, outcomes: Sequence[Outcome], figures: str) -> Answer:
    """From too few seeds for a test. It takes a side only if they all do."""
    directions = set(map(_direction_in_one_seed, outcomes))
    verdict = _verdict(experiment, directions.pop() if len(directions) == 1 else 0)
    caution = (
        f"That is only {counted(len(outcomes), 'seed')}, and another may come out differently. "
        f"Race again: from {FEWEST_SEEDS} seeds on, luck can be told from an effect."
    )
    return Answer(f"So far: {verdict[0].lower()}{verdict[1:]}", figures, caution)


def _tested_answer(experiment: Experiment, control: Array, changed: Array, figures: str) -> Answer:
    counts = {"lower": int(np.sum(changed < control)), "higher": int(np.sum(changed > control))}
    side = max(counts, key=counts.__getitem__)
    comparison = compare(changed, control)
    direction = {"better": 1, "worse": -1}.get(comparison.verdict, 0)
    p = "p < 0.001" if comparison.p < 0.001 else f"p = {comparison.p:.2g}"
    strength = "more than" if direction else "no more than"
    caution = (
        f"{experiment.changed.title}: {side} on {counts[side]} of {len(control)} seeds. "
        f"The gap is {strength} the luck between seeds (Welch's test, {p})."
    )
    return Answer(_verdict(experiment, direction), figures, caution)


def answer(experiment: Experiment, outcomes: Sequence[Outcome]) -> Answer:
    control = np.array([outcome.control.mean() for outcome in outcomes])
    changed = np.array([outcome.changed.mean() for outcome in outcomes])
    figures = _figures(experiment, control, changed)
    if len(outcomes) < FEWEST_SEEDS:
        return _early_answer(experiment, outcomes, figures)
    return _tested_answer(experiment, control, changed, figures)
