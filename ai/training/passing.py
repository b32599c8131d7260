"""Finds, in the tests of real runs, how long a bot trained before it passed a score."""

import contextlib
from collections.abc import Iterable

import numpy as np

from ai.training.metrics import read_metrics
from ai.training.plan import Plan
from ai.training.run_folder import Run
from game.core.settings import Settings
from game.options.errors import UserError
from game.scores.passing import Passing


def _learned_alone(plan: Plan) -> bool:
    """Another bot's weights and people's games hold time that the run's clock does not count."""
    options = plan.config.stored()
    return not plan.is_foreign and not options.get("start_from") and "people" not in options


def _passing(run: Run, settings: Settings, score: float) -> tuple[float, Passing] | None:
    """With its best test."""
    plan = run.plan()
    if plan.settings != settings or not _learned_alone(plan) or not (columns := read_metrics(run.metrics)):
        return None
    tested = columns[settings.score]
    if board := settings.board():  # a curriculum's tests on smaller boards are of another game
        width, height = map(int, board.split("x"))
        tested = np.where((columns["width"] == width) & (columns["height"] == height), tested, -np.inf)
    if not np.isfinite(tested).any():
        return None
    above = np.flatnonzero(tested > score)
    row = above[0] if len(above) else -1
    aids = plan.config.aids(settings)
    words = f"{run.name} ({plan.config.title}, {'aids: ' + ', '.join(aids) if aids else 'no aids'})"
    passing = Passing(words, len(above) > 0, float(columns["seconds"][row]), int(columns["total_steps"][row]))
    return float(tested.max()), passing


def passing_among(runs: Iterable[Run], settings: Settings, score: float) -> Passing | None:
    """The quickest of the runs under these settings to pass the score, or if none has, the nearest."""
    found = []
    for run in runs:
        with contextlib.suppress(UserError, OSError, KeyError):  # a damaged run keeps no other from counting
            if result := _passing(run, settings, score):
                found.append(result)
    if passed := [passing for _, passing in found if passing.has_passed]:
        return min(passed, key=lambda passing: passing.seconds)
    return max(found, key=lambda result: result[0])[1] if found else None
