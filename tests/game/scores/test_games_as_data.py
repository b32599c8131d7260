"""Scripts stand in for all the people."""

import json

import numpy as np
import pytest

from ai.envs.single import SingleEnv
from ai.envs.vector import BatchedEnv
from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.scores.store import Scores
from game.session.conditions import Conditions

from commands import refusal, report
from fixtures import SMALL, record


def exported(path, *words):
    report("baseline export", path, *words)
    return np.load(path, allow_pickle=False)


@pytest.mark.parametrize("encoding", ["board", "paper"])
@pytest.mark.parametrize("conditions", [SMALL, Conditions.measured(Bomberman(), "normal")])
def test_an_environment_reset_to_a_game_gives_back_its_exported_arrays(tmp_path, conditions, encoding):
    made = record(Scores(), "Ana", "scripted", conditions=conditions, games=2)
    data = exported(tmp_path / "games.npz", "--encoding", encoding)
    assert (data["score"].tolist(), data["name"].tolist()) == (made, ["Ana"] * 2)
    env = SingleEnv(encoding, **json.loads(data["settings"][1]))
    for options in ({"game": data["game_id"][1]}, {"game_seed": data["seed"][1]}):
        first, _ = env.reset(options=options)
        seen, rewards, terminated, truncated, infos = zip(*map(env.step, data["1/actions"]), strict=True)
        assert np.array_equal([first, *seen], data["1/observations"])
        assert np.array_equal(rewards, data["1/rewards"])
        assert np.array_equal([terminated, truncated], [data["1/terminated"], data["1/truncated"]])
        assert infos[-1]["score"] == made[1]


def test_environments_start_from_any_turn_of_a_replay_under_their_own_settings_only(tmp_path):
    record(Scores(), "Ana", "scripted", games=1)
    record(Scores(), "Bo", games=1)
    data = exported(tmp_path / "games.npz", "--people", "ana")
    assert data["name"].tolist() == ["Ana"]
    Scores().replay(data["game_id"][0]).save(path := tmp_path / "game.ffreplay")
    seen, _ = BatchedEnv(2, encoding="board", **SMALL.settings.stored()).reset(options={"game": path, "turn": 4})
    assert np.array_equal(seen, data["0/observations"][[4, 4]])
    with pytest.raises(UserError, match="turn must be"):
        SingleEnv(**SMALL.settings.stored()).reset(options={"game": path, "turn": 10**6})
    with pytest.raises(UserError, match="6×5"):
        SingleEnv(game="snake").reset(options={"game": path})
    with pytest.raises(UserError, match="There is no game 'x'"):
        SingleEnv(game="snake").reset(options={"game": "x"})
    assert "Did you mean 'Ana'" in refusal("baseline export", tmp_path / "none.npz", "--people", "Anna")
    assert not (tmp_path / "none.npz").exists()
