import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ai.envs  # noqa: F401

BOMBERMAN = "FuseFang/Bomberman-v0"
SNAKE = "FuseFang/Snake-v0"


@pytest.mark.parametrize(
    ("name", "settings", "shape"),
    [
        (BOMBERMAN, {}, (4, 7, 7)),
        (BOMBERMAN, {"rules": "arcade", "opponent": "easy", "encoding": "rich"}, (364,)),
        (SNAKE, {}, (8, 12)),
        (SNAKE, {"size": "20X14", "maze": "dense", "encoding": "rich"}, (271,)),
    ],
)
def test_gymnasiums_checker_passes_without_warnings(name, settings, shape):
    environment = gymnasium.make(name, render_mode="rgb_array", **settings)
    with warnings.catch_warnings(action="error"):
        check_env(environment.unwrapped)
    assert environment.reset(seed=0)[0].shape == shape
    assert len(np.unique(environment.render().reshape(-1, 3), axis=0)) > 20


def test_snake_gives_the_papers_rewards_and_its_score_and_length():
    environment = gymnasium.make(SNAKE, size="6x5", maze="none")
    assert environment.reset(seed=0)[1] == {"score": 0, "length": 2}
    assert environment.unwrapped.action_masks().tolist() == [True, False, False, True]
    assert environment.step(2)[1:4] == (-5, True, False)
    with pytest.raises(ValueError, match="from 0 to 3"):
        environment.step(-1)


def test_the_time_limit_is_a_truncation():
    environment = gymnasium.make(BOMBERMAN, opponent="wait")
    environment.reset(seed=0)
    environment.unwrapped.adapter.batch.states["turn"] = 999
    assert environment.step(0)[1:4] == (-1, False, True)


@pytest.mark.parametrize("name", [BOMBERMAN, SNAKE])
def test_the_v0_names_are_pinned_to_the_first_rules(name):
    assert gymnasium.spec(name).kwargs["rules_version"] == 1
    assert gymnasium.make(name).unwrapped.adapter.settings.rules_version == 1


def test_an_observation_is_not_overwritten_by_the_next_step():
    environment = gymnasium.make(SNAKE)
    first, _ = environment.reset(seed=0)
    assert not np.shares_memory(first, environment.step(0)[0])
