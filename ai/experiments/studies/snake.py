"""The Snake study's report: the expanding environment against a fixed board, as in the paper's figures 5 to 7."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.experiments.studies.designs import FINAL_GAMES, Part
from ai.experiments.studies.drawing import arms_run, colour_of, contests, draw_curves, save_figure, table, with_error
from ai.experiments.studies.results import Results
from ai.experiments.studies.statistics import bootstrap_interval
from ai.viewer.curves import AXES, axis_of
from game.core.settings import Settings
from game.options.formatting import between, quantity
from game.scores import baselines
from game.scores.store import Scores

COLUMNS = ("own_score", "own_fill", "common_score", "common_fill")


def _across(part: Part) -> str:
    """The column that holds how much of the budget was spent."""
    return AXES[axis_of(part.arms["iee"][1])]


def _mark_expansions(axes: Axes, results: Results, part: Part, across: str) -> None:
    """A tick for each run, at the last test before its board grew."""
    width, height, x = (results.tests(part.name, "iee", column) for column in ("width", "height", across))
    grew = x[:, :-1][np.diff(width * height) > 0]
    foot, colour = axes.get_xaxis_transform(), colour_of(part, "iee")
    axes.plot(grew, np.full(len(grew), 0.02), "|", label="its board grew", color=colour, markersize=9, transform=foot)


def draw_figure(results: Results, part: Part, board: Settings) -> Figure:
    picture, arms = Figure((10, 4), layout="constrained"), arms_run(results, part)
    curve, policy = picture.subplots(1, 2)
    across = _across(part)
    draw_curves(curve, results, part, across, "score", 0.05)
    if "iee" in arms:
        _mark_expansions(curve, results, part, across)
    for name, standing in baselines.lines(Scores(), board):
        if standing.kind == "group":
            curve.axhline(standing.mean, color="grey", linestyle="--", linewidth=1)
            curve.annotate(f"{name} humans", (0, standing.mean), xytext=(4, 3), textcoords="offset points")
    curve.set_title("Score on the board that it trains on")
    picture.legend(loc="outside lower left", ncols=3, frameon=False)
    for arm in arms:
        score, steps = (results.tests(part.name, arm, name) for name in ("score", "steps"))
        policy.scatter(score, steps, s=6, alpha=0.5, color=colour_of(part, arm))
    policy.set(xlabel="score", ylabel="steps in a game", title="Steps against score, a dot for each test")
    return picture


def _final_table(results: Results, part: Part, board: str | None) -> str:
    rows = []
    for arm in arms_run(results, part):
        runs, finals = (
            results.finished(part.name, arm),
            {name: results.finals(part.name, arm, name) for name in COLUMNS},
        )
        sizes, interval = sorted({run["size"] for run in runs}), bootstrap_interval(finals["common_score"])
        rows.append([arm, len(runs), ", ".join(sizes), *map(with_error, finals.values()), between(interval)])
    common = (f"Score on {board} (SE)", f"Fill on {board}", f"95% interval of the score on {board}")
    return table(("Arm", "Runs", "Board reached", "Score there (SE)", "Fill there", *common), rows)


def sections(results: Results, part: Part, folder: Path) -> Iterator[str]:
    assert part.common_board
    arms, board = arms_run(results, part), part.common_board.board()
    yield f"## {part.title}"
    spent = sorted({int(run[-1]) for arm in arms for run in results.tests(part.name, arm, _across(part))})
    budget = f"{' or '.join(map(quantity, spent))} training {part.arms['iee'][1].unit}"
    yield f"Each run's weights after {budget}, over {FINAL_GAMES} fresh games."
    yield _final_table(results, part, board)
    if len(arms) == 2:
        pairs = {
            "score on its own board": [results.finals(part.name, arm, "own_score") for arm in arms],
            f"score on {board}": [results.finals(part.name, arm, "common_score") for arm in arms],
            "score over the whole run": [results.tests(part.name, arm, "score").mean(axis=1) for arm in arms],
        }
        yield contests("iee against fixed", pairs)
    yield save_figure(draw_figure(results, part, part.common_board), folder / f"{part.name}.png", part.title)
    if part.redraws:
        yield f"In the paper: {part.redraws}."
