"""The figures that every sweep's report is made of."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.experiments.sweeps.design import Part
from ai.experiments.sweeps.results import Results
from ai.experiments.sweeps.statistics import standard_error
from game.options.formatting import label, quantity
from game.storage.writing import replacing
from game.ui.toolkit.plots import thinned

COLOURS = ("#E69F00", "#0072B2", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#8C6BB1")
LINE_STYLES = ("-", "--", ":", "-.")  # a new one each time that the colours run out


def colour_of(part: Part, arm: str) -> str:
    return COLOURS[list(part.arms).index(arm) % len(COLOURS)]


def line_style_of(part: Part, arm: str) -> str:
    return LINE_STYLES[list(part.arms).index(arm) // len(COLOURS) % len(LINE_STYLES)]


def draw_curves(axes: Axes, results: Results, part: Part, measure: str, smoothing: float) -> None:
    axis = part.axis
    for arm in results.arms_run(part):
        colour = colour_of(part, arm)
        x, curves = results.aligned(part, arm, measure)
        runs = [thinned(arm, x, run, smoothing=smoothing) for run in curves]
        values = np.array([run.y for run in runs])
        mean = values.mean(axis=0)
        axes.plot(runs[0].x, mean, color=colour, linestyle=line_style_of(part, arm), label=arm, linewidth=1.4)
        if len(runs) > 1:
            error = np.apply_along_axis(standard_error, 0, values)
            axes.fill_between(runs[0].x, mean - error, mean + error, color=colour, alpha=0.15, linewidth=0)
    axes.set(xlabel=f"training {label(axis).removeprefix('total ')}", ylabel=f"{label(measure)} in test games")
    axes.xaxis.set_major_formatter(lambda value, _: quantity(value))
    axes.grid(alpha=0.25)


def save_figure(picture: Figure, path: Path, caption: str) -> str:
    """Returns the line that shows it in the report."""
    with replacing(path) as draft:
        picture.savefig(draft, dpi=110)
    return f"![{caption}]({path.name})"
