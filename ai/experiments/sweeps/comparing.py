"""The report on a user's own sweep: each arm's final results, their differences, and their curves."""

import itertools
import textwrap
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from ai.experiments.sweeps.design import FINAL_GAMES, Part
from ai.experiments.sweeps.figures import draw_curves, save_figure
from ai.experiments.sweeps.results import Results
from ai.experiments.sweeps.statistics import bootstrap_interval
from ai.experiments.sweeps.tables import comparison_table, table, with_error
from game.options.formatting import between, label

MOST_PAIRED = 6  # with more arms, all pairs would leave the tests little power, so each meets only the first
LEGEND_WIDTH = 130  # characters


def measures_of(part: Part) -> list[str]:
    """Those that all its arms have."""
    first, *others = (arm.plan(seed=0).settings.measures[:2] for arm in part.arms.values())
    return [measure for measure in first if all(measure in measures for measures in others)]


def _final_table(results: Results, part: Part, measures: list[str]) -> str:
    header = ["Arm", "Aids", "Runs"]
    for measure in measures:
        header += [f"{label(measure).capitalize()} (SE)", "95% interval"]
    rows = []
    for arm in results.arms_run(part):
        plan = part.arms[arm].plan(seed=0)
        row = [arm, ", ".join(plan.config.aids(plan.settings)) or "none", len(results.finished(part, arm))]
        for measure in measures:
            finals = results.finals(part, arm, f"common_{measure}")
            row += [with_error(finals), between(bootstrap_interval(finals))]
        rows.append(row)
    return table(header, rows)


def _differences(results: Results, part: Part, measures: list[str]) -> Iterator[str]:
    arms = results.arms_run(part)
    pairs = [(later, earlier) for earlier, later in itertools.combinations(arms, 2)]
    if len(arms) > MOST_PAIRED:
        pairs = [(arm, arms[0]) for arm in arms[1:]]
        yield f"With more than {MOST_PAIRED} arms, each is compared only with the first."
    values = {}
    for measure, pair in itertools.product(measures, pairs):
        title = f"{' against '.join(pair)}: {label(measure)}"
        values[title] = [results.finals(part, arm, f"common_{measure}") for arm in pair]
    yield comparison_table("Comparison", values)


def _curves(results: Results, part: Part, measures: list[str]) -> Figure:
    arms = results.arms_run(part)
    columns = min(max(LEGEND_WIDTH // (max(map(len, arms)) + 8), 1), 4)
    picture = Figure((10, 4.2 + 0.22 * len(arms) / columns), layout="constrained")
    for axes, measure in zip(picture.subplots(1, len(measures), squeeze=False)[0], measures, strict=True):
        draw_curves(axes, results, part, measure, smoothing=0)
    lines, names = picture.axes[0].get_legend_handles_labels()
    legend = picture.legend(lines, names, loc="outside lower center", ncols=columns, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)  # a $ in a user's text is only a $
    return picture


def _commands(results: Results, part: Part) -> str:
    lines = []
    for arm in results.arms_run(part):
        lines += part.arms[arm].plan(results.finished(part, arm)[0]["seed"]).commands()
    return textwrap.indent("\n".join(lines), "    ")


def sections(results: Results, part: Part, folder: Path) -> Iterator[str]:
    measures = measures_of(part)
    yield "## Final results"
    yield (
        f"Each run's last weights over the same {FINAL_GAMES} fresh games, under its arm's own game settings, with "
        "`scripted` in any other seats. Scores are the game's own, whatever the reward."
    )
    yield _final_table(results, part, measures)
    if len(results.arms_run(part)) > 1:
        yield "## Differences"
        yield from _differences(results, part, measures)
    yield "## Along the way"
    yield save_figure(_curves(results, part, measures), folder / part.figures[0], "Each arm's tests")
    yield "## The first run of each arm"
    yield _commands(results, part)
