import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.bomberman.lookahead.action_features import FEATURES
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch

from boards import BombermanBoard, played

THESIS, ARCADE = Bomberman(), Bomberman(rules="arcade")


def maps(arena, seat=0):
    encoding = THESIS.encoding("paper")
    return encoding.split(encoding.observe(arena.view(seat)).inputs[0])


def action_mask(arena, settings=THESIS):
    return "".join(
        letter
        for letter, on in zip("WLUDRB", settings.encoding("rich").observe(arena.view()).action_mask[0], strict=True)
        if on
    )


def test_the_four_maps_are_the_thesiss():
    tile, me, enemy, _ = maps(BombermanBoard("0o#1"))
    assert tile[0, :4].tolist() == [1, 0, -1, 1]
    assert np.argwhere(me).tolist() == [[0, 0]]
    assert np.argwhere(enemy).tolist() == [[0, 3], [6, 6]]


def test_danger_rises_by_fifths_and_is_negative_for_ones_own_bomb():
    arena, seen = BombermanBoard("0...#1"), []
    for own, theirs in ("BB", "WW", "WW", "WW", "WW"):
        seen.append(maps(arena.play(own, theirs))[3][0, [0, 5]])
    np.testing.assert_allclose(seen, [(-n / 5, n / 5) for n in range(1, 6)], rtol=1e-6)


@pytest.mark.parametrize("settings", [THESIS, ARCADE])
@pytest.mark.parametrize("name", Bomberman.encodings)
def test_every_seat_sees_itself_start_at_the_top_left(settings, name):
    batch, encoding, seats = GameBatch.seeded(settings, [4]), settings.encoding(name), np.arange(4)
    for output in (4, 5, 1, 3, 0):
        observation = encoding.observe(batch.view(np.zeros(4, int), seats))
        alike = observation.inputs[
            :, : -len(encoding.channels[-1].columns) or None
        ]  # of two equally near rivals, status names one
        assert (alike == alike[0]).all()
        batch.actions[0] = observation.action_map[:, output]
        batch.step(batch.all_games)
    assert batch.y.tolist() == [[1, batch.states["height"][0] - 2] * 2]


def test_the_mask_rules_out_walls_and_a_bomb_with_no_way_out():
    assert action_mask(BombermanBoard("0.. ###")) == "WR"
    assert action_mask(BombermanBoard("0... ####")) == "WRB"


def test_the_mask_leaves_only_the_way_out_when_time_is_short():
    assert action_mask(BombermanBoard("#.## .0.#").bomb(0, 1, fuse=1)) == "U"


def test_the_mask_knows_of_chains_and_kicks():
    chained = BombermanBoard("....0...", "arcade").bomb(0, 0, 1).bomb(2, 0, 12, blast=4)
    assert action_mask(chained, ARCADE) == "R"
    trapped = BombermanBoard("0......", "arcade").bomb(1, 0, 4)
    trapped.state["kick"] = 1
    assert "R" in action_mask(trapped, ARCADE)


def test_the_look_ahead_sees_a_bomb_that_would_trap_a_rival():
    encoding = ARCADE.encoding("rich")
    features = encoding.split(encoding.observe(BombermanBoard("1.0.....", "arcade").view()).inputs[0])[-2]
    assert features[:, FEATURES.index("traps")].tolist() == [0, 0, 0, 0, 0, 1]


@given(st.integers(0, 1000), st.integers(5, 60))
def test_an_action_is_safe_exactly_when_some_way_of_going_on_survives(seed, turns):
    """Against trying every sequence of five more moves on the real rules, with the others out of the way."""
    match, encoding = played(THESIS, seed, "dodger", turns=turns), THESIS.encoding("rich")
    if not match.playing(0):
        return
    safe = encoding.split(encoding.observe(match.view(0)).inputs[0])[-2][:, FEATURES.index("safe")]
    plans = np.array(list(itertools.product(range(6), *[range(5)] * 5)))
    batch = GameBatch(THESIS, len(plans))
    batch.states[:] = match.batch.states[0]
    for turn in range(6):
        batch.states["over"], batch.actions[:, 0] = False, plans[:, turn]
        batch.step(batch.all_games)
        if turn == 0:
            start = match.batch.states[0]
            moved = (batch.x[:, 0] != start["x"][0]) | (batch.y[:, 0] != start["y"][0])
            useful = (
                moved | (plans[:, 0] == 0) | ((plans[:, 0] == 5) & (start["fuse"][start["y"][0], start["x"][0]] == 0))
            )
    survived = (batch.states["alive"][:, 0] > 0) & useful
    assert [bool(survived[plans[:, 0] == action].any()) for action in range(6)] == (safe > 0).tolist()


@pytest.mark.parametrize("name", Bomberman.encodings)
def test_what_crates_hide_cannot_be_seen_until_they_break(name):
    """Two games that differ only in the world's stream, each with a bomb burning beside crates."""
    batch = GameBatch.seeded(ARCADE, [3, 3])
    batch.world_rngs["key"][1] = 5
    encoding = ARCADE.encoding(name)
    for actions in ["R", "R", "B", *"LLD", *"W" * 13]:
        first, second = encoding.observe(batch.view(batch.all_games, 0)).inputs
        assert (first == second).all()
        batch.actions[:] = encoding.observe(batch.view(np.zeros(4, int), np.arange(4))).action_map[
            :, "WLUDRB".index(actions)
        ]
        batch.step(batch.all_games)
        if batch.events[0, 0, Bomberman.events.index("crate")]:
            break
    assert (batch.states["item"][0] != batch.states["item"][1]).any()


def board_maps(arena):
    """Each map as the offsets from the player that are lit in it."""
    encoding = arena.batch.settings.encoding("board")
    parts = encoding.split(encoding.observe(arena.view()).inputs[0])
    return {
        channel.name: {(x - len(part) // 2, y - len(part) // 2) for y, x in np.argwhere(part).tolist()}
        for channel, part in zip(encoding.channels[:-1], parts, strict=False)
    }


def test_the_board_encoding_is_centred_on_the_player_and_shows_the_cross_that_a_bomb_reaches():
    maps = board_maps(BombermanBoard(".0.o1 #.###").bomb(2, 0, fuse=2, owner=0))
    assert maps["floor"] == {(-1, 0), (0, 0), (1, 0), (3, 0), (0, 1)}
    assert (maps["crates"], maps["rivals"], maps["bombs"]) == ({(2, 0)}, {(3, 0)}, {(1, 0)})
    assert maps["blast in 2"] == maps["own blast"] == {(-1, 0), (0, 0), (1, 0), (2, 0)}
    assert maps["blast in 1"] == set()


def test_the_board_encoding_foresees_no_chain_and_masks_nothing():
    arena = BombermanBoard("....0.", "arcade").bomb(0, 0, 1).bomb(2, 0, 12)
    maps = board_maps(arena)
    assert (0, 0) in maps["blast in 9+"] - maps["blast in 1"]
    assert ARCADE.encoding("board").observe(arena.view()).action_mask.all()
