"""The moments at which a run first did something, found from its own tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ai.experiments.published import THESIS, THESIS_BEST
from ai.viewer.story import glossary
from ai.viewer.story.facts import Columns, measure_text
from game.bomberman.settings import Bomberman
from game.core.kernel import Array
from game.core.settings import Settings
from game.options.formatting import figure, label

COMMON = 0.25  # of the games: an ending that was never this common was never a habit
RELAPSE = 0.35  # an ending that becomes this common again had not been overcome
RARE = 0.1
LASTING = 3  # tests in a row, so that one lucky test is no milestone
THRESHOLDS = {
    "win_rate": {0.5: "Wins half its games", 0.9: "Wins 9 games in 10"},
    "fill": {0.25: "Fills a quarter of the board", 0.5: "Fills half the board", 0.8: "Fills most of the board"},
}


@dataclass(frozen=True)
class Milestone:
    title: str
    steps: int
    steps_before: int  # a test at which it was still far from this
    evidence: str  # one sentence, with the figures


def is_thesis_game(settings: Settings) -> bool:
    """Whether the thesis's results are for this game, in any version of its rules."""
    return settings.stored() | {"rules_version": 0} == Bomberman().stored() | {"rules_version": 0}


def board_areas(columns: Columns) -> Array:
    if "width" in columns and "height" in columns:
        return columns["width"] * columns["height"]
    return np.zeros(len(columns["total_steps"]))


def board_name(columns: Columns, row: int) -> str:
    return f"{columns['width'][row]:.0f}×{columns['height'][row]:.0f}"


def _first_lasting(holds: Array, tests: int) -> int | None:
    """The first row from which it holds for that many tests."""
    if len(holds) < tests:
        return None
    rows = np.flatnonzero(np.lib.stride_tricks.sliding_window_view(holds, tests).all(axis=1))
    return int(rows[0]) if len(rows) else None


def _milestone(columns: Columns, title: str, row: int, row_before: int, evidence: str) -> Milestone:
    steps = columns["total_steps"]
    return Milestone(title, int(steps[row]), int(steps[row_before]), evidence)


def _plays_better(settings: Settings, columns: Columns) -> Array:
    """For each test, than at the start. Dying sooner can save points, and starving instead of crashing gains a few."""
    scores = columns[settings.score]
    if not settings.has_opponents:
        return scores > 2 * scores[0]
    wins = columns.get("win_rate", scores)
    return (scores > scores[0]) & (wins > wins[0])


def _overcome_endings(settings: Settings, columns: Columns) -> Iterator[Milestone]:
    """It must also play better than it did, or it has only swapped one way of losing for another."""
    scores = columns.get(settings.score)
    for ending in settings.endings[1:]:
        shares = np.nan_to_num(columns.get(f"end: {ending}", np.zeros(1)))
        if scores is None or shares.max() < COMMON:
            continue
        last_common = int(np.flatnonzero(shares >= min(RELAPSE, shares.max()))[-1])
        worst = int(np.flatnonzero(shares[: last_common + 1] >= 0.9 * shares.max())[-1])
        is_later = np.arange(len(shares)) > last_common
        is_better = _plays_better(settings, columns) & (scores > scores[worst])
        row = _first_lasting(is_later & (shares <= RARE) & is_better, LASTING)
        if row is not None:
            evidence = (
                f"“{glossary.ending_name(ending).capitalize()}” fell from {shares[worst]:.0%} of its games "
                f"to {shares[row]:.0%}."
            )
            yield _milestone(columns, glossary.overcoming(ending), row, worst, evidence)


def _passing(
    columns: Columns, title: str, measure: str, level: float, passed: Array, tests: int
) -> Iterator[Milestone]:
    """Nothing if it never passed the level, or had from the start."""
    row = _first_lasting(passed, tests)
    if not row:
        return
    values = columns[measure]
    far_below = np.flatnonzero(values[:row] <= values[0] + max(level - values[0], 0) / 3)
    before = int(far_below[-1]) if len(far_below) else 0
    evidence = (
        f"Its {label(measure)} went from {measure_text(measure, values[before])} "
        f"to {measure_text(measure, values[row])}."
    )
    yield _milestone(columns, title, row, before, evidence)


def _expansions(columns: Columns) -> Iterator[Milestone]:
    for row in np.flatnonzero(np.diff(board_areas(columns)) > 0).tolist():
        evidence = f"It did well enough on {board_name(columns, row)}, so the board grew."
        yield _milestone(columns, f"Moves up to the {board_name(columns, row + 1)} board", row + 1, row, evidence)


def find_milestones(settings: Settings, columns: Columns, people: Sequence[tuple[str, float]] = ()) -> list[Milestone]:
    """In order of time. `people` are names with their mean scores, on the board that the run is on now."""
    if not columns:
        return []
    areas = board_areas(columns)
    on_this_board = areas == areas[-1]
    found = [*_overcome_endings(settings, columns), *_expansions(columns)]
    for measure, titles in THRESHOLDS.items():
        if measure not in columns or areas[0] != areas[-1]:  # on a growing board, the growth is the story
            continue
        for level, title in titles.items():
            found += _passing(columns, title, measure, level, columns[measure] >= level, 2)
    rivals = list(people)
    if is_thesis_game(settings):
        rivals.append(("the thesis's best", THESIS[THESIS_BEST][settings.score][0]))
    if settings.score in columns:
        for name, mean in rivals:
            passed = on_this_board & (columns[settings.score] > mean)
            for milestone in _passing(columns, f"Passes {name}", settings.score, mean, passed, 1):
                found.append(replace(milestone, evidence=f"{milestone.evidence} The mean to beat was {figure(mean)}."))
    return sorted(found, key=lambda milestone: milestone.steps)


def headline(milestones: Sequence[Milestone], steps: int) -> str:
    """What to say of the learner at this age."""
    reached = [milestone for milestone in milestones if milestone.steps <= steps]
    if reached:
        return reached[-1].title  # of those that came together, the last is the greatest
    if steps == 0:
        return "It knows nothing yet"
    return "Trying things out"
