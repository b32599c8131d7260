"""Arenas: any map that is accepted can be played to its end, from every seat and by every encoding."""

import json

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from game.bomberman.maps import NEVER, turns_until_closed
from game.bomberman.settings import Bomberman
from game.bomberman.state import Item, Tile
from game.catalog import read_settings
from game.core.batch import GameBatch
from game.core.maps import reachable
from game.options.errors import UserError, plain
from game.options.fields import show

from boards import played

ARCADE = Bomberman(rules="arcade")
YARD = "1..x? .#k#. ..... .#.#. ?x..2"


def on(rows, seats=2):
    return Bomberman(rules="arcade", seats=seats, map=rows.replace(" ", "\n"))


def test_the_shipped_arenas_differ_in_look_and_are_fair_to_all_four_starts():
    arenas = [ARCADE.but(map=name) for name in ARCADE.shipped_maps()]
    assert len({arena.look for arena in arenas}) == 6
    for name, arena in zip(ARCADE.shipped_maps(), arenas, strict=True):
        assert plain(arena.map_name) == name
        state = GameBatch.seeded(arena, [3]).states[0]
        assert state["corner"].tolist() == [0, 1, 2, 3]
        for field in ("tile", "item"):
            board = state[field][: state["height"], : state["width"]]
            assert (board == board[::-1]).all()
            assert (board == board[:, ::-1]).all()


def test_a_map_is_laid_out_as_drawn_with_or_without_a_border():
    bordered = " ".join(["#" * 7, *(f"#{row}#" for row in YARD.split()), "#" * 7])
    for text in (YARD, bordered):
        batch = GameBatch.seeded(on(text), [0])
        state = batch.states[0]
        assert (state["width"], state["height"], batch.x.tolist(), batch.y.tolist()) == (5, 5, [[0, 4]], [[0, 4]])
        assert (state["tile"][0, 3], state["tile"][1, 1], state["item"][1, 2]) == (Tile.CRATE, Tile.WALL, Item.KICK)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (YARD.replace("2", "."), "line 5: The map ends with no start for player 2"),
        (YARD.replace("k", "4"), "no start for player 3"),
        (YARD.replace("k", "1"), "line 2: There is a second start for player 1"),
        (YARD.replace(".....", "#####"), "line 5: Walls cut player 2 off"),
        ("1..x. x#x#. ..... .#.#. ....2", "line 1: Player 1 has nowhere to hide"),
        ("1... .... .... ...2", "4x4, and must be from 5x5 to 13x11"),
        ("1.... " + "..... " * 10 + "....2", "line 12: The map is 5x12"),
    ],
)
def test_a_map_that_cannot_be_played_is_refused_with_the_line_and_the_reason(rows, message):
    with pytest.raises(UserError, match=message):
        on(rows)


def test_a_map_is_refused_by_rules_that_take_none_and_for_more_players_than_it_has_starts():
    for rules in ({"rules": "thesis"}, {"rules": "arcade", "rules_version": 1}):
        with pytest.raises(UserError, match="Only the arcade"):
            Bomberman(map="rink", **rules)
    with pytest.raises(UserError, match="Use --seats 2"):
        on(YARD, seats=4)
    assert ARCADE.but(map="rink").but(rules="thesis") == Bomberman()


def test_settings_carry_the_map_itself_and_stored_ones_never_name_a_file(tmp_path):
    path = tmp_path / "Yard.txt"
    path.write_text(YARD.replace(" ", "\n"))
    chosen = Bomberman(rules="arcade", seats=2, map=path)
    with pytest.raises(UserError):
        read_settings(chosen.stored() | {"map": str(path)})
    path.unlink()
    assert read_settings(json.loads(json.dumps(chosen.stored()))) == chosen == chosen.but(map=show(chosen.map))
    assert chosen.map_name == "Yard"
    assert show(read_settings(ARCADE.but(map=" RINK").stored()).map) == "rink"


@st.composite
def any_arena(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    tiles = random.choice(list("......##x?b"), (random.integers(5, 12), random.integers(5, 14)))
    seats = int(random.integers(2, 5))
    tiles.flat[random.choice(tiles.size, seats, replace=False)] = list("1234"[:seats])
    try:
        return on(" ".join(map("".join, tiles)), seats)
    except UserError:
        assume(False)


@settings(max_examples=25)
@given(any_arena())
def test_on_any_map_the_walls_cut_nobody_off_and_leave_a_small_room(arena):
    state = GameBatch.seeded(arena, [0]).states[0]
    closes = turns_until_closed(state)
    not_wall = {(x, y) for y, x in np.ndindex(closes.shape) if state["tile"][y, x] != Tile.WALL}
    walkable = reachable([(int(state["x"][0]), int(state["y"][0]))], not_wall)
    for turn in (0, *np.unique(closes[closes < NEVER])):
        left = {(x, y) for x, y in walkable if closes[y, x] > turn}
        assert reachable([min(left)], left) == left
    assert len(left) <= 13


@settings(max_examples=8)
@given(any_arena())
def test_on_any_map_a_round_ends_and_every_encoding_shows_each_seat_its_own_tile(arena):
    batch = GameBatch.seeded(arena, [0])
    for seat in range(arena.seats):
        for name in ("paper", "rich", "board"):
            encoding = arena.encoding(name)
            seen = encoding.split(encoding.observe(batch.view(batch.all_games, seat)).inputs[0])[0]
            x, y = encoding.tiles(batch.states[0], seat)
            inside = (x >= 0) & (y >= 0) & (x < batch.states["width"]) & (y < batch.states["height"])
            tiles = np.where(inside, batch.states[0]["tile"][y % 11, x % 16], Tile.WALL)
            expected = {"paper": 1 - tiles, "rich": tiles == Tile.WALL, "board": tiles == Tile.FLOOR}
            assert (seen == expected[name]).all()
    assert played(arena, 1).turn <= arena.rule_set.rules.bell
