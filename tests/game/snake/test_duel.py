import itertools
import os

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from game.catalog import read_settings
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.players import Script
from game.options.errors import UserError
from game.snake.drawing import Scene, spine
from game.snake.duel.tide import move_tide
from game.snake.encodings import duel_rich
from game.snake.settings import Snake
from game.snake.state import DX, DY, Ending, Event, Tile

from boards import DuelBoard, played

GAMES = int(os.environ.get("FUSEFANG_DUEL_GAMES", "40"))
DENSE = Snake("24x16", "dense", "duel")
BY_SEAT = ("x", "y", "heading", "length", "hunger", "score", "ending", "events", "reward")
duels = st.builds(
    Snake,
    st.tuples(st.integers(12, 64), st.integers(8, 48)),
    st.sampled_from(["none", "paper", "dense"]),
    st.just("duel"),
    st.integers(2, 4),
)


@numba.njit
def tide_alone(state):
    """With no snakes to end the round first."""
    move_tide(state)


def tiles_of(state):
    return state["tile"][: state["height"], : state["width"]]


def test_whoever_reaches_food_first_takes_it_and_only_that_snake_grows():
    board = DuelBoard("ab*.. kl...").play("R", "R")
    assert (board.picture(), board.batch.scores.tolist()) == ("abc.. .kl..", [[1, 0]])


@pytest.mark.parametrize(
    ("text", "endings"),
    [("abc.lk.", ["won", "head-on"]), (".ab.mlk", ["head-on", "won"]), (".ab*lk.", ["head-on", "head-on"])],
)
def test_the_longer_snake_wins_a_head_on_meeting_and_equals_draw(text, endings):
    assert DuelBoard(text).play("R", "L").endings == endings


def test_the_longer_snake_wins_when_two_would_swap_tiles():
    assert DuelBoard("abclk").play("R", "L").endings == ["won", "rival's body"]


def test_a_rivals_tail_kills_although_it_is_about_to_move():
    board = DuelBoard("abckl.").play("R", "R")
    assert board.endings == ["rival's body", "won"]
    assert board.batch.scores.tolist() == [[0, 10 + 25]]


def test_of_the_last_snakes_to_crash_together_the_longest_wins():
    assert DuelBoard("ab#. klm#").play("R", "R").endings == ["wall", "won"]


def test_a_dead_snake_turns_into_apples_while_the_others_play_on():
    board = DuelBoard("abcde# kl.... AB....").play("R", "R", "R")
    assert (board.picture(), board.endings) == ("*.*.*# .kl... .AB...", ["wall", None, None])
    assert not board.state["over"]


def test_three_heads_on_one_tile_leave_the_longest_who_is_credited_with_both():
    board = DuelBoard("abc.lk ...B.. ...A.. KL....").play("R", "L", "U", "R")
    assert board.endings == [None, "head-on", "head-on", None]
    assert board.batch.events[0, :, Event.KILL].tolist() == [2, 1, 1, 0]


def test_the_tide_is_announced_and_spares_a_head_that_steps_out_of_it():
    board = DuelBoard("ab.... ...... ...... .kl...")
    board.state["turn"] = board.state["flood_turn"] - 19
    assert Scene(0).alert(board.state) == ""
    board.state["turn"] += 18
    assert Scene(0).alert(board.state) == "The tide is coming in"
    assert board.play("R", "R").picture() == "#ab### #..... #..... #.kl.."
    assert board.play("DU", "RR").endings == ["the tide", "won"]


@pytest.mark.parametrize("settings", [Snake(rules="duel"), DENSE, DENSE.but(seats=4), DENSE.but(map="rings")])
def test_the_tide_never_cuts_the_land_in_two_and_takes_all_of_it_in_the_end(settings):
    for state in GameBatch.seeded(settings, range(3)).states:
        while state["open_area"]:
            state["turn"] += 1
            tide_alone(state)
            land = tiles_of(state) != Tile.WALL
            assert (ndimage.label(land)[1], land.sum()) == (land.any(), state["open_area"])
        assert state["turn"] < 90 * settings.pace


