import os
import shutil
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import ai.envs
from game.session.match import rerun
from game.session.replay import load_replay
from game.snake.settings import Snake
from game.storage.folders import ROOT
from game.ui.screens.play import quick_game

from commands import refusal, report, run

BOMBERMAN, SNAKE = "FuseFang/Bomberman-v0", "FuseFang/Snake-v0"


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


@pytest.mark.parametrize("rules", ["thesis", "arcade"])
def test_pettingzoos_checkers_pass_without_warnings(rules):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(ai.envs.bomberman_parallel_env(rules=rules), num_cycles=1000)
        parallel_seed_test(lambda: ai.envs.bomberman_parallel_env(rules=rules))


@pytest.mark.parametrize(("name", "settings"), [(BOMBERMAN, {}), (BOMBERMAN, {"rules": "arcade"}), (SNAKE, {})])
@pytest.mark.parametrize("encoding", ["paper", "rich"])
def test_observations_stay_in_their_space_through_long_games(name, settings, encoding):
    environments, random = gymnasium.make_vec(name, 8, encoding=encoding, **settings), np.random.default_rng(0)
    environments.reset(seed=0)
    for _ in range(900):
        masks = environments.unwrapped.action_masks()
        observation, *_ = environments.step((random.random(masks.shape) + masks).argmax(axis=1))
        assert environments.observation_space.contains(observation)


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


def test_the_hand_coded_example_beats_a_cautious_random_player():
    assert report("eval snake --games 30 --player", ROOT / "examples/careful_snake.py")["score"] > 10  # it: 7.5


def test_stable_baselines3_learns_snake_and_is_then_raced_in_the_window(tmp_path, person):
    example = shutil.copy(ROOT / "examples/sb3_snake.py", tmp_path)
    subprocess.run([sys.executable, example, "20000"], check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        play = person.open(
            lambda window: quick_game(window, Snake, {"size": "6x5", "maze": "paper"}, ["human", example], seed=1)
        )
    scores = []
    for _ in range(4):
        person.press("right")
        person.finish_game()
        scores.append(play.session.match.score(1))
        person.press("r")
    assert np.mean(scores) > 3 > 5 * report("eval snake --size 6x5 --player random")["score"]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return 1 / 0", "line 3, in act: ZeroDivisionError"),
        ("return 'left'", "returned 'left', not a whole number from 0 to 5"),
        ("return 6", "returned 6"),
        ("raise SystemExit", "line 3, in act: SystemExit"),
        ("import os; os._exit(1)", "its process has ended"),
        ("while next(turns) or 0: pass\n    return 0", "line 3, in act: took more than 0.1 s"),
    ],
)
def test_a_faulty_bot_misses_its_turns_and_its_author_is_told_where_and_why(tmp_path, body, complaint):
    (tmp_path / "bot.py").write_text(
        f"import itertools; turns = itertools.count(); print('hello')\ndef act(observation):\n    {body}\n"
    )
    code, out, err = run("eval bomberman --games 1 --opponent random --json --player", tmp_path / "bot.py")
    assert code == 0
    assert complaint in err
    assert out == run("eval bomberman --games 1 --opponent random --json --player wait")[1]


def test_a_bot_file_that_cannot_load_is_refused_beforehand(tmp_path):
    (tmp_path / "bot.py").write_text("import no_such_module")
    assert "line 1, in <module>: ModuleNotFoundError" in refusal("eval snake --player", tmp_path / "bot.py")
    assert "is a bot for snake" in refusal("eval bomberman --player", ROOT / "examples/careful_snake.py")


def test_a_file_is_never_run_unless_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')")
    assert "no Snake" in refusal("eval snake --player mine")
    assert not (tmp_path / "ran").exists()


def test_a_tournament_ranks_by_strength_alike_on_any_cores_and_its_games_replay(tmp_path):
    line = "tournament bomberman --players random champion scripted --games 6"
    result = report(line, "--out", tmp_path / "a", "--cores", 1)
    assert [row["name"] for row in result["table"]] == ["champion", "scripted", "random"]
    assert {row["seats"] for row in result["table"]} == {4 * result["games"] // 3}
    assert report(line, "--out", tmp_path / "b", "--cores", 2)["table"] == result["table"]
    matches = [rerun(load_replay(path)) for path in (tmp_path / "a").iterdir()]
    points = [
        match.score(seat) for match in matches for seat, name in enumerate(match.setup.names) if name == "champion"
    ]
    assert (len(matches), np.mean(points)) == (result["games"], pytest.approx(result["table"][0]["points"]))


def test_a_snake_tournament_pairs_the_scores_by_seed():
    best, worst = report("tournament snake --players dodger scripted --games 20")["table"]
    assert (best["name"], best["behind"]) == ("scripted", 0)
    assert worst["behind"] == pytest.approx(best["score"] - worst["score"])
    assert worst["behind_ci"][0] > 0
