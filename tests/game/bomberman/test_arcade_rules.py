import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.bomberman.rule_sets import ARCADE_1, ARCADE_2
from game.bomberman.settings import Bomberman
from game.bomberman.state import Item, Tile
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.players import Script
from game.core.rng import game_seeds

from boards import BombermanBoard

ARCADE = Bomberman(rules="arcade")
seeds = st.integers(0, 2**48 - 1)


def arcade(text):
    return BombermanBoard(text, "arcade")


def first_version(text):
    arena = arcade(text)
    arena.state["rules"] = ARCADE.but(rules_version=1).setup()["rules"]
    return arena


def kickers(text):
    arena = arcade(text)
    arena.state["kick"] = 1
    return arena


def test_a_bomb_is_solid_once_you_have_stepped_off_it():
    assert arcade(".0..").play("BRL").picture() == ".*0."


def test_a_player_has_one_bomb_until_it_goes_off_or_they_find_another():
    assert arcade("0...").play("BRBR").picture() == "*.0."
    assert arcade("0b..").play("BRBR").picture() == "**0."


def test_fire_lingers_and_kills_whoever_walks_into_it():
    arena = arcade("...0").bomb(0, 0, 1).play("WW")
    assert arena.picture() == "~~~0"
    assert arena.play("L").ending(0) == "sudden death"
    assert arcade("...0").bomb(0, 0, 1).play("WWWL").picture() == "..0."


@given(st.lists(st.integers(1, 3), min_size=1, max_size=3), st.randoms())
def test_in_version_1_a_chain_runs_at_once_as_far_as_each_blast_reaches(gaps, random):
    places = [0, *itertools.accumulate(gaps)]
    arena = first_version("." * 10 + "#0")
    for x in random.sample(places, len(places)):
        arena.bomb(x, 0, 1 if x == 0 else 9)
    reached = len(list(itertools.takewhile(lambda gap: gap <= 2, gaps))) + 1
    assert np.flatnonzero(arena.play("W").state["fuse"][0]).tolist() == places[reached:]


def test_each_bomb_of_a_chain_goes_off_two_turns_after_the_fire_reaches_it():
    arena = arcade("........#0").bomb(0, 0, 1).bomb(2, 0, 12).bomb(4, 0, 12).bomb(7, 0, 12)
    left = [arena.play("W").picture().count("*") for _ in range(8)]
    assert left == [3, 3, 2, 2, 1, 1, 1, 1]


def test_the_dead_know_whose_fire_it_was():
    arena = arcade("0.1.#2").bomb(1, 0, 1, owner=2).bomb(3, 0, 1, owner=1).play("W")
    assert arena.state["killers"].tolist() == [0b100, 0b110, 0, 0]
    assert (arena.ending(0), arena.ending(1)) == ("another's bomb", "own bomb")


def seen_by(arena, seat, turns):
    arena.state = ARCADE.engine.delay(arena.view(seat), turns).states[0]
    picture = arena.picture()
    arena.state = arena.batch.states[0]
    return picture


def test_a_slow_player_sees_a_rivals_steps_and_bombs_late_but_its_own_at_once():
    arena = arcade("0...#1...").play("WWWBR", "WWWBR")
    assert seen_by(arena, 0, 2) == "*0..#1..."
    assert seen_by(arena, 1, 2) == "0...#*1.."
    assert seen_by(arena, 0, 1) == "*0..#1..."
    assert seen_by(arena.play("W"), 0, 1) == arena.picture() == "*0..#*1.."


def test_a_slow_player_sees_a_rivals_kick_late():
    arena = kickers("1......0").bomb(1, 0, 12, owner=0).play("WWWW", "WWRW")
    assert arena.picture() == seen_by(arena, 1, 2) == seen_by(arena, 0, 1) == "1..*...0"
    assert seen_by(arena, 0, 2) == "1*.....0"


@given(st.integers(0, 8), st.sampled_from("#o1"))
def test_a_kicked_bomb_slides_until_something_stops_it(room, obstacle):
    arena = kickers(f"0.{'.' * room}{obstacle}").bomb(1, 0, ARCADE_1.rules.fuse).play("R" + "W" * 10)
    assert arena.picture() == f"0{'.' * room}*{obstacle}"


def test_without_the_power_up_a_bomb_does_not_budge():
    assert arcade("0...").bomb(1, 0, 9).play("RR").picture() == "0*.."


def test_a_bomb_kicked_two_ways_stays_and_two_that_meet_both_stop():
    assert kickers("#1# 0.. #.#").bomb(1, 1, 9).play("R", "D").picture() == "#1# 0*. #.#"
    assert kickers("0.....1").bomb(1, 0, 9).bomb(5, 0, 9).play("RWW", "L").picture() == "0.*.*.1"


@given(st.permutations([0, 1, 2]), st.sampled_from("brk"))
def test_two_players_entering_one_cell_both_get_what_is_there(seats, item):
    first, second, _ = seats
    moves = [{first: "R", second: "L"}.get(seat, "W") for seat in range(3)]
    arena = arcade(f"{first}{item}{second}").play(*moves)
    assert arena.points[first] == arena.points[second] == 10
    for field in ("x", "stock", "reach", "kick"):
        assert arena.state[field][first] == arena.state[field][second]
    assert not arena.state["item"].any()