@given(duels, st.integers(0, 2**48 - 1))
def test_every_snake_starts_on_one_colour_with_a_clear_road_and_the_same_view(settings, seed):
    batch = GameBatch.seeded(settings, [seed])
    state, seats = batch.states[0], np.arange(settings.seats)
    tiles = tiles_of(state)
    assert ndimage.label(tiles != Tile.WALL)[1] == 1
    assert len(set((batch.x[0] + batch.y[0]) % 2)) == 1
    assert (tiles == Tile.APPLE).sum() == state["apples"]
    if settings.seats != 3:  # where the empty corner may keep an apple that the others lie on
        assert (tiles == tiles[::-1, ::-1]).all()
    if settings.seats == 4:
        assert (tiles == tiles[::-1]).all()
    for seat, ahead in itertools.product(seats, range(int(settings.pace) + 2)):
        heading = state["heading"][seat]
        assert tiles[state["y"][seat] + ahead * DY[heading], state["x"][seat] + ahead * DX[heading]] != Tile.WALL
    if settings.seats == 2:
        inputs = settings.encoding("board").observe(batch.view(np.zeros(2, int), seats)).inputs
        assert (inputs[0] == inputs[1]).all()


def reseated(batch, order):
    """Seat n of the copy is seat `order[n]` of the original."""
    twin = batch.copy()
    for field in BY_SEAT:
        twin.states[field][:, : len(order)] = batch.states[field][:, order]
    twin.states["owner"] = np.argsort(order)[batch.states["owner"]]
    return twin


@pytest.mark.parametrize("order", [[1, 0], [1, 2, 0], [2, 1, 0], [3, 2, 1, 0], [1, 2, 3, 0], [0, 2, 1, 3]])
def test_no_outcome_depends_on_the_order_of_the_seats(order):
    settings = Snake(rules="duel", seats=len(order))
    batch = GameBatch.seeded(settings, range(10 * GAMES))
    twin = reseated(batch, order)
    while not batch.states["over"].all():
        batch.ask(Script(settings, "dodger"), True)
        twin.actions[:] = batch.actions[:, order]
        batch.step(batch.all_games)
        twin.step(twin.all_games)
    for field in BY_SEAT:
        assert (twin.states[field][:, : len(order)] == batch.states[field][:, order]).all()
    for field in ("turn", "over", "tile", "laid"):
        assert (twin.states[field] == batch.states[field]).all()
    assert set(batch.endings.flat) == set(range(1, len(settings.endings) + 1))


@given(st.integers(2, 4), st.integers(0, 1000), st.integers(1, 300))
def test_each_body_stays_one_chain_and_food_is_counted_right(seats, seed, turns):
    settings = Snake("16x11", "dense", "duel", seats)
    batch = GameBatch.seeded(settings, [seed])
    for _ in range(turns):
        batch.ask(Script(settings, "scripted"), True)
        batch.step(batch.all_games)
    state = batch.states[0]
    tiles = tiles_of(state)
    for seat in np.flatnonzero(batch.endings[0] <= Ending.WON):
        body = spine(state, seat).astype(int)
        assert (len(body), body[-1].tolist()) == (state["length"][seat], [state["x"][seat], state["y"][seat]])
        assert (np.abs(np.diff(body, axis=0)).sum(axis=1) == 1).all()
        assert (tiles[body[:, 1], body[:, 0]] <= Tile.WALL).all()
    assert ((tiles == Tile.APPLE).sum(), (tiles == Tile.GOLDEN).sum()) == (state["apples"], state["goldens"])


def test_the_scripted_player_shuns_a_meeting_that_it_would_lose_even_for_food():
    board = DuelBoard("........ .ab*mlk. ........")
    script = Script(board.settings, "scripted")
    assert Snake.actions[script.act(board.view(0))[0]] != "right"
    assert Snake.actions[script.act(board.view(1))[0]] == "left"


def test_the_scripted_player_beats_the_dodger():
    results = evaluate(DENSE, Script(DENSE, "scripted"), [Script(DENSE, "dodger")], np.arange(GAMES))
    assert results.means()["win_rate"] >= 0.9


