import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.players import Script
from game.core.rng import game_seeds
from game.snake import maps, noise
from game.snake.drawing import spine
from game.snake.encodings.moves import ROOM
from game.snake.encodings.rich import move_features
from game.snake.search import search
from game.snake.settings import Snake
from game.snake.state import DX, DY, Tile

from boards import SnakeBoard, played

boards = st.builds(
    Snake, st.tuples(st.integers(6, 64), st.integers(5, 48)), st.sampled_from(["none", "paper", "dense"])
)


def test_food_scores_and_grows_and_an_empty_step_costs():
    pit = SnakeBoard("###### #12ag# #....# #....# ######")
    assert (pit.play("R").state["score"][0], pit.state["length"][0], pit.state["reward"][0]) == (1, 3, 1)
    assert (pit.play("R").state["score"][0], pit.state["length"][0], pit.state["reward"][0]) == (6, 4, 5)
    assert SnakeBoard("###### #12..# #....# #...a# ######").play("R").state["reward"][0] == pytest.approx(-0.1)


@pytest.mark.parametrize(("move", "ending"), [("U", "own body"), ("R", "own body"), ("L", "wall"), ("D", None)])
def test_a_wall_the_neck_and_even_the_tail_kill(move, ending):
    pit = SnakeBoard("###### #12..# #43..# #...a# ######").play(move)
    assert pit.ending == ending
    assert (pit.state["reward"][0] == -5) == bool(ending)


def test_filling_the_board_is_a_win():
    pit = SnakeBoard("###### #123a# ###### ###### ######").play("R")
    assert (pit.ending, pit.state["reward"][0]) == ("board filled", 1)


def test_a_snake_starves_after_forty_steps_on_a_small_board():
    pit = SnakeBoard("###### #12..# #....# #....# ######")
    for step in range(40):
        assert pit.ending is None
        pit.state["tile"][pit.state["tile"] > Tile.WALL] = Tile.EMPTY
        pit.play("DLUR"[step % 4])
    assert pit.ending == "starved"
    assert GameBatch.seeded(Snake(), [0]).states["patience"] == 2 * 10 * 6


def test_a_golden_apple_lasts_its_time_and_then_vanishes():
    pit = SnakeBoard("###### #12#g# #..#a# #..### ######")
    for step in range(30):
        if step <= (6 + 5) // 3:
            assert pit.state["tile"][1, 4] == Tile.GOLDEN
        pit.state["tile"][1:3, 1:3] = Tile.EMPTY
        pit.play("DLUR"[step % 4])
    assert pit.state["tile"][1, 4] != Tile.GOLDEN


