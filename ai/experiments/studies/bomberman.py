"""The Bomberman study's report: the thesis's tables and figures, and what bears on its open questions."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ai.experiments.published import THESIS, THESIS_BEST
from ai.experiments.studies.arms import CONTROL
from ai.experiments.sweeps.design import FINAL_GAMES, Part
from ai.experiments.sweeps.figures import colour_of, draw_curves, save_figure
from ai.experiments.sweeps.results import Results
from ai.experiments.sweeps.statistics import bootstrap_interval
from ai.experiments.sweeps.tables import comparison_table, table, with_error
from game.options.formatting import between, label, signed

MEASURES = ("win_rate", "points")


def _final_table(results: Results, part: Part, measure: str) -> str:
    rows = []
    for arm in results.arms_run(part):
        last = results.finals(part, arm, measure)
        fresh = results.finals(part, arm, f"own_{measure}")
        published = signed("{:g} ({:g})".format(*THESIS[arm][measure])) if arm in THESIS else "not tried"
        rows.append([arm, len(last), with_error(last), between(bootstrap_interval(last)), published, with_error(fresh)])
    fresh_games = f"{FINAL_GAMES} fresh games (SE)"
    return table(("Method", "Runs", "Last generation (SE)", "95% interval", "Thesis (SE)", fresh_games), rows)


def _curves(results: Results, part: Part, measure: str, number: int) -> Figure:
    arms = results.arms_run(part)
    picture = Figure((9, 4.6), layout="constrained")
    axes = picture.subplots()
    draw_curves(axes, results, part, measure, smoothing=0)
    end = max(results.tests(part, arm, "games").max() for arm in arms)
    for arm in arms:
        if arm in THESIS:
            axes.plot(end * 1.02, THESIS[arm][measure][0], "<", color=colour_of(part, arm))
    axes.set_title(f"Figure 5.{number}, redrawn. Triangles mark the thesis's final means.")
    picture.legend(loc="outside right center", frameon=False)
    return picture


def _along_the_way(results: Results, part: Part) -> Iterator[str]:
    arms = results.arms_run(part)
    generations = min(results.tests(part, arm, "points").shape[1] for arm in arms)
    fifths = [span for span in np.array_split(np.arange(generations), 5) if len(span)]
    for measure in MEASURES:
        curves = {arm: results.tests(part, arm, measure) for arm in arms}
        rows = [[arm, *(with_error(curves[arm][:, span].mean(axis=1)) for span in fifths)] for arm in arms]
        yield f"## {label(measure).capitalize()} along the way"
        yield table(("Generations", *(f"{span[0] + 1}–{span[-1] + 1}" for span in fifths)), rows)
    rows = []
    for arm in arms:
        late = results.tests(part, arm, "win_rate")[:, fifths[0][-1] :]
        if late.shape[1] > 1:
            falls = (np.maximum.accumulate(late, axis=1) - late).max(axis=1)
            rows.append([arm, with_error(np.abs(np.diff(late)).mean(axis=1)), with_error(falls)])
    yield "## Stability of the win rate, after the first fifth"
    yield table(("Method", "Mean change between generations (SE)", "Deepest fall from an earlier best (SE)"), rows)


def _against_the_others(results: Results, part: Part, leader: str) -> str:
    pairs = {
        f"{arm}, {label(measure)}": [results.finals(part, name, f"own_{measure}") for name in (leader, arm)]
        for measure in reversed(MEASURES)
        for arm in results.arms_run(part)
        if arm != leader
    }
    return comparison_table("Against", pairs)


def sections(results: Results, part: Part, folder: Path) -> Iterator[str]:
    for number, measure in enumerate(MEASURES, 1):
        yield f"## Table 5.{number + 1}: {label(measure)}"
        yield _final_table(results, part, measure)
        picture = _curves(results, part, measure, number)
        yield save_figure(picture, folder / part.figures[number - 1], f"{label(measure)} by method")
    if CONTROL in results.arms_run(part):
        yield f"`{CONTROL}` is a control: `max-boltzmann` with ε held at the floor of `error-boltzmann`'s."
    yield from _along_the_way(results, part)
    for leader in (THESIS_BEST, "error-boltzmann", CONTROL):
        if leader in results.arms_run(part):
            yield f"## {leader} against the others, on the fresh games"
            yield _against_the_others(results, part, leader)
