import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from game.snake.settings import Snake
from game.storage.folders import ROOT
from game.ui.screens.play import quick_game

from commands import report


def test_the_hand_coded_example_beats_a_cautious_random_player():
    assert report("eval snake --games 30 --player", ROOT / "examples/careful_snake.py")["score"] > 10  # against 7.5


def test_the_search_example_beats_three_scripted_rivals():
    result = report("check bomberman --games 1", ROOT / "examples/search_bomber.py")
    assert result["wins"] >= 3
    assert result["games"] == 4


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
        person.set_off()
        person.finish_game()
        scores.append(play.session.match.score(1))
        person.press("r")
    assert np.mean(scores) > 3 > 5 * report("eval snake --size 6x5 --player random")["score"]
