import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import ai.envs  # noqa: F401
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake

BOMBERMAN = "FuseFang/Bomberman-v0"
SNAKE = "FuseFang/Snake-v0"


@pytest.mark.parametrize(
    ("name", "settings", "shape"),
    [
        (BOMBERMAN, {}, (4, 7, 7)),
        (BOMBERMAN, {"rules": "arcade", "opponent": "easy", "encoding": "rich"}, (364,)),
        ("FuseFang/Bomberman-v1", {"rules": "arcade"}, (4, 11, 13)),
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
    _, info = environment.reset(seed=0)
    assert (info["score"], info["length"]) == (0, 2)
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


def test_v1_has_the_newest_rules_and_does_not_make_v0_warn():
    with warnings.catch_warnings(action="error"):
        gymnasium.make(BOMBERMAN)
        gymnasium.make_vec(BOMBERMAN, 2)
        for rules in ("thesis", "arcade"):
            environment = gymnasium.make("FuseFang/Bomberman-v1", rules=rules)
            assert environment.unwrapped.adapter.settings == Bomberman(rules=rules)
    assert environment.spec.version == 1


@pytest.mark.parametrize("encoding", Snake.encodings)
def test_a_duel_ends_with_a_death_or_a_win(encoding):
    environment = gymnasium.make(SNAKE, rules="duel", seats=3, encoding=encoding, opponent="random")
    with warnings.catch_warnings(action="error"):
        check_env(environment.unwrapped, skip_render_check=True)
    environment.reset(seed=0)
    while not (step := environment.step(environment.unwrapped.action_masks().argmax()))[2]:
        assert step[0] in environment.observation_space
    assert step[4]["events"]["death"] + step[4]["events"]["win"] == 1


def test_a_map_sets_the_board():
    boards = set()
    for name in Bomberman(rules="arcade").shipped_maps()[:3]:
        observation, _ = gymnasium.make("FuseFang/Bomberman-v1", rules="arcade", map=name).reset(seed=0)
        boards.add((observation[0] == -1).tobytes())
    assert len(boards) > 1


def test_a_vector_of_duels_reports_seat_0():
    _, infos = gymnasium.make_vec(SNAKE, 3, rules="duel").reset(seed=0)
    assert infos["length"].shape == infos["events"]["kill"].shape == (3,)


def test_an_observation_is_not_overwritten_by_the_next_step():
    environment = gymnasium.make(SNAKE)
    first, _ = environment.reset(seed=0)
    assert not np.shares_memory(first, environment.step(0)[0])
