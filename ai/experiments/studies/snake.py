"""The Snake study's report: the expanding environment against a fixed board, as in the paper's figures 5 to 7."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.experiments.sweeps.design import FINAL_GAMES, Part
from ai.experiments.sweeps.figures import colour_of, draw_curves, save_figure
from ai.experiments.sweeps.results import Results
from ai.experiments.sweeps.statistics import bootstrap_interval
from ai.experiments.sweeps.tables import comparison_table, table, with_error
from game.core.settings import Settings
from game.options.formatting import between, quantity
from game.scores import baselines
from game.scores.store import Scores

COLUMNS = ("own_score", "own_fill", "common_score", "common_fill")


def _mark_expansions(axes: Axes, results: Results, part: Part) -> None:
    """A tick for each run, at the last test before its board grew."""
    area = results.tests(part, "iee", "width") * results.tests(part, "iee", "height")
    x = results.tests(part, "iee", part.first_arm.axis)
    grew = x[:, :-1][np.diff(area) > 0]
    heights = np.full(len(grew), 0.02)  # as a share of the axes
    colour = colour_of(part, "iee")
    axes.plot(
        grew, heights, "|", label="its board grew", color=colour, markersize=9, transform=axes.get_xaxis_transform()
    )


def draw_figure(results: Results, part: Part, board: Settings) -> Figure:
    arms = results.arms_run(part)
    picture = Figure((10, 4), layout="constrained")
    curve, policy = picture.subplots(1, 2)
    draw_curves(curve, results, part, "score", smoothing=0.05)
    if "iee" in arms:
        _mark_expansions(curve, results, part)
    for name, standing in baselines.lines(Scores(), board):
        if standing.kind == "group":
            curve.axhline(standing.mean, color="grey", linestyle="--", linewidth=1)
            curve.annotate(f"{name} humans", (0, standing.mean), xytext=(4, 3), textcoords="offset points")
    curve.set_title("Score on the board that it trains on")
    picture.legend(loc="outside lower left", ncols=3, frameon=False)
    for arm in arms:
        score = results.tests(part, arm, "score")
        steps = results.tests(part, arm, "steps")
        policy.scatter(score, steps, s=6, alpha=0.5, color=colour_of(part, arm))
    policy.set(xlabel="score", ylabel="steps in a game", title="Steps against score, a dot for each test")
    return picture


def _final_table(results: Results, part: Part, board: str | None) -> str:
    rows = []
    for arm in results.arms_run(part):
        runs = results.finished(part, arm)
        finals = {name: results.finals(part, arm, name) for name in COLUMNS}
        sizes = sorted({run["size"] for run in runs})
        interval = bootstrap_interval(finals["common_score"])
        rows.append([arm, len(runs), ", ".join(sizes), *map(with_error, finals.values()), between(interval)])
    common = (f"Score on {board} (SE)", f"Fill on {board}", f"95% interval of the score on {board}")
    return table(("Arm", "Runs", "Board reached", "Score there (SE)", "Fill there", *common), rows)


def sections(results: Results, part: Part, folder: Path) -> Iterator[str]:
    assert part.common_board
    arms = results.arms_run(part)
    board = part.common_board.board()
    yield f"## {part.title}"
    spent = results.tests(part, arms[0], part.first_arm.axis).max()
    budget = f"{quantity(spent)} training {part.first_arm.learner.unit}"
    yield f"Each run's weights after {budget}, over {FINAL_GAMES} fresh games."
    yield _final_table(results, part, board)
    if len(arms) == 2:
        pairs = {
            "score on its own board": [results.finals(part, arm, "own_score") for arm in arms],
            f"score on {board}": [results.finals(part, arm, "common_score") for arm in arms],
            "score over the whole run": [results.tests(part, arm, "score").mean(axis=1) for arm in arms],
        }
        yield comparison_table("iee against fixed", pairs)
    yield save_figure(draw_figure(results, part, part.common_board), folder / part.figures[0], part.title)
    if part.note:
        yield f"In the paper: {part.note}."