@pytest.mark.parametrize(("mover", "bomber"), [(0, 1), (1, 0)])
def test_moving_onto_a_cell_as_a_bomb_lands_there_succeeds_in_either_seat_order(mover, bomber):
    arena = arcade(f"{mover}{bomber}.").play(*[{mover: "R", bomber: "B"}[seat] for seat in range(2)])
    assert (arena.state["x"][mover], arena.state["fuse"][0, 1]) == (1, ARCADE_1.rules.fuse)


@given(st.integers(1, 4), st.sampled_from("brk"))
def test_fire_burns_the_power_ups_that_it_reaches(distance, item):
    arena = arcade("." * distance + item + "#0").bomb(0, 0, 1).play("W")
    assert bool(arena.state["item"].any()) == (distance > 2)


def test_what_a_crate_drops_outlasts_the_blasts_that_broke_it():
    drops = set()
    for key in range(40):
        arena = arcade(".o.#0").bomb(0, 0, 1).bomb(2, 0, 1)
        arena.batch.world_rngs["key"] = key
        drops.add(int(arena.play("WWWW").state["item"][0, 1]))
    assert drops == set(Item)


def test_a_blast_that_kills_its_owner_earns_nothing():
    arena = arcade("0.1 #o# ### 2##").bomb(1, 0, 1, owner=0).play("W")
    assert arena.points[:2] == [-200, -200]
    assert arcade("0#.1").bomb(2, 0, 1, owner=0).play("W").points[0] == 100


def test_the_walls_close_from_all_corners_at_once():
    batch = GameBatch.seeded(ARCADE, [1])
    batch.states["turn"] = ARCADE_2.rules.sudden_death - 1
    batch.step(batch.all_games)
    assert batch.states["alive"].all()
    batch.step(batch.all_games)
    assert not batch.states["alive"].any()


@pytest.mark.parametrize(
    ("scores", "since", "winners"),
    [([50, 80, 20, 0], [1, 9, 1, 1], [1]), ([80, 80, 20, 0], [9, 5, 1, 1], [1]), ([80, 80, 20, 0], [5, 5, 1, 1], [])],
)
def test_at_the_bell_only_a_single_leader_on_points_survives(scores, since, winners):
    arena = arcade("012")
    arena.state["turn"], arena.state["score"], arena.state["scored_at"] = ARCADE_2.rules.bell - 1, scores, since
    arena.play("W")
    assert arena.state["over"]
    assert [seat for seat in range(4) if arena.ending(seat) == "won"] == winners


@given(seeds)
def test_crates_are_the_same_from_all_four_corners(seed):
    tiles = GameBatch.seeded(ARCADE, [seed]).states[0]["tile"][:, :13]
    assert (tiles == tiles[::-1]).all()
    assert (tiles == tiles[:, ::-1]).all()
    assert (tiles == Tile.CRATE).sum() > 8


@given(seeds, st.sampled_from([1, 2, 3]))
def test_mirrored_games_have_mirrored_results(seed, mirror):
    """Mirroring also changes the order of the seats."""
    batch, seats = GameBatch.seeded(ARCADE, [seed, seed]), np.arange(4)
    batch.states["kick"], batch.states["stock"] = 1, 3
    flipped = np.array(
        [0, 4 if mirror & 2 else 1, 3 if mirror & 1 else 2, 2 if mirror & 1 else 3, 1 if mirror & 2 else 4, 5]
    )
    while not batch.states["over"][0]:
        batch.actions[0] = Script(ARCADE, "dodger").act(batch.view(np.zeros(4, int), seats))
        batch.actions[1, seats ^ mirror] = flipped[batch.actions[0]]
        batch.step(batch.all_games)
    game, twin = batch.states
    for field in ("score", "ending", "stock", "reach"):
        assert (game[field] == twin[field][seats ^ mirror]).all()
    for field in ("tile", "item", "fuse", "fire"):
        assert (
            game[field][:, :13] == twin[field][:, :13][:: -1 if mirror & 1 else 1, :: -1 if mirror & 2 else 1]
        ).all()
    assert game["turn"] == twin["turn"] <= ARCADE_2.rules.bell


def test_two_players_start_in_opposite_corners():
    batch = GameBatch.seeded(ARCADE.but(seats=2), [0])
    assert (batch.x.tolist(), batch.y.tolist(), batch.states["alive"].sum()) == ([[0, 12]], [[0, 10]], 2)


def test_in_version_1_the_scripted_player_beats_three_dodgers_and_seldom_kills_itself():
    first = ARCADE.but(rules_version=1)
    results = evaluate(first, Script(first, "scripted"), [Script(first, "dodger")], game_seeds("eval", 0, 200))
    assert results.means()["win_rate"] >= 0.6
    assert results.ending_shares()["own bomb"] < 0.14  # 10%, and the sampling error of 200 games
