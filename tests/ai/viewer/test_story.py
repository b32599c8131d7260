import itertools
import math
from pathlib import Path

import numpy as np
import pytest

from ai.learners.qlearning.config import QLearning
from ai.training.plan import Plan
from ai.training.status import Status
from ai.viewer.story import curves, facts, show
from ai.viewer.story.milestones import find_milestones
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake
from game.ui.toolkit.theme import SERIES


def table(**columns):
    rows = len(next(iter(columns.values())))
    named = {
        name.replace("end_", "end: ").replace("own_", "own "): np.array(values, float)
        for name, values in columns.items()
    }
    return {"total_steps": np.arange(rows) * 100.0} | named


def found(settings, columns, people=()):
    return [(each.title, each.steps) for each in find_milestones(settings, columns, people)]


def test_milestones_come_from_the_tests_in_order_of_time():
    columns = table(
        points=[-300, -200, -100, 0, 50, 100, 200],
        win_rate=[0, 0.6, 0.1, 0.5, 0.6, 0.7, 0.8],
        end_own_bomb=[0.7, 0.8, 0.05, 0, 0.1, 0, 0],
    )
    assert found(Bomberman(), columns, [("you", 150)]) == [
        ("Stops bombing itself", 200),
        ("Wins half its games", 300),
        ("Passes the thesis's best", 500),
        ("Passes you", 600),
    ]
    assert find_milestones(Bomberman(), columns)[0].steps_before == 100
    assert "Passes the thesis's best" not in dict(found(Bomberman(rules="arcade"), columns))


def test_a_run_that_learns_nothing_has_no_milestones():
    assert found(Bomberman(), table(points=[-300] * 9, win_rate=[0.1] * 9, end_own_bomb=[0.8] * 9)) == []


def test_swapping_one_death_for_another_or_relapsing_is_no_milestone():
    assert found(Bomberman(), table(points=[-280, -450, -430, -400], end_own_bomb=[0.7, 0, 0, 0])) == []
    dies_sooner = table(points=[-280, -150, -150, -150], win_rate=[0.06, 0, 0, 0], end_own_bomb=[0.7, 0, 0, 0])
    assert found(Bomberman(), dies_sooner) == []
    assert found(Snake(), table(score=[0.7, 1.8, 0.8, 0.8], end_wall=[0.4, 0, 0, 0])) == []
    assert found(Snake(), table(score=[0, 1, 2, 3, 20], end_wall=[0.4, 0, 0, 0, 0.6])) == []


def test_each_expansion_of_the_board_is_a_milestone():
    columns = table(score=[0, 7, 2], fill=[0.1, 0.8, 0.2], width=[6, 6, 7], height=[5, 5, 6])
    assert found(Snake(), columns) == [("Moves up to the 7×6 board", 200)]


def test_the_show_skips_a_plateau_and_stops_at_each_clear_gain():
    columns = table(score=[0, 1, 2, 30, 31, 60, 100, 99, 100])
    stops = [0]
    while (stop := show.next_stop(columns, "score", [], stops[-1])) is not None:
        stops.append(stop)
    assert stops == [0, 300, 500, 600]


def test_the_rows_of_ages_are_distinct_and_run_from_first_to_last():
    history = [Path(f"{100 * place}.safetensors") for place in range(9)]
    for count in range(2, 9):
        chosen = show.ages(history, table(score=[0, 0, 0, 0, 90, 90, 90, 95, 100]), "score", count)
        assert (len(set(chosen)), chosen[0], chosen[-1]) == (count, history[0], history[-1])


@pytest.mark.parametrize("settings", [Bomberman(), Bomberman(rules="arcade"), Snake(), Snake(rules="duel")])
def test_each_ending_has_a_colour_of_its_own(settings):
    colours = [SERIES[curves.ending_slot(settings, ending)] for ending in settings.endings]
    assert min(math.dist(*pair) for pair in itertools.combinations(colours, 2)) > 80


def test_the_header_keeps_up_with_the_curves_when_the_status_lags():
    plan = Plan.of(Bomberman(), QLearning())
    text = facts.progress_text(plan, Status("training", spent=2), table(games=[0, 70_000]))
    assert text.startswith("7 of 100 generations")
