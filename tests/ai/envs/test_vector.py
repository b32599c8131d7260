import gymnasium
import numpy as np
import pytest

import ai.envs  # noqa: F401

BOMBERMAN = "FuseFang/Bomberman-v0"
SNAKE = "FuseFang/Snake-v0"


@pytest.mark.parametrize(("name", "settings"), [(BOMBERMAN, {}), (BOMBERMAN, {"rules": "arcade"}), (SNAKE, {})])
@pytest.mark.parametrize("encoding", ["paper", "rich"])
def test_observations_stay_in_their_space_through_long_games(name, settings, encoding):
    environments = gymnasium.make_vec(name, 8, encoding=encoding, **settings)
    random = np.random.default_rng(0)
    environments.reset(seed=0)
    for _ in range(900):
        masks = environments.unwrapped.action_masks()
        observation, *_ = environments.step((random.random(masks.shape) + masks).argmax(axis=1))
        assert environments.observation_space.contains(observation)


@pytest.mark.parametrize("name", [BOMBERMAN, SNAKE])
def test_the_vector_environment_plays_as_the_single_one_with_gymnasiums_autoreset(name):
    native, stacked = (gymnasium.make_vec(name, 1, mode) for mode in ("vector_entry_point", "sync"))
    np.testing.assert_array_equal(native.reset(seed=4)[0], stacked.reset(seed=4)[0])
    native.action_space.seed(0)
    endings = 0
    for _ in range(200):
        action = native.action_space.sample()
        ours = native.step(action)
        np.testing.assert_equal(ours, stacked.step(action))
        endings += ours[2][0]
    assert endings > 3


@pytest.mark.parametrize("name", [BOMBERMAN, SNAKE])
def test_step_limits_lists_of_seeds_and_partial_resets_work_as_in_gymnasiums_own_vector_environment(name):
    native = gymnasium.make_vec(name, 3, "vector_entry_point", max_episode_steps=3)
    stacked = gymnasium.make_vec(name, 3, "sync", max_episode_steps=3)
    np.testing.assert_equal(native.reset(seed=[1, 2, 3]), stacked.reset(seed=[1, 2, 3]))
    native.action_space.seed(0)
    truncations = 0
    for step in range(60):
        action = native.action_space.sample()
        ours = native.step(action)
        np.testing.assert_equal(ours, stacked.step(action))
        truncations += ours[3].sum()
        if step % 7 == 0:
            mask = np.arange(3) != step % 3
            seeds = [step, None, 5]
            observations, info = native.reset(seed=seeds, options={"reset_mask": mask})
            np.testing.assert_equal(observations, stacked.reset(seed=seeds, options={"reset_mask": mask})[0])
            np.testing.assert_equal(info["_score"], mask)
    assert truncations > 3


def test_seeds_and_masks_that_do_not_fit_are_refused():
    environments = gymnasium.make_vec(SNAKE, 3)
    with pytest.raises(ValueError, match="3 of them, not 2"):
        environments.reset(seed=[1, 2])
    with pytest.raises(ValueError, match="3 booleans"):
        environments.reset(options={"reset_mask": [0, 1, 2]})
    with pytest.raises(ValueError, match="first reset"):
        environments.reset(options={"reset_mask": [True, False, True]})
