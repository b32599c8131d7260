import warnings

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from ai.envs import bomberman_parallel_env, snake_parallel_env


@pytest.mark.parametrize("rules", ["thesis", "arcade"])
def test_pettingzoos_checkers_pass_without_warnings(rules):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(bomberman_parallel_env(rules=rules), num_cycles=1000)
        parallel_seed_test(lambda: bomberman_parallel_env(rules=rules))


@pytest.mark.parametrize("rules", ["thesis", "arcade"])
def test_supersuits_usual_recipe_gives_the_bare_environments_rewards_and_endings(rules):
    supersuit = pytest.importorskip("supersuit", reason="it has no wheels for this system")
    wrapped = supersuit.black_death_v3(bomberman_parallel_env(rules=rules))
    wrapped = supersuit.pettingzoo_env_to_vec_env_v1(wrapped)
    wrapped = supersuit.concat_vec_envs_v1(wrapped, 2)
    wrapped.reset(seed=7)
    bare = [bomberman_parallel_env(rules=rules) for _ in range(2)]
    for index, environment in enumerate(bare):
        environment.reset(seed=7 + index)
    random = np.random.default_rng(0)
    games = 0
    for _ in range(150):
        actions = random.integers(6, size=(2, 4))
        _, rewards, terminated, truncated, _ = wrapped.step(actions.ravel())
        ended = (terminated | truncated).reshape(2, 4)
        for index, environment in enumerate(bare):
            agents = environment.possible_agents
            if not environment.agents:  # black_death_v3 notices an end only on the step after it
                assert ended[index].all()
                assert not rewards.reshape(2, 4)[index].any()
                environment.reset()
                games += 1
                continue
            expected = environment.step(dict(zip(agents, actions[index], strict=True)))[1]
            assert rewards.reshape(2, 4)[index].tolist() == [expected.get(agent, 0) for agent in agents]
            assert not ended[index].any()
    assert games > 3


@pytest.mark.parametrize("seats", [2, 4])
def test_the_duel_passes_pettingzoos_tests(seats):
    parallel_api_test(snake_parallel_env(seats=seats, size="24x16", maze="dense"), num_cycles=100)
    parallel_seed_test(lambda: snake_parallel_env(seats=seats, encoding="board"))


def test_a_snake_that_crashes_loses_the_duel_to_one_that_steers():
    environment = snake_parallel_env(encoding="board", maze="none")
    _, infos = environment.reset(seed=0)
    while environment.agents:
        actions = {"player_1": int(infos["player_1"]["action_mask"].argmax())}
        actions["player_0"] = int(infos["player_0"]["action_mask"].argmin())
        _, rewards, terminated, _, infos = environment.step(actions)
    assert all(terminated.values())
    assert (infos["player_0"]["events"]["death"], infos["player_1"]["events"]["win"]) == (1, 1)
    assert rewards["player_0"] < 0 < rewards["player_1"]
