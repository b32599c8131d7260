"""The examples in docs/experiments.md, with small budgets."""

import re
import runpy
import shlex

import pytest

from ai.learners.user_code import ALLOWED
from ai.training.run_folder import all_runs, find_run
from game.snake.settings import Snake
from game.storage.folders import ROOT
from game.ui.screens.editor import library
from game.ui.screens.editor.sketch import Sketch, blank_map

from commands import TINY_QLEARNING, report

PAGE = (ROOT / "docs/experiments.md").read_text("utf-8")
REWARDS, METHOD, WATCHED = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SMALL = {
    "qlearning": "--generations 1 --training-games 20 --test-games 2",
    "snake": "--steps 256 --side-by-side 8 --hidden 8 --tests 1 --test-games 2",
    "resume": "--generations 2",
    "sweep": "--seeds 1",
}


def test_its_commands_run(in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(ALLOWED, "")
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda picture, path, dpi: path.touch())
    form = Snake.map_format
    library.save(Sketch(form, blank_map(form)), library.path_for(form, "Den"))
    lines = re.findall(r"^fusefang (.*)", PAGE, re.MULTILINE)
    assert len(lines) >= 7
    for line in lines:
        words = [ROOT / word if word.startswith("examples/") else word for word in shlex.split(line)]
        smaller = " ".join(flags for word, flags in SMALL.items() if word in words)
        if words[0] == "eval":
            assert report("", *words)["games"] == 20
            continue
        result = report("", *words, *smaller.split())
        assert result.get("state") == "finished" or (result["complete"] and not result["failed"])


def test_its_environment_examples_run():
    exec(REWARDS, {})
    exec(WATCHED, {})
    assert find_run("random-snake").status().state == "finished"


def test_its_exploration_method_trains(tmp_path, monkeypatch):
    monkeypatch.setenv(ALLOWED, "")
    (tmp_path / "mine.py").write_text(METHOD, "utf-8")
    assert report(f"train {TINY_QLEARNING} --epsilon 0.5 --exploration", tmp_path / "mine.py")["games"] == 150


def test_the_stable_baselines_example_makes_a_run(monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr("sys.argv", ["watched_sb3.py", "1024"])
    runpy.run_path(str(ROOT / "examples/watched_sb3.py"))["environments"].close()
    assert [(run.name, run.status().steps) for run in all_runs()] == [("sb3-snake", 1024)]