@given(boards, st.integers(0, 2**48 - 1))
def test_a_new_board_is_walled_in_connected_and_clear_at_the_start(settings, seed):
    state, (width, height) = GameBatch.seeded(settings, [seed]).states[0], settings.size
    free = state["tile"][:height, :width] != Tile.WALL
    assert not (free[[0, -1]].any() or free[:, [0, -1]].any())
    assert (ndimage.label(free)[1], free.sum()) == (1, state["open_area"])
    assert not state["tile"][height // 2 - 1 : height // 2 + 1, width // 2 - 2 : width // 2 + 2].any()
    assert spine(state).tolist() == [[width // 2, height // 2], [width // 2 + 1, height // 2]]


@given(boards, st.integers(0, 1000), st.integers(1, 150))
def test_the_body_stays_one_chain_and_food_is_counted_right(settings, seed, turns):
    state = played(settings, seed, turns=turns).batch.states[0]
    body, tiles = spine(state).astype(int), state["tile"][: state["height"], : state["width"]]
    assert len(body) == state["length"][0]
    assert (np.abs(np.diff(body, axis=0)).sum(axis=1) == 1).all()
    assert not tiles[body[:, 1], body[:, 0]].any()
    assert ((tiles == Tile.APPLE).sum(), (tiles == Tile.GOLDEN).sum()) == (state["apples"], state["goldens"])


def test_a_dense_maze_has_long_walls_and_room_to_turn_everywhere():
    for state in GameBatch.seeded(Snake("24x16", "dense"), range(20)).states:
        walls = state["tile"][1:15, 1:23] == Tile.WALL
        assert 0.15 < walls.mean() < 0.35
        assert walls.sum() / ndimage.label(walls)[1] > 4
        assert (ndimage.binary_opening(~walls, np.ones((2, 2))) == ~walls).all()


def test_the_noise_file_is_the_simplex_field_that_it_claims_to_be():
    assert np.mean(noise.make_field() == maps.NOISE) > 0.999


@pytest.mark.parametrize(("size", "published"), [("6x5", (5.91, 7.38, 26.0, 0.24)), ("12x8", (7.48, 8.33, 77.6, 3.18))])
def test_a_cautious_random_player_scores_as_in_the_authors_program(size, published):
    settings, seeds = Snake(size), game_seeds("eval", 0, 20_000)
    results = evaluate(settings, Script(settings, "dodger"), [], seeds)
    means, (width, height) = results.means(), settings.size
    walls = (width - 2) * (height - 2) - np.mean(results.measures["length"] / results.measures["fill"])
    assert (means["score"], means["length"], means["steps"], walls) == pytest.approx(published, rel=0.08)


def test_the_scripted_player_fills_most_of_the_board():
    assert evaluate(Snake(), Script(Snake(), "scripted"), [], game_seeds("eval", 0, 200)).means()["fill"] >= 0.65


def test_the_papers_matrix_has_a_small_board_at_its_top_left():
    pit = SnakeBoard("###### #123.# #.a.g# #....# ######")
    matrix = pit.settings.encoding("paper").observe(pit.view()).inputs.reshape(8, 12) * 6
    np.testing.assert_allclose(matrix[1:3, :6], [[1, 4, 5, 6, 0, 1], [1, 0, 2, 0, 3, 1]], atol=1e-6)
    assert not (matrix[5:].any() or matrix[:, 6:].any())


def test_the_rich_view_turns_with_the_head():
    east, south = (
        SnakeBoard("###### #12a.# #....# #....# #....# ######"),
        SnakeBoard("###### #...1# #...2# #...a# #....# ######"),
    )
    sights = [pit.settings.encoding("rich").observe(pit.view()) for pit in (east, south)]
    assert (sights[0].inputs == sights[1].inputs).all()
    assert sights[0].action_mask.tolist() == [[False, True, True]]
    assert (sights[0].action_map.tolist(), sights[1].action_map.tolist()) == ([[0, 2, 3]], [[2, 3, 1]])


def test_the_search_keeps_out_of_a_dead_end_even_for_food():
    pit = SnakeBoard("####### #123a.# #...### #...### #######")
    observation = pit.settings.encoding("rich").observe(pit.view())
    assert observation.action_mask.tolist() == [[False, True, True]]
    assert search(pit.view(), observation, observation.action_mask).tolist() == [[False, False, True]]


@pytest.mark.parametrize("settings", [Snake("64x48"), Snake("48x32", "dense"), Snake("24x16", "none")])
def test_the_room_beyond_each_move_is_the_free_region_that_it_enters(settings):
    match, encoding = played(settings, 3, turns=0), settings.encoding("rich")
    while match.turn < 4000 and not match.over:
        if match.turn % 50 == 0:
            state, observation = match.batch.states[0], encoding.observe(match.view(0))
            board = np.s_[: state["height"], : state["width"]]
            free = (state["tile"][board] != Tile.WALL) & (state["laid"][board] <= state["cleared"])
            regions, _ = ndimage.label(free)
            for action, features in zip(observation.action_map[0], move_features(observation.inputs)[0], strict=True):
                region = regions[state["y"][0] + DY[action], state["x"][0] + DX[action]]
                assert round(features[ROOM] * free.sum()) == (free & (regions == region)).sum()
        match.play(match.choices([Script(settings, "scripted")], {}))
    assert match.batch.states["length"][0, 0] > 100


def test_the_board_encoding_faces_up_and_shows_which_way_the_body_runs():
    board = SnakeBoard("####### #.1..g# #.23..# #.....# #######")  # heading right
    encoding = board.settings.encoding("board")
    observation = encoding.observe(board.view())
    parts = dict(
        zip((channel.name for channel in encoding.channels), encoding.split(observation.inputs[0]), strict=True)
    )

    def lit(name):
        """As tiles ahead of the head and to its right."""
        return [(5 - row, column - 5) for row, column in np.argwhere(parts[name]).tolist()]

    assert (lit("food"), lit("body ahead"), lit("body right")) == ([(2, -1)], [(-1, 0)], [(-1, -1)])
    assert len(lit("free")) == 12
    food, free, tail = parts["around"]
    assert (np.flatnonzero(food).tolist(), np.flatnonzero(tail).tolist(), free.sum()) == ([0], [5], pytest.approx(1))
    assert observation.action_mask.all()
