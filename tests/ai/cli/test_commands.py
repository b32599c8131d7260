import os
import subprocess
import sys
from importlib import metadata

import imageio_ffmpeg
import pygame
import pytest

from ai.cli.program import build_parser
from ai.learners.ppo.config import PPO
from ai.training.export import Handicap
from ai.training.plan import Plan
from ai.training.run_folder import create_run
from game.snake.settings import Snake
from game.storage.folders import ROOT

from boards import played
from commands import TINY_PPO, TINY_QLEARNING, refusal, report, run, spawn


def test_train_runs_and_eval_report_what_scripts_depend_on():
    trained = report(f"train Snake --size 8X7 {TINY_PPO}")
    assert trained | {"games": 0, "seconds": 0} == {
        "name": "snake-ppo-1",
        "state": "finished",
        "games": 0,
        "steps": 2048,
        "seconds": 0,
        "size": "8x7",
        "next": "fusefang watch snake-ppo-1",
    }
    assert "snake-ppo-1  finished  100%" in run("runs")[1]
    snake = report("eval snake --player snake-ppo-1 --games 20")
    bomberman = report("eval bomberman --player random --games 20")
    for result, names in ((snake, ("score", "length", "fill", "steps")), (bomberman, ("win_rate", "points", "turns"))):
        assert result["games"] == 20
        assert all(result[f"{name}_ci"][0] <= result[name] <= result[f"{name}_ci"][1] for name in names)


def test_a_saved_bot_is_a_player_under_its_name():
    report(f"train {TINY_QLEARNING} --name a")
    report("bot a", "My Bot")
    assert report("eval bomberman --games 9 --player my_bot") == report("eval bomberman --games 9 --player a")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trian snake", "Did you mean 'train'"),
        ("train snek", "Did you mean 'snake'"),
        ("train snake --stepz 5", "Did you mean '--steps'"),
        ("train snake --learner qlearning", "thesis rules only"),
        ("train snake --learner ppo --games 5", "--games is not a setting of ppo"),
        ("train snake --rules arcade", "There is no rules 'arcade'"),
        ("train snake --size 65x48", "from 6x5 to 64x48"),
        ("train snake --steps 0", "from 1 to"),
        ("train snake --seed -1", "seed must be"),
        ("train snake --learning-rate nan", "learning-rate must be"),
        ("train snake --name ../up", "cannot hold"),
        ("train bomberman --opponent champoin", "Did you mean 'champion'"),
        ("train bomberman --curriculum iee", "Snake only"),
        ("train bomberman --seats 2", "--rules arcade"),
        ("eval snake --player human", "fusefang play"),
        ("eval snake --player wait", "no Snake"),
        ("eval snake", "--player"),
        ("resume nothing", "no run 'nothing'"),
        ("replay nothing.ffreplay", "no replay at"),
        ("eval snake --player random --games 2.000", "ambiguous"),
        ("train snake --learning-rate -1e-2", "learning-rate must be a number from"),
        ("baseline record --rules arcade", "--rules needs a game"),
        ("baseline record --size 12x8", "--size needs a game"),
        ("train snake --watch --json", "--json would do nothing"),
        ("replay game.ffreplay --json", "--json would do nothing"),
        ("study snake --redraw --seeds 1", "--seeds would do nothing"),
        ("study snake --redraw --cores 0", "--cores would do nothing"),
        ("study snake --redraw --arms iee", "--arms would do nothing"),
        ("study snake --quick --parts figure-5", "no --quick version"),
        ("baseline", "baseline --help"),
        ("baseline merge nothing.db", "no score database"),
        ("study snake --redraw", "no results"),
        ("play snake --rules solo --players human easy hard", "two for a race"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cause_and_leaves_no_run(line, cause, saves):
    assert cause in refusal(line)
    assert not list(saves.glob("runs/*"))


def test_a_flag_that_the_learner_has_no_use_for_is_refused_even_at_its_default(monkeypatch, saves):
    monkeypatch.setattr(PPO, "unused", lambda config, settings: {"clip": f"{settings.title} has no use for it"})
    assert "--clip would do nothing here: Snake has no use for it." in refusal("train snake --clip", PPO().clip)
    assert not list(saves.glob("runs/*"))


def test_a_handicap_that_the_runs_game_has_no_use_for_is_refused(monkeypatch):
    monkeypatch.setattr(Handicap, "unused", lambda handicap, settings: {"blind": f"{settings.title} has no bombs"})
    create_run(Plan.of(Snake(), PPO()), "a")
    assert "--blind would do nothing here: Snake has no bombs." in refusal("bot a b --blind 0")


def test_the_version_is_the_installed_packages(monkeypatch):
    monkeypatch.setattr(metadata, "version", {"fusefang": "9.8.7"}.get)
    assert run("--version") == (0, "fusefang 9.8.7\n", "")


def test_a_list_that_is_given_twice_keeps_both_halves():
    assert build_parser().parse_args(["tournament", "snake", "--players", "a", "--players", "b"]).players == ["a", "b"]


def test_a_saves_folder_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "file" / "saves"))
    assert os.path.join("saves", "runs") in refusal(f"train {TINY_QLEARNING}")


def test_help_and_runs_load_nothing_heavy_and_training_loads_no_pygame():
    def loaded(line):
        code = f"import main, sys\ntry: main.main({line.split()})\nfinally: print(*sys.modules, file=sys.stderr)"
        names = subprocess.run(
            [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
        ).stderr.split()
        return {"numpy", "numba", "torch", "pygame"} & set(names)

    assert loaded("--help") == loaded("runs") == set()
    assert loaded(f"train {TINY_QLEARNING}") == {"numpy", "numba"}


def without_a_display():
    return {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_says_what_works_without_one():
    process = spawn("", env=without_a_display())
    assert "These work without one: train" in process.communicate(timeout=60)[1]
    assert process.returncode == 1


def test_plain_pygame_in_place_of_pygame_ce_gets_the_fix(monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    assert "pip install pygame-ce" in refusal("play snake")


@pytest.mark.parametrize(("suffix", "rate"), [(".mp4", 30), (".GIF", 20)])
def test_a_replay_becomes_a_moving_picture_without_a_display(tmp_path, suffix, rate):
    played(Snake(), 1, turns=6).replay().save(tmp_path / "game.ffreplay")
    export = spawn("replay", tmp_path / "game.ffreplay", "--export", tmp_path / f"out{suffix}", env=without_a_display())
    assert export.wait() == 0
    _, *frames = imageio_ffmpeg.read_frames(str(tmp_path / f"out{suffix}"))
    assert len(frames) == (6 / 4 + 1.5) * rate
    assert len(set(frames)) > rate
