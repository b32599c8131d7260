"""Makes the manual's pictures from the real window: `.venv/bin/python docs/make_pictures.py [film|play|viewer]`."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

scratch = tempfile.TemporaryDirectory()
os.environ.update(FUSEFANG_SAVES=scratch.name, SDL_VIDEODRIVER="dummy", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pygame

from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from ai.training.launcher import launch, train
from ai.training.plan import Plan
from ai.training.run_folder import create_run
from ai.viewer.compare import Compare
from ai.viewer.services import TrainingServices
from ai.viewer.watch import Watch
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake
from game.ui.board.video import write_frames
from game.ui.launch import prepare_window
from game.ui.screens.play import quick_game

FOLDER = Path(__file__).parent / "pictures"
window = prepare_window(TrainingServices)
window.native.size = (1120, 700)


def let_pass(seconds: float) -> None:
    for _ in range(round(seconds * 30)):
        window.frame(1 / 30)
        time.sleep(0.003)


def photograph(name: str) -> None:
    window.draw()
    pygame.image.save(window.native.get_surface(), FOLDER / f"{name}.png")


def learning() -> Iterator[pygame.Surface]:
    """A run as it trains, from its first weights."""
    run = create_run(Plan.of(Snake(), PPO(steps=1_500_000, tests=75, test_games=20)), "snake-live")
    window.push(watch := Watch(window, run))
    watch.transport.speed = 4
    launch(run)
    while watch.playback.bot is None:
        let_pass(0.1)
    for _ in range(150):
        window.frame(1 / 12)
        yield window.native.get_surface()
        time.sleep(0.1)


def film() -> None:
    write_frames(FOLDER / "learning.gif", learning(), window.native.size, 12)


def play() -> None:
    window.push(screen := quick_game(window, Bomberman, names=["champion", "hard", "medium", "easy"], seed=4))
    let_pass(11)
    while (screen.session.match.batch.states["fire"] == 2).sum() < 6:
        let_pass(1 / 30)
    photograph("arcade")
    window.push(quick_game(window, Snake, names=["hard", "champion"], seed=2))
    let_pass(60)
    photograph("race")


def viewer() -> None:
    runs = [
        create_run(Plan.of(Bomberman(), QLearning(exploration=name, generations=40), 1), name)
        for name in ("max-boltzmann", "error-driven", "greedy")
    ]
    snake = create_run(Plan.of(Snake(), DQN(games=6000)), "expanding")
    for run in (*runs, snake):
        train(run)
    window.push(watch := Watch(window, runs[0]))
    watch.playback.toggle_exploring()
    watch.playback.overlay.choose("value")
    let_pass(4.5)
    photograph("viewer")
    window.push(watch := Watch(window, snake))
    watch.playback.overlay.choose("arrows")
    let_pass(2.5)
    photograph("viewer-snake")
    window.push(Compare(window, runs))
    let_pass(5)
    photograph("compare")


for name in sys.argv[1:] or ("film", "play", "viewer"):
    {"film": film, "play": play, "viewer": viewer}[name]()
window.close()
