import gymnasium
import numpy as np
import pytest

from ai.envs import bomberman_parallel_env
from game.options.errors import UserError

BOMBERMAN = "FuseFang/Bomberman-v0"
CHANGES = {"reward": {"Death": -7, "crate": 0.5, "turn": 0, "blocked": 0, "kill": 0}, "hide": ["enemy"]}
ACTIONS = np.random.default_rng(0).integers(6, size=(60, 4))


def earned(events):
    return -7 * events["death"] + 0.5 * events["crate"]


def test_a_reward_weighs_the_events_and_hiding_blanks_a_channel_and_neither_changes_the_game():
    usual, changed = gymnasium.make_vec(BOMBERMAN, 4), gymnasium.make_vec(BOMBERMAN, 4, **CHANGES)
    usual.reset(seed=1)
    changed.reset(seed=1)
    total = 0
    for actions in ACTIONS:
        seen, *_, usual_infos = usual.step(actions)
        observations, rewards, _, _, infos = changed.step(actions)
        np.testing.assert_equal(infos, usual_infos)
        np.testing.assert_equal(rewards, earned(infos["events"]))
        assert seen[:, 2].any()
        seen[:, 2] = 0
        np.testing.assert_equal(observations, seen)
        total += rewards.sum()
    assert total < -7


def test_single_and_parallel_environments_take_them_too():
    single, parallel = gymnasium.make(BOMBERMAN, **CHANGES), bomberman_parallel_env(**CHANGES)
    single.reset(seed=1)
    while not (step := single.step(5))[2]:
        assert not step[0][2].any()
    assert step[1] == earned(step[4]["events"]) < 0
    assert not any(single.reset()[1]["events"].values())
    parallel.reset(seed=1)
    while parallel.agents:
        observations, rewards, _, _, infos = parallel.step(dict.fromkeys(parallel.agents, 5))
        assert not observations["player_1"][2].any()
    assert rewards["player_1"] == earned(infos["player_1"]["events"]) < 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"reward": {"crates": 1}}, "'crate'"), ({"reward": ["crate"]}, "a weight"), ({"hide": "enemies"}, "channel")],
)
def test_a_mistake_in_either_is_named(changes, cause):
    with pytest.raises(UserError, match=cause):
        gymnasium.make(BOMBERMAN, **changes)
