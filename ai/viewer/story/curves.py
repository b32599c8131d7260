"""The plots of one run, and of several runs together. A run is drawn with whatever columns it has."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ai.experiments.published import THESIS, THESIS_BEST
from ai.learners.config import Config
from ai.training.metrics import REQUIRED
from ai.training.plan import Plan
from ai.viewer.story import facts, glossary
from ai.viewer.story.facts import SHARES, Columns, units_per_budget
from ai.viewer.story.milestones import Milestone, board_areas, board_name, is_thesis_game
from game.core.kernel import Array
from game.core.settings import Settings
from game.options.formatting import label
from game.scores.baselines import Standing
from game.ui.toolkit.plots import Level, Plot, thinned
from game.ui.toolkit.theme import SERIES

People = Sequence[tuple[str, Standing]]
AXES = {"games": "games", "steps": "total_steps", "seconds": "seconds"}
ENDING_SLOTS = (2, 6, 4, 5, 7, 3, 0, 1)  # a win is green, and neighbours differ in lightness as well as hue
MOST_PEOPLE = 6
PLOTS = 4


def axis_of(config: Config) -> str:
    return "steps" if config.unit == "steps" else "games"


def game_slot(settings: Settings) -> int:
    """Of the curves' colours, the nearest to the game's own."""
    return min(range(len(SERIES)), key=lambda slot: math.dist(SERIES[slot], settings.accent))


def ending_slot(settings: Settings, ending: str) -> int:
    return ENDING_SLOTS[settings.endings.index(ending) % len(ENDING_SLOTS)]


def figures_in(columns: Columns) -> list[str]:
    """The columns that can be drawn as a curve."""
    return [name for name in columns if name not in (*REQUIRED, "width", "height") and not name.startswith("end: ")]


def _paper_levels(plan: Plan, measure: str) -> list[Level]:
    method = getattr(plan.config, "exploration", "")
    result = THESIS.get(method, THESIS[THESIS_BEST])
    if not is_thesis_game(plan.settings) or measure not in result:
        return []
    mean = result[measure][0]
    source = "thesis" if method in THESIS else "thesis's best"
    return [Level(f"{source} {mean:.0%}" if measure in SHARES else f"{source} {mean:g}", mean)]


def person_level(name: str, mean: float, columns: Columns, measure: str, x: Array, on_board: Array) -> Level:
    """With the first test, on the person's board, that was above their mean."""
    ahead = np.flatnonzero((columns[measure] > mean) & on_board)
    if not len(ahead):
        return Level(f"{name} {facts.measure_text(measure, mean)}", mean)
    return Level(f"passed {name} after {columns['seconds'][ahead[0]]:.0f} s", mean, float(x[ahead[0]]))


def _expansion_marks(columns: Columns, x: Array) -> tuple[tuple[float, str], ...]:
    rows = np.flatnonzero(np.diff(board_areas(columns))).tolist()
    return tuple((float(x[row]), board_name(columns, row + 1)) for row in rows)


def _measure_plot(plan: Plan, columns: Columns, people: People, measure: str, axis: str) -> Plot:
    plot = Plot(
        label(measure).capitalize(), axis, about=facts.about_measure(plan, measure), as_shares=measure in SHARES
    )
    if measure not in columns:
        return plot
    x = columns[AXES[axis]]
    areas = board_areas(columns)
    levels = _paper_levels(plan, measure)
    for name, standing in people[:MOST_PEOPLE]:
        if measure in standing.measures:
            levels.append(person_level(name, standing.measures[measure], columns, measure, x, areas == areas[-1]))
    curve = thinned(label(measure), x, columns[measure], game_slot(plan.settings))
    return replace(plot, series=(curve,), levels=tuple(levels), marks=_expansion_marks(columns, x))


def _exploration_plot(columns: Columns, axis: str) -> Plot:
    x = columns[AXES[axis]]
    names = {"epsilon": "ε", "entropy": "entropy"}
    series = [thinned(name, x, columns[column], 1) for column, name in names.items() if column in columns]
    title = "Exploration" + "".join(f": {curve.name} {curve.y[-1]:.2f}" for curve in series if len(curve.y))
    if "temperature" in columns:
        hottest = max(np.nan_to_num(columns["temperature"]).max(), 1e-9)
        series.append(thinned(f"temperature ÷ {hottest:g}", x, columns["temperature"] / hottest, 3))
        title += f", T {columns['temperature'][-1]:.0f}"
    about = " ".join(glossary.about(column) for column in (*names, "temperature") if column in columns)
    return Plot(title, axis, tuple(series), marks=_expansion_marks(columns, x), about=about)


def _endings_plot(settings: Settings, columns: Columns, axis: str) -> Plot:
    series = []
    for ending in settings.endings:
        shares = np.nan_to_num(columns.get(f"end: {ending}", np.zeros(1)))
        if shares.any():
            series.append(thinned(ending, columns[AXES[axis]], shares, ending_slot(settings, ending), 0.04))
    return Plot("How games end", axis, tuple(series), style="stacked", about=glossary.about("endings"), as_shares=True)


def run_plots(plan: Plan, columns: Columns, people: People) -> list[Plot]:
    """Two measures, exploration, and how games end. `people` played on the board that the run is on now."""
    axis = axis_of(plan.config)
    measures = plan.settings.measures[:2]
    plots = [_measure_plot(plan, columns, people, measure, axis) for measure in measures]
    if not columns:
        return [*plots, Plot("Exploration", axis), Plot("How games end", axis)]
    plots += [_exploration_plot(columns, axis), _endings_plot(plan.settings, columns, axis)]
    drawn = [plot for plot in plots if plot.series]
    others = [name for name in figures_in(columns) if name not in (*measures, "epsilon", "entropy", "temperature")]
    drawn += [_measure_plot(plan, columns, people, name, axis) for name in others[: PLOTS - len(drawn)]]
    # A long budget would squeeze the curve out of sight.
    end = min(plan.budget * units_per_budget(plan), max(columns[AXES[axis]][-1] * 2, 1))
    return [replace(plot, x_end=end) for plot in drawn or plots]


def story_plot(plan: Plan, columns: Columns, people: People, milestones: Sequence[Milestone]) -> Plot:
    """The one curve of the first view. Most is learned early, so that part is spread out."""
    measure = plan.settings.score
    if measure not in columns:
        measure = next(iter(figures_in(columns)), measure)
    plot = _measure_plot(plan, columns, people, measure, "steps")
    return replace(
        plot,
        title=f"{plot.title}, as it practises",
        about=f"{plot.about} The upright line is the age on show.",
        flags=tuple(milestone.steps for milestone in milestones),
        spread_start=True,
    )


def comparison(runs: Mapping[str, Columns], measure: str, axis: str, smoothing: float) -> Plot:
    """Each run keeps its colour whether or not it has this measure yet."""
    series = tuple(
        thinned(name, columns[AXES[axis]], columns[measure], slot, smoothing)
        for slot, (name, columns) in enumerate(runs.items())
        if measure in columns
    )
    return Plot(
        label(measure).capitalize(),
        axis,
        series,
        empty="Tick runs on the left, or wait for their first test",
        about=glossary.about(measure),
        as_shares=measure in SHARES,
    )


def steps_against_score(runs: Mapping[str, Columns]) -> Plot:
    """The Snake paper's figure 7."""
    series = tuple(
        thinned(name, columns["score"], columns["steps"], slot)
        for slot, (name, columns) in enumerate(runs.items())
        if "score" in columns and "steps" in columns
    )
    about = "A dot for each test. A policy that only survives takes many steps for its score."
    return Plot("Steps in a game", "score", series, style="dots", about=about)
