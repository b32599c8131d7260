"""The `game` that a bot file may take."""

import contextlib
import copy
import random

import numpy as np
import pytest

from ai.agents.hosting import process
from ai.agents.hosting.game_view import Game, GameKind, describe_game
from ai.agents.registry import load_player
from game.bomberman.settings import Bomberman
from game.bomberman.state import Item, Tile
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.players import Script
from game.snake.settings import Snake

ARCADE = Bomberman(rules="arcade")
DUEL = Snake(rules="duel", size="16x11", seats=3)
RULE_SETS = [Bomberman(), ARCADE, ARCADE.but(map=ARCADE.shipped_maps()[-1], seats=2), Snake(), DUEL]


def seen_from(batch, seat=0, rng_seed=0):
    kind = GameKind(describe_game(batch.settings), contextlib.nullcontext)
    return Game(kind, batch.states.tobytes(), seat, (), random.Random(rng_seed))


def turns(settings, seed=1, **changes):
    """The game before each turn, everyone's actions by name, and the game after it."""
    batch = GameBatch.seeded(settings, [seed])
    for field, value in changes.items():
        batch.states[field] = value
    before = seen_from(batch)
    while not before.over and before.turn < 400:
        batch.ask(Script(settings, "scripted"), np.ones(batch.seats, np.bool_))
        batch.step(batch.all_games)
        after = Game(before._kind, batch.states.tobytes(), 0, (), before._rng)
        yield before, [settings.actions[action] for action in batch.actions[0]], after
        before = after


@pytest.mark.parametrize("settings", RULE_SETS, ids=str)
def test_a_tried_move_does_to_the_players_what_the_real_one_does(settings):
    for before, actions, after in turns(settings):
        tried = before.after(actions[0], others=dict(enumerate(actions[1:], 1)))
        assert tried.players == after.players
        assert (tried.turn, tried.over, tried.walls) == (before.turn + 1, after.over, after.walls)
    assert after.turn > 5


def test_bombs_fire_and_closing_walls_do_what_their_fields_foretell():
    met = set()
    for before, _, after in turns(ARCADE, seed=2):
        assert after.walls - before.walls == {tile for tile, turns_left in before.closing.items() if turns_left == 1}
        for tile, fire in before.fire.items():
            assert fire.turns_left == 1 or tile in after.fire or tile in after.walls
        for bomb in before.bombs.values():
            if bomb.turns_left == 1 and not bomb.sliding and bomb.position in after.floor:
                assert set(bomb.owners) <= set(after.fire[bomb.position].owners)
                met.add("blast")
        for position in after.bombs.keys() - before.bombs.keys():
            if after.bombs[position].turns_left == after.rules["fuse"]:
                owners = [after.players[seat] for seat in after.bombs[position].owners]
                assert {owner.position for owner in owners} == {position}
                met.add("bomb")
        met |= {"wall"} if after.walls != before.walls else set()
    assert met == {"blast", "bomb", "wall"}


def test_a_kicked_bomb_shows_its_way_and_a_power_up_its_kind():
    batch = GameBatch.seeded(ARCADE, [1])
    state = batch.states[0]
    state["tile"][0, :8] = Tile.FLOOR
    state["item"][1, 0] = Item.KICK
    game = seen_from(batch)
    assert (game.me.position, game.items, game.me.bombs_in_hand) == ((0, 0), {(0, 1): "kick"}, 1)
    kicked = game.after("down", "up", "right", "bomb", "left", "right")
    (bomb,) = kicked.bombs.values()
    assert (bomb.position, bomb.sliding, bomb.owners) == ((2, 0), "right", (0,))
    assert (kicked.me.can_kick, kicked.me.bombs_in_hand) == (True, 0)


@pytest.mark.parametrize("settings", [Snake(), DUEL], ids=str)
def test_snakes_move_as_their_bodies_say_and_the_tide_comes_when_foretold(settings):
    for before, actions, after in turns(settings, flood_turn=3):
        for earlier, later, action in zip(before.players, after.players, actions, strict=True):
            if later.ending is None:
                ate = later.position in before.apples or later.position in before.golden_apples
                assert later.body == (later.position, *earlier.body[: None if ate else -1])
                assert later.heading == action
        if not after.over:
            assert after.walls - before.walls == {tile for tile, moves in before.closing.items() if moves == 1}
    assert bool(after.water) == settings.has_opponents


def test_a_copy_draws_its_own_crate_contents_and_the_game_cannot_be_changed():
    batch = GameBatch.seeded(ARCADE, [1])
    batch.states[0]["tile"][0, 2] = Tile.CRATE
    game = seen_from(batch)
    assert not game.items
    drops = {game.after("bomb", *["wait"] * 15).items.get((2, 0)) for _ in range(60)}
    assert drops == {None, "bomb", "reach", "kick"}
    assert (game.turn, (2, 0) in game.crates, copy.deepcopy(game).turn) == (0, True, 0)
    with pytest.raises(AttributeError, match="read-only"):
        game.turn = 5
    with pytest.raises(AttributeError, match=r"no 'bomb'.*bombs, closing, crates"):
        _ = game.bomb
    with pytest.raises(ValueError, match="'north' is not one of wait, left"):
        game.after("north")


def test_a_name_is_a_move_on_the_board_and_a_number_an_output_of_the_mirrored_view(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import sys\n"
        "def act(observation, game):\n"
        "    assert 'numba' not in sys.modules\n"
        "    assert game.outputs[1] == ('right' if game.me.position[0] else 'left')\n"
        "    return 'left' if game.turn else 1\n"
    )
    bot = load_player(str(tmp_path / "bot.py"), ARCADE.but(seats=2))
    batch = GameBatch.seeded(bot.settings, [1])
    assert [bot.settings.actions[action] for action in bot.act(batch.view(np.zeros(2, int), np.arange(2)))] == [
        "left",
        "right",
    ]
    batch.step(batch.all_games)
    assert bot.settings.actions[bot.act(batch.view(batch.all_games, 1))[0]] == "left"
    assert bot.missed_turns == 0


def test_loading_the_rules_costs_no_turn_and_a_bots_own_game_module_stays_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "TURN_LIMIT", 0.05)
    (tmp_path / "game.py").write_text("SAFE = 'wait'")
    (tmp_path / "ai.py").write_text("from game import SAFE")
    (tmp_path / "bot.py").write_text(
        "def act(game):\n"
        "    assert game.turn < 3 or game.after('wait').turn == game.turn + 1\n"
        "    import ai\n"
        "    return ai.SAFE\n"
    )
    bot = load_player(str(tmp_path / "bot.py"), Bomberman())
    results = evaluate(Bomberman(), bot, [Script(Bomberman(), "random")], np.array([0]))
    assert results.measures["turns"][0] > 3
    assert not bot.faults
