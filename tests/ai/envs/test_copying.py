import copy
import pickle

import gymnasium
import numpy as np
import pytest

import ai.envs  # noqa: F401
from ai.envs import bomberman_parallel_env, snake_parallel_env
from game.bomberman.settings import Bomberman

BOMBERMAN = "FuseFang/Bomberman-v0"
SNAKE = "FuseFang/Snake-v0"


COPIERS = pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
WANDERER = """
import random
turns = []
def reset():
    turns.clear()
def act(observation):
    turns.append(random.randrange(5))
    return sum(turns) % 5
"""


def play_single(environment, actions):
    steps = []
    for action in actions:
        steps.append(environment.step(action[0] % environment.action_space.n))
        if steps[-1][2] or steps[-1][3]:
            steps.append(environment.reset())
    return steps


def play_vector(environments, actions):
    return [environments.step(action[:2] % environments.single_action_space.n) for action in actions]


def play_parallel(environment, actions):
    steps = []
    for action in actions:
        chosen = action % environment.action_space("player_0").n
        steps.append(environment.step(dict(zip(environment.possible_agents, chosen, strict=True))))
        if not environment.agents:
            steps.append(environment.reset())
    return steps


def check_copy(environment, play, duplicate):
    """The copy plays first, so the original would show it if they shared anything."""
    actions = np.random.default_rng(0).integers(6, size=(60, 4))
    environment.reset(seed=1)
    play(environment, actions[:3])
    picture = environment.render()
    twin = duplicate(environment)
    np.testing.assert_equal(twin.render(), picture)
    np.testing.assert_equal(play(twin, actions[3:]), play(environment, actions[3:]))
    twin.close()
    environment.close()


@COPIERS
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (SNAKE, {"render_mode": "rgb_array"}),
        (SNAKE, {"encoding": "rich"}),
        (SNAKE, {"rules": "duel", "encoding": "board", "hide": ["food"], "reward": {"win": 9}}),
        *((BOMBERMAN, {"encoding": name}) for name in Bomberman.encodings),
        (BOMBERMAN, {"opponent": ["paper", "champion", "random"]}),
        (BOMBERMAN, {"rules": "arcade", "opponent": "easy", "encoding": "rich"}),
    ],
)
def test_a_copy_plays_on_alike_and_apart(name, settings, duplicate):
    check_copy(gymnasium.make(name, **settings), play_single, duplicate)
    check_copy(gymnasium.make_vec(name, 2, **settings), play_vector, duplicate)


@COPIERS
def test_a_copy_of_the_parallel_environment_plays_on_alike_and_apart(duplicate):
    check_copy(bomberman_parallel_env(rules="arcade", render_mode="rgb_array"), play_parallel, duplicate)
    check_copy(snake_parallel_env(seats=4), play_parallel, duplicate)


@COPIERS
def test_a_copy_takes_with_it_what_a_bot_file_remembers_of_its_game(tmp_path, duplicate):
    (tmp_path / "bot.py").write_text(WANDERER)
    environment = gymnasium.make(BOMBERMAN, rules="arcade", seats=2, opponent=str(tmp_path / "bot.py"))
    check_copy(environment, play_single, duplicate)
