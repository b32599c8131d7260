"""Each overlay, on a network whose answer is known."""

import numpy as np
import pytest

from ai.agents.bot import Bot
from ai.agents.spec import BotSpec
from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.snake.settings import Snake
from game.ui.board import overlay_values

from boards import BombermanBoard, SnakeBoard, played

THESIS = Bomberman()


def linear_bot(output, settings, weight, bias=0):
    weights = {"0.weight": weight.astype(np.float32), "0.bias": np.zeros(len(weight), np.float32) + np.float32(bias)}
    spec = BotSpec(
        learner="by hand",
        settings=settings,
        board=settings,
        encoding_name="rich" if output == "policy" else "paper",
        encoding_version=1,
        network="relu-mlp",
        output=output,
        games=0,
        steps=0,
        discount=0.95,
    )
    return Bot(spec, weights)


def test_the_value_of_each_tile_is_that_of_standing_there_in_any_seat():
    weight = np.zeros((6, 4, 7, 7))
    weight[2, 1] = 10 * np.arange(7)[:, None] + np.arange(7)  # by where it sees itself
    bot, arena = linear_bot("q-values", THESIS, weight.reshape(6, -1)), BombermanBoard("0.o. #.#2")
    values = overlay_values.tile_values(THESIS, bot, arena.state, 0)
    np.testing.assert_array_equal(values[:2, :4], [[0, 1, np.nan, 3], [np.nan, 11, np.nan, 13]])
    assert overlay_values.tile_values(THESIS, bot, arena.state, 2)[0, :2].tolist() == [
        6,
        5,
    ]  # it sees the board mirrored


def test_the_value_of_each_snake_tile_is_that_of_food_there():
    pit = SnakeBoard("###### #12..# #...a# #....# ######")
    weight = np.zeros((4, pit.settings.encoding("rich").size))
    weight[3, 2 * 81 + 3 * 9 + 4] = 10  # food straight ahead
    values = overlay_values.tile_values(pit.settings, linear_bot("policy", pit.settings, weight), pit.state, 0)
    np.testing.assert_allclose(values[1:3, 1:5], [[np.nan, np.nan, 6, 0], [0, 0, 0, 0]], atol=1e-6)


def test_attention_falls_on_the_one_input_that_the_decision_depends_on():
    weight = np.zeros((6, 4, 7, 7))
    weight[4, 3, 0, 2] = 12  # right, for danger at (2, 0)
    weight[:, 0] = 1  # moves every action alike, so decides nothing
    bot, arena = linear_bot("q-values", THESIS, weight.reshape(6, -1)), BombermanBoard("0...").bomb(2, 0, fuse=1)
    weights = overlay_values.input_weights(bot, bot.inspect(arena.view()).observation.inputs[0])
    expected = np.zeros((7, 7))
    expected[0, 2] = 12 - 12 / 6
    np.testing.assert_allclose(overlay_values.on_tiles(bot, weights, arena.state, 0), expected, atol=1e-4)


def test_the_arrows_values_are_by_real_direction_in_a_mirrored_seat():
    bot = linear_bot("q-values", THESIS, np.zeros((6, 196)), bias=[0, 1, 2, 3, 4, 5])
    assert bot.inspect(BombermanBoard("0.2").view(2)).values.tolist() == [[0, 4, 2, 3, 1, 5]]


def test_a_bot_that_goes_straight_visits_one_row_and_dies_at_its_end():
    settings = Snake(maze="none")
    ahead = linear_bot("policy", settings, np.zeros((4, settings.encoding("rich").size)), bias=[0, 1, 0, 0])
    found = overlay_values.habits(settings, ahead, games=20)
    assert found.visits[4, 8:11].tolist() == pytest.approx([0.25, 0.25, 0.5])
    assert found.deaths[4, 10] == found.deaths.sum() == 1


def test_wins_are_not_counted_as_deaths():
    assert 0.8 < overlay_values.habits(THESIS, Script(THESIS, "wait")).deaths[0, 0] < 0.97


def test_regret_is_the_gap_between_the_bots_favourite_and_the_move_made():
    replay = played(THESIS, 2, turns=30).replay()
    values = np.array([0, 1, 2, 3, 4, 9])
    regret = overlay_values.regrets(replay, 0, linear_bot("q-values", THESIS, np.zeros((6, 196)), bias=values))
    np.testing.assert_array_equal(regret[:8], 9 - values[replay.actions[:8, 0]])
    assert overlay_values.worst_moments(np.array([0, 3, 0, 7, 1]), 2) == [1, 3]
