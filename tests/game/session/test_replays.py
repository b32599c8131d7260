import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.session.replay import Length, load_replay, unpack
from game.session.rerunning import ReplayCursor, rerun
from game.snake.settings import Snake

from boards import played

KEPT = Path(__file__).parents[2] / "data" / "replays"
games = st.sampled_from([Bomberman(), Bomberman("arcade"), Bomberman("arcade", 3), Snake(), Snake("16x11", "dense")])


@given(games, st.integers(-(2**63), 2**63 - 1))
def test_seed_and_actions_give_the_same_game_again(settings, seed):
    match = played(settings, seed, "dodger")
    assert rerun(unpack(match.replay().pack())).batch.states.tobytes() == match.batch.states.tobytes()


def test_sudden_death_replays_exactly():
    match = next(match for seed in range(50) if (match := played(Bomberman(), seed)).turn > 200)
    assert rerun(match.replay()).batch.states.tobytes() == match.batch.states.tobytes()


def test_kept_replays_give_the_results_that_they_always_have():
    results = json.loads((KEPT / "results.json").read_text())
    assert sorted(results) == sorted(path.name for path in KEPT.glob("*.ffreplay"))
    for name, expected in results.items():
        match = rerun(load_replay(KEPT / name))
        assert [
            [match.outcome(player).score, match.outcome(player).ending] for player in range(len(expected))
        ] == expected


@given(st.lists(st.integers(-5, 500), max_size=6))
def test_seeking_anywhere_in_a_replay_gives_that_turn(turns):
    cursor = ReplayCursor(played(Snake(), 5).replay())
    for turn in turns:
        straight = played(Snake(), 5, turns=turn)
        assert cursor.seek(turn).batch.states.tobytes() == straight.batch.states.tobytes()
        assert cursor.match.record == straight.record


def test_a_race_has_one_maze_and_ends_on_the_clock_with_the_higher_score_ahead():
    match = played(Snake("24x16", "dense"), 1, players=2, length=Length(steps=60), turns=0)
    assert (match.batch.states["tile"][0] == match.batch.states["tile"][1]).all()
    scripted = played(Snake("24x16", "dense"), 1, turns=60)
    for (action,) in scripted.replay().actions:
        assert not match.over
        match.play(np.array([0, action]))
    assert (match.over, match.winners(), match.outcome(1).ending) == (True, [1], "time up")


def edited(**changes):
    content = json.loads(zlib.decompress(played(Snake(), 1, turns=9).replay().pack()))
    return zlib.compress(json.dumps(content | changes).encode())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "cut short"),
        (lambda: edited()[:-9], "cut short"),
        (lambda: b"\x89PNG and so on", "damaged"),
        (lambda: edited(version=2), "newer"),
        (lambda: edited(format="fusefang run"), "not a Fuse & Fang replay"),
        (lambda: edited(seed=2**63), "seed"),
        (lambda: edited(actions=["0129"]), "action"),
        (lambda: edited(settings={"game": "snake", "size": "9999x9999"}), "64x48"),
        (lambda: zlib.compress(b" " * 50_000_000), "larger"),
        (lambda: bytes(11_000_000), "too large"),
    ],
)
def test_a_bad_replay_is_named_with_its_cause_and_left_alone(tmp_path, make, cause):
    path = tmp_path / "bad.ffreplay"
    content = make()
    path.write_bytes(content)
    with pytest.raises(UserError, match=f"bad.ffreplay.*{cause}"):
        load_replay(path)
    assert path.read_bytes() == content
