"""The plots of one run, and of several runs together."""

from collections.abc import Mapping, Sequence

import numpy as np

from ai.experiments.published import THESIS, THESIS_BEST
from ai.learners.config import Config
from ai.training.plan import Plan
from game.bomberman.settings import Bomberman
from game.core.kernel import Array
from game.options.formatting import figure, label
from game.scores.baselines import Standing
from game.ui.toolkit.plots import Level, Plot, thinned

Columns = Mapping[str, Array]
AXES = {"games": "games", "steps": "total_steps", "seconds": "seconds"}
ENDING_SLOTS = (2, 6, 0, 5, 7)  # a win is green
MOST_PEOPLE = 6


def axis_of(config: Config) -> str:
    return "steps" if config.unit == "steps" else "games"


def _end(plan: Plan) -> int:
    return plan.budget * getattr(plan.config, "training_games", 1)


def _paper_level(plan: Plan, measure: str) -> list[Level]:
    method = getattr(plan.config, "exploration", "")
    result = THESIS.get(method, THESIS[THESIS_BEST])
    if plan.settings != Bomberman() or measure not in result:
        return []
    return [Level(f"{'thesis' if method in THESIS else 'thesis, best'} {result[measure][0]:g}", result[measure][0])]


def person_level(name: str, mean: float, columns: Columns, measure: str, x: Array, on_board: Array) -> Level:
    """With the first test, on the person's board, that was above their mean."""
    ahead = np.flatnonzero((columns[measure] > mean) & on_board)
    if not len(ahead):
        return Level(f"{name} {figure(mean)}", mean)
    return Level(f"passed {name} after {columns['seconds'][ahead[0]]:.0f} s", mean, float(x[ahead[0]]))


def run_plots(plan: Plan, columns: Columns, people: Sequence[tuple[str, Standing]]) -> list[Plot]:
    """Two measures, exploration, and how games end. `people` played on the board that the run is on now."""
    settings, axis = plan.settings, axis_of(plan.config)
    titles = [*(label(measure).capitalize() for measure in settings.measures[:2]), "Exploration", "How games end"]
    if not columns:
        return [Plot(title, axis) for title in titles]
    x = columns[AXES[axis]]
    end = min(_end(plan), max(x[-1] * 4, 1))  # a long budget would squeeze the curve out of sight
    area = columns["width"] * columns["height"] if "width" in columns else np.zeros(len(x))
    marks = tuple(
        (float(x[row]), f"{columns['width'][row + 1]:.0f}×{columns['height'][row + 1]:.0f}")
        for row in np.flatnonzero(np.diff(area))
    )
    plots = []
    for title, measure in zip(titles, settings.measures[:2], strict=False):
        levels = [
            person_level(name, standing.measures[measure], columns, measure, x, area == area[-1])
            for name, standing in people[:MOST_PEOPLE]
        ]
        curve = thinned(label(measure), x, columns[measure], 0 if settings.has_opponents else 2)
        plots.append(Plot(title, axis, (curve,), (*_paper_level(plan, measure), *levels), marks, x_end=end))
    metrics = [
        thinned(name, x, columns[key], 1) for key, name in (("epsilon", "ε"), ("entropy", "entropy")) if key in columns
    ]
    title = "Exploration" + "".join(f": {metric.name} {metric.y[-1]:.2f}" for metric in metrics if len(metric.y))
    if "temperature" in columns:
        hottest = columns["temperature"].max()
        metrics.append(thinned(f"temperature ÷ {hottest:g}", x, columns["temperature"] / hottest, 3))
        title += f", T {columns['temperature'][-1]:.0f}"
    plots.append(Plot(title, axis, tuple(metrics), marks=marks, x_end=end))
    shares = (
        thinned(name, x, columns[f"end: {name}"], slot, 0.04)
        for name, slot in zip(settings.endings, ENDING_SLOTS, strict=False)
    )
    return [
        *plots,
        Plot(titles[-1], axis, tuple(share for share in shares if share.y.any()), style="stacked", x_end=end),
    ]


def comparison(runs: Mapping[str, Columns], measure: str, axis: str, smoothing: float) -> Plot:
    """Each run keeps its colour whether or not it has this measure yet."""
    series = (
        thinned(name, columns[AXES[axis]], columns[measure], slot, smoothing)
        for slot, (name, columns) in enumerate(runs.items())
        if measure in columns
    )
    return Plot(
        label(measure).capitalize(), axis, tuple(series), empty="Tick runs on the left, or wait for their first test"
    )


def steps_against_score(runs: Mapping[str, Columns]) -> Plot:
    """The Snake paper's figure 7: a policy that only survives takes many steps for its score."""
    series = (
        thinned(name, columns["score"], columns["steps"], slot)
        for slot, (name, columns) in enumerate(runs.items())
        if "score" in columns
    )
    return Plot("Steps in a game", "score", tuple(series), style="dots")
