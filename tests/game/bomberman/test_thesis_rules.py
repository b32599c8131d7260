import json
from pathlib import Path

import numpy as np
import pytest

from game.bomberman.settings import Bomberman
from game.bomberman.state import Tile
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.players import Script
from game.core.rng import game_seeds

from boards import BombermanBoard

THESIS = Bomberman()
RECORDS = [
    json.loads(line) for line in (Path(__file__).parents[2] / "data/bomberman-games.jsonl").read_text().splitlines()
]


def recorded_turns(record):
    batch = GameBatch.seeded(THESIS, [0])
    for turn in range(record["turns"]):
        batch.actions[0] = ["WLUDRB".index(letters[turn : turn + 1] or "W") for letters in record["actions"]]
        yield batch
        batch.step(batch.all_games)


def test_all_sixty_of_the_authors_games_replay_exactly():
    assert len(RECORDS) == 60
    for record in RECORDS:
        *_, batch = recorded_turns(record)
        state = batch.states[0]
        assert state["score"].tolist() == record["points"]
        assert state["alive"].tolist() == record["alive"]
        assert np.column_stack([state["x"], state["y"]]).tolist() == record["xy"]
        assert (state["tile"] == Tile.CRATE).sum() == record["crates_left"]


def test_the_scripted_opponent_takes_cover_as_the_authors_does():
    agreed = []
    for record in RECORDS:
        for batch in recorded_turns(record):
            state = batch.states[0]
            bombs = np.argwhere(state["fuse"])
            for seat, name in enumerate(record["players"]):
                near = (np.abs(bombs - (state["y"][seat], state["x"][seat])) <= 3).all(axis=1).any()
                if name == "scripted" and state["alive"][seat] and near:
                    agreed.append(
                        Script(THESIS, name).act(batch.view(batch.all_games, seat))[0] == batch.actions[0, seat]
                    )
    assert len(agreed) > 2000
    assert agreed.count(False) <= 2  # rounding ties


@pytest.mark.parametrize(
    ("name", "games", "published"),
    [
        ("wait", 208_000, (0.088, -334.2, 60.6)),
        ("random", 760_000, (0.024, -170.5, 11.5)),
        ("scripted", 56_000, (0.249, -85.4, 133.8)),
    ],
)
def test_simple_players_score_as_in_the_authors_program(name, games, published):
    results = evaluate(THESIS, Script(THESIS, name), [Script(THESIS, "scripted")], game_seeds("eval", 0, 20_000))
    for measure, theirs, rounding in zip(("win_rate", "points", "turns"), published, (0.0005, 0.05, 0.05), strict=True):
        ours = results.measures[measure]
        assert abs(ours.mean() - theirs) < 3 * ours.std() * np.sqrt(1 / len(ours) + 1 / games) + rounding


def test_a_bomb_goes_off_five_turns_after_it_is_placed():
    arena = BombermanBoard("0....").play("BRRRW")
    assert arena.picture() == "*..0."
    assert arena.play("W").picture() == "~~~0."
    assert arena.play("W").picture() == "...0."


def test_a_blast_stops_at_walls_and_breaks_only_the_first_crate():
    arena = BombermanBoard("oo.#. ##.## ##.## ##0##").bomb(2, 0, fuse=1, owner=0).play("W")
    assert arena.picture() == "o~~#. ##~## ##~## ##0##"
    assert arena.points[0] == 30 - 1


def test_a_blast_sets_off_no_other_bomb():
    assert BombermanBoard("...#0").bomb(0, 0, 1).bomb(1, 0, 4).play("W").picture() == "~*~#0"


def test_the_older_bomb_clears_the_way_for_the_next_in_the_same_turn():
    arena = BombermanBoard("0o.. #.#1").bomb(1, 1, 1, owner=3).bomb(2, 0, 1, owner=1).play("W")
    assert (arena.ending(0), arena.points[1], arena.points[3]) == ("another's bomb", 99, 29)


def test_players_share_cells_and_the_lowest_seat_gets_the_bomb():
    arena = BombermanBoard("1.0").play("LB", "RB")
    assert (arena.state["bombs"], arena.state["owners"][0, 1]) == (1, 1 << 0)


def test_a_blocked_move_costs_two_more_and_killing_oneself_earns_a_kill():
    arena = BombermanBoard("0o#1").play("UBWWWWW")
    assert (arena.points[0], arena.ending(0)) == (-7 - 2 + 30 + 100 - 300, "own bomb")


def test_nobody_wins_when_the_last_ones_die_together():
    arena = BombermanBoard("0.3").bomb(1, 0, 1).play("W")
    assert arena.state["over"]
    assert {arena.ending(0), arena.ending(3)} == {"sudden death"}


def test_sudden_death_drops_six_turn_bombs_at_the_stated_rate():
    batch = GameBatch.seeded(THESIS, range(5000))
    batch.states["turn"] = 150
    batch.step(batch.all_games)
    assert not batch.states["bombs"].any()
    batch.states["turn"] = 300
    batch.step(batch.all_games)
    assert batch.states["bombs"].mean() == pytest.approx(12 * 150 / (50 * 300), rel=0.12)
    assert set(np.unique(batch.states["fuse"])) == {0, 6}


def test_a_game_still_going_after_a_thousand_turns_is_cut_off():
    arena = BombermanBoard("0#1")
    arena.state["turn"] = 999
    assert arena.play("W").ending(0) == "time up"