@pytest.mark.parametrize("name", ["board", "rich"])
def test_an_encoding_tells_rivals_from_the_snake_itself_and_longer_from_shorter(name):
    board = DuelBoard("....mlk ab..... .......")
    encoding = board.settings.encoding(name)

    def lit(seat, channel):
        """As tiles ahead of the head and to its right."""
        parts = encoding.split(encoding.observe(board.view(seat)).inputs[0])
        part = parts[[known.name for known in encoding.channels].index(channel)]
        return [(len(part) // 2 - row, column - len(part) // 2) for row, column in np.argwhere(part).tolist()]

    assert (lit(0, "longer heads"), lit(0, "shorter heads")) == ([(3, -1)], [])
    assert (lit(1, "longer heads"), lit(1, "shorter heads")) == ([], [(3, -1)])
    assert lit(0, "own body") == [(0, 0), (-1, 0)]
    assert (3, -1) in set(lit(0, "rivals")) - set(lit(0, "free"))


def test_the_papers_matrix_has_shades_for_rivals_and_the_coming_tide():
    board = DuelBoard("..... abc.. .lk*.")
    board.state["turn"] = board.state["flood_turn"] - 5
    matrix = board.settings.encoding("paper").observe(board.view()).inputs.reshape(10, 14) * 9
    np.testing.assert_allclose(matrix[1:4, 1:6], [[9, 9, 9, 9, 9], [4, 5, 6, 0, 0], [9, 8, 7, 2, 0]], atol=1e-5)


def test_the_look_ahead_sees_a_door_that_a_rival_can_shut_and_the_search_keeps_out_of_it():
    board = DuelBoard("abcd...# ###.##.# ###.##.# ###.#kl#")
    observation = board.settings.encoding("rich").observe(board.view())
    _, ahead, right = duel_rich.move_features(observation.inputs)[0]
    assert ahead[duel_rich.LASTS] < right[duel_rich.LASTS] == 1
    assert board.batch.engine.search(board.view(), observation, observation.action_mask).tolist() == [[0, 0, 1]]


def test_someone_slow_to_react_takes_a_rival_to_have_gone_straight_on():
    board = DuelBoard("ab..... klmn... ...o...")
    before = board.batch.states.tobytes()
    seen = board.batch.engine.delay(board.view(), 1).states[0]
    assert spine(seen, 1).tolist() == [[x, 2] for x in range(1, 6)]
    assert (spine(seen, 0) == spine(board.state, 0)).all()
    assert board.batch.states.tobytes() == before


def test_a_turn_that_a_wall_forces_is_foreseen():
    board = DuelBoard("ab..... klmn#.. ...o...")
    seen = board.batch.engine.delay(board.view(), 1).states[0]
    assert (spine(seen, 1) == spine(board.state, 1)).all()


def test_a_round_between_four_ends_with_at_most_one_winner():
    match = played(DENSE.but(seats=4), 1)
    assert (match.over, len(match.winners())) == (True, 1)


def test_settings_from_before_the_duel_mean_the_solo_game():
    assert read_settings({"game": "snake", "size": "9x8", "maze": "paper"}) == Snake("9x8", rules="solo")


def test_a_duel_is_refused_a_board_too_small_and_a_solo_game_more_seats():
    with pytest.raises(UserError, match="at least 12x8"):
        Snake("6x5", rules="duel")
    with pytest.raises(UserError, match="--rules duel"):
        Snake(seats=3)
    assert Snake("6x5").but(rules="duel").seating(4).but(rules="solo") == Snake("12x8")


def test_a_slow_players_search_keeps_clear_of_where_a_longer_rival_may_have_turned():
    board = DuelBoard("......... ......... .klmno... ......... ..ab..... .........")
    rich = board.settings.encoding("rich")

    def allows_going_up(view):
        observation = rich.observe(view)
        return board.batch.engine.search(view, observation, observation.action_mask)[0, 0]

    assert allows_going_up(board.view())
    assert not allows_going_up(board.batch.engine.delay(board.view(), 1))
